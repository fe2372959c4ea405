//! Carrying the legaliser's trace over to the low IR.
//!
//! It adds nothing to the module, not even a constant, so the code is the same with and without it. Values are numbered
//! as they are made, so the count of them so far says where in the code an event lies, however the code is cut later.

use dixel_ir::Literal;
use dixel_legalise::{self as legal, Frame, FrameId, Position, ValueData, Variable};

use super::Lowerer;
use crate::low::Val;

/// What has been traced of one function.
#[derive(Default)]
#[cfg_attr(not(feature = "debug-info"), allow(dead_code))]
pub struct Trace {
    pub frames: Vec<Frame>,
    /// Each frame that is entered or returned to, with the number of its first value.
    pub visits: Vec<(usize, FrameId)>,
    pub bindings: Vec<Binding>,
    /// How many of the legaliser's events have been passed.
    passed: usize,
}

/// From here on, a part of a variable is somewhere.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "debug-info"), allow(dead_code))]
pub struct Binding {
    /// The label of its block.
    pub block: Val,
    /// The number of the next value.
    pub before: usize,
    pub variable: Variable,
    pub whereabouts: Whereabouts,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "debug-info"), allow(dead_code))]
pub enum Whereabouts {
    Computed { scalar: u32, value: Val, is_merged: bool },
    Constant { scalar: u32, value: Literal, is_merged: bool },
    Memory { leaf: u32, array: legal::ArrayId, base: Option<Val> },
}

impl Lowerer<'_> {
    /// Passes the events that come before `position`.
    #[cold]
    pub(super) fn follow(&mut self, events: &[(Position, legal::Event)], position: Position, trace: &mut Trace) {
        while let Some(&(_, event)) = events.get(trace.passed).filter(|(at, _)| *at <= position) {
            trace.passed += 1;
            let before = self.b.value_count();
            let (variable, whereabouts) = match event {
                legal::Event::Frame(frame) => {
                    trace.visits.push((before, frame));
                    continue;
                }
                _ if !self.s.flow.is_open => continue,
                legal::Event::Assigned { variable, scalar, value } => (variable, self.found(scalar, value, false)),
                legal::Event::Merged { variable, scalar, value } => (variable, self.found(scalar, value, true)),
                legal::Event::InMemory { variable, leaf, array } => {
                    (variable, Some(Whereabouts::Memory { leaf, array, base: None }))
                }
            };
            let block = self.b.label(self.b.current());
            trace.bindings.extend(whereabouts.map(|whereabouts| Binding { block, before, variable, whereabouts }));
        }
    }

    fn found(&self, scalar: u32, value: legal::Value, is_merged: bool) -> Option<Whereabouts> {
        match self.program.data(value) {
            ValueData::Computed(number) => {
                Some(Whereabouts::Computed { scalar, value: self.s.values[number as usize], is_merged })
            }
            ValueData::Number(value) => Some(Whereabouts::Constant { scalar, value, is_merged }),
            _ => None,
        }
    }

    /// An array is made when it is first used, which may be after its declaration or never.
    #[cold]
    pub(super) fn find_arrays(&self, trace: &mut Trace) {
        for binding in &mut trace.bindings {
            if let Whereabouts::Memory { array, base, .. } = &mut binding.whereabouts {
                *base = self.s.memory.array(*array);
            }
        }
    }
}
