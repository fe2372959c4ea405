//! Constants, and other values, that pass through a loop unchanged.
//!
//! A loop gets its phis before its body is walked, for all that the body may write. At its end, some turn out to only
//! pass one value around:
//!
//! ```text
//! a = phi(false, b)           the header
//! b = phi(false, a)           after `if … { flag = false }`
//! ```
//!
//! If one value is all that flows into such a web of phis and selects, then each of them is that value. This is the
//! test of Braun and others, "Simple and efficient construction of static single assignment form" (2013), section 3.2.
//! Code after the loop is walked with that known. Code in it has been walked already, and the writer folds it.

use crate::{JoinId, Phi, Position, Program, Value, value::Definition, walk::Walker};

/// The most phis and selects of one web. It keeps the search linear in the number of phis.
const MAX_WEB: usize = 48;

impl Walker<'_> {
    pub(super) fn remove_redundant_phis(&mut self, header: JoinId) {
        let program = &mut self.now.program;
        let web = &mut self.kept.scratch.candidates;
        let start = program[header].opened_at;
        for number in program[header].phis.range() {
            let phi = program.phis[number];
            if program.resolve(phi.result) != phi.result {
                continue;
            }
            let only_input = only_input(program, &phi, start, web);
            self.kept.work += web.len();
            let Some(input) = only_input else { continue };
            for member in web.iter().filter_map(|member| member.number()) {
                program.definitions[member] = Definition::Alias(input);
            }
        }
    }
}

/// Collects the web that a header's phi is in. The loop's instructions are those from `start` on.
fn only_input(program: &Program, phi: &Phi, start: Position, web: &mut Vec<Value>) -> Option<Value> {
    let mut input = program.incoming(phi, 0);
    web.clear();
    web.push(phi.result);
    let mut next = 0;
    while let Some(&member) = web.get(next) {
        next += 1;
        for &source in program.choices(member, start)?.into_iter().flatten() {
            let source = program.resolve(source);
            if source == input || (source.is_unset() && input.is_constant()) || web.contains(&source) {
                continue;
            }
            if input.is_unset() && source.is_constant() {
                input = source;
            } else if web.len() < MAX_WEB {
                web.push(source);
            } else {
                return None;
            }
        }
    }
    Some(input)
}
