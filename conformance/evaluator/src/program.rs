//! A container, made ready to run.

use dixel_container::{Container, PartName};
use dixel_spec::ops::DxOp;
use dixel_validator_shim::{
    module::{Cast, Def, FunctionId, GROUPSHARED, InstId, Linkage, Module, Op, Type, TypeId, ValueId},
    shader::{Entry, Shader, State},
    shapes::is_resource_name,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    memory::Layouts,
    number::{Number, Rigour},
    value::{Object, Pointer, Value},
    world::{Format, World},
};

/// A group runs whole only if its threads times its values are fewer than this, since each thread keeps them all.
const MAX_GROUP_VALUES: usize = 8_000_000;

pub fn read(container: &[u8]) -> Result<Module, String> {
    read_part(container, PartName::PROGRAM)
}

pub fn read_part(container: &[u8], part: PartName) -> Result<Module, String> {
    let container = Container::read(container).map_err(|error| error.to_string())?;
    let part = container.part(part).ok_or("it holds no program")?;
    let program = dixel_container::program::Program::read(part).map_err(|error| error.to_string())?;
    dixel_validator_shim::read::read(program.bitcode).map_err(|error| error.to_string())
}

pub struct Program<'a> {
    pub module: &'a Module,
    pub shader: Shader<'a>,
    pub layouts: Layouts,
    /// By value. Others are [`Value::Nothing`].
    pub constants: Vec<Value>,
    pub operations: FxHashMap<u64, DxOp>,
    precise_calls: FxHashSet<InstId>,
    /// What each member of a struct is used as, if it is taken out at all.
    member_uses: FxHashMap<(ValueId, u32), Format>,
}

/// A function that something outside calls.
pub struct Routine<'a> {
    pub program: &'a Program<'a>,
    pub name: String,
    pub function: FunctionId,
    pub entry: Option<&'a Entry<'a>>,
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module) -> Result<Self, String> {
        let precise = module.attachments.iter().filter(|attachment| module[attachment.kind] == *b"dx.precise");
        let mut program = Self {
            module,
            shader: Shader::read(module).map_err(|fault| fault.to_string())?,
            layouts: Layouts::new(module),
            constants: Vec::new(),
            operations: DxOp::ALL.iter().map(|&op| (op.info().opcode.into(), op)).collect(),
            precise_calls: precise.map(|attachment| attachment.inst).collect(),
            member_uses: member_uses(module),
        };
        program.constants = (0..module.values.len()).map(|index| program.constant(ValueId::new(index))).collect();
        Ok(program)
    }

    pub fn routines(&'a self) -> Vec<Routine<'a>> {
        let text = |name: &[u8]| name.escape_ascii().to_string();
        let mut routines = Vec::new();
        for entry in &self.shader.entries {
            let name = if self.shader.is_library() { text(entry.name) } else { "the entry point".into() };
            if let State::Hull { patch_function: function, .. } = entry.state {
                let name = format!("the patch function of {name}");
                routines.push(Routine { program: self, name, function, entry: Some(entry) });
            }
            routines.push(Routine { program: self, name, function: entry.function, entry: Some(entry) });
        }
        for function in self.module.definitions() {
            let is_listed = routines.iter().any(|routine| routine.function == function);
            if self.shader.is_library() && self.module[function].linkage == Linkage::External && !is_listed {
                let name = text(&self.module[self.module[function].name]);
                routines.push(Routine { program: self, name, function, entry: None });
            }
        }
        routines
    }

    /// The functions that give a library's statics their values.
    pub fn constructors(&self) -> Vec<FunctionId> {
        let module = self.module;
        let members = |value: ValueId| if let Def::Aggregate(list) = module[value].def { &module[list] } else { &[] };
        let lists = module.globals.iter().filter(|global| module[global.name] == *b"llvm.global_ctors");
        let fields = lists.filter_map(|list| list.initializer).flat_map(members).flat_map(|&row| members(row));
        fields.filter_map(|&field| if let Def::Function(id) = module[field].def { Some(id) } else { None }).collect()
    }

    pub fn rigour_of_call(&self, call: InstId) -> Rigour {
        if self.precise_calls.contains(&call) { Rigour::Precise } else { Rigour::Fast }
    }

    pub fn use_of_member(&self, whole: ValueId, member: u32) -> Option<Format> {
        self.member_uses.get(&(whole, member)).copied()
    }

    /// A value of this type, whose scalars come from `leaf` in order.
    pub fn assemble(&self, ty: TypeId, leaf: &mut impl FnMut(TypeId) -> Value) -> Value {
        let shape = &self.module[ty];
        match shape.member_count() {
            Some(count) if !self.layouts.is_leaf(ty) => {
                (0..count).filter_map(|index| shape.member(index)).map(|member| self.assemble(member, leaf)).collect()
            }
            _ => leaf(ty),
        }
    }

    pub fn undefined(&self, ty: TypeId) -> Value {
        self.filled(ty, Number::undefined)
    }

    fn filled(&self, ty: TypeId, number: impl Fn(u32) -> Number) -> Value {
        self.assemble(ty, &mut |leaf| match self.module[leaf].bits() {
            0 => Value::Nothing,
            width => number(width).into(),
        })
    }

    fn constant(&self, id: ValueId) -> Value {
        let (module, ty) = (self.module, self.module[id].ty);
        match module[id].def {
            Def::Function(_) | Def::Argument | Def::Inst(_) => Value::Nothing,
            Def::Global(global) => Value::Pointer(Pointer::to(Object::Global(global))),
            Def::Undef => self.undefined(ty),
            Def::Null => self.filled(ty, |width| Number::new(width, 0)),
            Def::Int(bits) | Def::Float(bits) => Number::new(module[ty].bits(), bits).into(),
            Def::Aggregate(members) => module[members].iter().map(|&member| self.constant(member)).collect(),
            Def::Data(numbers) => {
                let width = module[ty].member(0).map_or(0, |element| module[element].bits());
                module[numbers].iter().map(|&bits| Number::new(width, bits)).collect()
            }
            Def::Cast(_, source) => self.constant(source),
            Def::Gep { operands, .. } => {
                let values: Vec<_> = module[operands].iter().map(|&operand| self.constant(operand)).collect();
                self.layouts.element_pointer(module, module[operands][0], &values).unwrap_or(Value::Nothing)
            }
        }
    }
}

/// An integer that is only loaded to be taken as a float should look like one, and the other way round.
fn member_uses(module: &Module) -> FxHashMap<(ValueId, u32), Format> {
    let mut uses = FxHashMap::default();
    for inst in &module.insts {
        let extraction = match inst.op {
            Op::Cast(Cast::Bits) => module.inst_of(module[inst.operands][0]),
            _ => Some(inst),
        };
        if let Some(extraction) = extraction
            && let Op::ExtractValue(member) = extraction.op
            && let Some(format) = Format::of(&module[inst.ty])
        {
            uses.insert((module[extraction.operands][0], member), format);
        }
    }
    uses
}

impl Routine<'_> {
    pub fn group_size(&self) -> [u32; 3] {
        self.entry.filter(|entry| entry.has_group()).map_or([1; 3], |entry| entry.threads)
    }

    /// The flat indices of the threads that this and its twin run: all if they share memory, and otherwise one.
    pub fn threads_to_run(&self, twin: &Routine, world: &World) -> Vec<u32> {
        let count: u32 = self.group_size().iter().product();
        let modules = [self.program.module, twin.program.module];
        let is_shared = |module: &&Module| module.globals.iter().any(|global| global.space == GROUPSHARED);
        if !modules.iter().any(is_shared) {
            return vec![world.index("thread", count)];
        }
        let values = modules.iter().map(|module| module.values.len()).max().unwrap_or(1);
        (0..count).take(MAX_GROUP_VALUES / values).collect()
    }
}

/// Whether a struct stands for something opaque: a handle of any kind, or a resource that a library passes.
pub fn is_handle(module: &Module, ty: TypeId) -> bool {
    let Type::Struct { name: Some(name), .. } = module[ty] else { return false };
    match module[name].strip_prefix(b"dx.types.") {
        Some(name) => matches!(name, b"Handle" | b"HitObject" | b"NodeHandle" | b"NodeRecordHandle"),
        None => is_resource_name(&module[name]),
    }
}
