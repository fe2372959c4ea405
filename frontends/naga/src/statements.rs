//! Statements, variant by variant.

use dixel_ir::{Building, Result, Scalar, Value, bail};
use naga::{AtomicFunction, Barrier, Block, Expression, Handle, Statement, SwitchCase, SwitchValue};

use crate::{
    rays::NO_PIPELINES,
    translator::{Term, Translator},
};

impl Translator<'_> {
    pub fn block(&mut self, block: &Block) -> Result<()> {
        block.span_iter().try_for_each(|(statement, &span)| {
            self.pass_declarations(span)?;
            self.at(span);
            match *statement {
                Statement::Block(ref inner) => self.block(inner),
                Statement::If { condition, ref accept, ref reject } => self.choice(condition, accept, reject),
                Statement::Switch { selector, ref cases } => self.switch(selector, cases),
                Statement::Loop { ref body, ref continuing, break_if } => self.repeat(body, continuing, break_if),
                // Kept apart, so that nesting does not put its large frame on the stack again and again.
                _ => self.simple(statement).and_then(|()| self.show_result(statement)),
            }
        })
    }

    fn choice(&mut self, condition: Handle<Expression>, accept: &Block, reject: &Block) -> Result<()> {
        self.b.begin_if(self.value(condition)?)?;
        self.block(accept)?;
        if !reject.is_empty() {
            self.b.begin_else()?;
            self.block(reject)?;
        }
        self.b.end()
    }

    fn switch(&mut self, selector: Handle<Expression>, cases: &[SwitchCase]) -> Result<()> {
        self.b.begin_switch(self.value(selector)?)?;
        for case in cases {
            match case.value {
                SwitchValue::I32(value) => self.b.begin_case(&[value as u32])?,
                SwitchValue::U32(value) => self.b.begin_case(&[value])?,
                SwitchValue::Default => self.b.begin_default()?,
            }
            self.block(&case.body)?;
            if !case.fall_through {
                self.b.break_()?;
            }
        }
        self.b.end()
    }

    fn repeat(&mut self, body: &Block, continuing: &Block, break_if: Option<Handle<Expression>>) -> Result<()> {
        if self.options.force_loop_bounding { self.b.begin_bounded_loop() } else { self.b.begin_loop() }?;
        self.block(body)?;
        self.b.begin_continuing()?;
        self.block(continuing)?;
        if let Some(condition) = self.optional(break_if)? {
            self.when(condition, |it| it.b.break_())?;
        }
        self.b.end()
    }

    pub fn define(&mut self, result: impl Into<Option<Handle<Expression>>>, value: Value) {
        if let Some(result) = result.into() {
            self.terms[result.index()] = Term::Value(value);
        }
    }

    #[inline(never)]
    fn simple(&mut self, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Block(_) | Statement::If { .. } | Statement::Switch { .. } | Statement::Loop { .. } => {
                unreachable!("`block` handles what nests")
            }
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    if !self.is_unused_atomic_load(handle)? {
                        self.terms[handle.index()] = self.expression(handle)?;
                        self.show_expression(handle)?;
                    }
                }
            }
            Statement::Break => self.b.break_()?,
            Statement::Continue => self.b.continue_()?,
            Statement::Return { value } => self.b.return_(self.optional(value)?)?,
            Statement::Kill => self.b.discard_if(true)?,
            Statement::ControlBarrier(barrier) => self.barrier(barrier, true)?,
            Statement::MemoryBarrier(barrier) => self.barrier(barrier, false)?,
            Statement::Store { pointer, value } if self.atomic_scalar(pointer)?.is_some() => {
                self.atomic_statement(pointer, AtomicFunction::Exchange { compare: None }, self.value(value)?, None)?;
            }
            Statement::Store { pointer, value } => match self.terms[pointer.index()] {
                Term::Buffer(address) => self.store_to_buffer(address, &self.pointee(pointer), self.value(value)?)?,
                _ => self.b.store(self.value(pointer)?, self.value(value)?)?,
            },
            Statement::ImageStore { image, coordinate, array_index, value } => {
                let coordinates = self.coordinates(coordinate, array_index, Scalar::U32)?;
                self.store_texel(image, coordinates, self.value(value)?)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                self.atomic_statement(pointer, fun, self.value(value)?, result)?
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let (coordinates, value) =
                    (self.coordinates(coordinate, array_index, Scalar::U32)?, self.value(value)?);
                let pointer =
                    self.b.atomic_pointer(self.b.shape(value)?.ty(), self.value(image)?, coordinates, None)?;
                self.atomic(pointer, fun, value)?;
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.b.shared_barrier_sync()?;
                self.load(pointer, result).map(|value| self.define(result, value))?;
                self.b.shared_barrier_sync()?;
            }
            Statement::Call { function, ref arguments, result } => {
                self.b
                    .call(self.functions[&function], &self.arguments(arguments)?)
                    .map(|value| self.define(result, value))?;
            }
            Statement::RayQuery { query, ref fun } => self.ray_query(query, fun)?,
            Statement::SubgroupBallot { result, predicate } => {
                self.b
                    .wave_ballot(self.optional(predicate)?.unwrap_or(true.into()))
                    .map(|value| self.define(result, value))?;
            }
            Statement::SubgroupGather { mode, argument, result } => {
                self.subgroup_gather(mode, self.value(argument)?).map(|value| self.define(result, value))?;
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                self.subgroup_collective(op, collective_op, self.value(argument)?)
                    .map(|value| self.define(result, value))?;
            }
            Statement::SubgroupBallotFindBit { order, argument, result } => {
                let is_highest = order == naga::BallotFindBitOrder::Msb;
                self.b.find_ballot_bit(self.value(argument)?, is_highest).map(|value| self.define(result, value))?;
            }
            Statement::RayPipelineFunction(_) | Statement::HitObject { .. } => bail!("{NO_PIPELINES}"),
            Statement::CooperativeStore { .. } => bail!("shader models up to 6.8 have no cooperative matrices"),
            Statement::DebugPrintf { .. } => bail!("DXIL cannot print"),
        }
        Ok(())
    }

    /// A wave runs in step, so a subgroup barrier needs no code.
    fn barrier(&mut self, barrier: Barrier, waits: bool) -> Result<()> {
        match (barrier.intersects(Barrier::STORAGE | Barrier::TEXTURE), barrier.contains(Barrier::WORK_GROUP), waits) {
            (true, true, true) => self.b.all_barrier_sync(),
            (true, true, false) => self.b.all_barrier(),
            (true, false, true) => self.b.device_barrier_sync(),
            (true, false, false) => self.b.device_barrier(),
            (false, true, true) => self.b.shared_barrier_sync(),
            (false, true, false) => self.b.shared_barrier(),
            (false, false, _) => Ok(()),
        }
    }
}
