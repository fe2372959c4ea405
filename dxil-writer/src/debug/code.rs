//! Describing one function: the place of each instruction, and the calls between them that say where variables are.

use std::rc::Rc;

use dixel_ir::{InstId, Scalar, SourceVariable, Span};
use dixel_legalise::{FrameId, Variable, VariableId};
use dixel_spec::debug::{Node, tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    nodes::{Describer, NONE, number},
    scopes::{Point, Scopes},
    types::Layout,
};
use crate::{
    low::{DebugCall, DescribedCode, Intrinsic, Location, Md, Op, Subject, Ty, Val},
    lower::trace::{Binding, Trace, Whereabouts},
};

/// A larger variable is shown only where it is in memory. Otherwise it is mostly a table, at a call for each constant.
const MAX_BOUND_SCALARS: u32 = 1024;

#[derive(Clone)]
struct Declared {
    node: Md,
    location: Location,
    layout: Rc<Layout>,
}

struct Code<'a, 'd> {
    d: &'a mut Describer<'d>,
    scopes: Scopes<'a>,
    body: Vec<Val>,
    /// By position: the number of the oldest value from there on, which says when that code was made.
    ages: Vec<usize>,
    variables: FxHashMap<Variable, Declared>,
    /// The position of each instruction and argument that a call names, among those.
    locals: FxHashMap<Val, u32>,
    described: DescribedCode,
}

/// Values from `lowered` on were made when handles were expanded.
pub fn describe(d: &mut Describer, function: Val, trace: &Trace, lowered: usize) {
    let (body, node) = (d.module.body(function).to_vec(), d.module.md_value(function));
    let mut code = Code {
        scopes: Scopes::new(d, &trace.frames, node),
        d,
        ages: vec![usize::MAX; body.len() + 1],
        described: DescribedCode { function, locations: vec![None; body.len()], calls: Vec::new(), locals: Vec::new() },
        body,
        variables: FxHashMap::default(),
        locals: FxHashMap::default(),
    };
    code.locate(&trace.visits, lowered);
    code.bind(&trace.bindings);
    code.d.module.described.push(code.described);
}

impl Code<'_, '_> {
    /// Values are made in order. One that stands before an older one was hoisted, and has no place, or is part of a
    /// handle, and has that one's.
    fn locate(&mut self, visits: &[(usize, FrameId)], lowered: usize) {
        let mut points: FxHashMap<InstId, Option<Point>> = FxHashMap::default();
        let mut last = None;
        for (position, &value) in self.body.iter().enumerate().rev() {
            let (later, op) = (self.ages[position + 1], self.d.module[value].op);
            let is_in_order = value.index() < later.min(lowered) && !matches!(op, Op::Label | Op::Alloca);
            self.ages[position] = if is_in_order { value.index() } else { later };
            if value.index() >= lowered {
                self.described.locations[position] = self.described.locations[position + 1];
            }
            // PIX would stop at a phi, which belongs to no line.
            if !is_in_order || op == Op::Phi {
                continue;
            }
            let visit = visits.partition_point(|&(first, _)| first <= value.index()).saturating_sub(1);
            let (frame, origin) = (visits[visit].1, self.d.module.origin(value));
            if last.is_none_or(|(place, _)| place != (frame, origin)) {
                let span = self.d.ir.span(origin);
                let point = *points.entry(origin).or_insert_with(|| self.d.point(span));
                last = Some(((frame, origin), point.map(|point| self.scopes.location(self.d, frame, span, point))));
            }
            self.described.locations[position] = last.and_then(|(_, location)| location);
        }
    }

    /// A binding goes with its block. In one that stays, it comes before the first instruction that was made after it.
    fn bind(&mut self, bindings: &[Binding]) {
        let labels = self.body.iter().enumerate().filter(|&(_, &value)| self.d.module[value].op == Op::Label);
        let starts: Vec<_> = labels.map(|(position, _)| position).collect();
        let ends = starts.iter().skip(1).copied().chain([self.body.len()]);
        let blocks: FxHashMap<_, _> = starts.iter().zip(ends).map(|(&at, end)| (self.body[at], at + 1..end)).collect();
        let survives =
            |binding: &&Binding| blocks.contains_key(&binding.block) && self.scopes.is_entered(binding.variable.frame);
        let bindings: Vec<_> = bindings.iter().filter(survives).collect();
        // A scalar that is never known needs no call to say when it is not.
        let known = |binding: &&Binding| match binding.whereabouts {
            Whereabouts::Computed { scalar, value, .. } => self.surviving(value).map(|_| (binding.variable, scalar)),
            Whereabouts::Constant { scalar, .. } => Some((binding.variable, scalar)),
            Whereabouts::Memory { .. } => None,
        };
        let ever_known: FxHashSet<_> = bindings.iter().filter_map(known).collect();

        for &Binding { block, before, variable, whereabouts } in bindings {
            let block = blocks[&block].clone();
            let is_phi = |&value: &Val| self.d.module[value].op == Op::Phi;
            let phis = block.start..block.start + self.body[block.clone()].partition_point(is_phi);
            let position = phis.end + self.ages[phis.end..block.end - 1].partition_point(|&age| age < before);
            // Without optimisation every assignment has its own call. PIX would act on any other where its value is made.
            let is_needless = |is_merged: bool, value: Option<Val>| {
                is_merged && !self.d.is_optimized && value.is_none_or(|it| self.body[phis].binary_search(&it).is_err())
            };
            match whereabouts {
                Whereabouts::Computed { scalar, value, is_merged } => {
                    if ever_known.contains(&(variable, scalar)) && !is_needless(is_merged, self.surviving(value)) {
                        let ty = self.d.module[value].ty;
                        let value = self.surviving(value).unwrap_or_else(|| self.d.module.undef(ty));
                        self.assign(position, variable, scalar, value);
                    }
                }
                Whereabouts::Constant { scalar, value, is_merged } => {
                    if !is_needless(is_merged, None) {
                        let value = self.d.module.number(Ty::stored(value.scalar), value.bits());
                        self.assign(position, variable, scalar, value);
                    }
                }
                Whereabouts::Memory { leaf, base, .. } => {
                    let is_local = |&base: &Val| self.d.module[base].op == Op::Alloca && self.d.module.is_live(base);
                    if let Some(base) = base.filter(is_local) {
                        self.declare(position, variable, leaf, base);
                    }
                }
            }
        }
        self.described.calls.sort_by_key(|call| call.position);
    }

    fn surviving(&self, value: Val) -> Option<Val> {
        let (module, value) = (&self.d.module, self.d.module.resolve(value));
        (module[value].op == Op::Number || module.is_live(value)).then_some(value)
    }

    fn assign(&mut self, position: usize, variable: Variable, scalar: u32, value: Val) {
        let Some(Declared { node, location, layout }) = self.variable(variable) else { return };
        let Some(piece) = layout.piece(scalar).filter(|_| layout.scalars <= MAX_BOUND_SCALARS) else { return };
        let expression = self.d.expression((piece[1] < layout.bits).then_some(piece));
        let bit = self.d.module.as_bits(value).filter(|_| self.d.module[value].ty == Ty::I1);
        let value = bit.map_or(value, |bit| self.d.module.number(Ty::stored(Scalar::Bool), bit));
        let (intrinsic, subject) = (self.d.module.intrinsic(Intrinsic::Value), self.subject(value));
        self.described.calls.push(DebugCall {
            position,
            intrinsic,
            subject,
            variable: node,
            expression,
            location,
            layout: None,
        });
    }

    fn declare(&mut self, position: usize, variable: Variable, leaf: u32, base: Val) {
        let Some(Declared { node, location, layout }) = self.variable(variable) else { return };
        let Some(leaf) = layout.leaf(leaf) else { return };
        // Left to itself, PIX takes elements of minimum precision to be 32 bits apart.
        let bits = leaf.unbroken_bits().filter(|_| leaf.bits != 16);
        let piece = [leaf.offset, bits.unwrap_or(leaf.bits)];
        let expression = self.d.expression((piece[1] < layout.bits).then_some(piece));
        let strides = [leaf.offset].into_iter().chain(leaf.dimensions.into_iter().flatten());
        let layout = bits.is_none().then(|| self.d.module.md_i32s(strides));
        let (intrinsic, subject) = (self.d.module.intrinsic(Intrinsic::Declare), self.subject(base));
        self.described.calls.push(DebugCall {
            position,
            intrinsic,
            subject,
            variable: node,
            expression,
            location,
            layout,
        });
    }

    fn subject(&mut self, value: Val) -> Subject {
        if matches!(self.d.module[value].op, Op::Number | Op::Undef) {
            return Subject::Constant(self.d.module.md_value(value));
        }
        Subject::Local(*self.locals.entry(value).or_insert_with(|| {
            self.described.locals.push(value);
            self.described.locals.len() as u32 - 1
        }))
    }

    /// `None` if it has nothing to show.
    fn variable(&mut self, variable: Variable) -> Option<Declared> {
        if let Some(known) = self.variables.get(&variable) {
            return Some(known.clone());
        }
        let ir = self.d.ir;
        let declared = match variable.id {
            VariableId::Local(index) => {
                let function = ir.function(self.scopes.function_of(variable.frame));
                let local = &function.source.as_ref()?.locals[index as usize];
                let argument = local.parameter.map(|position| u32::from(position) + 1);
                self.new_variable(variable.frame, &local.variable, &local.variable.name, local.variable.span, argument)
            }
            // As from DXC: PIX shows a variable with this prefix throughout the shader.
            VariableId::Global(id) => {
                let source = ir.globals[id.index()].source.as_ref()?;
                self.new_variable(variable.frame, source, &format!("global.{}", source.name), Span::Nowhere, None)
            }
        }?;
        Some(self.variables.entry(variable).or_insert(declared).clone())
    }

    /// `within` decides its lexical block.
    fn new_variable(
        &mut self,
        frame: FrameId,
        source: &SourceVariable,
        name: &str,
        within: Span,
        argument: Option<u32>,
    ) -> Option<Declared> {
        let layout = Some(self.d.layout(&source.ty)).filter(|layout| layout.bits > 0)?;
        let (name, point) = (self.d.text(name), self.d.point_or_none(source.span));
        let location = self.scopes.declaration(self.d, frame, within, point);
        let (tag, argument) = argument.map_or((tag::LOCAL, NONE), |argument| (tag::PARAMETER, number(argument)));
        let fields = [number(tag), location.scope, name, point.file, number(point.line), layout.node, argument, NONE];
        Some(Declared { node: self.d.distinct(Node::LocalVariable, &fields), location, layout })
    }
}
