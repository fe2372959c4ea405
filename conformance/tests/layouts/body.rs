//! Statements that read and write each leaf of a type.
//!
//! What is read goes to the raw buffer `sink`. What is written, and every computed index, comes from `source`.

use std::fmt::Write;

use fastrand::Rng;

use crate::types::{BOOL, Field, Leaf, Scalar, Shape, Type};

pub const PRELUDE: &str = "RWByteAddressBuffer sink : register(u0);\nByteAddressBuffer source : register(t0);\n";

/// Enough for a vector of four 64-bit scalars.
const SLOT_BYTES: u32 = 32;

/// Where a value lies, as far as that limits how it can be accessed.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Constants,
    Structured,
    Raw,
    /// The payload of an amplification or mesh shader.
    Shared,
    Other,
}

impl Memory {
    /// Whether DXC can take a matrix apart there. Otherwise it crashes, or writes code that is invalid or reads astray.
    fn has_parts_of(self, scalar: Scalar) -> bool {
        match self {
            Self::Constants => scalar != BOOL,
            Self::Structured => scalar != BOOL && scalar.bytes != 2,
            Self::Raw | Self::Shared => false,
            Self::Other => true,
        }
    }
}

/// A part of a leaf.
struct Part {
    path: String,
    /// How many scalars a vector has.
    length: Option<u32>,
}

pub struct Body {
    pub rng: Rng,
    pub text: String,
    slots: u32,
}

fn vector(scalar: &str, length: Option<u32>) -> String {
    length.map_or(scalar.to_owned(), |length| format!("vector<{scalar}, {length}>"))
}

impl Body {
    pub fn new(rng: Rng) -> Self {
        Self { rng, text: String::new(), slots: 0 }
    }

    pub fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "    {line}").unwrap();
    }

    /// The address of bytes that nothing else uses.
    fn slot(&mut self) -> u32 {
        self.slots += 1;
        self.slots * SLOT_BYTES
    }

    pub fn computed_index(&mut self, length: u32) -> String {
        // DXC crashes on some indices that it finds to be 0 only late.
        if length == 1 { "0".to_owned() } else { format!("source.Load({}) % {length}", self.slot()) }
    }

    pub fn index(&mut self, length: u32) -> String {
        if self.rng.bool() { self.computed_index(length) } else { self.rng.u32(..length).to_string() }
    }

    /// Each leaf with its path.
    fn leaves<'t>(&mut self, path: &str, ty: &'t Type) -> Vec<(String, &'t Leaf)> {
        match ty {
            Type::Leaf(leaf) => vec![(path.to_owned(), leaf)],
            Type::Array(element, length) => {
                let mut indices: Vec<_> = (0..*length).map(|index| index.to_string()).collect();
                if self.rng.bool() {
                    indices[0] = self.computed_index(*length);
                }
                indices.iter().flat_map(|index| self.leaves(&format!("{path}[{index}]"), element)).collect()
            }
            Type::Struct(it) => {
                let of_field = |field: &'t Field| self.leaves(&format!("{path}.{}", field.name), &field.ty);
                it.all_fields().into_iter().flat_map(of_field).collect()
            }
        }
    }

    /// Some of `count` positions, in any order.
    fn positions(&mut self, count: u32) -> Vec<u32> {
        let mut positions: Vec<_> = (0..count).collect();
        self.rng.shuffle(&mut positions);
        positions.truncate(self.rng.usize(1..=4));
        positions
    }

    /// A swizzle, row or component. `None` stands for the whole leaf.
    fn part(&mut self, path: &str, leaf: &Leaf, memory: Memory) -> Option<Part> {
        let swizzle = |names: Vec<String>| Part {
            path: format!("{path}.{}", names.concat()),
            length: Some(names.len() as u32).filter(|&length| length > 1),
        };
        let is_wide_constant = memory == Memory::Constants && leaf.scalar.bytes == 8;
        Some(match (leaf.shape, self.rng.u32(..5)) {
            (Shape::Scalar, _) | (_, 0 | 1) => return None,
            (Shape::Matrix { .. }, _) if !memory.has_parts_of(leaf.scalar) => return None,
            (Shape::Vector(length), 2) => {
                swizzle(self.positions(length).iter().map(|&it| "xyzw"[it as usize..][..1].to_owned()).collect())
            }
            // DXC crashes on a computed index of this.
            (Shape::Vector(1), _) if is_wide_constant => return None,
            // DXC writes invalid code for the literal index 3 of a 64-bit vector in a constant buffer.
            (Shape::Vector(4), _) if is_wide_constant => {
                Part { path: format!("{path}[{}]", self.computed_index(4)), length: None }
            }
            (Shape::Vector(length), _) => Part { path: format!("{path}[{}]", self.index(length)), length: None },
            (Shape::Matrix { rows, columns, .. }, 2) => {
                let positions = self.positions(rows * columns);
                swizzle(positions.iter().map(|it| format!("_m{}{}", it / columns, it % columns)).collect())
            }
            (Shape::Matrix { rows, columns, is_row_major }, form) => {
                // A computed row of a 64-bit matrix in a constant buffer is a documented error: where DXC reads it
                // depends on its optimiser.
                // DXC's copy of a tall matrix, in which it looks for a computed row, is too short.
                let is_tall_constant = memory == Memory::Constants && !is_row_major && rows > columns;
                let row = if is_wide_constant || is_tall_constant {
                    self.rng.u32(..rows).to_string()
                } else {
                    self.index(rows)
                };
                match form {
                    3 => Part { path: format!("{path}[{row}]"), length: Some(columns) },
                    _ => Part { path: format!("{path}[{row}][{}]", self.index(columns)), length: None },
                }
            }
        })
    }

    pub fn emit(&mut self, value: &str, scalar: Scalar, length: Option<u32>) {
        let (slot, carrier) = (self.slot(), vector(scalar.carrier, length));
        self.line(format_args!("sink.Store({slot}, ({carrier}){value});"));
    }

    pub fn input(&mut self, scalar: Scalar, length: Option<u32>) -> String {
        let loaded = format!("source.Load<{} >({})", vector(scalar.carrier, length), self.slot());
        format!("({})({loaded}{})", vector(scalar.name, length), if scalar == BOOL { " & 1" } else { "" })
    }

    /// A whole leaf from `source`.
    pub fn value(&mut self, leaf: &Leaf) -> String {
        match leaf.shape {
            Shape::Scalar if leaf.is_enum() => format!("({}){}", leaf.name, self.input(leaf.scalar, None)),
            Shape::Scalar => self.input(leaf.scalar, None),
            Shape::Vector(length) => self.input(leaf.scalar, Some(length)),
            Shape::Matrix { rows, columns, .. } => {
                let rows: Vec<_> = (0..rows).map(|_| self.input(leaf.scalar, Some(columns))).collect();
                format!("{}({})", leaf.name, rows.join(", "))
            }
        }
    }

    fn read_whole(&mut self, path: &str, leaf: &Leaf) {
        match leaf.shape {
            Shape::Scalar => self.emit(path, leaf.scalar, None),
            Shape::Vector(length) => self.emit(path, leaf.scalar, Some(length)),
            Shape::Matrix { rows, columns, .. } => {
                let copy = format!("matrix{}", self.slot());
                self.line(format_args!("{} {copy} = {path};", leaf.name));
                (0..rows).for_each(|row| self.emit(&format!("{copy}[{row}]"), leaf.scalar, Some(columns)));
            }
        }
    }

    /// Reads each leaf, or a part of it.
    pub fn read(&mut self, path: &str, ty: &Type, memory: Memory) {
        for (path, leaf) in self.leaves(path, ty) {
            match self.part(&path, leaf, memory) {
                Some(part) => self.emit(&part.path, leaf.scalar, part.length),
                None => self.read_whole(&path, leaf),
            }
        }
    }

    /// Reads all of each leaf.
    pub fn read_all(&mut self, path: &str, ty: &Type) {
        for (path, leaf) in self.leaves(path, ty) {
            self.read_whole(&path, leaf);
        }
    }

    /// Reads in place, or from a whole copy.
    pub fn read_or_copy(&mut self, path: &str, ty: &Type, memory: Memory) {
        if self.rng.u32(..3) > 0 {
            return self.read(path, ty, memory);
        }
        let copy = format!("copy{}", self.slot());
        self.line(format_args!("{} = {path};", ty.declare(&copy)));
        self.read_all(&copy, ty);
    }

    /// Writes each leaf, or a part of it.
    pub fn write(&mut self, path: &str, ty: &Type, memory: Memory) {
        for (path, leaf) in self.leaves(path, ty) {
            let (path, value) = match self.part(&path, leaf, memory) {
                Some(part) => (part.path, self.input(leaf.scalar, part.length)),
                None => (path, self.value(leaf)),
            };
            self.line(format_args!("{path} = {value};"));
        }
    }

    /// Gives every scalar a value.
    pub fn fill(&mut self, path: &str, ty: &Type) {
        match ty {
            Type::Leaf(leaf) => {
                let value = self.value(leaf);
                self.line(format_args!("{path} = {value};"));
            }
            Type::Array(element, length) => {
                (0..*length).for_each(|index| self.fill(&format!("{path}[{index}]"), element))
            }
            Type::Struct(it) => {
                it.all_fields().iter().for_each(|field| self.fill(&format!("{path}.{}", field.name), &field.ty))
            }
        }
    }

    /// Declares a variable and fills it.
    pub fn variable(&mut self, ty: &Type) -> String {
        let name = format!("filled{}", self.slot());
        self.line(format_args!("{};", ty.declare(&name)));
        self.fill(&name, ty);
        name
    }

    /// Writes in place, or from a whole variable.
    pub fn write_or_copy(&mut self, path: &str, ty: &Type, memory: Memory) {
        if self.rng.u32(..3) > 0 {
            return self.write(path, ty, memory);
        }
        let filled = self.variable(ty);
        self.line(format_args!("{path} = {filled};"));
    }
}
