//! The state of a walk, in two halves: what going back to a [`Checkpoint`] restores, and what it leaves alone.
//!
//! A loop is unrolled by trial, so the walk must be able to go back to the loop's start. Every struct of the first
//! half is taken apart without `..` where it is marked and where it is rewound. So a new field does not compile until
//! it says how it rewinds.

use dixel_ir::{Contents, InstId, Map, Run, Type};

use crate::{
    Operand, Position, Program, Value,
    debug::{Trace, TraceMark},
    flow::{Regions, RegionsMark, RoundTables, Writes},
    memory::{Dimension, Homes, Pointer, Variables, VariablesMark},
    ssa::{Incoming, Slot, Ssa, SsaMark},
    uniformity::Uniformity,
};

/// What an instruction of the IR has evaluated to.
#[derive(Clone, Copy)]
pub enum Meaning {
    Scalars(Type, Run),
    Pointer(Pointer),
}

/// Where the walk is, and what it has met on the way there. It rewinds as a whole.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The next instruction of the IR.
    pub next: usize,
    /// Whether the IR up to the region's next marker never runs.
    pub is_skipping: bool,
    /// Whether control can reach the end of the program so far.
    pub is_open: bool,
    /// Whether a precise call is being inlined.
    pub is_in_precise_call: bool,
    pub has_non_uniform_values: bool,
    /// The last operation across the lanes of a wave.
    pub last_wave_operation: Option<Position>,
    /// The last place at which a writable resource or groupshared memory may have changed.
    pub last_write: Option<Position>,
    /// About how many scalar instructions the program so far will become.
    pub cost: usize,
    /// How many texels have been loaded, sampled or stored.
    pub texel_accesses: u32,
}

#[derive(Default)]
pub struct Rewindable {
    pub cursor: Cursor,
    pub program: Program,
    pub ssa: Ssa,
    pub variables: Variables,
    pub regions: Regions,
    /// Values that had to be constants and were not. Unrolling a loop around them may help.
    pub wanted_constants: Vec<Value>,
    /// Values that must be computed as written, with all that they come from.
    pub precise_values: Vec<Value>,
    pub trace: Trace,
}

#[derive(Default)]
pub struct Monotone {
    /// By instruction of the IR. A definition is walked before its uses, and with no recursion a function is never
    /// inlined into itself. So an entry that is read is the latest, and a stale one is overwritten first.
    pub meanings: Vec<Meaning>,
    /// Every instance of a variable has the same home, whether or not an abandoned trial was the first to ask.
    pub homes: Homes,
    /// By array, where it was last written. An entry of an abandoned trial only makes it seem more recent.
    pub last_stores: Vec<Position>,
    /// It depends on the IR alone.
    pub writes: Writes,
    /// How often unrolling each loop has been given up, so that the trials of nested loops do not multiply.
    pub failed_unrollings: Map<InstId, u32>,
    /// Steps that left nothing in the program, abandoned ones among them. The limit on size bounds these too.
    pub work: usize,
    /// The size of the module's earlier functions.
    pub earlier_size: usize,
    /// It is used only after the walk.
    pub uniformity: Uniformity,
    /// They hold nothing between steps.
    pub scratch: Scratch,
    #[cfg(feature = "spirv-out")]
    pub is_for_vulkan: bool,
}

#[derive(Default)]
pub struct Scratch {
    pub results: Vec<Value>,
    pub chosen: Vec<Value>,
    pub candidates: Vec<Value>,
    pub dimensions: Vec<Dimension>,
    pub incoming: Incoming,
    pub round: RoundTables,
    pub operands: Vec<Operand>,
    /// Each pointer that a call is given a copy for, with that copy and its type.
    pub lent: Vec<(Pointer, Pointer, Type)>,
    pub slots: Vec<(Slot, u32)>,
    /// Each value of a switch, with the instruction of the IR that it leads to.
    pub cases: Vec<(u32, usize)>,
}

#[derive(Clone, Copy, Default)]
pub struct Checkpoint {
    pub cursor: Cursor,
    program: ProgramMark,
    ssa: SsaMark,
    variables: VariablesMark,
    pub regions: RegionsMark,
    pub wanted_constants: usize,
    precise_values: usize,
    trace: TraceMark,
}

/// The length of each table.
#[derive(Clone, Copy, Default)]
struct ProgramMark {
    insts: usize,
    operands: usize,
    values: usize,
    definitions: usize,
    joins: usize,
    phis: usize,
    cases: usize,
    written_arrays: usize,
    places: usize,
}

impl Rewindable {
    pub fn mark(&self) -> Checkpoint {
        let Self { cursor, program, ssa, variables, regions, wanted_constants, precise_values, trace } = self;
        Checkpoint {
            cursor: *cursor,
            program: program.mark(),
            ssa: ssa.mark(),
            variables: variables.mark(),
            regions: regions.mark(),
            wanted_constants: wanted_constants.len(),
            precise_values: precise_values.len(),
            trace: trace.mark(),
        }
    }

    pub fn rewind(&mut self, to: &Checkpoint) {
        let Self { cursor, program, ssa, variables, regions, wanted_constants, precise_values, trace } = self;
        *cursor = to.cursor;
        program.rewind(&to.program);
        ssa.rewind(&to.ssa);
        variables.rewind(&to.variables);
        regions.rewind(&to.regions);
        wanted_constants.truncate(to.wanted_constants);
        precise_values.truncate(to.precise_values);
        trace.rewind(&to.trace);
    }

    pub fn clear(&mut self) {
        self.ssa.forget_log();
        self.rewind(&Checkpoint::default());
    }
}

impl Program {
    fn mark(&self) -> ProgramMark {
        let Self {
            insts,
            operands,
            values,
            definitions,
            joins,
            phis,
            cases,
            written_arrays,
            places,
            arrays: _,
            wholes: _,
            constants: _,
        } = self;
        ProgramMark {
            insts: insts.len(),
            operands: operands.len(),
            values: values.len(),
            definitions: definitions.len(),
            joins: joins.len(),
            phis: phis.len(),
            cases: cases.len(),
            written_arrays: written_arrays.len(),
            places: places.len(),
        }
    }

    /// Only what is newer than a loop's start changes until the loop ends, so cutting the tables is enough. Arrays,
    /// wholes and constants stay: they belong to the module, and a writer makes only those that are used.
    fn rewind(&mut self, to: &ProgramMark) {
        let Self {
            insts,
            operands,
            values,
            definitions,
            joins,
            phis,
            cases,
            written_arrays,
            places,
            arrays: _,
            wholes: _,
            constants: _,
        } = self;
        insts.truncate(to.insts);
        operands.truncate(to.operands);
        values.truncate(to.values);
        definitions.truncate(to.definitions);
        joins.truncate(to.joins);
        phis.truncate(to.phis);
        cases.truncate(to.cases);
        written_arrays.truncate(to.written_arrays);
        places.truncate(to.places);
    }
}

impl Monotone {
    pub fn begin_module(&mut self, ir: &Contents) {
        if self.meanings.len() < ir.insts.len() {
            self.meanings.resize(ir.insts.len(), Meaning::Scalars(Type::VOID, Run::default()));
        }
        self.homes.begin_module(ir);
        self.last_stores.clear();
        self.writes.clear();
        self.earlier_size = 0;
    }
}
