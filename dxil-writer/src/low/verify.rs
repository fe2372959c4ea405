//! The verifier of the low IR. Debug builds run it on every module, just before the bitcode is written.
//!
//! It guarantees, of every function with a body:
//!
//! - **Blocks.** Each starts with a label and ends in its only terminator, which names labels of this function, and
//!   never the entry's. Allocas are in the entry block.
//! - **Order.** A branch goes backwards only to a block that dominates it, so the flow is reducible.
//! - **Phis.** They lead their block, and have one input for each edge into it. Inputs from one block are equal.
//! - **Operands.** Each has survived the sweep, and is a constant, an argument of this function, or an instruction that
//!   dominates the use. Only a phi's may be defined later, since the writer has no other forward references.
//! - **Types.** Operands and results have the number and types that the operation demands, and calls match their callee.
//!
//! It does not look at metadata, inside constants, or at DXIL's own rules, which are the validator's.
//! A module of n instructions takes O(n log n) time.

mod dominators;
#[cfg(test)]
mod tests;
mod typing;

use std::fmt;

use dominators::{BlockId, Dominators, Edge, sources};

use super::{Function, Module, Op, Val};

/// The first broken guarantee.
pub struct Fault {
    value: Val,
    op: Op,
    problem: &'static str,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "value {}, a {:?}: {}", self.value.index(), self.op, self.problem)
    }
}

type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, problem: &'static str) -> Check {
    if holds { Ok(()) } else { Err(problem) }
}

/// Where a label, argument or instruction is defined.
#[derive(Clone, Copy)]
struct Place {
    function: Val,
    block: BlockId,
    /// In the function's body.
    position: usize,
}

/// Its tables are kept between modules, so that a debug build allocates no more than a release build.
#[derive(Default)]
pub struct Verifier {
    /// By value.
    places: Vec<Option<Place>>,
    edges: Vec<Edge>,
    dominators: Dominators,
    phi_inputs: Vec<(BlockId, Val)>,
    case_constants: Vec<u64>,
}

struct FunctionVerifier<'a> {
    module: &'a Module,
    function: &'a Function,
    tables: &'a mut Verifier,
}

impl Verifier {
    pub fn verify(&mut self, module: &Module) -> Result<(), Fault> {
        self.places.clear();
        self.places.resize(module.value_count(), None);
        for function in module.functions.iter().filter(|function| function.is_defined()) {
            FunctionVerifier { module, function, tables: self }.verify()?;
        }
        Ok(())
    }
}

fn is_terminator(op: Op) -> bool {
    matches!(op, Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
}

impl<'a> FunctionVerifier<'a> {
    fn blocks(&self) -> impl Iterator<Item = (BlockId, &'a [Val])> + use<'a> {
        let module = self.module;
        BlockId::all().zip(module.body(self.function.value).chunk_by(|_, &next| module[next].op != Op::Label))
    }

    fn verify(&mut self) -> Result<(), Fault> {
        self.place_values()?;
        self.find_edges()?;
        let block_count = self.blocks().count();
        self.tables.dominators.compute(block_count, &self.tables.edges);
        for (id, block) in self.blocks() {
            let Verifier { edges, dominators, .. } = &*self.tables;
            let is_reducible = sources(edges, id).all(|source| source < id || dominators.dominates(id, source));
            self.blame(block[0], require(is_reducible, "a later block that it does not dominate leads to it"))?;
            for &value in &block[1..] {
                let check = match self.module[value].op {
                    Op::Phi => self.check_phi(value, id),
                    Op::Switch => self.check_operands(value).and_then(|()| self.check_cases(value)),
                    _ => self.check_operands(value),
                };
                self.blame(value, check)?;
            }
        }
        Ok(())
    }

    fn blame<T>(&self, value: Val, check: Check<T>) -> Result<T, Fault> {
        check.map_err(|problem| Fault { value, op: self.module[value].op, problem })
    }

    fn place(&self, value: Val) -> Check<Place> {
        let place = self.tables.places[value.index()].filter(|place| place.function == self.function.value);
        place.ok_or("an operand is not in this function")
    }

    /// Notes where each value is, and checks all that concerns one instruction and its neighbours.
    fn place_values(&mut self) -> Result<(), Fault> {
        let mut place = Place { function: self.function.value, block: BlockId::ENTRY, position: 0 };
        for argument in self.function.arguments() {
            self.tables.places[argument.index()] = Some(place);
        }
        for (id, block) in self.blocks() {
            place.block = id;
            for (index, &value) in block.iter().enumerate() {
                let is_new = self.tables.places[value.index()].replace(place).is_none();
                self.blame(value, require(is_new, "it is listed twice"))?;
                self.blame(value, self.check_in_block(id, block, index))?;
                place.position += 1;
            }
        }
        Ok(())
    }

    fn check_in_block(&self, id: BlockId, block: &[Val], index: usize) -> Check {
        let op = self.module[block[index]].op;
        require(is_terminator(op) == (index == block.len() - 1), "a block must end in its only terminator")?;
        if index == 0 {
            return require(op == Op::Label, "a function must start with a label");
        }
        let may_be_phi = matches!(self.module[block[index - 1]].op, Op::Label | Op::Phi);
        require(op != Op::Phi || may_be_phi, "phis must lead their block")?;
        require(op != Op::Alloca || id == BlockId::ENTRY, "an alloca must be in the entry block")?;
        typing::check(self.module, self.function, block[index])
    }

    fn find_edges(&mut self) -> Result<(), Fault> {
        self.tables.edges.clear();
        for (source, block) in self.blocks() {
            let terminator = block[block.len() - 1];
            for &label in self.module.operands(terminator).iter().filter(|&&it| self.module[it].op == Op::Label) {
                let target = self.blame(terminator, self.place(label))?.block;
                self.blame(terminator, require(target != BlockId::ENTRY, "it leads to the entry block"))?;
                self.tables.edges.push(Edge { target, source });
            }
        }
        self.tables.edges.sort_unstable();
        Ok(())
    }

    /// Where an operand is defined, or `None` for one that the whole module can use.
    fn definition(&self, operand: Val) -> Check<Option<Place>> {
        use Op::*;
        require(self.module.is_live(operand), "an operand has been swept away")?;
        match self.module[operand].op {
            Undef | Number | Aggregate | Words | ConstantCast | ConstantGep | Global | Function | Label => Ok(None),
            _ => self.place(operand).map(Some),
        }
    }

    fn check_operands(&self, value: Val) -> Check {
        let dominators = &self.tables.dominators;
        let user = self.place(value)?;
        for &operand in self.module.operands(value) {
            if let Some(definition) = self.definition(operand)? {
                require(definition.position < user.position, "an operand is defined later")?;
                require(dominators.dominates(definition.block, user.block), "an operand does not dominate it")?;
            }
        }
        Ok(())
    }

    fn check_phi(&mut self, phi: Val, block: BlockId) -> Check {
        self.tables.phi_inputs.clear();
        for pair in self.module.operands(phi).chunks_exact(2) {
            let source = self.place(pair[1])?.block;
            if let Some(definition) = self.definition(pair[0])? {
                let dominates = self.tables.dominators.dominates(definition.block, source);
                require(dominates, "an input does not dominate its edge")?;
            }
            self.tables.phi_inputs.push((source, pair[0]));
        }
        let Verifier { phi_inputs: inputs, edges, .. } = self.tables;
        inputs.sort_unstable();
        let matches_edges = inputs.iter().map(|&(source, _)| source).eq(sources(edges, block));
        require(matches_edges, "its inputs are not one for each edge")?;
        let agree = inputs.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1);
        require(agree, "two inputs from one block differ")
    }

    fn check_cases(&mut self, switch: Val) -> Check {
        let constants = &mut self.tables.case_constants;
        constants.clear();
        constants.extend(self.module.operands(switch)[2..].iter().filter_map(|&case| self.module.as_bits(case)));
        constants.sort_unstable();
        require(constants.windows(2).all(|pair| pair[0] != pair[1]), "it has one case twice")
    }
}
