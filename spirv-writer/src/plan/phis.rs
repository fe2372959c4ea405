//! Putting the phis of scalars together as phis of vectors.
//!
//! The phis of a variable's components follow each other. Neighbours are taken for one vector if some edge brings
//! them from one. That is only a guess at the source, but any grouping gives the same values.

use arrayvec::ArrayVec;
use dixel_ir::Numeric;
use dixel_legalise::{JoinId, Kind, Phi, Program, Value};

use super::{Plan, positioned};
use crate::builder::Shaped;

#[derive(Clone)]
pub struct PhiGroup {
    pub phis: ArrayVec<Phi, 4>,
    pub ty: Numeric,
}

impl Plan {
    /// A loop's header comes at its end, so that the phis within the loop have been grouped.
    pub(super) fn group_phis(&mut self, program: &Program) {
        let mut headers = Vec::new();
        for (_, kind) in positioned(program) {
            match *kind {
                Kind::Loop { header, .. } => headers.push(header),
                Kind::Repeat { .. } => headers.pop().into_iter().for_each(|header| self.group_phis_of(program, header)),
                Kind::Merge(join) => self.group_phis_of(program, join),
                _ => {}
            }
        }
    }

    fn group_phis_of(&mut self, program: &Program, join: JoinId) {
        let mut groups: Vec<PhiGroup> = Vec::new();
        for &phi in program.phis_of(join).iter().filter(|phi| self.is_live(phi.result)) {
            // The last edge of a loop brings what its body computes, which says more of the sign than the first does.
            let incoming = (0..program[join].edge_count).rev().map(|edge| program.incoming(&phi, edge));
            let typical =
                incoming.into_iter().find(|&it| !self.resolve(program, it).is_constant()).unwrap_or(phi.result);
            let scalar = self.scalar_of(program, typical);
            match groups.last_mut() {
                Some(group) if group.ty.scalar == scalar && self.belongs_with(program, join, &group.phis, &phi) => {
                    group.phis.push(phi);
                    group.ty.rows += 1;
                }
                _ => groups.push(PhiGroup { phis: ArrayVec::from_iter([phi]), ty: scalar.single() }),
            }
        }
        for group in &groups {
            for phi in &group.phis {
                let facts = self.facts_mut(phi.result);
                facts.scalar = group.ty.scalar;
                facts.vector = (group.phis.len() > 1).then_some(group.phis[0].result);
            }
        }
        self.constructs[join.index()].phi_groups = groups;
    }

    fn belongs_with(&self, program: &Program, join: JoinId, group: &[Phi], phi: &Phi) -> bool {
        let vector = |phi: &Phi, edge| -> Option<Value> {
            self.values[self.resolve(program, program.incoming(phi, edge)).number()?].vector
        };
        let last = &group[group.len() - 1];
        let comes_together = |edge| vector(phi, edge).is_some_and(|own| vector(last, edge) == Some(own));
        group.len() < 4 && (0..program[join].edge_count).any(comes_together)
    }
}
