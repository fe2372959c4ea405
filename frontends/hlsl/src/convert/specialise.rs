//! Versions of a function for arguments that are not local.
//!
//! A parameter may have to stand for groupshared memory, a buffer's element, a texel, a stage input and so on. No one
//! type of the IR covers these, so the callee is converted once for each *shape* of its arguments: their places, less
//! the results of instructions. Those results are the parameters of that version.
//!
//! ```hlsl
//! void count(inout uint n) { InterlockedAdd(n, 1); }
//! count(texture[a]); count(texture[b]);   // one version, which takes the coordinates
//! count(shared[i]);                       // another, which takes a pointer
//! ```
//!
//! Literals, globals and declared resources mean the same in every function, so they are part of the shape.

use dixel_ir::{Function, InstId, Operand, Result, Type, Value, ensure};

use super::{Converter, arguments::Argument, place::Place};
use crate::tree::FunctionId;

/// Marks where a parameter goes in a shape.
const HOLE: Value = Value::unowned(Operand::Inst(InstId::at(0)));

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Specialisation {
    function: FunctionId,
    shapes: Vec<Place>,
    /// The type of each hole.
    parameters: Vec<Type>,
}

/// The results of instructions that these places are made of, always in the same order.
fn run_time_parts(places: &mut [Place]) -> impl Iterator<Item = &mut Value> {
    let mut values = Vec::new();
    for place in places {
        place.list_values(&mut values);
    }
    values.into_iter().filter(|value| matches!(value.operand(), Operand::Inst(_)))
}

impl Converter<'_> {
    pub(super) fn call_specialised(&mut self, callee: FunctionId, arguments: &[Argument]) -> Result<Value> {
        let mut shapes: Vec<_> = arguments.iter().map(|argument| argument.passed.clone()).collect();
        let operands: Vec<_> = run_time_parts(&mut shapes).map(|part| std::mem::replace(part, HOLE)).collect();
        let parameters = operands.iter().filter_map(|&operand| self.b.type_of(operand)).collect();
        let wanted = Specialisation { function: callee, shapes, parameters };
        let function = match self.specialisations.get(&wanted) {
            Some(&known) => known,
            None => self.nested(|this| this.specialise(wanted))?,
        };
        self.b.call(function, &operands)
    }

    fn specialise(&mut self, wanted: Specialisation) -> Result<Function> {
        let source = &self.program.functions[wanted.function];
        let name = &self.symbols[source.name];
        ensure!(source.body.is_some(), "`{name}` cannot take these arguments from another library");
        let call = self.span;
        let caller = self.b.suspend()?;

        self.at(source.span);
        let result = self.ty(source.result)?;
        self.b.begin_function(&self.function_name(wanted.function, true), &wanted.parameters, result)?;
        let mut places = wanted.shapes.clone();
        for (position, hole) in run_time_parts(&mut places).enumerate() {
            *hole = self.b.parameter(position)?;
        }
        for (&parameter, place) in source.parameters.iter().zip(places) {
            self.bind(parameter, place)?;
        }
        let function = self.end_definition(wanted.function)?;
        self.specialisations.insert(wanted, function);

        self.b.resume(caller)?;
        self.at(call);
        Ok(function)
    }
}
