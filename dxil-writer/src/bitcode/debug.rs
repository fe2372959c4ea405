//! Function bodies with debug information.

use dixel_spec::{
    bitcode::{Block, inst, metadata},
    debug::{LAYOUT_ATTACHMENT, LOCATION, SAME_LOCATION},
};

use super::{
    Numbered,
    metadata::{FIRST_SPARE_KIND, attachment_kind, write_kind},
    stream::Stream,
};
use crate::low::{DebugCall, DescribedCode, Location, Module, Op, Subject};

/// More bytes than all this takes.
pub fn size_bound(module: &Module) -> usize {
    let of_code = |code: &DescribedCode| 32 * code.locations.len() + 128 * code.calls.len() + 24 * code.locals.len();
    module.described.iter().map(of_code).sum()
}

fn write_location(stream: &mut Stream, location: Option<Location>, last: &mut Option<Location>) {
    match location {
        None => return,
        Some(_) if location == *last => stream.record(SAME_LOCATION, &[]),
        Some(Location { line, column, scope, inlined_at }) => {
            stream.record(LOCATION, &[line, column, scope.0 + 1, inlined_at.0.wrapping_add(1)]);
        }
    }
    *last = location;
}

impl Numbered<'_> {
    pub(super) fn write_described_code(&mut self, stream: &mut Stream) {
        let block = stream.enter(Block::Metadata, 3);
        write_kind(stream, FIRST_SPARE_KIND, LAYOUT_ATTACHMENT);
        stream.leave(block);
        self.write_symbols(stream);
        self.module.described.iter().for_each(|code| self.write_described_function(stream, code));
    }

    fn write_described_function(&mut self, stream: &mut Stream, code: &DescribedCode) {
        let (module, body) = (self.module, self.module.body(code.function));
        let block = self.enter_function(stream, module.function(code.function));
        if !code.locals.is_empty() {
            let block = stream.enter(Block::Metadata, 3);
            code.locals.iter().for_each(|&it| stream.record(metadata::VALUE, &[module[it].ty.0, self.number(it)]));
            stream.leave(block);
        }
        let (mut calls, mut last, mut written) = (code.calls.iter().peekable(), None, 0..);
        let mut attachments = Vec::new();
        for (position, &value) in body.iter().enumerate().filter(|&(_, &value)| module[value].op != Op::Label) {
            let (inst, here) = (&module[value], self.number(value));
            while let Some(call) = calls.next_if(|call| call.position == position) {
                self.write_debug_call(stream, call, here);
                write_location(stream, Some(call.location), &mut last);
                attachments.extend(written.next().zip(call.layout).map(|(at, node)| [at, FIRST_SPARE_KIND, node.0]));
            }
            self.write_inst(stream, inst, module.operands_of(inst), self.numbers, here);
            write_location(stream, code.locations[position], &mut last);
            if let Some((at, kind)) = written.next().zip(attachment_kind(inst.mark)) {
                attachments.extend(self.attachments.split_off_first().map(|node| [at, kind, node.0]));
            }
        }
        if !attachments.is_empty() {
            let block = stream.enter(Block::Attachments, 3);
            attachments.iter().for_each(|fields| stream.rare_record(metadata::ATTACHMENT, fields));
            stream.leave(block);
        }
        stream.leave(block);
    }

    /// An id of metadata is written as if it were a value's number, so its distance wraps.
    fn write_debug_call(&self, stream: &mut Stream, call: &DebugCall, here: u32) {
        let subject = match call.subject {
            Subject::Constant(node) => node.0,
            Subject::Local(position) => self.module.metadata.nodes.len() as u32 + position,
        };
        let (attributes, ty) = (0, self.module.function(call.intrinsic.function).ty);
        stream.begin_record(inst::CALL, 7 + usize::from(call.intrinsic.offset.is_some()));
        stream.numbers(&[attributes, inst::CALL_EXPLICIT_TYPE, ty.0], |field| field);
        let distance = |number: u32| here.wrapping_sub(number);
        stream.numbers(&[self.number(call.intrinsic.function), subject], distance);
        call.intrinsic.offset.into_iter().for_each(|offset| stream.vbr6(distance(self.number(offset))));
        stream.numbers(&[call.variable.0, call.expression.0], distance);
    }
}
