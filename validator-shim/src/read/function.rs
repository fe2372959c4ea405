//! Function bodies.

use dixel_spec::{
    bitcode::{Block, inst as code, symbol},
    debug::{LOCATION, SAME_LOCATION},
};

use super::{Reader, USE_LISTS, debug, instruction::Decoder, too_short};
use crate::{
    bitstream::{Item, Result, bail, ensure},
    module::{BlockId, Def, FunctionId, Inst, InstId, Span, Type, Types},
};

/// Bodies take no room for their parameters, so many of one wide type would fill memory.
const MAX_PARAMETERS: usize = 1024;

impl Reader<'_> {
    pub(super) fn body(&mut self, id: FunctionId) -> Result<()> {
        let first_value = self.module.values.len();
        self.earlier_locals = first_value - self.module_values;
        let Type::Function { result, parameters } = self.module[self.module[id].ty].clone() else {
            unreachable!("functions have function types");
        };
        ensure!(parameters.len() <= MAX_PARAMETERS, "a function has over {MAX_PARAMETERS} parameters");
        for &ty in &*parameters {
            self.define(ty, Def::Argument);
        }
        self.module.functions[id.index()].arguments = Span::since(first_value, &self.module.values);

        let (first_block, first_inst) = (self.module.blocks.len(), self.module.insts.len());
        let (mut block_count, mut block_start) = (0, first_inst);
        let mut record = Vec::with_capacity(32);
        let mut debug = debug::Body::new(&self.module);
        loop {
            match self.cursor.next(&mut record)? {
                Item::End => break,
                Item::Record(code::DECLARE_BLOCKS) if block_count == 0 => {
                    block_count = *record.first().ok_or_else(too_short)?
                }
                Item::Record(code @ (LOCATION | SAME_LOCATION)) => {
                    self.location(code, &record, &mut debug, first_inst)?
                }
                Item::Record(code::CALL) if debug.may_have_calls && self.debug_call(&record, &debug)? => {}
                Item::Record(code) => {
                    ensure!(block_count > 0, "an instruction comes before the count of blocks");
                    let start = (self.module.operands.len(), self.module.targets.len());
                    let (op, ty) = Decoder::new(self, &record, block_count, result).decode(code)?;
                    let def = Def::Inst(InstId::new(self.module.insts.len()));
                    let result = (ty != Types::VOID).then(|| self.define(ty, def));
                    let module = &mut self.module;
                    let (operands, targets) =
                        (Span::since(start.0, &module.operands), Span::since(start.1, &module.targets));
                    module.insts.push(Inst { op, ty, result, operands, targets });
                    if op.is_terminator() {
                        module.blocks.push(Span::since(block_start, &module.insts));
                        block_start = module.insts.len();
                    }
                }
                Item::Block(block) if block == Block::Constants as u32 && self.module.insts.len() == first_inst => {
                    self.constants()?
                }
                Item::Block(block) if block == Block::Metadata as u32 => self.local_metadata(&mut debug)?,
                Item::Block(block) if block == Block::Symbols as u32 => self.local_symbols(id, block_count)?,
                Item::Block(block) if block == Block::Attachments as u32 => {
                    self.attachments(Span::since(first_inst, &self.module.insts), debug.first_call)?;
                }
                Item::Block(USE_LISTS) => self.cursor.skip_block()?,
                Item::Block(block) => bail!("block {block} cannot stand in a function"),
            }
        }
        let found = self.module.blocks.len() - first_block;
        let ends_in_call =
            self.module.debug_calls.last().is_some_and(|call| call.before.index() == self.module.insts.len());
        ensure!(block_start == self.module.insts.len() && !ends_in_call, "a function's last block has no terminator");
        ensure!(found > 0 && found as u64 == block_count, "{block_count} blocks are announced, and {found} follow");
        let function = &mut self.module.functions[id.index()];
        function.blocks = Span::since(first_block, &self.module.blocks);
        function.insts = Span::since(first_inst, &self.module.insts);
        self.keep_promises(0)
    }

    fn local_symbols(&mut self, function: FunctionId, block_count: u64) -> Result<()> {
        while let Some(code) = self.next_record()? {
            let ([number], name) = (self.fields()?, self.text(1));
            let value = self.value_id(number);
            match code {
                symbol::VALUE if value.index() < self.module.values.len() => {
                    self.module.value_names.insert(value, name);
                }
                symbol::BLOCK if number < block_count => {
                    self.module.block_names.insert((function, BlockId::new(number as usize)), name);
                }
                _ => bail!("the symbol {} names no value or block", self.module.quote(name)),
            }
        }
        Ok(())
    }
}
