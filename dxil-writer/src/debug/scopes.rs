//! The places of one function's code: which inlined call and which lexical block each is in.
//!
//! Each inlining has its own subprogram, blocks and variables. DXC shares them, but then PIX finds the variables only in
//! the first call, and RenderDoc takes all that lies between two calls to be inside the callee.

use dixel_ir::{Contents, Function, GlobalId, Span};
use dixel_legalise::{Frame, FrameId};
use dixel_spec::debug::Node;
use rustc_hash::FxHashMap;

use super::nodes::{Describer, NONE, number};
use crate::low::{Location, Md};

/// A file, a line and a column.
#[derive(Clone, Copy)]
pub struct Point {
    pub file: Md,
    pub line: u32,
    column: u32,
}

#[derive(Clone, Copy)]
struct Subprogram {
    node: Md,
    file: Md,
    inlined_at: Md,
}

#[derive(Clone, Copy)]
struct Block {
    span: Span,
    outer: Option<usize>,
}

pub struct Scopes<'a> {
    frames: &'a [Frame],
    /// That of the first frame.
    function: Md,
    /// By frame.
    subprograms: Vec<Option<Subprogram>>,
    /// In the order of their starts.
    blocks: FxHashMap<Function, Vec<Block>>,
    block_nodes: FxHashMap<(FrameId, usize), Md>,
    /// By a scope, and a file that is not its own.
    other_files: FxHashMap<(Md, Md), Md>,
    /// The globals of the source, in the order of their declarations.
    globals: Vec<(Span, GlobalId)>,
    initializers: FxHashMap<(FrameId, GlobalId), Subprogram>,
}

fn name_of(ir: &Contents, function: Function) -> &str {
    let data = ir.function(function);
    data.source.as_ref().and_then(|source| source.name.as_ref()).unwrap_or(&data.name)
}

impl Describer<'_> {
    pub fn point(&mut self, span: Span) -> Option<Point> {
        let point = self.ir.point(span)?;
        Some(Point { file: self.file(&point.file), line: point.line as u32, column: point.column as u32 })
    }

    /// Line zero stands for no place.
    pub fn point_or_none(&mut self, span: Span) -> Point {
        self.point(span).unwrap_or(Point { file: self.main_file, line: 0, column: 0 })
    }

    fn call_site(&mut self, Location { line, column, scope, inlined_at }: Location) -> Md {
        self.distinct(Node::Location, &[number(line), number(column), number(scope.0), inlined_at])
    }

    fn block(&mut self, outer: Md, Point { file, line, column }: Point) -> Md {
        self.distinct(Node::LexicalBlock, &[outer, file, number(line), number(column)])
    }
}

impl<'a> Scopes<'a> {
    pub fn new(d: &mut Describer, frames: &'a [Frame], function: Md) -> Self {
        let declared = d.ir.globals.iter().enumerate();
        let mut globals: Vec<_> =
            declared.filter_map(|(index, it)| Some((it.source.as_ref()?.span, GlobalId::at(index)))).collect();
        globals.sort_by_key(|(span, _)| span.order());
        let mut scopes = Self {
            frames,
            function,
            subprograms: vec![None; frames.len()],
            blocks: FxHashMap::default(),
            block_nodes: FxHashMap::default(),
            other_files: FxHashMap::default(),
            globals,
            initializers: FxHashMap::default(),
        };
        scopes.subprogram(d, FrameId(0));
        scopes
    }

    pub fn function_of(&self, frame: FrameId) -> Function {
        self.frames[frame.0 as usize].function
    }

    /// Whether any place so far is in this frame, or in one that it calls.
    pub fn is_entered(&self, frame: FrameId) -> bool {
        self.subprograms[frame.0 as usize].is_some()
    }

    /// The place of an instruction.
    pub fn location(&mut self, d: &mut Describer, frame: FrameId, span: Span, point: Point) -> Location {
        let Point { file, line, column } = point;
        let (subprogram, mut scope) = match self.initializer(d, frame, span) {
            Some(initializer) => (initializer, initializer.node),
            None => (self.subprogram(d, frame), self.scope(d, frame, span)),
        };
        // RenderDoc cannot read LLVM's own node for a change of file.
        if file != subprogram.file {
            scope = *self.other_files.entry((scope, file)).or_insert_with(|| d.block(scope, point));
        }
        Location { line, column, scope, inlined_at: subprogram.inlined_at }
    }

    /// The place of a variable's values. PIX looks for them in the scope of its declaration.
    pub fn declaration(&mut self, d: &mut Describer, frame: FrameId, span: Span, point: Point) -> Location {
        let inlined_at = self.subprogram(d, frame).inlined_at;
        Location { line: point.line, column: point.column, scope: self.scope(d, frame, span), inlined_at }
    }

    fn subprogram(&mut self, d: &mut Describer, frame: FrameId) -> Subprogram {
        // Calls may nest too deeply to recurse.
        let callers = std::iter::successors(Some(frame), |frame| Some(self.frames[frame.0 as usize].caller?.0));
        let unmade: Vec<_> = callers.take_while(|&frame| !self.is_entered(frame)).collect();
        for frame in unmade.into_iter().rev() {
            self.subprograms[frame.0 as usize] = Some(self.enter(d, frame));
        }
        self.subprograms[frame.0 as usize].unwrap_or_else(|| unreachable!("it has just been made"))
    }

    fn enter(&mut self, d: &mut Describer, frame: FrameId) -> Subprogram {
        let (ir, Frame { function, caller }) = (d.ir, self.frames[frame.0 as usize]);
        let (name, span) = (name_of(ir, function), ir.function(function).span);
        let inlined_at = match caller {
            None => NONE,
            Some((caller, call)) => {
                // A function that connects a shader to its stage is that shader, as the source has it.
                let outer = self.function_of(caller);
                if [ir.function(outer).span, ir.span(call)] == [span; 2] && name_of(ir, outer) == name {
                    return self.subprogram(d, caller);
                }
                self.call_site(d, caller, ir.span(call))
            }
        };
        let Point { file, line, .. } = d.point_or_none(span);
        let node = d.subprogram(name, file, line, if caller.is_none() { self.function } else { NONE });
        Subprogram { node, file, inlined_at }
    }

    fn call_site(&mut self, d: &mut Describer, frame: FrameId, span: Span) -> Md {
        let point = d.point_or_none(span);
        let location = self.location(d, frame, span, point);
        d.call_site(location)
    }

    /// The code that gives a global its first value is shown as a function of that name, since it is in no other.
    fn initializer(&mut self, d: &mut Describer, frame: FrameId, span: Span) -> Option<Subprogram> {
        let function = d.ir.function(self.function_of(frame));
        if function.source.is_some() || function.span == span {
            return None;
        }
        let earlier = self.globals.partition_point(|(declaration, _)| declaration.order().0 <= span.order().0);
        let (declaration, id) = *self.globals[..earlier].last().filter(|(it, _)| it.holds_start_of(span))?;
        if let Some(&known) = self.initializers.get(&(frame, id)) {
            return Some(known);
        }
        let inlined_at = self.call_site(d, frame, function.span);
        let Point { file, line, .. } = d.point_or_none(declaration);
        let node = d.subprogram(&d.ir.globals[id.index()].name, file, line, NONE);
        Some(*self.initializers.entry((frame, id)).or_insert(Subprogram { node, file, inlined_at }))
    }

    /// The innermost block that a span starts in, or the subprogram.
    fn scope(&mut self, d: &mut Describer, frame: FrameId, span: Span) -> Md {
        let (mut scope, function) = (self.subprogram(d, frame).node, self.function_of(frame));
        let blocks = self.blocks.entry(function).or_insert_with(|| nest(d.ir, function));
        let nearest = blocks.partition_point(|block| block.span.order().0 <= span.order().0).checked_sub(1);
        let around = std::iter::successors(nearest, |&index| blocks[index].outer);
        let mut unmade = Vec::new();
        for index in around.filter(|&index| blocks[index].span.holds_start_of(span)) {
            if let Some(&known) = self.block_nodes.get(&(frame, index)) {
                scope = known;
                break;
            }
            unmade.push(index);
        }
        let file = self.subprograms[frame.0 as usize].map_or(d.main_file, |subprogram| subprogram.file);
        for index in unmade.into_iter().rev() {
            let point = d.point_or_none(blocks[index].span);
            scope = d.block(scope, Point { file, ..point });
            self.block_nodes.insert((frame, index), scope);
        }
        scope
    }
}

fn nest(ir: &Contents, function: Function) -> Vec<Block> {
    let mut spans = ir.function(function).source.as_ref().map(|source| source.blocks.clone()).unwrap_or_default();
    spans.sort_by_key(|span| span.order());
    spans.dedup();
    let mut blocks: Vec<Block> = Vec::with_capacity(spans.len());
    for span in spans {
        let mut around = std::iter::successors(blocks.len().checked_sub(1), |&index| blocks[index].outer);
        let outer = around.find(|&index| blocks[index].span.holds_start_of(span));
        blocks.push(Block { span, outer });
    }
    blocks
}
