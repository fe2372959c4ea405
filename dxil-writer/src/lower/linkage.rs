//! What other code sees of a function: its symbol, its signature, and the types of what it shares.

use dixel_ir::{Function, FunctionData, Operand, Pipeline, Result, Scalar, Space, Type, TypeData, bail, ensure};
use dixel_spec::triple::{Stage, Stages};

use super::{Arguments, Lowerer, memory::Pointer};
use crate::{
    low::{AddressSpace, Mark, Op, Run, Ty, Val},
    program::Role,
};

impl Lowerer<'_> {
    /// Lowers the unit, and gives its function.
    pub(super) fn function(&mut self) -> Result<Val> {
        let (ir, data) = (self.ir, self.ir.function(self.unit.function));
        let (signature, symbol) = (self.signature(data), self.symbol());
        let symbol = self.b.symbols.join(&[&symbol]);
        let result = signature[0];
        let function = self.b.add_function(symbol, &signature, None);
        let position = self.b[function].position();
        self.b.functions[position].has_helper_lanes_in_waves =
            self.unit.entry.is_some_and(|it| it.helper_lanes_in_waves);

        self.b.begin_function();
        (self.b.precise, self.cursor.is_open) = (false, true);
        self.s.pool.clear();
        self.s.pointers.clear();
        self.s.frames.clear();
        self.s.ssa.clear();
        self.s.stacks.clear();
        self.s.remembered.clear();
        self.b.threads = self.unit.pipeline().and_then(Pipeline::threads);
        self.s.handles.begin_function(ir.resources.len());
        self.s.memory.begin_function();
        self.declare_globals();
        for (index, (&ty, argument)) in data.parameters.iter().zip(self.b.function(function).arguments()).enumerate() {
            self.s.results[data.insts.start + index] = self.parameter(argument, ty);
        }
        let slots = self.enter(self.unit.function, None);
        self.walk()?;
        self.check_linkable().map_err(|error| error.at(data.span))?;

        if self.cursor.is_open {
            let scalars: Arguments =
                (0..ir.types.scalars(data.result)).map(|index| self.s.ssa.get(slots.plus(index))).collect();
            let value = (!scalars.is_empty()).then(|| self.joined(result, &scalars));
            self.b.effect(Op::Return, Ty::VOID, value.as_slice());
        }
        self.b.end_function(function);
        Ok(function)
    }

    fn signature(&mut self, function: &FunctionData) -> Vec<Ty> {
        let result = if function.result == Type::VOID { Ty::VOID } else { self.parameter_type(function.result) };
        [result].into_iter().chain(function.parameters.iter().map(|&ty| self.parameter_type(ty))).collect()
    }

    pub(super) fn call_import(&mut self, id: Function, arguments: &[Operand]) -> Result<Run> {
        let data = self.ir.function(id);
        ensure!(self.target.stage() == Stage::Library, "`{}` has no body, so only a library can call it", data.name);
        let signature = self.signature(data);
        let known = self.s.imports.iter().find(|&&(imported, _)| imported == id).map(|&(_, callee)| callee);
        let callee = known.unwrap_or_else(|| {
            let symbol = self.b.symbols.join(&[&stated_symbol(data).unwrap_or_default()]);
            let callee = self.b.add_function(symbol, &signature, None);
            self.s.imports.push((id, callee));
            callee
        });
        let mut operands = vec![callee];
        for (&argument, &ty) in arguments.iter().zip(&signature[1..]) {
            let (run, (pointee, _)) = (self.run(argument), self.b.types.pointee(ty));
            operands.push(if pointee == Ty::VOID {
                self.joined(ty, &Arguments::from_iter(self.scalars(run).iter().copied()))
            } else {
                self.lend(argument, pointee)
            });
        }
        let result = self.b.effect(Op::CallImport, signature[0], &operands);
        self.s.remembered.forget_shared();
        for (&argument, &lent) in arguments.iter().zip(&operands[1..]) {
            if self.ir.type_of(argument).numeric().is_none() {
                self.take_back(argument, lent);
            }
        }
        Ok(if data.result == Type::VOID { Run::default() } else { self.parameter(result, data.result) })
    }

    /// A pointer to the `whole` that `pointer` points to, or to a copy if the variable is split.
    pub(super) fn lend(&mut self, pointer: Operand, whole: Ty) -> Val {
        match self.pointer(pointer) {
            Pointer::Whole { base, path: Run { len: 0, .. } } if self.b.types.pointee(self.b[base].ty).0 == whole => {
                base
            }
            original => {
                let copy = self.b.alloca(whole);
                self.copy(original, Pointer::whole(copy), self.pointee(self.ir.type_of(pointer)));
                copy
            }
        }
    }

    /// Gives `pointer` the changes to what [`Self::lend`] gave for it.
    pub(super) fn take_back(&mut self, pointer: Operand, lent: Val) {
        match self.pointer(pointer) {
            Pointer::Whole { base, .. } if base == lent => {}
            original => self.copy(Pointer::whole(lent), original, self.pointee(self.ir.type_of(pointer))),
        }
    }

    fn copy(&mut self, from: Pointer, to: Pointer, ty: Type) {
        let start = self.s.pool.len();
        self.load(from, ty);
        self.store(to, ty, Run { start: start as u32, len: self.ir.types.scalars(ty) });
        self.s.pool.truncate(start);
    }

    fn check_linkable(&self) -> Result<()> {
        let data = self.ir.function(self.unit.function);
        if let Some(Pipeline::Amplification { .. }) = self.unit.pipeline() {
            let always_dispatches = self.cursor.mesh_call.is_some_and(|block| self.b.dominates_current(block));
            ensure!(
                always_dispatches,
                "every path through amplification shader `{}` must reach `dispatch_mesh`",
                data.name
            );
        }
        let is_private = |id: &&dixel_ir::GlobalId| {
            matches!(self.ir.types.pointee(self.ir.type_of(Operand::Global(**id))), Some((_, Space::Local)))
        };
        match data.written_globals.iter().find(is_private) {
            Some(global) if self.unit.role == Role::Export => {
                bail!(
                    "exported, `{}` cannot write private variable `{}`",
                    data.name,
                    self.ir.globals[global.index()].name
                )
            }
            _ => Ok(()),
        }
    }

    fn parameter(&mut self, argument: Val, ty: Type) -> Run {
        let Some(numeric) = ty.numeric() else { return self.keep_pointer(Pointer::whole(argument)) };
        let start = self.s.pool.len() as u32;
        self.push_each(numeric.scalars(), |lowerer, index| match (numeric.rows, lowerer.b.i32(index)) {
            (1, _) => argument,
            (_, index) => lowerer.b.pure(Op::ExtractElement, Mark::None, Ty::of(numeric.scalar), &[argument, index]),
        });
        Run { start, len: numeric.scalars() }
    }

    /// One scalar, or a vector of several.
    fn joined(&mut self, ty: Ty, scalars: &[Val]) -> Val {
        if let [scalar] = *scalars {
            return scalar;
        }
        scalars.iter().zip(0..).fold(self.b.undef(ty), |vector, (&scalar, index)| {
            let index = self.b.i32(index);
            self.b.effect(Op::InsertElement, ty, &[vector, scalar, index])
        })
    }

    fn parameter_type(&mut self, ty: Type) -> Ty {
        match ty.numeric() {
            Some(numeric) => self.b.types.vector(Ty::of(numeric.scalar), numeric.rows.into()),
            None => {
                let whole = self.whole_type(self.pointee(ty), true);
                self.b.types.pointer(whole, AddressSpace::Default)
            }
        }
    }

    /// The type of what one stage hands to another. Only ray tracing and exports may keep vectors in it.
    pub(super) fn payload_type(&mut self, ty: Type) -> Ty {
        self.whole_type(ty, self.unit.role == Role::Export || Stages::RAY_TRACING.contains(self.unit.stage()))
    }

    /// A data type, not split. Unless it `keeps_vectors`, they become arrays.
    fn whole_type(&mut self, ty: Type, keeps_vectors: bool) -> Ty {
        let types = &self.ir.types;
        match (ty.numeric(), types.elements(ty), types.other(ty)) {
            (Some(numeric), ..) if !numeric.is_matrix() && (keeps_vectors || numeric.rows == 1) => {
                self.b.types.vector(Ty::stored(numeric.scalar), numeric.rows.into())
            }
            (_, Some((element, length)), _) => {
                let element = self.whole_type(element, keeps_vectors);
                self.b.types.array(element, length)
            }
            (.., Some(TypeData::Struct(name, members))) => {
                let start = self.b.types.pending.len();
                for &member in members {
                    let member = self.whole_type(member, keeps_vectors);
                    self.b.types.pending.push(member);
                }
                self.b.types.structure_from(start, format_args!("struct.{name}"))
            }
            _ => Ty::VOID,
        }
    }

    /// Functions that are called by name have the symbol that DXC would give the same HLSL, so that they link.
    fn symbol(&self) -> String {
        let data = self.ir.function(self.unit.function);
        let stage = self.unit.stage();
        if let Some(stated) = stated_symbol(data) {
            return stated;
        }
        if self.unit.role == Role::Entry && stage != Stage::Library && !Stages::RAY_TRACING.contains(stage) {
            return data.name.clone();
        }
        let mut mangler = Mangler { lowerer: self, names: vec![data.name.clone()], arguments: Vec::new() };
        let result = mangler.ty(data.result);
        let result =
            if data.result.numeric().is_some_and(|numeric| numeric.rows > 1) { format!("?A{result}") } else { result };
        let parameters: String = data.parameters.iter().map(|&ty| mangler.parameter(ty)).collect();
        format!(
            "\u{1}?{}@@YA{result}{}Z",
            data.name,
            if parameters.is_empty() { "X".to_owned() } else { parameters + "@" }
        )
    }
}

/// LLVM marks a symbol that is mangled already with a byte in front.
fn stated_symbol(function: &FunctionData) -> Option<String> {
    function
        .symbol
        .as_ref()
        .map(|symbol| if symbol.starts_with('?') { format!("\u{1}{symbol}") } else { symbol.clone() })
}

/// Microsoft's C++ name mangling, in which a digit stands for one of the first ten names or parameter types.
struct Mangler<'a> {
    lowerer: &'a Lowerer<'a>,
    names: Vec<String>,
    arguments: Vec<Type>,
}

fn mangle_count(count: u32) -> String {
    let digit = |hex: char| char::from(b'A' + hex.to_digit(16).unwrap_or(0) as u8);
    if count <= 10 { (count - 1).to_string() } else { format!("{count:x}").chars().map(digit).chain(['@']).collect() }
}

impl Mangler<'_> {
    fn name(&mut self, name: String) -> String {
        if let Some(known) = self.names.iter().take(10).position(|known| *known == name) {
            return known.to_string();
        }
        self.names.push(name.clone());
        name + "@"
    }

    fn scalar(&self, scalar: Scalar) -> &'static str {
        match (scalar, self.lowerer.target.has_native_16bit_types()) {
            (Scalar::Bool, _) => "_N",
            (Scalar::I16, true) => "F",
            (Scalar::I16, false) => "$min16i@",
            (Scalar::U16, true) => "G",
            (Scalar::U16, false) => "$min16ui@",
            (Scalar::F16, true) => "$f16@",
            (Scalar::F16, false) => "$min16f@",
            (Scalar::I32, _) => "H",
            (Scalar::U32, _) => "I",
            (Scalar::I64, _) => "_J",
            (Scalar::U64, _) => "_K",
            (Scalar::F32, _) => "M",
            (Scalar::F64, _) => "N",
        }
    }

    fn ty(&mut self, ty: Type) -> String {
        if let Some(numeric) = ty.numeric() {
            let (scalar, rows) = (self.scalar(numeric.scalar), mangle_count(numeric.rows.into()));
            return match (numeric.columns, numeric.rows) {
                (0, 1) => scalar.to_owned(),
                (0, _) => format!("V{}@", self.name(format!("?$vector@{scalar}$0{rows}"))),
                (columns, _) => {
                    format!("V{}@", self.name(format!("?$matrix@{scalar}$0{}$0{rows}", mangle_count(columns.into()))))
                }
            };
        }
        match self.lowerer.ir.types.other(ty) {
            Some(TypeData::Struct(name, _)) => format!("U{}@", self.name(name.to_string())),
            Some(&TypeData::Array(element, length)) => format!("Y0{}{}", mangle_count(length), self.ty(element)),
            // HLSL passes an `inout` number by reference, and an aggregate as itself.
            Some(&TypeData::Pointer(pointee, _)) if pointee.numeric().is_some() => format!("AIA{}", self.ty(pointee)),
            Some(&TypeData::Pointer(pointee, _)) => self.ty(pointee),
            _ => "X".to_owned(),
        }
    }

    fn parameter(&mut self, ty: Type) -> String {
        if let Some(known) = self.arguments.iter().take(10).position(|&known| known == ty) {
            return known.to_string();
        }
        let mangled = self.ty(ty);
        self.arguments.extend((mangled.len() > 1).then_some(ty));
        mangled
    }
}
