//! Code that only a debugger needs: instructions to stop at, and values that variables hold but nothing uses.
//!
//! The sweep keeps these last, and only where they are *harmless*: they bring no resource, operation or type into the
//! shader that would change its bindings, the features that it needs, or whether it is valid. So a shader fits the same
//! pipeline with and without optimisation.

use dixel_spec::{
    bitcode::CastOp,
    ops::{Class, DxOp, Lanes, Operand},
    triple::{ShaderModel, Stage, Stages},
};

use super::{AddressSpace, Builder, Mark, Module, Op, Ty, TypeData, Val, ValueMap, branches::SweptBlock};

/// Harm goes back round a loop once in each pass. After this many, whatever could take it back is harmful.
const MAX_PASSES: u32 = 6;
/// The bit after those of the primitive types.
const DOUBLE_EXTENSIONS: u32 = 1 << Ty::PRIMITIVES;

#[derive(Default)]
pub(super) struct Stops {
    /// The array whose one element each stop loads.
    nothing: Option<Val>,
    wanted: ValueMap<()>,
}

impl Stops {
    pub fn clear(&mut self) {
        self.nothing = None;
        self.wanted.clear();
    }
}

impl Builder {
    /// An instruction that does nothing, in the form that debuggers know from DXC.
    pub fn stop(&mut self) {
        let zero = self.i32(0);
        let nothing = self.stops.nothing.unwrap_or_else(|| {
            let ty = self.types.array(Ty::I32, 1);
            let (name, contents) = (self.symbols.join(&["dx.nothing.a"]), self.aggregate(ty, &[zero]));
            self.add_global(name, ty, AddressSpace::Default, Some(contents))
        });
        self.stops.nothing = Some(nothing);
        // DXC's pointer is a constant of the function. Ours would be one of the module, which vkd3d cannot read.
        let element = self.gep(nothing, &[zero], Mark::None);
        let load = self.load(element);
        self.stops.wanted.insert(load, ());
    }

    /// Where the instructions start in the body that have been made since the last stop, in this block.
    pub fn since_stop(&self) -> usize {
        let is_boundary = |&value: &Val| {
            matches!(self[value].op, Op::Label | Op::Phi)
                || (self[value].op == Op::Load && Some(self.base_of(self.operands(value)[0])) == self.stops.nothing)
        };
        self.body.iter().rposition(is_boundary).map_or(0, |position| position + 1)
    }

    /// An instruction of the current statement whose result is `value`, as memory would hold it. PIX takes a variable to
    /// change where its value is made, so a constant or an older value is copied.
    pub fn hold(&mut self, value: Val, statement: usize) -> Val {
        let is_bool = self[value].ty == Ty::I1;
        let value = self.as_bits(value).filter(|_| is_bool).map_or(value, |bit| self.i32(bit as u32));
        let held = if self[value].ty == Ty::I1 {
            self.effect(Op::Cast(CastOp::ZExt), Ty::I32, &[value])
        } else if self.body[statement..].binary_search(&value).is_ok() {
            value
        } else {
            let (always, ty) = (self.i1(true), self[value].ty);
            self.effect(Op::Select, ty, &[value, value, always])
        };
        self.stops.wanted.insert(held, ());
        held
    }
}

impl Module {
    pub fn has_stops(&self) -> bool {
        self.stops.nothing.is_some()
    }

    /// Lists what a debugger wants of a function in which all else that is needed is live.
    #[cold]
    pub(super) fn list_harmless(&mut self, stage: Stage, body: &[Val], blocks: &[SweptBlock], pending: &mut Vec<Val>) {
        let mut harm = Harm {
            module: self,
            stage,
            live_types: body.iter().filter(|&&it| self.is_live(it)).fold(0, |all, &it| all | self.type_bits(it)),
            harmful: ValueMap::default(),
        };
        if (0..MAX_PASSES).all(|_| harm.spread(body, blocks)) {
            let carries = |&&value: &&Val| matches!(self[value].op, Op::Phi | Op::Alloca);
            body.iter().filter(carries).for_each(|&value| harm.add(value));
            (0..2).for_each(|_| _ = harm.spread(body, blocks));
        }
        let is_wanted = |value: Val| match self[value].op {
            Op::Store => self[self.base_of(self.operands(value)[0])].op == Op::Alloca,
            _ => self.stops.wanted.get(value).is_some(),
        };
        pending.extend(body.iter().filter(|&&value| is_wanted(value) && !harm.has(value)));
    }

    /// A bit for each primitive type of an instruction and its operands, and perhaps [`DOUBLE_EXTENSIONS`].
    fn type_bits(&self, value: Val) -> u32 {
        let operands = if self[value].has_operands() { self.operands(value) } else { &[] };
        let types = operands.iter().chain([&value]).map(|&value| self[value].ty.0);
        let bits = types.filter(|&ty| (ty as usize) < Ty::PRIMITIVES).fold(0, |all, ty| all | 1 << ty);
        let is_extended = bits >> Ty::F64.0 & 1 != 0 && self[value].op.extends_doubles();
        if is_extended { bits | DOUBLE_EXTENSIONS } else { bits }
    }
}

struct Harm<'a> {
    module: &'a Module,
    stage: Stage,
    live_types: u32,
    /// Dead instructions that must stay so.
    harmful: ValueMap<()>,
}

impl Harm<'_> {
    fn has(&self, value: Val) -> bool {
        self.harmful.get(value).is_some()
    }

    fn add(&mut self, value: Val) {
        if !self.module.is_live(value) && !self.has(value) {
            self.harmful.insert(value, ());
        }
    }

    /// One pass forwards. Tells whether it found more.
    fn spread(&mut self, body: &[Val], blocks: &[SweptBlock]) -> bool {
        let (module, known) = (self.module, self.harmful.len());
        let mut block = 0;
        for &value in body {
            if module[value].op == Op::Label {
                block = module[value].position();
            } else if !module.is_live(value) && !self.has(value) && self.is_harmful(value) {
                self.add(value);
                if matches!(module[value].op, Op::Branch | Op::Switch) {
                    self.add_region(block, body, blocks);
                }
            }
            // A variable comes to life with all its stores.
            if module[value].op == Op::Store && self.has(value) {
                self.add(module.base_of(module.operands(value)[0]));
            }
        }
        self.harmful.len() > known
    }

    /// Whatever would need the branch that ends a block: all that it leads past, and the phis where its ways meet.
    fn add_region(&mut self, branching: usize, body: &[Val], blocks: &[SweptBlock]) {
        let (mut region, mut searched) = (branching..branching + 1, branching..branching);
        while searched != region {
            let unsearched = (region.start..searched.start).chain(searched.end..region.end);
            searched = region.clone();
            for (target, _) in unsearched.flat_map(|block| self.module.targets(blocks[block].terminator)) {
                region = region.start.min(target)..region.end.max(target);
            }
        }
        let has_loop = (searched.clone().flat_map(|block| self.module.targets(blocks[block].terminator)))
            .any(|(target, _)| target == region.start);
        let start = blocks[region.start + usize::from(!has_loop)].start;
        let end = blocks.get(region.end).map_or(body.len(), |block| block.start);
        let phis = body[end..].iter().skip(1).take_while(|&&it| matches!(self.module[it].op, Op::Phi | Op::Alias));
        for &value in body[start..end].iter().chain(phis).filter(|&&value| self.module[value].op != Op::Label) {
            self.add(value);
        }
    }

    fn is_harmful(&self, value: Val) -> bool {
        let (module, inst) = (self.module, self.module[value]);
        let is_dead_variable = |operand: Val| {
            module[operand].op == Op::Global
                && !module.is_live(operand)
                && !module.globals[module[operand].position()].is_constant
        };
        let mut operands = module.operands(value).iter().map(|&operand| module.resolve(operand));
        let telling_types = 1 << Ty::I16.0 | 1 << Ty::F16.0 | 1 << Ty::I64.0 | 1 << Ty::F64.0 | DOUBLE_EXTENSIONS;
        let types = module.type_bits(value);
        operands.any(|operand| self.has(operand) || is_dead_variable(operand))
            || types & telling_types & !self.live_types != 0
            || matches!(module.types.get(inst.ty), Some(TypeData::Vector(..)))
            || match inst.op {
                Op::Call(op) => !self.is_harmless_call(value, op),
                Op::Handle | Op::Unknown => true,
                _ => inst.mark == Mark::NonUniform,
            }
    }

    fn is_harmless_call(&self, call: Val, op: DxOp) -> bool {
        use DxOp::*;
        let info = op.info();
        match op {
            LoadInput | LoadPatchConstant | CBufferLoadLegacy => true,
            BufferLoad | RawBufferLoad => {
                let handle = self.module.resolve(self.module.argument(call, Operand::Resource));
                self.module.view(handle).is_some_and(|view| !view.ty.kind.is_typed())
            }
            ThreadId | GroupId | ThreadIdInGroup | FlattenedThreadIdInGroup | DomainLocation | PrimitiveID => {
                info.stages.contains(self.stage) && !matches!(self.stage, Stage::Node | Stage::Library)
            }
            Msad => false,
            LegacyF32ToF16 | LegacyF16ToF32 | MakeDouble | SplitDouble => true,
            _ => {
                use Class::*;
                matches!(info.class, Unary | UnaryBits | IsSpecialFloat | Binary | Tertiary | Dot2 | Dot3 | Dot4)
                    && (info.lanes, info.stages, info.first_model) == (Lanes::Solo, Stages::ALL, ShaderModel::V6_0)
            }
        }
    }
}
