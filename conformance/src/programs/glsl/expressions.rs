use super::{Generator, Place, spell};
use crate::programs::types::{Kind, NUMBERS, Ty, interesting_word};

impl Generator {
    /// Goes one member, element or swizzle into a place. `false` at a scalar.
    pub(super) fn descend(&mut self, place: &mut Place, depth: u32) -> bool {
        let (step, ty) = match (&place.ty, place.ty.elements()) {
            (&Ty::Struct(index), _) => {
                let member = self.rng.usize(..self.structs[index].len());
                (format!(".m{member}"), self.structs[index][member].clone())
            }
            (_, None) => return false,
            (&Ty::Vector(kind, length), _) if self.one_in(2) => {
                let mut letters = Vec::from_iter(self.choose(&["xyzw", "rgba", "stpq"]).chars().take(length as usize));
                self.rng.shuffle(&mut letters);
                let kept = self.rng.u32(1..=length);
                (format!(".{}", String::from_iter(&letters[..kept as usize])), Ty::Vector(kind, kept))
            }
            (_, Some((element, length))) if depth == 0 || self.one_in(2) => {
                (format!("[{}]", self.rng.u32(..length)), element)
            }
            (_, Some((element, length))) => {
                (format!("[({} + lane) % {length}u]", self.vector(Kind::U32, 1, depth - 1)), element)
            }
        };
        place.text += &step;
        place.ty = ty;
        true
    }

    /// A part of some place that has this type, if a few tries find one.
    fn find(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        for _ in 0..12 {
            let mut place = self.rng.choice(&self.places)?.clone();
            while place.ty != *ty && self.descend(&mut place, depth.min(1)) {}
            if place.ty == *ty {
                return Some(place.text);
            }
        }
        None
    }

    pub(super) fn value(&mut self, ty: &Ty, depth: u32) -> String {
        let name = spell(ty);
        match *ty {
            Ty::Vector(kind, length) => return self.vector(kind, length, depth),
            Ty::Matrix(columns, rows) if depth > 0 && self.one_in(2) => {
                let whole = self.matrix(columns, rows);
                let columns = (0..columns).map(|index| format!("clamp(({whole})[{index}], -15.0, 15.0)"));
                return format!("{name}({})", Vec::from_iter(columns).join(", "));
            }
            Ty::Matrix(..) if self.one_in(4) => return format!("{name}({})", self.vector(Kind::F32, 1, 0)),
            _ if depth > 0 && self.one_in(6) => {
                return format!("({} ? {} : {})", self.vector(Kind::Bool, 1, 1), self.value(ty, 0), self.value(ty, 0));
            }
            _ => {}
        }
        let parts = match (self.find(ty, depth), ty, ty.elements()) {
            (Some(place), ..) => return place,
            (_, &Ty::Struct(index), _) => self.structs[index].clone(),
            (.., elements) => elements.map_or(Vec::new(), |(element, length)| vec![element; length as usize]),
        };
        format!("{name}({})", Vec::from_iter(parts.iter().map(|part| self.value(part, 0))).join(", "))
    }

    fn matrix(&mut self, columns: u32, rows: u32) -> String {
        let inner = self.rng.u32(2..=4);
        let of = |it: &mut Self, columns, rows| it.value(&Ty::Matrix(columns, rows), 0);
        match self.rng.u32(..7) {
            0 => format!("transpose({})", of(self, rows, columns)),
            1 => format!("{} {} {}", of(self, columns, rows), self.choose(&["+", "-"]), of(self, columns, rows)),
            2 => format!("{} {} {}", self.vector(Kind::F32, 1, 0), self.choose(&["*", "-"]), of(self, columns, rows)),
            3 => format!("matrixCompMult({}, {})", of(self, columns, rows), of(self, columns, rows)),
            4 => format!("outerProduct({}, {})", self.vector(Kind::F32, rows, 0), self.vector(Kind::F32, columns, 0)),
            5 => format!("mat{columns}x{rows}({})", of(self, inner, 3)),
            _ => format!("{} * {}", of(self, inner, rows), of(self, columns, inner)),
        }
    }

    pub(super) fn literal(&mut self, kind: Kind) -> String {
        let word = interesting_word(&mut self.rng);
        match kind {
            Kind::Bool => self.rng.bool().to_string(),
            Kind::I32 => format!("{word:#x}"),
            Kind::U32 => format!("{word}u"),
            Kind::F32 => format!("({}.0)", self.rng.i32(-9..=9)),
        }
    }

    fn leaf(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let ty = Ty::Vector(kind, length);
        let name = spell(&ty);
        if self.one_in(6) {
            return format!("{name}({})", self.literal(kind));
        }
        self.find(&ty, depth).unwrap_or_else(|| match length {
            1 => format!("{name}((hash >> {}) & 3u)", self.rng.u32(..24)),
            _ => {
                let first = self.rng.u32(1..length);
                format!("{name}({}, {})", self.leaf(kind, first, 0), self.leaf(kind, length - first, 0))
            }
        })
    }

    /// A second operand, which may be a scalar beside a vector, or of a type that converts by itself.
    fn loose(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let length = self.choose(&[1, length, length]);
        match kind {
            Kind::U32 if self.one_in(5) => self.vector(Kind::I32, length, depth),
            Kind::F32 if self.one_in(5) => format!("({} & 7)", self.vector(Kind::I32, length, depth)),
            _ => self.vector(kind, length, depth),
        }
    }

    pub(super) fn vector(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.one_in(6)) else {
            return self.leaf(kind, length, depth);
        };
        let name = spell(&Ty::Vector(kind, length));
        let same = |it: &mut Self| it.vector(kind, length, depth);
        match (self.rng.u32(..14), kind) {
            (0, _) => format!("mix({}, {}, {})", same(self), same(self), self.vector(Kind::Bool, length, depth)),
            (1, _) => format!("({} ? {} : (ticks++, {}))", self.vector(Kind::Bool, 1, depth), same(self), same(self)),
            (2, _) => {
                let wide = self.rng.u32(2..=4);
                let letters =
                    String::from_iter((0..length).map(|_| self.choose(&['x', 'y', 'z', 'w'][..wide as usize])));
                format!("({}).{letters}", self.vector(kind, wide, depth))
            }
            (3, Kind::F32) => format!("{name}(({} & 15) - 8)", self.vector(Kind::I32, length, depth)),
            (3, Kind::U32) => format!("{name}(abs({}))", self.vector(Kind::F32, length, depth)),
            (3 | 4, Kind::Bool | Kind::I32) => {
                let (from, wide) = (self.choose(&[Kind::Bool, Kind::U32, Kind::F32]), self.rng.u32(length..=4));
                format!("{name}({})", self.vector(from, wide, depth))
            }
            (_, Kind::Bool) => self.condition(length, depth),
            (_, Kind::F32) => format!("clamp({}, -15.0, 15.0)", self.float(length, depth)),
            _ => self.integer(kind, length, depth),
        }
    }

    fn condition(&mut self, length: u32, depth: u32) -> String {
        let (kind, wide) = (self.choose(&NUMBERS), self.rng.u32(2..=4));
        let truth = |it: &mut Self| it.vector(Kind::Bool, length, depth);
        let number = |it: &mut Self| it.vector(kind, length, depth);
        match (self.rng.u32(..9), length) {
            (0, 1) => format!("(!{})", truth(self)),
            (1, 1) => format!("{}({})", self.choose(&["any", "all"]), self.vector(Kind::Bool, wide, depth)),
            (2, 1) => format!("({} {} {})", truth(self), self.choose(&["&&", "||", "^^"]), truth(self)),
            (3, 1) => format!("({} {} tick({}))", truth(self), self.choose(&["&&", "||"]), truth(self)),
            (4, 1) => {
                let ty = self.any_type();
                format!("({} {} {})", self.value(&ty, 0), self.choose(&["==", "!="]), self.value(&ty, 0))
            }
            (_, 1) => format!("({} {} {})", number(self), self.choose(&["<", "<=", ">", ">=", "!="]), number(self)),
            (0, _) => format!("not({})", truth(self)),
            _ => {
                let names = ["lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual"];
                format!("{}({}, {})", self.choose(&names), number(self), number(self))
            }
        }
    }

    fn float(&mut self, length: u32, depth: u32) -> String {
        let wide = self.rng.u32(2..=4);
        let of = |it: &mut Self, length| it.vector(Kind::F32, length, depth);
        let (a, narrow) = (of(self, length), self.choose(&[1, length]));
        match (self.rng.u32(..14), length) {
            (0, _) => format!("{}({a})", self.choose(&["abs", "sign", "-"])),
            (1, _) => format!("{}({a} * 0.25)", self.choose(&["floor", "ceil", "roundEven", "trunc", "4.0 * fract"])),
            (2, _) => format!("{}({a}, {})", self.choose(&["min", "max"]), of(self, narrow)),
            (3, _) => {
                let name = self.choose(&["fma", "mix", "faceforward"]);
                format!("{name}({a}, {}, {})", of(self, length), of(self, length))
            }
            (4, 1) => format!("dot({}, {})", of(self, wide), of(self, wide)),
            (5, 1) => format!("determinant({})", self.value(&Ty::Matrix(wide, wide), 0)),
            (4, _) => format!("{} * {}", self.value(&Ty::Matrix(wide, length), 0), of(self, wide)),
            (5, _) => format!("{} * {}", of(self, wide), self.value(&Ty::Matrix(length, wide), 0)),
            (6, 2) => format!("unpackHalf2x16(packHalf2x16({a}))"),
            (6, 3) => format!("cross({a}, {})", of(self, 3)),
            (6, _) => format!("reflect({a}, {})", of(self, length)),
            (7, _) => format!("mod({a}, {})", self.choose(&["4.0", "-2.0"])),
            (8, _) => format!("step({}, {a})", of(self, narrow)),
            (9, _) => format!("ldexp({a}, {} & 1)", self.vector(Kind::I32, length, 0)),
            _ => format!("{a} {} {}", self.choose(&["+", "-", "*"]), self.loose(Kind::F32, length, depth)),
        }
    }

    fn integer(&mut self, kind: Kind, length: u32, depth: u32) -> String {
        let name = spell(&Ty::Vector(kind, length));
        let same = |it: &mut Self| it.vector(kind, length, depth);
        // A field is never empty, nor past the end.
        let field = |it: &mut Self| {
            format!("{} & 15, ({} & 15) + {}", it.vector(Kind::I32, 1, 0), it.vector(Kind::I32, 1, 0), it.rng.u32(1..3))
        };
        let a = same(self);
        match (self.rng.u32(..14), kind) {
            (0, Kind::I32) => format!("({}({a}))", self.choose(&["abs", "~", "-", "sign"])),
            (0, _) => format!("({}({a}))", self.choose(&["~", "-"])),
            (1, _) => format!("{name}({}({a}))", self.choose(&["bitCount", "bitfieldReverse", "findLSB", "findMSB"])),
            (2, _) => format!("{}({a}, {})", self.choose(&["min", "max"]), same(self)),
            (3, _) => {
                let (kind, length) = (self.choose(&[Kind::I32, Kind::U32]), self.choose(&[1, length]));
                format!("({a} {} ({} & 31))", self.choose(&["<<", ">>"]), self.vector(kind, length, depth))
            }
            (4, Kind::I32) => format!("({a} / {}(({} & 7) + 2))", self.choose(&["+", "-"]), same(self)),
            (5, Kind::I32) => format!("(({a} & 0x7fffffff) % (({} & 255) + 1))", same(self)),
            (4 | 5, _) => format!("({a} {} ({} | 1u))", self.choose(&["/", "%"]), same(self)),
            (6, _) => format!("bitfieldExtract({a}, {})", field(self)),
            (7, _) => format!("bitfieldInsert({a}, {}, {})", same(self), field(self)),
            _ => format!("({a} {} {})", self.choose(&["+", "-", "*", "&", "|", "^"]), self.loose(kind, length, depth)),
        }
    }
}
