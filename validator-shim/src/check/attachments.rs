//! Metadata on instructions.

use dixel_spec::flags::ShaderFlags;

use super::{Checker, Site};
use crate::{
    module::{Attachment, FunctionId, Metadata, MetadataId, Op},
    rule::{Instr, Meta},
};

const BRANCH: u64 = 1;
const FLATTEN: u64 = 2;
const FORCE_CASE: u64 = 5;
/// No attachment that DXIL knows is longer or deeper, which bounds the work on nodes that many instructions share.
const MAX_MEMBERS: usize = 16;

impl Checker<'_> {
    pub(super) fn attachments(&self, function: FunctionId) {
        let (all, insts) = (&self.module.attachments, self.module[function].insts.range());
        let [start, end] = [insts.start, insts.end].map(|at| all.partition_point(|found| found.inst.index() < at));
        all[start..end].iter().for_each(|attachment| self.site(function, attachment.inst).attachment(attachment));
    }
}

impl<'a> Site<'a> {
    fn members(&self, node: Option<MetadataId>) -> &'a [Option<MetadataId>] {
        match node.map(|node| self.module[node]) {
            Some(Metadata::Node { members, .. }) if members.range().len() <= MAX_MEMBERS => &self.module[members],
            _ => &[],
        }
    }

    fn number(&self, member: Option<MetadataId>) -> Option<u64> {
        if let Metadata::Value(value) = self.module[member?] { self.module.int(value) } else { None }
    }

    fn text(&self, member: Option<MetadataId>) -> Option<&'a [u8]> {
        if let Metadata::String(text) = self.module[member?] { Some(&self.module[text]) } else { None }
    }

    fn attachment(&self, &Attachment { kind, node, .. }: &Attachment) {
        let (members, name) = (self.members(Some(node)), self.module.quote(kind));
        let is_well_formed = match (&self.module[kind], members) {
            (b"dx.controlflow.hints", _) => return self.hints(members.get(2..).unwrap_or_default()),
            (b"dx.precise", &[flag]) if self.number(flag).is_some() => return self.precise(flag),
            (b"dx.nonuniform", _) if !self.checker.shader.is_library() => {
                return self.fault(Meta::Used, "`dx.nonuniform` is for libraries");
            }
            (b"dx.nonuniform", &[flag]) => self.number(flag) == Some(1) && matches!(self.inst.op, Op::Gep { .. }),
            (b"llvm.loop", &[itself]) => itself == Some(node),
            (b"llvm.loop", &[itself, hint]) => itself == Some(node) && self.is_unroll_hint(hint),
            (b"tbaa", _) => self.leads_to_alias_root(members),
            (b"range", _) => matches!(self.inst.op, Op::Load { .. } | Op::Call { .. }) && members.len() >= 2,
            (b"noalias" | b"alias.scope", _) => true,
            (b"dx.precise" | b"dx.nonuniform" | b"llvm.loop", _) => false,
            _ => return self.fault(Meta::Used, format_args!("the metadata {name} is not DXIL's")),
        };
        self.require(is_well_formed, Meta::WellFormed, format_args!("the metadata {name} is malformed"));
    }

    fn leads_to_alias_root(&self, members: &'a [Option<MetadataId>]) -> bool {
        let parent =
            |node: &&[_]| if let [_, parent] | [_, parent, _] = **node { Some(self.members(parent)) } else { None };
        let root = std::iter::successors(Some(members), parent).take(MAX_MEMBERS).last();
        matches!(root, Some(&[name]) if self.text(name).is_some())
    }

    fn is_unroll_hint(&self, hint: Option<MetadataId>) -> bool {
        match *self.members(hint) {
            [first, ..] if first == hint => true,
            [name, count] if self.text(name) == Some(b"llvm.loop.unroll.count") => self.number(count).is_some(),
            [name] | [name, _] => {
                matches!(self.text(name), Some(b"llvm.loop.unroll.full" | b"llvm.loop.unroll.disable"))
            }
            _ => false,
        }
    }

    fn hints(&self, hints: &[Option<MetadataId>]) {
        let has = |wanted| hints.iter().any(|&hint| self.number(hint) == Some(wanted));
        let message = "a control-flow hint is not on a branch or switch";
        self.require(self.inst.op.is_terminator(), Meta::ControlFlowHintNotOnControlFlow, message);
        let are_known = hints.iter().all(|&hint| matches!(self.number(hint), Some(BRANCH | FLATTEN | FORCE_CASE)));
        self.require(are_known, Meta::InvalidControlFlowHint, "a control-flow hint is unknown");
        self.require(!(has(BRANCH) && has(FLATTEN)), Meta::BranchFlatten, "the hints say both branch and flatten");
        let suits = !has(FORCE_CASE) || self.inst.op == Op::Switch;
        self.require(suits, Meta::ForceCaseOnSwitch, "the hint `forcecase` is not on a switch");
    }

    fn precise(&self, flag: Option<MetadataId>) {
        let shader = self.checker.shader;
        self.require(self.number(flag) <= Some(1), Meta::ValueRange, "`dx.precise` is neither 0 nor 1");
        if self.number(flag) == Some(1)
            && shader.has_minimum_precision()
            && shader.flags.contains(ShaderFlags::LOW_PRECISION)
        {
            let is_exact = self.operands.iter().all(|&operand| self.module.type_of(operand).bits() != 16);
            self.require(is_exact, Instr::MinPrecisionNotPrecise, "a minimum-precision operation is marked precise");
        }
    }
}
