//! A module's declarations, by their ids.

use std::borrow::Cow;

use dixel_ir::{Code, Error, Result, bail, emptied, ensure};
use dixel_spec::triple::Stage;
use spirv::{BuiltIn, Capability, Decoration, ExecutionModel, Op, StorageClass};

use crate::{
    Options,
    annotations::{Annotation, Annotations},
    binary::{self, Id, Ids, Inst},
    constants::Constant,
    outline::Outline,
    overrides::Overrides,
    reader::Few,
    types::{Declared, Ty},
};

const BUILT_IN: u32 = Decoration::BuiltIn as u32;
const SPEC_ID: u32 = Decoration::SpecId as u32;
const WORKGROUP_SIZE: u32 = BuiltIn::WorkgroupSize as u32;

/// The instructions that an `OpExtInst` picks from.
#[derive(Clone, Copy, PartialEq)]
pub enum Set {
    Glsl,
    DebugInfo,
    Printf,
    /// It can be left out without changing what the module means.
    NonSemantic,
    Other,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: Id,
    pub class: StorageClass,
    pub pointee: Id,
    pub initializer: Option<Id>,
    /// The position of its instruction.
    pub position: u32,
}

#[derive(Clone, Copy, Default)]
pub enum Definition {
    #[default]
    None,
    /// These five are positions in the module's tables.
    Type(u32),
    Constant(u32),
    Variable(u32),
    Local(u32),
    Function(u32),
    /// How many labels come before it.
    Label(u32),
    /// The position of its instruction.
    Other(u32),
    Set(Set),
}

pub struct Entry<'a> {
    pub stage: Stage,
    pub function: Id,
    pub name: Cow<'a, str>,
    /// The global variables that it declares.
    pub interface: Ids<'a>,
}

#[derive(Default)]
pub struct Module<'a> {
    pub insts: Vec<Inst<'a>>,
    pub definitions: Vec<Definition>,
    pub types: Vec<Declared<'a>>,
    /// Each with its type.
    pub constants: Vec<(Id, Constant)>,
    pub variables: Vec<Variable>,
    pub entries: Vec<Entry<'a>>,
    pub capabilities: Few<Capability>,
    /// The positions of the instructions that give entry points their modes.
    pub mode_settings: Few<u32>,
    /// What is decorated as the size of the workgroup.
    pub workgroup_sizes: Few<Id>,
    /// Where the declarations end.
    pub first_function: usize,
    /// Whether a specialisation constant has been left at its default.
    pub has_open_constants: bool,
    /// Whether a constant is large enough to be a table.
    pub has_tables: bool,
    pub annotations: Annotations<'a>,
    pub outline: Outline,
}

impl<'a> Module<'a> {
    /// Fills a module that is empty.
    pub fn read(&mut self, words: &'a [u32], options: &Options) -> Result<()> {
        let bound = binary::bound(words)?;
        self.definitions.resize(bound as usize, Definition::None);
        self.annotations.set_bound(bound);
        let mut insts = std::mem::take(&mut self.insts);
        let split = binary::split(words, &mut insts);
        let mut overrides = Overrides::new(options.overrides);
        self.first_function = self.declare_all(&insts, &mut overrides)?;
        self.outline_functions(&insts)?;
        self.insts = insts;
        // An earlier fault is reported first.
        split?;
        ensure!(!self.outline.is_in_function(), Syntax, "this SPIR-V ends inside a function");
        overrides.check_all_used()
    }

    /// An empty module in the memory of this one.
    pub fn emptied(mut self) -> Module<'static> {
        self.definitions.clear();
        self.constants.clear();
        self.variables.clear();
        self.outline.clear();
        Module {
            insts: emptied(self.insts),
            definitions: self.definitions,
            types: emptied(self.types),
            constants: self.constants,
            variables: self.variables,
            entries: emptied(self.entries),
            annotations: self.annotations.emptied(),
            outline: self.outline,
            ..Module::default()
        }
    }

    /// Reads the instructions before the first function, and gives their number.
    #[inline(never)]
    fn declare_all(&mut self, insts: &[Inst<'a>], overrides: &mut Overrides) -> Result<usize> {
        for (position, inst) in insts.iter().enumerate() {
            if inst.op == Op::Function {
                return Ok(position);
            }
            self.declare(inst, position as u32, overrides).map_err(|error| blame(inst, error))?;
        }
        Ok(insts.len())
    }

    #[inline(always)]
    fn declare(&mut self, inst: &Inst<'a>, position: u32, overrides: &mut Overrides) -> Result<()> {
        match inst.op {
            Op::Capability => self.capabilities.extend(Capability::from_u32(inst.word(0)?)),
            Op::ExecutionMode | Op::ExecutionModeId => self.mode_settings.push(position),
            Op::ExtInstImport => {
                let set = match &*inst.text(1).0 {
                    "GLSL.std.450" => Set::Glsl,
                    "NonSemantic.Shader.DebugInfo.100" => Set::DebugInfo,
                    "NonSemantic.DebugPrintf" => Set::Printf,
                    name if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => Set::NonSemantic,
                    _ => Set::Other,
                };
                self.define(inst.id(0)?, Definition::Set(set))?;
            }
            Op::EntryPoint => {
                let (stage, function) = (stage_of(inst.choice(0, ExecutionModel::from_u32)?)?, inst.id(1)?);
                let (name, next) = inst.text(2);
                self.entries.push(Entry { stage, function, name, interface: Ids(inst.rest(next)) });
            }
            Op::Name => self.annotate(inst.id(0)?, None, None, inst.rest(1)),
            Op::MemberName => self.annotate(inst.id(0)?, Some(inst.word(1)?), None, inst.rest(2)),
            Op::Decorate | Op::DecorateId => {
                let target = inst.id(0)?;
                match *inst.rest(1) {
                    [BUILT_IN, WORKGROUP_SIZE] => self.workgroup_sizes.push(target),
                    [SPEC_ID, id]
                        if !overrides.is_empty()
                            && let Some(name) = self.name(target, None) =>
                    {
                        overrides.note_id(&name, id)
                    }
                    _ => {}
                }
                self.annotate(target, None, Some(inst.choice(1, Decoration::from_u32)?), inst.rest(2));
            }
            Op::MemberDecorate => {
                self.annotate(
                    inst.id(0)?,
                    Some(inst.word(1)?),
                    Some(inst.choice(2, Decoration::from_u32)?),
                    inst.rest(3),
                );
            }
            Op::GroupDecorate => {
                inst.ids(1).try_for_each(|target| self.annotations.copy_group(inst.id(0)?, target, None))?
            }
            Op::GroupMemberDecorate => {
                for &[target, member] in inst.rest(1).as_chunks().0 {
                    self.annotations.copy_group(inst.id(0)?, Id(target), Some(member))?;
                }
            }
            Op::Variable => {
                let &Ty::Pointer(class, pointee) = self.ty(inst.id(0)?)? else {
                    bail!("a variable's type is no pointer")
                };
                let variable = Variable { id: inst.id(1)?, class, pointee, initializer: inst.ids(3).next(), position };
                self.define(variable.id, Definition::Variable(self.variables.len() as u32))?;
                self.variables.push(variable);
            }
            Op::String => self.define(inst.id(0)?, Definition::Other(position))?,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::UntypedVariableKHR => {
                self.define(inst.id(1)?, Definition::Other(position))?;
            }
            op if op.is_type() || op == Op::TypeForwardPointer => self.declare_type(inst)?,
            op if op.is_constant() || op == Op::Undef => self.declare_constant(inst, overrides)?,
            // The rest says nothing that Direct3D needs.
            _ => {}
        }
        Ok(())
    }

    #[inline]
    pub fn define(&mut self, id: Id, definition: Definition) -> Result<()> {
        match self.definitions.get_mut(id.index()) {
            Some(slot @ Definition::None) => *slot = definition,
            Some(_) => bail!("{id} is defined twice"),
            None => bail!("{id} is past the module's bound"),
        }
        Ok(())
    }

    #[inline]
    pub fn definition(&self, id: Id) -> Definition {
        self.definitions.get(id.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn variable(&self, id: Id) -> Result<&Variable> {
        self.variable_number(id).map(|number| &self.variables[number])
    }

    /// How many global variables are declared before this one.
    #[inline]
    pub fn variable_number(&self, id: Id) -> Result<usize> {
        match self.definition(id) {
            Definition::Variable(number) => Ok(number as usize),
            _ => Err(self.no_variable(id)),
        }
    }

    #[cold]
    fn no_variable(&self, id: Id) -> Error {
        match self.definition(id) {
            Definition::Other(position) if self.insts[position as usize].op == Op::UntypedVariableKHR => {
                Error::of(Code::Unsupported, "a variable must have a type")
            }
            _ => Error::new(format_args!("{id} is no global variable")),
        }
    }

    #[inline(always)]
    fn annotate(&mut self, id: Id, member: Option<u32>, decoration: Option<Decoration>, operands: &'a [u32]) {
        self.annotations.add(id, member, Annotation { decoration, operands });
    }

    /// The first operand of a decoration, or zero if it has none.
    #[inline]
    pub fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.annotations.find(id, member, Some(decoration)).map(Annotation::number)
    }

    #[inline]
    pub fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.decoration(id, None, decoration).is_some()
    }

    pub fn is_variable(&self, id: Id) -> bool {
        matches!(self.definition(id), Definition::Variable(_))
    }

    /// A name that DXIL can hold, if it has one.
    pub fn name(&self, id: Id, member: Option<u32>) -> Option<Cow<'a, str>> {
        let words = self.annotations.find(id, member, None)?.operands;
        let name = binary::plain_text(words).map_or_else(|| tidy(binary::text(words).0), Cow::from);
        Some(name).filter(|name| !name.is_empty())
    }

    pub fn choose(&self, name: Option<&str>, stage: Stage) -> Result<&[Entry<'a>]> {
        if stage == Stage::Library && name.is_none() && !self.entries.is_empty() {
            return Ok(&self.entries);
        }
        let all = self.entries.iter().map(|entry| (&*entry.name, entry.stage));
        let position = dixel_ir::find_entry_point(all, name, stage).map_err(|error| error.or_code(Code::EntryPoint))?;
        Ok(&self.entries[position..=position])
    }
}

#[cold]
pub fn blame(inst: &Inst, error: Error) -> Error {
    inst.blame(error.or_code(Code::Language))
}

#[cold]
fn tidy(name: Cow<str>) -> Cow<str> {
    if name.contains(char::is_control) { name.replace(char::is_control, "_").into() } else { name }
}

pub fn stage_of(model: ExecutionModel) -> Result<Stage> {
    use ExecutionModel::*;
    Ok(match model {
        Vertex => Stage::Vertex,
        TessellationControl => Stage::Hull,
        TessellationEvaluation => Stage::Domain,
        Geometry => Stage::Geometry,
        Fragment => Stage::Pixel,
        GLCompute => Stage::Compute,
        RayGenerationKHR => Stage::RayGeneration,
        IntersectionKHR => Stage::Intersection,
        AnyHitKHR => Stage::AnyHit,
        ClosestHitKHR => Stage::ClosestHit,
        MissKHR => Stage::Miss,
        CallableKHR => Stage::Callable,
        TaskEXT => Stage::Amplification,
        MeshEXT => Stage::Mesh,
        Kernel => bail!(Unsupported, "Direct3D has nothing for the capability Kernel"),
        TaskNV | MeshNV => bail!(Unsupported, "Direct3D has nothing for the capability MeshShadingNV"),
    })
}
