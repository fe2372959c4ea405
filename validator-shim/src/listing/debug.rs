//! Debug information: the line of source above its instructions, the calls that name variables, and the nodes.

use std::fmt::{self, Write};

use dixel_spec::debug::{BIT_PIECE, Node};
use rustc_hash::FxHashMap;

use super::{
    Escaped, Printer,
    terms::{Term, comma},
};
use crate::module::{DebugCall, DebugNode, InstId, Location, Metadata, referent};

/// Of a line of source. Generated ones can be megabytes long.
const MAX_SHOWN_BYTES: usize = 400;

/// The lines of each file, by its name.
#[derive(Default)]
pub struct Lines<'a> {
    files: FxHashMap<&'a [u8], Vec<&'a [u8]>>,
    last: Option<(&'a [u8], u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(files: impl IntoIterator<Item = (&'a [u8], &'a [u8])>) -> Self {
        let lines = |text: &'a [u8]| {
            let ended = text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
            ended.flat_map(|line| line.split(|&byte| byte == b'\r')).collect()
        };
        Self { files: files.into_iter().map(|(name, text)| (name, lines(text))).collect(), last: None }
    }
}

impl Printer<'_> {
    pub(super) fn debug_lines(&mut self, inst: InstId) -> fmt::Result {
        self.module.debug_calls_before(inst).iter().try_for_each(|call| self.debug_call(call))?;
        let Some(Location { line, scope, .. }) = self.module.location(inst) else { return Ok(()) };
        let file = self.module.file_of(scope);
        if self.lines.last.replace((file, line)) == Some((file, line)) {
            return Ok(());
        }
        let text = self.lines.files.get(file).and_then(|lines| lines.get((line as usize).checked_sub(1)?));
        let text = text.map_or(&[][..], |text| text.trim_ascii());
        let shown = |bytes: &[u8]| {
            String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SHOWN_BYTES)]).replace(char::is_control, " ")
        };
        writeln!(self.out, "{}", format!("; {}:{line}: {}", shown(file), shown(text)).trim_end())
    }

    fn debug_call(&mut self, call: &DebugCall) -> fmt::Result {
        let module = self.module;
        self.terms(&[Term::Text("  call void "), Term::Value(module[call.callee].value), Term::Text("(metadata ")])?;
        self.terms(&[call.subject.map_or(Term::Text("!{}"), Term::Typed)])?;
        self.out.write_str(if call.is_address { "" } else { ", i64 0" })?;
        for node in [call.variable, call.expression] {
            self.out.write_str(", metadata ")?;
            self.member(Some(node))?;
        }
        let name = module.debug_node(call.variable).map_or(&[][..], |variable| variable.text("name"));
        write!(self.out, ")  ; {}", Escaped(name))?;
        match module.debug_node(call.expression).map(|expression| expression.numbers) {
            Some(&[op, offset, _]) if op == u64::from(BIT_PIECE) => writeln!(self.out, ", from bit {offset}"),
            _ => writeln!(self.out),
        }
    }

    pub(super) fn debug_node(&mut self, node: DebugNode) -> fmt::Result {
        write!(self.out, "!DI{}(", node.kind.name())?;
        if node.kind == Node::Expression {
            self.out.write_str(&node.numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(", "))?;
        }
        let stated = node.fields().filter(|&(_, field, number)| number > 0 || referent(field, number).is_some());
        for (index, (name, field, number)) in stated.enumerate() {
            self.terms(&[comma(index), Term::Text(name), Term::Text(": ")])?;
            match referent(field, number).map(|id| (id, self.module.metadata.get(id.index()))) {
                Some((_, Some(&Metadata::String(text)))) => write!(self.out, "\"{}\"", Escaped(&self.module[text]))?,
                Some((id, _)) => self.member(Some(id))?,
                None => write!(self.out, "{number}")?,
            }
        }
        self.out.write_str(")\n")
    }
}
