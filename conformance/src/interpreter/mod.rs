//! Runs the generated programs as the WGSL specification says, sharing no code with either compiler's back end.
//! It settles who is right when they differ, and covers only what the generator writes.

mod functions;

use functions::{binary, convert, math};
use naga::{AtomicFunction, Expression, Handle, Module, ScalarKind, Statement, SwitchValue, TypeInner};

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(f32),
    Composite(Vec<Value>),
    /// A variable's number, and the indices into it.
    Pointer(usize, Vec<usize>),
}

use Value::*;

impl Value {
    fn parts(&self) -> &[Value] {
        if let Composite(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    fn word(&self) -> u32 {
        match *self {
            Bool(value) => value.into(),
            I32(value) => value as u32,
            U32(value) => value,
            F32(value) => value.to_bits(),
            _ => panic!("{self:?} is no scalar"),
        }
    }

    fn from_word(kind: ScalarKind, word: u32) -> Self {
        match kind {
            ScalarKind::Bool => Bool(word != 0),
            ScalarKind::Sint => I32(word as i32),
            ScalarKind::Uint => U32(word),
            _ => F32(f32::from_bits(word)),
        }
    }

    /// Applies `each` to matching scalars. A scalar argument matches every scalar of the others.
    fn zip(arguments: &[&Value], each: &impl Fn(&[&Value]) -> Value) -> Value {
        let Some(Composite(parts)) = arguments.iter().find(|argument| matches!(argument, Composite(_))) else {
            return each(arguments);
        };
        let at = |index: usize| {
            arguments.iter().map(|argument| argument.parts().get(index).unwrap_or(argument)).collect::<Vec<_>>()
        };
        Composite((0..parts.len()).map(|index| Self::zip(&at(index), each)).collect())
    }
}

/// Builds a value from what `scalar` gives for each of its kinds and word offsets.
fn build(module: &Module, ty: &TypeInner, at: u32, scalar: &mut impl FnMut(ScalarKind, usize) -> Value) -> Value {
    let inner = |ty: Handle<naga::Type>| module.types[ty].inner.clone();
    let parts: Vec<_> = match *ty {
        TypeInner::Scalar(it) | TypeInner::Atomic(it) => return scalar(it.kind, at as usize / 4),
        TypeInner::Vector { size, scalar } => {
            (0..size as u32).map(|index| (4 * index, TypeInner::Scalar(scalar))).collect()
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            let stride = 4 * (rows as u32).next_power_of_two();
            (0..columns as u32).map(|index| (stride * index, TypeInner::Vector { size: rows, scalar })).collect()
        }
        TypeInner::Array { base, size: naga::ArraySize::Constant(length), stride } => {
            (0..length.get()).map(|index| (stride * index, inner(base))).collect()
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| (member.offset, inner(member.ty))).collect()
        }
        _ => panic!("{ty:?} is not generated"),
    };
    Composite(parts.iter().map(|(offset, part)| build(module, part, at + offset, scalar)).collect())
}

fn scalars(value: &Value) -> Vec<Value> {
    if let Composite(parts) = value { parts.iter().flat_map(scalars).collect() } else { vec![value.clone()] }
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Option<Value>),
}

struct Frame<'a> {
    function: &'a naga::Function,
    /// The variable of each global, then of each local.
    globals: Vec<usize>,
    locals: Vec<usize>,
    arguments: Vec<Value>,
    values: Vec<Option<Value>>,
}

struct Machine<'a> {
    module: &'a Module,
    variables: Vec<Value>,
}

/// Runs one group of the entry point. `buffers` are by binding, and are updated.
pub fn run(module: &Module, buffers: &mut [Vec<u32>]) {
    let (entry, mut machine) = (&module.entry_points[0], Machine { module, variables: Vec::new() });
    let shared = module.global_variables.iter().map(|(_, global)| {
        let words = global.binding.map(|slot| &buffers[slot.binding as usize]);
        build(module, &module.types[global.ty].inner, 0, &mut |kind, at| {
            Value::from_word(kind, words.map_or(0, |words| words[at]))
        })
    });
    machine.variables = shared.collect();
    let mut invocations: Vec<_> = (0..entry.workgroup_size[0]).map(|index| machine.invocation(index)).collect();
    for phase in entry.function.body.split(|statement| matches!(statement, Statement::ControlBarrier(_))) {
        invocations.iter_mut().for_each(|frame| drop(machine.block(frame, phase)));
    }
    for (handle, global) in module.global_variables.iter() {
        let (Some(slot), mut all) = (global.binding, scalars(&machine.variables[handle.index()]).into_iter()) else {
            continue;
        };
        build(module, &module.types[global.ty].inner, 0, &mut |_, at| {
            buffers[slot.binding as usize][at] = all.next().unwrap().word();
            Bool(false)
        });
    }
}

impl<'a> Machine<'a> {
    fn zero(&self, ty: Handle<naga::Type>) -> Value {
        build(self.module, &self.module.types[ty].inner, 0, &mut |kind, _| Value::from_word(kind, 0))
    }

    fn variable(
        &mut self,
        ty: Handle<naga::Type>,
        arena: &naga::Arena<Expression>,
        init: Option<Handle<Expression>>,
    ) -> usize {
        self.variables.push(init.map_or_else(|| self.zero(ty), |init| self.constant(arena, init)));
        self.variables.len() - 1
    }

    fn invocation(&mut self, index: u32) -> Frame<'a> {
        let module = self.module;
        let globals = module.global_variables.iter().map(|(handle, global)| match global.space {
            naga::AddressSpace::Private => self.variable(global.ty, &module.global_expressions, global.init),
            _ => handle.index(),
        });
        let globals = globals.collect();
        self.frame(&module.entry_points[0].function, globals, vec![U32(index)])
    }

    fn frame(&mut self, function: &'a naga::Function, globals: Vec<usize>, arguments: Vec<Value>) -> Frame<'a> {
        let locals = function
            .local_variables
            .iter()
            .map(|(_, local)| self.variable(local.ty, &function.expressions, local.init))
            .collect();
        Frame { function, globals, locals, arguments, values: vec![None; function.expressions.len()] }
    }

    fn compose(&self, ty: Handle<naga::Type>, parts: Vec<Value>) -> Value {
        let is_vector = matches!(self.module.types[ty].inner, TypeInner::Vector { .. });
        Composite(if is_vector { parts.iter().flat_map(scalars).collect() } else { parts })
    }

    fn constant(&self, arena: &naga::Arena<Expression>, handle: Handle<Expression>) -> Value {
        match arena[handle] {
            Expression::Literal(naga::Literal::Bool(value)) => Bool(value),
            Expression::Literal(naga::Literal::I32(value)) => I32(value),
            Expression::Literal(naga::Literal::U32(value)) => U32(value),
            Expression::Literal(naga::Literal::F32(value)) => F32(value),
            Expression::ZeroValue(ty) => self.zero(ty),
            Expression::Splat { size, value } => Composite(vec![self.constant(arena, value); size as usize]),
            Expression::Compose { ty, ref components } => {
                self.compose(ty, components.iter().map(|&part| self.constant(arena, part)).collect())
            }
            ref other => panic!("{other:?} is no constant"),
        }
    }

    fn get(&self, frame: &Frame, handle: Handle<Expression>) -> Value {
        frame.values[handle.index()].clone().unwrap_or_else(|| match frame.function.expressions[handle] {
            Expression::FunctionArgument(index) => frame.arguments[index as usize].clone(),
            Expression::GlobalVariable(global) => Pointer(frame.globals[global.index()], Vec::new()),
            Expression::LocalVariable(local) => Pointer(frame.locals[local.index()], Vec::new()),
            _ => self.constant(&frame.function.expressions, handle),
        })
    }

    /// An index past the end is clamped, which is the choice that naga makes among those that WGSL allows.
    fn place(&mut self, pointer: Value) -> &mut Value {
        let Pointer(variable, path) = pointer else { panic!("{pointer:?} is no pointer") };
        path.into_iter().fold(&mut self.variables[variable], |whole, index| match whole {
            Composite(parts) => parts.iter_mut().take(index + 1).next_back().unwrap(),
            scalar => panic!("{scalar:?} has no parts"),
        })
    }

    fn evaluate(&mut self, frame: &Frame, handle: Handle<Expression>) -> Value {
        let get = |handle| self.get(frame, handle);
        let access = |base, index: u32| match get(base) {
            Pointer(variable, path) => Pointer(variable, [path, vec![index as usize]].concat()),
            whole => whole.parts()[(index as usize).min(whole.parts().len() - 1)].clone(),
        };
        match frame.function.expressions[handle] {
            Expression::Compose { ty, ref components } => {
                self.compose(ty, components.iter().copied().map(get).collect())
            }
            Expression::Access { base, index } => access(base, get(index).word()),
            Expression::AccessIndex { base, index } => access(base, index),
            Expression::Splat { size, value } => Composite(vec![get(value); size as usize]),
            Expression::Swizzle { size, vector, pattern } => {
                Composite(pattern[..size as usize].iter().map(|&it| access(vector, it as u32)).collect())
            }
            Expression::Load { pointer } => self.place(self.get(frame, pointer)).clone(),
            Expression::Unary { op, expr } => Value::zip(&[&get(expr)], &|x| functions::unary(op, x[0])),
            Expression::Binary { op, left, right } => binary(op, &get(left), &get(right)),
            Expression::Select { condition, accept, reject } => {
                Value::zip(&[&get(condition), &get(accept), &get(reject)], &|it| {
                    it[if *it[0] == Bool(true) { 1 } else { 2 }].clone()
                })
            }
            Expression::Relational { fun: naga::RelationalFunction::All, argument } => {
                Bool(!get(argument).parts().contains(&Bool(false)))
            }
            Expression::Relational { fun: naga::RelationalFunction::Any, argument } => {
                Bool(get(argument).parts().contains(&Bool(true)))
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                math(fun, &[Some(arg), arg1, arg2, arg3].into_iter().flatten().map(get).collect::<Vec<_>>())
            }
            Expression::As { expr, target } => Value::zip(&[&get(expr)], &|x| convert(x[0], target.kind)),
            _ => get(handle),
        }
    }

    fn block(&mut self, frame: &mut Frame<'a>, statements: &[Statement]) -> Flow {
        let mut flows = statements.iter().map(|statement| self.statement(frame, statement));
        flows.find(|flow| !matches!(flow, Flow::Next)).unwrap_or(Flow::Next)
    }

    fn statement(&mut self, frame: &mut Frame<'a>, statement: &Statement) -> Flow {
        match *statement {
            Statement::Emit(ref range) => {
                range.clone().for_each(|handle| frame.values[handle.index()] = Some(self.evaluate(frame, handle)))
            }
            Statement::Block(ref block) => return self.block(frame, block),
            Statement::If { condition, ref accept, ref reject } => {
                return self.block(frame, if self.get(frame, condition) == Bool(true) { accept } else { reject });
            }
            Statement::Switch { selector, ref cases } => {
                let word = self.get(frame, selector).word();
                let find = |values: &[SwitchValue]| cases.iter().position(|case| values.contains(&case.value));
                let first = find(&[SwitchValue::I32(word as i32), SwitchValue::U32(word)])
                    .or(find(&[SwitchValue::Default]))
                    .unwrap();
                return match self.block(frame, &cases[first..].iter().find(|case| !case.fall_through).unwrap().body) {
                    Flow::Break => Flow::Next,
                    other => other,
                };
            }
            Statement::Loop { ref body, ref continuing, break_if } => loop {
                match self.block(frame, body) {
                    Flow::Break => break,
                    Flow::Next | Flow::Continue => drop(self.block(frame, continuing)),
                    leaving => return leaving,
                }
                if break_if.is_some_and(|condition| self.get(frame, condition) == Bool(true)) {
                    break;
                }
            },
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Return { value } => return Flow::Return(value.map(|value| self.get(frame, value))),
            Statement::Store { pointer, value } => *self.place(self.get(frame, pointer)) = self.get(frame, value),
            Statement::Atomic { pointer, fun, value, result } => {
                let before = self.atomic(frame, self.get(frame, pointer), fun, self.get(frame, value));
                result.into_iter().for_each(|result| frame.values[result.index()] = Some(before.clone()));
            }
            Statement::Call { function, ref arguments, result } => {
                let (function, arguments) =
                    (&self.module.functions[function], arguments.iter().map(|&it| self.get(frame, it)).collect());
                let mut callee = self.frame(function, frame.globals.clone(), arguments);
                if let (Flow::Return(value), Some(result)) = (self.block(&mut callee, &function.body), result) {
                    frame.values[result.index()] = value;
                }
            }
            ref other => panic!("{other:?} is not generated"),
        }
        Flow::Next
    }

    fn atomic(&mut self, frame: &Frame, pointer: Value, function: AtomicFunction, value: Value) -> Value {
        use naga::{BinaryOperator as Op, MathFunction};
        let before = self.place(pointer.clone()).clone();
        *self.place(pointer.clone()) = match function {
            AtomicFunction::Add => binary(Op::Add, &before, &value),
            AtomicFunction::Subtract => binary(Op::Subtract, &before, &value),
            AtomicFunction::And => binary(Op::And, &before, &value),
            AtomicFunction::ExclusiveOr => binary(Op::ExclusiveOr, &before, &value),
            AtomicFunction::InclusiveOr => binary(Op::InclusiveOr, &before, &value),
            AtomicFunction::Min => math(MathFunction::Min, &[before.clone(), value]),
            AtomicFunction::Max => math(MathFunction::Max, &[before.clone(), value]),
            AtomicFunction::Exchange { compare: None } => value,
            AtomicFunction::Exchange { compare: Some(expected) } => {
                let matches = before == self.get(frame, expected);
                *self.place(pointer) = if matches { value } else { before.clone() };
                return Composite(vec![before, Bool(matches)]);
            }
        };
        before
    }
}
