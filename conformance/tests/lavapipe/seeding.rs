//! Jobs with made-up inputs, for what `dxrun --needs` lists.

use fastrand::Rng;
use serde_json::{Value, json};

/// The width and height of textures and render targets.
pub const SIDE: usize = 16;

/// The descriptors of an array without a length.
const OPEN_COUNT: u64 = 4;

pub struct Seeding {
    pub rng: Rng,
    pub float: fn(&mut Rng) -> f32,
    pub integer: fn(&mut Rng) -> u32,
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

impl Seeding {
    /// `scalar` is one of a job's types.
    pub fn numbers(&mut self, scalar: &str, count: usize) -> Vec<Value> {
        let one = |_| match scalar {
            "unorm8" => json!(self.rng.u8(..)),
            "depth32" => json!(self.rng.f32()),
            "f16" | "f32" | "f64" => json!((self.float)(&mut self.rng)),
            _ => json!((self.integer)(&mut self.rng)),
        };
        (0..count).map(one).collect()
    }

    /// `kinds` has a letter for each word.
    fn buffer(&mut self, kinds: &str) -> Value {
        let word =
            |kind| if kind == 'f' { (self.float)(&mut self.rng).to_bits() } else { (self.integer)(&mut self.rng) };
        // Direct3D reads whole rows.
        let padded = kinds.chars().chain(['i'; 3]).take(kinds.len().next_multiple_of(4));
        json!({"type": "u32", "data": Vec::from_iter(padded.map(word))})
    }

    fn texels(&mut self, needs: &Value) -> Value {
        let size: &[usize] = match text(&needs["shape"]) {
            "buffer" | "1d" => &[SIDE],
            "1d_array" => &[SIDE, 6],
            "2d" => &[SIDE, SIDE],
            _ => &[SIDE / 2, SIDE / 2, 6],
        };
        let per_texel = number(&needs["channels"]) * number(&needs["samples"]);
        let data = self.numbers(text(&needs["type"]), per_texel * size.iter().product::<usize>());
        let size = (needs["shape"] != "buffer").then_some(size);
        json!({"type": needs["type"], "channels": needs["channels"], "size": size, "samples": needs["samples"], "data": data})
    }

    /// A job with no work yet.
    pub fn job(&mut self, needs: &[Value]) -> Value {
        let (mut resources, mut samplers) = (Vec::<Value>::new(), Vec::new());
        for needs in needs.iter().filter(|needs| needs["is_scene"] != true) {
            let (class, first) = text(&needs["register"]).split_at(1);
            let (first, space) = (first.parse::<u64>().unwrap(), &needs["space"]);
            for index in first..first + needs["count"].as_u64().unwrap_or(OPEN_COUNT) {
                if class == "s" || needs["is_combined"] == true {
                    samplers.push(sampler(index, space, &needs["type"]));
                }
                let register = format!("{class}{index}");
                if class == "s" || resources.iter().any(|it| it["register"] == register && it["space"] == *space) {
                    continue;
                }
                let mut resource = match needs["words"].as_str() {
                    Some(kinds) => self.buffer(kinds),
                    None => self.texels(needs),
                };
                resource["register"] = json!(register);
                resource["space"] = space.clone();
                resources.push(resource);
            }
        }
        json!({"resources": resources, "samplers": samplers})
    }
}

/// It filters where it may, so that a last bit of a coordinate does not pick another texel.
fn sampler(index: u64, space: &Value, scalar: &Value) -> Value {
    let filter = if *scalar == "i32" || *scalar == "u32" { "nearest" } else { "linear" };
    let compare = (*scalar == "depth32").then_some("less");
    json!({"register": format!("s{index}"), "space": space, "min": filter, "mag": filter, "address": "repeat", "compare": compare})
}

/// The resources whose contents a run gives.
pub fn writable(job: &Value) -> impl Iterator<Item = &Value> {
    list(&job["resources"]).iter().filter(|it| !text(&it["register"]).starts_with(['b', 't']))
}

/// What a run gave, as numbers: a word of a buffer is read as the kind that `needs` gives it.
pub fn read(job: &Value, needs: &[Value], outputs: Vec<Vec<Value>>) -> Vec<f64> {
    let mut numbers = Vec::new();
    for (resource, data) in writable(job).zip(outputs) {
        let is_it = |needs: &&Value| needs["register"] == resource["register"] && needs["space"] == resource["space"];
        let kinds = needs.iter().find(is_it).and_then(|needs| needs["words"].as_str()).unwrap_or_default().as_bytes();
        numbers.extend(data.iter().enumerate().map(|(at, value)| match kinds.get(at) {
            Some(b'f') => f32::from_bits(number(value) as u32).into(),
            _ if resource["type"] == "unorm8" => number(value) as f64 / 255.0,
            _ => value.as_f64().unwrap_or_else(|| text(value).parse().unwrap()),
        }));
    }
    numbers
}
