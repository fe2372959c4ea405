//! The container's parts, each held against what the module implies.
//!
//! None of the writer's code is used to say what a part should hold.

mod psv;
mod rdat;
mod root_signature;
mod signature;

use dixel_container::{Container, PartName, program::Program};
use dixel_spec::triple::Stage;
pub use rdat::has_tier_1_1_subobject;
pub use root_signature::check_alone as check_root_signature;

use crate::{
    check::Findings,
    debug,
    fault::Fault,
    module::Module,
    read,
    report::Report,
    rule::{Bitcode, Container as Rules},
    shader::{Shader, Side},
};

/// Reflection, debug and private data, which mean nothing to the runtime.
const IGNORED: [PartName; 5] =
    [PartName::STATISTICS, PartName::DEBUG_PROGRAM, PartName(*b"RDEF"), PartName::DEBUG_NAME, PartName::PRIVATE_DATA];
const SIGNATURES: [PartName; 3] = [PartName::INPUTS, PartName::OUTPUTS, PartName::PATCH_OR_PRIMITIVE];

/// Reads a container whose parts follow each other with no gap.
pub fn open(bytes: &[u8]) -> Result<Container<'_>, Fault> {
    let container = Container::read(bytes).map_err(|error| Fault::new(Rules::ContentInvalid, error))?;
    let (mut offsets, parts) = (Fields(&bytes[32..]), container.parts());
    let end = parts.iter().try_fold(32 + 4 * parts.len(), |start, (_, data)| {
        (offsets.word()? as usize == start).then_some(start + 8 + data.len())
    });
    if end != Some(bytes.len()) {
        return Err(Fault::new(Rules::ContentInvalid, "the parts do not fill the container one after another"));
    }
    Ok(container)
}

pub fn program<'a>(container: &Container<'a>, name: PartName) -> Result<Program<'a>, Fault> {
    let part =
        container.part(name).ok_or_else(|| Fault::new(Rules::PartMissing, format_args!("there is no {name} part")))?;
    let program = Program::read(part).map_err(|error| Fault::new(Rules::ContentInvalid, error))?;
    match Fields(part).words() {
        Some([_, words]) if words as usize <= part.len() / 4 => Ok(program),
        _ => Err(Fault::new(Rules::ContentInvalid, format_args!("the {name} part is shorter than its header says"))),
    }
}

struct Parts<'a> {
    module: &'a Module,
    shader: &'a Shader<'a>,
    findings: &'a Findings,
    report: &'a Report,
}

pub fn check(
    container: &Container,
    program: &Program,
    module: &Module,
    shader: &Shader,
    findings: &Findings,
    report: &Report,
) {
    let parts = Parts { module, shader, findings, report };
    let message = format_args!("the DXIL part's header says {} {}, unlike its module", program.stage, program.model);
    report.require((program.stage, program.model) == (shader.stage, shader.model), Rules::PartMatches, message);

    let mut seen = Vec::new();
    for &(name, data) in container.parts() {
        if seen.contains(&name) {
            report.add(Rules::PartRepeated, format_args!("there are two {name} parts"));
        } else if parts.check_part(name, data) {
            seen.push(name);
        } else {
            report.add(Rules::PartInvalid, format_args!("a {} container cannot have this {name} part", shader.stage));
        }
    }
    let required: &[PartName] = match shader.entries.first() {
        Some(entry) if !shader.is_library() => {
            let count = if entry.signature(Side::PatchOrPrimitive).is_empty() { 4 } else { 5 };
            &[PartName::FEATURES, PartName::PIPELINE_STATE, SIGNATURES[0], SIGNATURES[1], SIGNATURES[2]][..count]
        }
        _ => &[PartName::RUNTIME_DATA],
    };
    for name in required {
        report.require(container.part(*name).is_some(), Rules::PartMissing, format_args!("there is no {name} part"));
    }
}

impl Parts<'_> {
    /// Whether such a part may be here at all.
    fn check_part(&self, name: PartName, data: &[u8]) -> bool {
        let shader = self.shader;
        let side = Side::ALL.into_iter().find(|&side| SIGNATURES[side as usize] == name);
        let has_third = matches!(shader.stage, Stage::Hull | Stage::Domain | Stage::Mesh);
        match (name, shader.is_library(), side) {
            (_, false, Some(side)) if has_third || side != Side::PatchOrPrimitive => {
                self.compare(name, data, &signature::build(shader, side));
            }
            (PartName::FEATURES, ..) => self.compare(name, data, &shader.flags.features().bits().to_le_bytes()),
            (PartName::PIPELINE_STATE, false, _) => _ = self.report.accept(self.pipeline_state(data)),
            (PartName::ROOT_SIGNATURE, false, _) => root_signature::check(data, shader, self.report),
            (PartName::RUNTIME_DATA, true, _) => match self.runtime_data(data) {
                Some(expected) => self.compare(name, data, &expected),
                None => self.report.add(Rules::PartMatches, "the subobjects in the RDAT part are malformed"),
            },
            (PartName::COMPILER_VERSION, true, _) => return is_compiler_version(data),
            (PartName::HASH, ..) => return data.len() == 20,
            _ => return name == PartName::PROGRAM || IGNORED.contains(&name),
        }
        true
    }

    fn compare(&self, name: PartName, found: &[u8], expected: &[u8]) {
        if found != expected {
            let at = found.iter().zip(expected).take_while(|(found, expected)| found == expected).count();
            let message = format_args!("the {name} part differs from what the module implies, from byte {at}");
            self.report.add(Rules::PartMatches, message);
        }
    }
}

pub fn check_debug_program(container: &Container) -> Result<(), Fault> {
    let invalid = |cause: &dyn std::fmt::Display| Fault::new(Bitcode::Valid, format_args!("in the ILDB part, {cause}"));
    let module = read::read(program(container, PartName::DEBUG_PROGRAM)?.bitcode).map_err(|cause| invalid(&cause))?;
    debug::check(&module).map_err(|cause| invalid(&cause))
}

/// A header, then at most two strings, padded with zeros.
fn is_compiler_version(data: &[u8]) -> bool {
    let mut fields = Fields(data);
    let Some(strings) = fields.words::<4>().and_then(|[.., size]| fields.bytes(size as usize)) else { return false };
    let ends = strings.iter().filter(|&&byte| byte == 0).count();
    ends <= 2 && strings.last().is_none_or(|&last| last == 0) && fields.0 == &[0; 3][..strings.len().wrapping_neg() % 4]
}

/// What is left to read of a part.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn words<const N: usize>(&mut self) -> Option<[u32; N]> {
        let words = self.bytes(4 * N)?.as_chunks().0;
        Some(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    fn word(&mut self) -> Option<u32> {
        self.words().map(|[word]| word)
    }

    fn at(self, offset: u32) -> Option<Self> {
        self.0.get(offset as usize..).map(Self)
    }

    /// Up to the next zero.
    fn string(self) -> Option<&'a [u8]> {
        Some(&self.0[..self.0.iter().position(|&byte| byte == 0)?])
    }
}

fn put(out: &mut Vec<u8>, words: impl IntoIterator<Item = u32>) {
    out.extend(words.into_iter().flat_map(u32::to_le_bytes));
}
