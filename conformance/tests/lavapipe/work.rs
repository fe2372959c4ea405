//! What a job asks of a pipeline: a dispatch, a draw or a trace. Each takes what `dxrun --needs` says of the stages.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::seeding::{SIDE, Seeding, list, number, text};

const VERTICES: usize = 24;

const VIEWS: usize = 2;

/// What render targets start with.
const BLANK: u32 = 77;

/// As many as the offsets and strides of usual shaders reach, with two geometries to an instance.
const HIT_GROUPS: usize = 4;
const INSTANCES: u32 = 3;
const SHAPES: usize = 6;

fn positions(stages: &[Value], stage: &str) -> Vec<usize> {
    (0..stages.len()).filter(|&position| stages[position]["stage"] == stage).collect()
}

/// One more than the control shader writes, so that the two counts cannot be mixed up unnoticed.
pub fn patch_size(stages: &[Value]) -> Option<usize> {
    let &control = positions(stages, "TESSELLATION_CONTROL").first()?;
    Some(number(&stages[control]["output_vertices"]) + 1)
}

fn views(stages: &[Value]) -> usize {
    if stages.iter().any(|stage| stage["has_views"] == true) { VIEWS } else { 1 }
}

fn draw(seeding: &mut Seeding, stages: &[Value], groups: [u32; 3]) -> Value {
    if stages[0]["stage"] != "VERTEX" {
        return json!({"groups": groups});
    }
    let attribute = |input: &Value| {
        let data = seeding.numbers(text(&input["type"]), VERTICES * number(&input["channels"]));
        json!({"semantic": "LOC", "index": input["location"], "type": input["type"], "channels": input["channels"], "data": data})
    };
    let topology = match patch_size(stages) {
        Some(size) => json!({"patches": size}),
        None => json!(stages[1]["topology"].as_str().unwrap_or("triangles")),
    };
    let attributes = Vec::from_iter(list(&stages[0]["inputs"]).iter().map(attribute));
    json!({"vertices": VERTICES, "instances": 2, "topology": topology, "attributes": attributes})
}

fn targets(fragment: &Value, views: usize) -> Vec<Value> {
    let (outputs, samples) = (list(&fragment["outputs"]), number(&fragment["samples"]));
    let size = if views > 1 { vec![SIDE, SIDE, views] } else { vec![SIDE, SIDE] };
    let target = |register: String, scalar: &Value, channels: usize, fill| {
        let count = SIDE * SIDE * views * samples * channels;
        json!({"register": register, "type": scalar, "channels": channels, "size": size, "samples": samples, "count": count, "fill": fill})
    };
    let colour = |location: usize| {
        let output = outputs.iter().find(|it| it["location"] == location);
        // No target has three channels, and a channel that the shader lacks is undefined.
        let channels = output.map_or(1, |it| [1, 2, 2, 4][number(&it["channels"]) - 1]);
        target(format!("o{location}"), output.map_or(&json!("f32"), |it| &it["type"]), channels, BLANK)
    };
    let last = outputs.iter().map(|it| number(&it["location"])).max().unwrap_or(0);
    (0..=last).map(colour).chain([target("z0".into(), &json!("depth32"), 1, 1)]).collect()
}

/// Those for triangles, and then those for boxes. Shaders of one stage take turns.
fn hit_groups(stages: &[Value]) -> Vec<Vec<usize>> {
    let group = |index: usize| {
        let own = ["CLOSEST_HIT_KHR", "ANY_HIT_KHR", "INTERSECTION_KHR"];
        let own = &own[..if index < HIT_GROUPS { 2 } else { 3 }];
        own.iter().filter_map(|stage| positions(stages, stage).into_iter().cycle().nth(index)).collect()
    };
    (0..2 * HIT_GROUPS).map(group).collect()
}

fn around_zero(rng: &mut Rng, reach: f32) -> f32 {
    reach * (2.0 * rng.f32() - 1.0)
}

fn geometry(rng: &mut Rng, has_boxes: bool, opaque: bool) -> Value {
    if !has_boxes {
        let corners = Vec::from_iter((0..9 * SHAPES).map(|_| around_zero(rng, 3.0)));
        return json!({"triangles": corners, "opaque": opaque});
    }
    let bounds = |_| {
        let centre = [(); 3].map(|()| around_zero(rng, 2.0));
        [-0.5, 0.5].map(|side| centre.map(|middle| middle + side))
    };
    json!({"boxes": Vec::from_iter((0..SHAPES).flat_map(bounds).flatten()), "opaque": opaque})
}

/// Shapes all around the origin, so that rays from near it hit some and miss others.
fn scene(rng: &mut Rng, may_have_boxes: bool) -> Value {
    let instance = |index: u32| {
        let has_boxes = may_have_boxes && index == 1;
        let transform: [f32; 12] = std::array::from_fn(|at| f32::from(at % 5 == 0) + around_zero(rng, 0.3));
        json!({
            "transform": transform,
            "id": INSTANCES - index,
            "mask": 1 << index,
            "hit_group": if has_boxes { HIT_GROUPS } else { 0 },
            "geometries": [geometry(rng, has_boxes, true), geometry(rng, has_boxes, false)],
        })
    };
    (0..INSTANCES).map(instance).collect()
}

pub fn add(job: &mut Value, seeding: &mut Seeding, stages: &[Value]) {
    let last = &stages[stages.len() - 1];
    let is_trace = !matches!(text(&last["stage"]), "COMPUTE" | "FRAGMENT");
    let groups = match text(&stages[0]["stage"]) {
        "COMPUTE" => [1; 3],
        "TASK_EXT" | "MESH_EXT" => [2, 1, 1],
        // These words are the bases of a draw, which starts at zero.
        _ => [0; 3],
    };
    let mut resources = vec![json!({"register": "b1", "space": 255, "type": "u32", "data": groups})];
    if is_trace {
        job["trace"] = json!({"size": [SIDE, SIDE, 1], "hit_groups": hit_groups(stages)});
    } else if last["stage"] == "COMPUTE" {
        job["dispatch"] = json!(groups);
    } else {
        let views = views(stages);
        job["draw"] = draw(seeding, stages, groups);
        job["draw"]["views"] = json!(views);
        resources.extend(targets(last, views));
    }
    job["resources"].as_array_mut().unwrap().extend(resources);
    if stages.iter().flat_map(|stage| list(&stage["resources"])).any(|it| it["is_scene"] == true) {
        job["scene"] = scene(&mut seeding.rng, !is_trace || !positions(stages, "INTERSECTION_KHR").is_empty());
    }
}
