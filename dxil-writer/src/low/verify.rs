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

use dominators::{BlockId, Dominators};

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

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    /// By value.
    places: &'a mut [Option<Place>],
}

impl Module {
    pub fn verify(&self) -> Result<(), Fault> {
        let mut places = vec![None; self.value_count()];
        for function in self.functions.iter().filter(|function| function.is_defined()) {
            Verifier { module: self, function, places: &mut places }.verify()?;
        }
        Ok(())
    }
}

fn is_terminator(op: Op) -> bool {
    matches!(op, Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
}

impl Verifier<'_> {
    fn verify(&mut self) -> Result<(), Fault> {
        let module = self.module;
        let blocks: Vec<_> =
            module.body(self.function.value).chunk_by(|_, &next| module[next].op != Op::Label).collect();
        self.place_values(&blocks)?;
        let predecessors = self.predecessors(&blocks)?;
        let dominators = Dominators::new(&predecessors);
        for ((id, block), sources) in BlockId::all().zip(&blocks).zip(&predecessors) {
            let is_reducible = sources.iter().all(|&source| source < id || dominators.dominates(id, source));
            self.blame(block[0], require(is_reducible, "a later block that it does not dominate leads to it"))?;
            for &value in &block[1..] {
                let check = if module[value].op == Op::Phi {
                    self.check_phi(value, sources, &dominators)
                } else {
                    self.check_operands(value, &dominators)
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
        let place = self.places[value.index()].filter(|place| place.function == self.function.value);
        place.ok_or("an operand is not in this function")
    }

    /// Notes where each value is, and checks all that concerns one instruction and its neighbours.
    fn place_values(&mut self, blocks: &[&[Val]]) -> Result<(), Fault> {
        let mut place = Place { function: self.function.value, block: BlockId::ENTRY, position: 0 };
        for argument in self.function.arguments() {
            self.places[argument.index()] = Some(place);
        }
        for (id, block) in BlockId::all().zip(blocks) {
            place.block = id;
            for (index, &value) in block.iter().enumerate() {
                let is_new = self.places[value.index()].replace(place).is_none();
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

    /// By block: the source of each edge into it, in order.
    fn predecessors(&self, blocks: &[&[Val]]) -> Result<Vec<Vec<BlockId>>, Fault> {
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (id, block) in BlockId::all().zip(blocks) {
            let terminator = block[block.len() - 1];
            for &label in self.module.operands(terminator).iter().filter(|&&it| self.module[it].op == Op::Label) {
                let target = self.blame(terminator, self.place(label))?.block;
                self.blame(terminator, require(target != BlockId::ENTRY, "it leads to the entry block"))?;
                predecessors[target.index()].push(id);
            }
        }
        Ok(predecessors)
    }

    /// Where an operand is defined, or `None` for one that the whole module can use.
    fn definition(&self, operand: Val) -> Check<Option<Place>> {
        use Op::*;
        require(self.module.is_live(operand), "an operand has been swept away")?;
        match self.module[operand].op {
            Undef | Number | Aggregate | ConstantCast | ConstantGep | Global | Function | Label => Ok(None),
            _ => self.place(operand).map(Some),
        }
    }

    fn check_operands(&self, value: Val, dominators: &Dominators) -> Check {
        let user = self.place(value)?;
        for &operand in self.module.operands(value) {
            if let Some(definition) = self.definition(operand)? {
                require(definition.position < user.position, "an operand is defined later")?;
                require(dominators.dominates(definition.block, user.block), "an operand does not dominate it")?;
            }
        }
        Ok(())
    }

    fn check_phi(&self, phi: Val, predecessors: &[BlockId], dominators: &Dominators) -> Check {
        let mut inputs = Vec::with_capacity(predecessors.len());
        for pair in self.module.operands(phi).chunks_exact(2) {
            let source = self.place(pair[1])?.block;
            if let Some(definition) = self.definition(pair[0])? {
                require(dominators.dominates(definition.block, source), "an input does not dominate its edge")?;
            }
            inputs.push((source, pair[0]));
        }
        inputs.sort_unstable();
        let sources = inputs.iter().map(|(source, _)| source);
        require(sources.eq(predecessors), "its inputs are not one for each edge")?;
        let agree = inputs.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1);
        require(agree, "two inputs from one block differ")
    }
}
