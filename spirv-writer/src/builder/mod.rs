//! Building a module. It knows SPIR-V's encoding and its rules for declarations, and nothing of the legal program.

#[macro_use]
mod words;
mod arithmetic;
mod code;
mod interner;
mod requirements;
mod types;

pub use arithmetic::{Val, by_kind};
use code::Code;
pub use code::{Mark, Slot};
use dixel_ir::{Result, Set, ensure};
use dixel_spec::triple::VulkanVersion;
use interner::Interner;
use requirements::Requirements;
use spirv::{AddressingModel, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op, StorageClass};
pub use types::{BOOL, F32, I32, Shaped, U32};
pub use words::{Id, Section, Word};

/// The greatest bound on ids that every implementation takes.
const ID_LIMIT: u32 = 0x3f_ffff;

/// The sections of a module, in their order. Capabilities and extensions come before these.
#[derive(Default)]
struct Sections {
    entry_points: Section,
    modes: Section,
    sources: Section,
    names: Section,
    decorations: Section,
    globals: Section,
    functions: Section,
}

#[derive(Default)]
pub struct Builder {
    /// The `N` of SPIR-V 1.N.
    minor_version: u32,
    has_native_16bit_types: bool,
    last_id: u32,
    sections: Sections,
    /// Types and constants.
    declared: Interner<Id>,
    /// The instruction set `GLSL.std.450`, once it is used.
    glsl: Option<Id>,
    requirements: Requirements,
    code: Code,
    /// The global variables that the current entry point must list.
    interface: Set<Id>,
}

/// A pointer, with what an access chain from it must know.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub id: Id,
    pub class: StorageClass,
}

impl Builder {
    pub fn begin_module(&mut self, version: VulkanVersion, has_native_16bit_types: bool) {
        let Sections { entry_points, modes, sources, names, decorations, globals, functions } = &mut self.sections;
        [entry_points, modes, sources, names, decorations, globals, functions].into_iter().for_each(Section::clear);
        self.minor_version = version.spirv_minor();
        self.has_native_16bit_types = has_native_16bit_types;
        self.last_id = 0;
        self.declared.clear();
        self.glsl = None;
        self.requirements = Requirements::default();
        self.require(spirv::Capability::Shader);
    }

    /// Whether the module is of SPIR-V 1.`minor` or later.
    pub fn has_version(&self, minor: u32) -> bool {
        self.minor_version >= minor
    }

    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        Id::new(self.last_id)
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.sections.names.push_with_text(Op::Name, &words![id], name, &[]);
    }

    pub fn name_member(&mut self, id: Id, member: u32, name: &str) {
        self.sections.names.push_with_text(Op::MemberName, &words![id, member], name, &[]);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.sections.decorations.push_parts(Op::Decorate, &words![id, decoration], operands);
    }

    pub fn decorate_member(&mut self, id: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.sections.decorations.push_parts(Op::MemberDecorate, &words![id, member, decoration], operands);
    }

    /// Where `OpString` and `OpSource` go.
    pub fn sources(&mut self) -> &mut Section {
        &mut self.sections.sources
    }

    /// A global variable. An entry point that uses it must also [`mention`](Self::mention) it.
    pub fn global(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Pointer {
        let pointer_type = self.pointer_type(class, ty);
        let id = self.id();
        self.sections.globals.push_parts(Op::Variable, &words![pointer_type, id, class], initializer.as_slice());
        self.mention(Pointer { id, class })
    }

    pub fn mention(&mut self, variable: Pointer) -> Pointer {
        if self.has_version(4) || matches!(variable.class, StorageClass::Input | StorageClass::Output) {
            self.interface.insert(variable.id);
        }
        variable
    }

    /// Makes the function that has just ended an entry point.
    pub fn entry_point(&mut self, model: ExecutionModel, function: Id, name: &str) {
        let interface = Vec::from_iter(self.interface.iter().map(|id| id.word()));
        self.sections.entry_points.push_with_text(Op::EntryPoint, &words![model, function], name, &interface);
    }

    pub fn mode(&mut self, function: Id, mode: ExecutionMode, operands: &[u32]) {
        self.sections.modes.push_parts(Op::ExecutionMode, &words![function, mode], operands);
    }

    pub fn finish(&mut self, id_limit: Option<u32>) -> Result<Vec<u8>> {
        let limit = id_limit.unwrap_or(ID_LIMIT);
        ensure!(self.last_id < limit, Limit, "the module needs more than {limit} ids");
        let mut preamble = Section::default();
        self.requirements.write(&mut preamble);
        if let Some(glsl) = self.glsl {
            preamble.push_with_text(Op::ExtInstImport, &words![glsl], "GLSL.std.450", &[]);
        }
        preamble.push(Op::MemoryModel, &words![AddressingModel::Logical, MemoryModel::GLSL450]);

        let Sections { entry_points, modes, sources, names, decorations, globals, functions } = &self.sections;
        let sections = [&preamble, entry_points, modes, sources, names, decorations, globals, functions];
        let fits = !sections.iter().any(|section| section.has_overflowed());
        ensure!(fits, Limit, "a table, struct, switch or name is too long for one instruction of SPIR-V");

        let header = [spirv::MAGIC_NUMBER, 1 << 16 | self.minor_version << 8, 0, self.last_id + 1, 0];
        let length = header.len() + sections.iter().map(|section| section.words().len()).sum::<usize>();
        let mut bytes = Vec::with_capacity(4 * length);
        for words in [&header[..]].into_iter().chain(sections.map(Section::words)) {
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        }
        Ok(bytes)
    }
}
