//! Steps through a debug module as a debugger does, knowing nothing but what the module says.

use std::collections::BTreeMap;

use dixel_spec::debug::{Node, encoding, tag};
use dixel_validator_shim::module::{DebugCall, DebugNode, InstId, Location, Metadata, MetadataId, Module};
use rustc_hash::FxHashMap;

use crate::{
    machine::Machine,
    number::{Number, mask},
    value::{Pointer, Value},
};

/// A scalar, by its type in the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    Integer(i128),
    Float(f64),
}

/// What a debugger shows before the first instruction of a line.
#[derive(Clone, Debug)]
pub struct Pause {
    pub file: String,
    pub line: u32,
    /// The innermost first.
    pub functions: Vec<String>,
    /// The scalars in scope that have a value, by paths such as `lights[1].color.x`.
    pub scalars: BTreeMap<String, Shown>,
}

/// The call that a function was inlined at, which tells its frame from others.
type Frame = Option<MetadataId>;

/// Where a run of a variable's bits is.
#[derive(Clone)]
enum Cell {
    Register(Value),
    Memory { array: Pointer, element: i64 },
}

#[derive(Default)]
pub struct Debugger {
    pub pauses: Vec<Pause>,
    /// The last instruction's line in each frame, the outermost first.
    stack: Vec<(Frame, u32)>,
    /// By variable, and then by the offset in bits.
    variables: FxHashMap<(MetadataId, Frame), BTreeMap<u64, Cell>>,
}

/// A scalar of a source type.
struct Leaf {
    path: String,
    offset: u64,
    bits: u32,
    encoding: u32,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn size_of(ty: DebugNode) -> u64 {
    let aliases = std::iter::successors(Some(ty), |ty| ty.node("baseType"));
    aliases.map(|ty| ty.number("size")).find(|&bits| bits > 0).unwrap_or(0)
}

fn list_leaves(module: &Module, ty: DebugNode, path: &str, offset: u64, leaves: &mut Vec<Leaf>) {
    let elements = ty.id("elements").map_or(&[][..], |list| module.tuple(list));
    let elements = elements.iter().filter_map(|&id| module.debug_node(id?));
    match (ty.number("tag") as u32, ty.node("baseType")) {
        (tag::BASE_TYPE, _) => {
            let (bits, encoding) = (ty.number("size") as u32, ty.number("encoding") as u32);
            leaves.push(Leaf { path: path.to_owned(), offset, bits, encoding });
        }
        (tag::ARRAY, Some(element)) => {
            let mut paths = vec![path.to_owned()];
            for length in elements.map(|range| range.number("count")) {
                paths = paths.iter().flat_map(|path| (0..length).map(move |it| format!("{path}[{it}]"))).collect();
            }
            for (path, index) in paths.iter().zip(0..) {
                list_leaves(module, element, path, offset + index * size_of(element), leaves);
            }
        }
        (tag::MEMBER, Some(base)) => {
            let path = format!("{path}.{}", text(ty.text("name")));
            list_leaves(module, base, &path, offset + ty.number("offset"), leaves);
            if let Some(bit_field) = leaves.last_mut().filter(|_| ty.number("size") < size_of(base)) {
                bit_field.bits = ty.number("size") as u32;
            }
        }
        (_, Some(base)) => list_leaves(module, base, path, offset, leaves),
        (_, None) => elements.for_each(|member| list_leaves(module, member, path, offset, leaves)),
    }
}

fn leaves_of(module: &Module, variable: MetadataId) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    if let Some((variable, ty)) = module.debug_node(variable).and_then(|it| Some((it, it.node("type")?))) {
        list_leaves(module, ty, &text(variable.text("name")), 0, &mut leaves);
    }
    leaves
}

impl Leaf {
    /// `shift` is where its bits start in the number.
    fn show(&self, number: Number, shift: u64) -> Option<Shown> {
        let is_within = shift + u64::from(self.bits) <= number.width.into();
        if !is_within || number.undefined >> shift & mask(self.bits) != 0 {
            return None;
        }
        let own = Number::new(self.bits, number.bits >> shift);
        Some(match (self.encoding, self.bits) {
            (encoding::FLOAT, 16) => Shown::Float(half::f16::from_bits(own.bits as u16).into()),
            (encoding::FLOAT, 32) => Shown::Float(f32::from_bits(own.bits as u32).into()),
            (encoding::FLOAT, _) => Shown::Float(f64::from_bits(own.bits)),
            (encoding::SIGNED, _) => Shown::Integer(own.signed().into()),
            _ => Shown::Integer(own.bits.into()),
        })
    }
}

/// A place, and then each call that leads to it.
fn calls(module: &Module, location: Location) -> impl Iterator<Item = Location> {
    std::iter::successors(Some(location), |inner| {
        let call = module.debug_node(inner.inlined_at?)?;
        let (line, column) = (call.number("line") as u32, call.number("column") as u32);
        Some(Location { line, column, scope: call.id("scope")?, inlined_at: call.id("inlinedAt") })
    })
}

/// A scope, and then each that it lies in, as far as its function.
fn scopes(module: &Module, scope: MetadataId) -> impl Iterator<Item = MetadataId> {
    std::iter::successors(Some(scope), |&inner| {
        module.debug_node(inner).filter(|node| node.kind != Node::Subprogram)?.id("scope")
    })
}

impl Machine<'_> {
    /// Takes in what the module says before an instruction, and pauses if that starts a line.
    pub fn observe(&mut self, debugger: &mut Debugger, inst: InstId) {
        let module = self.program.module;
        for call in module.debug_calls_before(inst) {
            let frame = call.location.and_then(|location| location.inlined_at);
            debugger.variables.entry((call.variable, frame)).or_default().extend(self.cells_of(call));
        }
        let Some(location) = module.location(inst).filter(|location| location.line > 0) else { return };
        let mut stack: Vec<_> = calls(module, location).map(|call| (call.inlined_at, call.line)).collect();
        stack.reverse();
        // Coming back from a call is no new arrival at the caller's line.
        let has_arrived = !debugger.stack.starts_with(&stack);
        debugger.stack = stack;
        if has_arrived {
            let pause = self.pause(debugger, location);
            debugger.pauses.push(pause);
        }
    }

    fn cells_of(&self, call: &DebugCall) -> Vec<(u64, Cell)> {
        let module = self.program.module;
        let start = module.debug_node(call.expression).and_then(|it| it.numbers.get(1).copied()).unwrap_or(0);
        let value = call.subject.map_or(Value::Nothing, |subject| self.value(subject).clone());
        let (Value::Pointer(array), Some(subject), true) = (&value, call.subject, call.is_address) else {
            return vec![(start, Cell::Register(value))];
        };
        let number = |id: &Option<MetadataId>| match module[(*id)?] {
            Metadata::Value(value) => module.int(value),
            _ => None,
        };
        let offsets = match call.layout.map(|layout| Vec::from_iter(module.tuple(layout).iter().filter_map(number))) {
            // An offset, and then a stride and a length for each dimension, the innermost first.
            Some(layout) => layout[1..].chunks(2).rev().fold(vec![layout[0]], |outer, dimension| {
                outer.iter().flat_map(|start| (0..dimension[1]).map(move |it| start + it * dimension[0])).collect()
            }),
            None => {
                let ty = module.type_of(subject).pointee().expect("an address is a pointer");
                self.program.layouts.leaves(module, ty).iter().map(|(bytes, _)| start + 8 * bytes).collect()
            }
        };
        offsets
            .into_iter()
            .zip(0..)
            .map(|(offset, element)| (offset, Cell::Memory { array: *array, element }))
            .collect()
    }

    fn pause(&mut self, debugger: &Debugger, location: Location) -> Pause {
        let module = self.program.module;
        let mut scalars = BTreeMap::new();
        let own: Vec<_> = scopes(module, location.scope).collect();
        let mut visible = Vec::new();
        for (&(variable, frame), cells) in &debugger.variables {
            let node = module.debug_node(variable).expect("a call names a variable");
            let depth = own.iter().position(|&scope| node.id("scope") == Some(scope));
            let depth = depth.filter(|_| frame == location.inlined_at);
            let depth = depth.or(node.text("name").starts_with(b"global.").then_some(own.len()));
            visible.extend(depth.map(|depth| (depth, variable, cells)));
        }
        // An inner variable hides an outer one of its name.
        visible.sort_by_key(|&(depth, variable, _)| (std::cmp::Reverse(depth), variable));
        for (_, variable, cells) in visible {
            for leaf in leaves_of(module, variable) {
                let Some((start, cell)) = cells.range(..=leaf.offset).next_back() else { continue };
                let shown = self.read_cell(cell).and_then(|number| leaf.show(number, leaf.offset - start));
                scalars.extend(shown.map(|shown| (leaf.path, shown)));
            }
        }
        let function = |call: Location| module.debug_node(scopes(module, call.scope).last()?);
        let functions = calls(module, location).filter_map(function).map(|it| text(it.text("name"))).collect();
        Pause { file: text(module.file_of(location.scope)), line: location.line, functions, scalars }
    }

    fn read_cell(&mut self, cell: &Cell) -> Option<Number> {
        match *cell {
            Cell::Register(ref value) => value.number().ok(),
            Cell::Memory { array, element } => {
                self.cells(Pointer { offset: array.offset + element, ..array }, 1)?[0].number().ok()
            }
        }
    }
}
