//! Legalisation: everything that a writer needs decided before it starts.
//!
//! A function of the IR may call others, keep anything in variables, and name a resource through any number of
//! copies. No GPU format allows all that. This crate partially evaluates one function into a [`Program`], in which:
//!
//! - calls are inlined, and the loops that should or must be are unrolled;
//! - composites are runs of scalars, constants are propagated, and branches on them are gone;
//! - a variable is SSA values, or flat arrays if a computed index needs them;
//! - each use of a resource names the resource, and says whether its index is non-uniform;
//! - each result says whether it is precise.
//!
//! It knows no output format. What differs between them is in [`Options`] and [`Formulas`].
//!
//! This crate is internal to `dixel` and promises no stable API.

mod composites;
mod debug;
mod flow;
mod fold;
mod memory;
mod operations;
mod precision;
mod program;
mod resources;
mod ssa;
mod state;
mod uniformity;
mod value;
mod vulkan;
mod walk;

pub use debug::{Event, Frame, FrameId, Trace, Variable, VariableId};
use dixel_ir::{Contents, Function, Result};
pub use fold::Formulas;
pub use program::{
    Array, ArrayId, Case, Edge, Inst, Join, JoinId, Kind, Operand, Operation, Phi, PhiId, Place, PlaceId, Position,
    Program, Resource, Whole, WholeId,
};
use state::{Monotone, Rewindable};
pub use value::{Origin, Value, ValueData};
use walk::Walker;

/// What the output asks for, or allows.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether short loops are unrolled without a hint.
    pub unrolls_short_loops: bool,
    /// Whether the texel offsets of loads and samples must be constants.
    pub needs_constant_offsets: bool,
    /// Whether a 16-bit number takes two bytes of a buffer, not four.
    pub has_native_16bit_types: bool,
    /// Whether the output is a library, whose functions may call each other and share private variables.
    pub is_library: bool,
    /// Whether a `return` or `continue` leaves one loop or switch at a time, with a flag that carries it on.
    pub has_single_level_exits: bool,
    /// Whether each store and jump leaves a [`Kind::Stop`].
    pub stops: bool,
    /// Whether a [`Trace`] is kept.
    pub traces: bool,
}

/// Holds its buffers between functions and modules.
#[derive(Default)]
pub struct Legaliser {
    now: Rewindable,
    kept: Monotone,
}

impl Legaliser {
    /// One whose programs SPIR-V can express. They differ in these ways:
    ///
    /// - A jump leaves at most one loop, even an unrolled one.
    /// - A computed offset in a buffer keeps its indices apart: it is a chain of `Mad`s of an index, a stride and the
    ///   offset so far, and then an `Add` of the constant part.
    /// - A specialisation constant is not folded. It is a `Parameter`, with its position among the module's constants.
    /// - Only groupshared memory is lent to other shaders as it is. Anything else is copied to a payload.
    #[cfg(feature = "spirv-out")]
    pub fn for_vulkan() -> Self {
        Self { now: Rewindable::default(), kept: Monotone { is_for_vulkan: true, ..Monotone::default() } }
    }

    /// Forgets the last module. Only functions of `ir` may follow.
    pub fn begin_module(&mut self, ir: &Contents, options: Options) -> Result<()> {
        self.now.program.begin_module();
        self.kept.begin_module(ir);
        if options.is_library {
            self.kept.homes.lasting = ir.lasting_variables()?;
        }
        Ok(())
    }

    /// Legalises a function that the output shows: an entry point, a patch-constant function, an export or an
    /// outlined function.
    ///
    /// Every variable starts out as SSA values. If one turns out to need memory, the walk is done again with that
    /// known. There are at most four walks, and most functions take one.
    pub fn function(
        &mut self,
        ir: &Contents,
        function: Function,
        options: Options,
        formulas: &mut dyn Formulas,
    ) -> Result<(&Program, &Trace)> {
        self.kept.homes.begin_function();
        loop {
            let mut walker = Walker::new(ir, options, formulas, &mut self.now, &mut self.kept);
            let outcome = walker.function(function);
            let size = walker.size();
            if walker.has_room(0) && self.kept.homes.grant(&mut self.now.variables) {
                continue;
            }
            outcome?;
            self.kept.earlier_size = size;
            break;
        }
        let Rewindable { program, cursor, precise_values, variables, trace, .. } = &mut self.now;
        if !variables.whole_copies.is_empty() && ir.entry_points.iter().any(|entry| entry.function == function) {
            memory::propagate_copies(program, &variables.whole_copies);
        }
        if cursor.has_non_uniform_values {
            self.kept.uniformity.mark_resources(program);
        }
        if !precise_values.is_empty() {
            precision::mark_results(program, precise_values);
        }
        Ok((program, trace))
    }
}
