use super::{Generator, Place, spell};
use crate::programs::types::{Kind, Ty};

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    result: &'a Ty,
    depth: u32,
    is_in_loop: bool,
    can_break: bool,
}

impl Generator {
    pub(super) fn body(&mut self, result: &Ty) {
        while self.budget > 0 {
            self.statement(Context { result, depth: 0, is_in_loop: false, can_break: false });
        }
        let value = self.value(result, 2);
        self.line(format!("return {value};"));
    }

    /// Mixes a vector, or one path through each member of anything larger, into the hash.
    pub(super) fn note_all(&mut self, text: &str, ty: &Ty) {
        match (ty, ty.elements()) {
            (&Ty::Struct(index), _) => {
                for (member, ty) in self.structs[index].clone().iter().enumerate() {
                    self.note_all(&format!("{text}.m{member}"), ty);
                }
            }
            (Ty::Vector(..), Some((element, length))) => {
                (0..length).for_each(|index| self.note_all(&format!("{text}[{index}]"), &element));
            }
            (_, Some((element, length))) => {
                let index = self.rng.u32(..length);
                self.note_all(&format!("{text}[{index}]"), &element);
            }
            _ => self.line(format!("note(int({text}));")),
        }
    }

    /// Gives its name.
    fn variable(&mut self, ty: &Ty) -> String {
        let (value, name) = (self.value(ty, 2), self.add_place(ty, true));
        self.line(format!("{} {name} = {value};", spell(ty)));
        name
    }

    pub(super) fn declaration(&mut self) {
        let ty = self.any_type();
        self.variable(&ty);
    }

    /// Statements in braces, which may end by leaving.
    fn braces(&mut self, context: Context) {
        let (outer, context) = (self.places.len(), Context { depth: context.depth + 1, ..context });
        self.line("{");
        (0..self.rng.u32(1..4)).for_each(|_| self.statement(context));
        let exit = match self.rng.u32(..14) {
            0 | 1 if context.can_break => "break; ".to_owned(),
            2 | 3 if context.is_in_loop => "continue; ".to_owned(),
            4 => format!("return {}; ", self.value(context.result, 1)),
            _ => String::new(),
        };
        self.line(exit + "}");
        self.places.truncate(outer);
    }

    fn statement(&mut self, context: Context) {
        let can_nest = context.depth < 4 && self.budget > 0;
        self.budget = self.budget.saturating_sub(1);
        match self.rng.u32(..16) {
            0..3 if can_nest => {
                let condition = self.vector(Kind::Bool, 1, 2);
                self.line(format!("if ({condition})"));
                self.braces(context);
                if self.one_in(2) {
                    self.line("else");
                    self.braces(context);
                }
            }
            3 | 4 if can_nest => self.repeat(Context { is_in_loop: true, can_break: true, ..context }),
            5 if can_nest => self.switch(Context { can_break: true, ..context }),
            6 | 7 if !self.functions.is_empty() => self.call(),
            8 if self.one_in(2) => self.atomic(),
            8 => self.two_results(),
            9 => self.declaration(),
            _ => self.assignment(),
        }
    }

    fn assignment(&mut self) {
        let writable = Vec::from_iter(self.places.iter().filter(|place| place.is_writable).cloned());
        let mut place = self.choose(&writable);
        while !self.one_in(4) && self.descend(&mut place, 1) {}
        let (Place { text, ty, .. }, value) = (&place, self.value(&place.ty, 2));
        let statement = match (ty, self.rng.u32(..8)) {
            (Ty::Vector(Kind::I32 | Kind::U32, 1), 0) => format!("note({text}++);"),
            (Ty::Vector(Kind::I32 | Kind::U32, _), 1) => format!("--{text};"),
            (Ty::Vector(Kind::I32 | Kind::U32, _), 2..5) => {
                format!("{text} {}= {value};", self.choose(&["+", "-", "*", "^", "|"]))
            }
            _ => format!("{text} = {value};"),
        };
        self.line(statement);
        if self.one_in(2) {
            self.note_all(text, ty);
        }
    }

    fn repeat(&mut self, context: Context) {
        let limit = if self.one_in(2) {
            format!("{}u", self.rng.u32(..4))
        } else {
            format!("({} & 3u)", self.vector(Kind::U32, 1, 1))
        };
        let (outer, counter) = (self.places.len(), self.add_place(&Ty::scalar(Kind::U32), false));
        let (head, tail) = match self.rng.u32(..3) {
            0 => (format!("for (uint {counter} = 0u; {counter} < {limit}; ++{counter})"), String::new()),
            1 => (format!("uint {counter} = 0u; while ({counter}++ < {limit})"), String::new()),
            _ => (format!("uint {counter} = 0u; do"), format!("while (++{counter} < {limit});")),
        };
        self.line(head);
        self.braces(context);
        self.line(tail);
        self.places.truncate(outer);
    }

    /// A case that does not leave falls into the next.
    fn switch(&mut self, context: Context) {
        let selector = self.vector(Kind::I32, 1, 1);
        let mut labels = ["case -1:", "case 0:", "case 1:", "case 2:", "default:"];
        self.rng.shuffle(&mut labels);
        self.line(format!("switch (({selector} & 3) - 1) {{"));
        for labels in labels[..self.rng.usize(2..=5)].chunks(self.rng.usize(1..=2)) {
            self.line(labels.join(" "));
            self.braces(context);
            if self.one_in(2) {
                self.line("break;");
            }
        }
        self.line("}");
    }

    fn call(&mut self) {
        let index = self.rng.usize(..self.functions.len());
        let function = self.functions[index].clone();
        let (mut arguments, mut written) = (Vec::new(), Vec::new());
        for (direction, ty) in &function.parameters {
            if *direction == "in" {
                arguments.push(self.value(ty, 1));
            } else {
                arguments.push(self.variable(ty));
                written.extend(self.places.last().cloned());
            }
        }
        let name = self.add_place(&function.result, true);
        self.line(format!("{} {name} = f{index}({});", spell(&function.result), arguments.join(", ")));
        self.note_all(&name, &function.result);
        written.iter().for_each(|place| self.note_all(&place.text, &place.ty));
    }

    /// The built-in functions that have `out` parameters.
    fn two_results(&mut self) {
        let ty = Ty::Vector(self.choose(&[Kind::I32, Kind::U32, Kind::F32]), self.rng.u32(1..=2));
        let [a, b] = [(); 2].map(|()| self.variable(&ty));
        let statement = match (&ty, self.rng.u32(..3)) {
            (Ty::Vector(Kind::F32, _), _) => format!("{a} = 4.0 * modf({a} * 0.25, {b});"),
            (Ty::Vector(Kind::I32, _), _) => format!("imulExtended({a} + 1, {b} + 1, {a}, {b});"),
            (_, 0) => format!("umulExtended({a} + 1u, {b} + 1u, {a}, {b});"),
            _ => format!("{a} = {}({a}, {b} + 1u, {b});", self.choose(&["uaddCarry", "usubBorrow"])),
        };
        self.line(statement);
        [a, b].iter().for_each(|name| self.note_all(name, &ty));
    }

    fn atomic(&mut self) {
        let (slot, value) = (self.rng.usize(..4), self.vector(Kind::I32, 1, 1));
        let statement = match self.rng.u32(..4) {
            0 => format!("atomic{}(tally.joint[{slot}], uint({value}));", ["Add", "Max", "Or", "Xor"][slot]),
            1 => format!("note(atomicCompSwap(tally.own[lane], {slot}, {value}));"),
            _ => {
                let name = self.choose(&["Add", "Min", "Max", "And", "Or", "Xor", "Exchange"]);
                format!("note(atomic{name}(tally.own[lane], {value}));")
            }
        };
        self.line(statement);
    }
}
