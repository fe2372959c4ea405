//! Entry points as terms.

use dixel_spec::triple::Stage;

use super::{list, node, root_signature, term::Term};
use crate::{EntryPoint, Function, Operand, Pipeline, Result, WaveSize, bail};

pub fn write(entry: &EntryPoint, symbol: &impl Fn(Operand) -> String) -> String {
    let mut fields: Vec<_> = entry.pipeline.threads().iter().map(|threads| format!("threads: {threads:?}")).collect();
    fields.extend(match entry.pipeline {
        Pipeline::Geometry { input, output, max_vertices, instances } => {
            Some(format!("input: {input}, output: {output}, max_vertices: {max_vertices}, instances: {instances}"))
        }
        Pipeline::Hull { patch_constants, input_points, output_points, domain, partitioning, output, max_factor } => {
            Some(format!(
                "patch_constants: {}, input_points: {input_points}, output_points: {output_points}, domain: {domain}, \
                 partitioning: {partitioning}, output: {output}, max_factor: {max_factor:?}",
                symbol(Operand::Function(patch_constants)),
            ))
        }
        Pipeline::Domain { domain, input_points } => Some(format!("domain: {domain}, input_points: {input_points}")),
        Pipeline::Mesh { topology, max_vertices, max_primitives, .. } => {
            Some(format!("topology: {topology}, max_vertices: {max_vertices}, max_primitives: {max_primitives}"))
        }
        Pipeline::Node { launch, .. } => Some(format!("launch: {launch}")),
        _ => None,
    });
    fields.extend(entry.node.iter().flat_map(|it| node::write(it)));
    if !entry.varyings.is_empty() {
        fields.push(format!("varyings: {}", list(entry.varyings.iter().map(|&id| symbol(Operand::Varying(id))))));
    }
    fields.extend(entry.input_patch.map(|points| format!("input_patch: {points}")));
    fields.extend(entry.packs_tightly.then(|| "optimized_packing".to_owned()));
    fields.extend(entry.early_depth_stencil.then(|| "early_depth_stencil".to_owned()));
    fields.extend(entry.helper_lanes_in_waves.then(|| "helper_lanes_in_waves".to_owned()));
    fields.extend(entry.wave_size.map(|size| format!("wave_size: {}", list([size.min, size.max]))));
    fields.extend(entry.wave_size.and_then(|size| size.preferred).map(|size| format!("preferred_wave_size: {size}")));
    fields.extend(entry.root_signature.iter().map(|signature| format!("root: {}", root_signature::write(signature))));
    format!("{}({})", entry.pipeline.stage(), fields.join(", "))
}

pub fn read(term: &mut Term, function: Function, resolve: &impl Fn(&Term) -> Result<Operand>) -> Result<EntryPoint> {
    let mut entry = EntryPoint::new(function, read_pipeline(term, resolve)?);
    let read_varying = |name: &mut Term| match resolve(name)? {
        Operand::Varying(varying) => Ok(varying),
        _ => Err(name.head.unexpected("a stage input or output")),
    };
    entry.varyings = term.optional("varyings", |all| all.list(read_varying))?.unwrap_or_default();
    if let Pipeline::Node { .. } = entry.pipeline {
        entry.node = Some(Box::new(node::read(term)?));
    }
    entry.input_patch = term.optional("input_patch", Term::number)?;
    entry.packs_tightly = term.switch("optimized_packing");
    entry.early_depth_stencil = term.switch("early_depth_stencil");
    entry.helper_lanes_in_waves = term.switch("helper_lanes_in_waves");
    if let Some(sizes) = term.optional("wave_size", |sizes| sizes.list(Term::number))? {
        let &[min, max] = &sizes[..] else { bail!("`wave_size` lists the least and the greatest size") };
        entry.wave_size = Some(WaveSize { min, max, preferred: term.optional("preferred_wave_size", Term::number)? });
    }
    entry.root_signature = term.optional("root", root_signature::read)?;
    Ok(entry)
}

fn read_pipeline(term: &mut Term, resolve: &impl Fn(&Term) -> Result<Operand>) -> Result<Pipeline> {
    let threads = |term: &mut Term| term.field("threads", |sizes| sizes.triple(Term::number));
    Ok(match term.named()? {
        Stage::Vertex => Pipeline::Vertex,
        Stage::Pixel => Pipeline::Pixel,
        Stage::Compute => Pipeline::Compute { threads: threads(term)? },
        Stage::Geometry => Pipeline::Geometry {
            input: term.field("input", Term::named)?,
            output: term.field("output", Term::named)?,
            max_vertices: term.field("max_vertices", Term::number)?,
            instances: term.optional("instances", Term::number)?.unwrap_or(1),
        },
        Stage::Hull => Pipeline::Hull {
            patch_constants: term.field("patch_constants", |name| match resolve(name)? {
                Operand::Function(function) => Ok(function),
                _ => Err(name.head.unexpected("a function")),
            })?,
            input_points: term.field("input_points", Term::number)?,
            output_points: term.field("output_points", Term::number)?,
            domain: term.field("domain", Term::named)?,
            partitioning: term.field("partitioning", Term::named)?,
            output: term.field("output", Term::named)?,
            max_factor: term.optional("max_factor", Term::float)?.unwrap_or(64.0),
        },
        Stage::Domain => Pipeline::Domain {
            domain: term.field("domain", Term::named)?,
            input_points: term.field("input_points", Term::number)?,
        },
        Stage::Mesh => Pipeline::Mesh {
            threads: threads(term)?,
            topology: term.field("topology", Term::named)?,
            max_vertices: term.field("max_vertices", Term::number)?,
            max_primitives: term.field("max_primitives", Term::number)?,
        },
        Stage::Amplification => Pipeline::Amplification { threads: threads(term)? },
        Stage::RayGeneration => Pipeline::RayGeneration,
        Stage::Intersection => Pipeline::Intersection,
        Stage::AnyHit => Pipeline::AnyHit,
        Stage::ClosestHit => Pipeline::ClosestHit,
        Stage::Miss => Pipeline::Miss,
        Stage::Callable => Pipeline::Callable,
        Stage::Node => Pipeline::Node { launch: term.field("launch", Term::named)?, threads: threads(term)? },
        stage => bail!("{stage} is no stage of an entry point"),
    })
}
