use super::{
    Generator, Place,
    types::{Kind, NUMBERS, Ty, interesting_word},
};

impl Generator {
    /// Goes one member or element into a place. `false` at a scalar.
    pub(super) fn descend(&mut self, place: &mut Place, depth: u32) -> bool {
        if let Ty::Struct(index) = place.ty {
            let member = self.rng.usize(..self.structs[index].len());
            (place.text, place.ty) = (format!("{}.m{member}", place.text), self.structs[index][member].clone());
            return true;
        }
        let Some((element, length)) = place.ty.elements() else { return false };
        let index = if depth == 0 || self.one_in(2) {
            self.rng.u32(..length).to_string()
        } else {
            // `lane` keeps it from being a constant expression, which may not be out of bounds.
            let computed = format!("({} + lane)", self.vector(Kind::U32, 1, depth - 1));
            format!("{computed} % {}u", if place.is_buffer || !self.one_in(3) { length } else { length + 2 })
        };
        place.can_be_passed &= !matches!(place.ty, Ty::Vector(..) | Ty::Matrix(..));
        (place.text, place.ty) = (format!("{}[{index}]", place.text), element);
        true
    }

    /// A part of some place that has this type, if a few tries find one.
    pub(super) fn find(&mut self, ty: &Ty, depth: u32, fits: fn(&Place) -> bool) -> Option<String> {
        (0..12).find_map(|_| {
            let mut place = self.places[self.rng.usize(..self.places.len())].clone();
            while place.ty != *ty && self.descend(&mut place, depth.min(1)) {}
            (place.ty == *ty && fits(&place)).then_some(place.text)
        })
    }

    pub(super) fn value(&mut self, ty: &Ty, depth: u32) -> String {
        let found = |it: &mut Self| it.find(ty, depth, |_| true).filter(|_| depth == 0 || !it.one_in(3));
        let parts = match *ty {
            Ty::Vector(kind, length) => return self.vector(kind, length, depth),
            _ if self.one_in(12) => Vec::new(),
            Ty::Matrix(columns, rows) if depth > 0 && self.one_in(3) => {
                let whole = self.matrix(columns, rows, depth - 1);
                let column = |index| format!("clamp(({whole})[{index}], vec{rows}(-15.0f), vec{rows}(15.0f))");
                return format!("{ty}({})", (0..columns).map(column).collect::<Vec<_>>().join(", "));
            }
            _ => match (found(self), ty, ty.elements()) {
                (Some(place), ..) => return place,
                (_, &Ty::Struct(index), _) => self.structs[index].clone(),
                (.., elements) => elements.map_or(Vec::new(), |(element, length)| vec![element; length as usize]),
            },
        };
        format!("{ty}({})", parts.iter().map(|part| self.value(part, 0)).collect::<Vec<_>>().join(", "))
    }

    fn matrix(&mut self, columns: u32, rows: u32, depth: u32) -> String {
        let (same, inner) = (Ty::Matrix(columns, rows), self.rng.u32(2..=4));
        match self.rng.u32(..4) {
            0 => format!("transpose({})", self.value(&Ty::Matrix(rows, columns), 0)),
            1 => format!("{} {} {}", self.value(&same, 0), self.choose(&["+", "-"]), self.value(&same, 0)),
            2 => format!("{} * {}", self.value(&same, 0), self.vector(Kind::F32, 1, depth)),
            _ => {
                format!("{} * {}", self.value(&Ty::Matrix(inner, rows), 0), self.value(&Ty::Matrix(columns, inner), 0))
            }
        }
    }

    fn literal(&mut self, kind: Kind) -> String {
        let word = interesting_word(&mut self.rng);
        match kind {
            Kind::Bool => self.rng.bool().to_string(),
            Kind::I32 => format!("i32({})", word as i32),
            Kind::U32 => format!("{word}u"),
            Kind::F32 => format!("f32({})", self.rng.i32(-9..=9)),
        }
    }

    /// A value that is no constant expression, which naga would refuse wherever it overflows.
    fn leaf(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let ty = Ty::Vector(kind, length);
        self.find(&ty, depth, |_| true).unwrap_or_else(|| match (length, kind) {
            (1, Kind::Bool) => format!("((hash & {}u) != 0u)", 1 << self.rng.u32(..8)),
            (1, _) => format!("{ty}((hash >> {}u) & 7u)", self.rng.u32(..24)),
            _ => format!(
                "{ty}({})",
                (0..length).map(|index| self.operand(kind, 1, 0, index > 0)).collect::<Vec<_>>().join(", ")
            ),
        })
    }

    fn operand(&mut self, kind: Kind, length: u32, depth: u32, may_be_literal: bool) -> String {
        if may_be_literal && self.one_in(3) {
            format!("{}({})", Ty::Vector(kind, length), self.literal(kind))
        } else {
            self.vector(kind, length, depth)
        }
    }

    pub(super) fn vector(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.one_in(6)) else {
            return self.leaf(kind, length, depth);
        };
        let ty = Ty::Vector(kind, length);
        match (self.rng.u32(..12), kind) {
            (0, _) => {
                let (a, b, width) = (
                    self.operand(kind, length, depth, true),
                    self.vector(kind, length, depth),
                    self.choose(&[1, length]),
                );
                format!("select({a}, {b}, {})", self.vector(Kind::Bool, width, depth))
            }
            (1, _) => {
                let wide = self.rng.u32(2..=4);
                let letters: String =
                    (0..length).map(|_| self.choose(&['x', 'y', 'z', 'w'][..wide as usize])).collect();
                format!("({}).{letters}", self.vector(kind, wide, depth))
            }
            (2, Kind::F32) => format!("{ty}({} % 16)", self.vector(Kind::I32, length, depth)),
            (2, _) => {
                let from = self.choose(&[Kind::Bool, Kind::I32, Kind::U32, Kind::F32]);
                format!("{ty}({})", self.vector(from, length, depth))
            }
            (_, Kind::Bool) => self.condition(length, depth),
            (_, Kind::F32) => format!("clamp({}, {ty}(-15), {ty}(15))", self.float(length, depth)),
            _ => self.integer(kind, length, depth),
        }
    }

    fn condition(&mut self, length: u32, depth: u32) -> String {
        let wide = self.rng.u32(2..=4);
        match self.rng.u32(..8) {
            0 => format!("(!{})", self.vector(Kind::Bool, length, depth)),
            1 if length == 1 => format!("{}({})", self.choose(&["any", "all"]), self.vector(Kind::Bool, wide, depth)),
            2 | 3 => {
                let operator =
                    if length == 1 { self.choose(&["&&", "||", "!="]) } else { self.choose(&["&", "|", "=="]) };
                format!(
                    "({} {operator} {})",
                    self.vector(Kind::Bool, length, depth),
                    self.vector(Kind::Bool, length, depth)
                )
            }
            _ => {
                let (kind, operator) = (self.choose(&NUMBERS), self.choose(&["<", "<=", ">", ">=", "==", "!="]));
                format!(
                    "(({}) {operator} ({}))",
                    self.vector(kind, length, depth),
                    self.operand(kind, length, depth, true)
                )
            }
        }
    }

    fn float(&mut self, length: u32, depth: u32) -> String {
        let (a, wide) = (self.vector(Kind::F32, length, depth), self.rng.u32(2..=4));
        let other = |it: &mut Self| it.operand(Kind::F32, length, depth, true);
        match (self.rng.u32(..10), length) {
            (0, _) => format!("{}({a})", self.choose(&["abs", "sign", "-", "saturate"])),
            (1, _) => format!("{}({a} * 0.25)", self.choose(&["floor", "ceil", "round", "trunc"])),
            (2, _) => format!("{}({a}, {})", self.choose(&["min", "max", "step"]), other(self)),
            (3, _) => format!("{}({a}, {}, {})", self.choose(&["fma", "mix"]), other(self), other(self)),
            (4, 1) => format!("dot({}, {})", self.vector(Kind::F32, wide, depth), self.vector(Kind::F32, wide, depth)),
            (5, 1) => format!("determinant({})", self.value(&Ty::Matrix(wide, wide), 0)),
            (4, _) => {
                format!("{} * {}", self.value(&Ty::Matrix(wide, length), depth), self.vector(Kind::F32, wide, depth))
            }
            (5, _) => {
                format!("{} * {}", self.vector(Kind::F32, wide, depth), self.value(&Ty::Matrix(length, wide), depth))
            }
            (6, 3) => format!("{}({a}, {})", self.choose(&["cross", "reflect"]), other(self)),
            (6, _) => format!("{a} % 4.0"),
            _ => format!("{a} {} {}", self.choose(&["+", "-", "*"]), other(self)),
        }
    }

    fn integer(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let a = self.vector(kind, length, depth);
        let other = |it: &mut Self| it.operand(kind, length, depth, true);
        let count = |it: &mut Self| format!("{} % 40u", it.vector(Kind::U32, 1, 0));
        let bit_functions = [
            "countOneBits",
            "reverseBits",
            "firstLeadingBit",
            "firstTrailingBit",
            "countLeadingZeros",
            "countTrailingZeros",
        ];
        match self.rng.u32(..14) {
            0 => format!(
                "({}({a}))",
                self.choose(if kind == Kind::I32 { &["abs", "~", "-", "sign"] } else { &["abs", "~"] })
            ),
            1 => format!("{}({a})", self.choose(&bit_functions)),
            2 => format!("{}({a}, {})", self.choose(&["min", "max"]), other(self)),
            3 => format!("({a} {} {})", self.choose(&["<<", ">>"]), self.vector(Kind::U32, length, depth)),
            4 | 5 => format!("({a} {} {})", self.choose(&["/", "%"]), self.vector(kind, length, depth)),
            6 => format!("({a} {} {})", self.choose(&["/", "%"]), self.rng.u32(1..10)),
            7 if self.one_in(2) => format!("extractBits({a}, {}, {})", count(self), count(self)),
            7 => format!("insertBits({a}, {}, {}, {})", other(self), count(self), count(self)),
            8 if length == 1 => format!("dot({}, {})", self.vector(kind, 3, depth), self.vector(kind, 3, depth)),
            _ => format!("({a} {} {})", self.choose(&["+", "-", "*", "&", "|", "^"]), other(self)),
        }
    }
}
