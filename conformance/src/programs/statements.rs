use super::{
    Generator,
    types::{Kind, Ty},
};

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    result: &'a Ty,
    depth: u32,
    loops: u32,
    can_break: bool,
}

impl Generator {
    pub(super) fn body(&mut self, result: &Ty) {
        let context = Context { result, depth: 0, loops: 0, can_break: false };
        self.declaration();
        while self.budget > 0 {
            self.statement(context);
        }
        let value = self.value(result, 2);
        self.line(format!("return {value};"));
    }

    /// Mixes up to a few of each composite's scalars into the hash.
    pub(super) fn note_all(&mut self, text: &str, ty: &Ty) {
        match (ty, ty.elements()) {
            (&Ty::Struct(index), _) => {
                self.structs[index]
                    .clone()
                    .iter()
                    .enumerate()
                    .for_each(|(member, ty)| self.note_all(&format!("{text}.m{member}"), ty));
            }
            (_, Some((element, length))) => {
                let first = self.rng.u32(..length);
                let count = if matches!(ty, Ty::Vector(..)) { length } else { length.min(2) };
                (first..first + count)
                    .for_each(|index| self.note_all(&format!("{text}[{}]", index % length), &element));
            }
            _ => self.line(format!("note(u32(i32({text})));")),
        }
    }

    fn declaration(&mut self) {
        let (ty, is_variable) = (self.local_type(), !self.one_in(3));
        let start =
            if is_variable && self.one_in(4) { format!(": {ty}") } else { format!(" = {}", self.value(&ty, 3)) };
        let name = self.add_local(ty, is_variable);
        self.line(format!("{} {name}{start};", if is_variable { "var" } else { "let" }));
    }

    /// Statements in braces that are already open, which may end by leaving.
    fn block(&mut self, context: Context) {
        let (outer, context) = (self.places.len(), Context { depth: context.depth + 1, ..context });
        (0..self.rng.u32(..4)).for_each(|_| self.statement(context));
        if self.one_in(4) {
            self.exit(context);
        }
        self.places.truncate(outer);
    }

    fn exit(&mut self, context: Context) {
        let statement = match self.rng.u32(..5) {
            0 | 1 if context.can_break => "break;".to_owned(),
            2 | 3 if context.loops > 0 => "continue;".to_owned(),
            _ if self.one_in(3) => format!("return {};", self.value(context.result, 1)),
            _ => return,
        };
        self.line(statement);
    }

    fn statement(&mut self, context: Context) {
        let can_nest = context.depth < 4 && self.budget > 0;
        self.budget = self.budget.saturating_sub(1);
        match self.rng.u32(..16) {
            0..3 if can_nest => {
                let condition = self.vector(Kind::Bool, 1, 2);
                self.line(format!("if {condition} {{"));
                self.block(context);
                if self.one_in(2) {
                    self.line("} else {");
                    self.block(context);
                }
                self.line("}");
            }
            3 | 4 if can_nest && context.loops < 3 => {
                self.repeat(Context { loops: context.loops + 1, can_break: true, ..context })
            }
            5 if can_nest => self.switch(Context { can_break: true, ..context }),
            6 | 7 if !self.functions.is_empty() && context.loops < 2 => self.call(),
            8 => self.atomic(),
            9 | 10 => self.declaration(),
            11 => {
                let place = self.places[self.rng.usize(..self.places.len())].clone();
                self.note_all(&place.text, &place.ty);
            }
            _ => self.assignment(),
        }
    }

    fn assignment(&mut self) {
        let writable: Vec<_> = self.places.iter().filter(|place| place.is_writable).cloned().collect();
        let mut place = self.choose(&writable);
        while !self.one_in(4) && self.descend(&mut place, 2) {}
        let operator = if matches!(place.ty, Ty::Vector(Kind::I32 | Kind::U32, _)) {
            self.choose(&["=", "=", "+=", "^=", "*="])
        } else {
            "="
        };
        let value = self.value(&place.ty, 3);
        self.line(format!("{} {operator} {value};", place.text));
        if self.one_in(2) {
            self.note_all(&place.text, &place.ty);
        }
    }

    fn repeat(&mut self, context: Context) {
        let limit = if self.one_in(2) {
            format!("{}u", self.rng.u32(..5))
        } else {
            format!("({} % 5u)", self.vector(Kind::U32, 1, 1))
        };
        let (outer, counter) = (self.places.len(), self.add_local(Ty::scalar(Kind::U32), false));
        match self.rng.u32(..3) {
            0 => {
                self.line(format!("for (var {counter} = 0u; {counter} < {limit}; {counter}++) {{"));
                self.block(context);
            }
            1 => {
                self.line(format!("var {counter} = 0u; while {counter} < {limit} {{ {counter} += 1u;"));
                self.block(context);
            }
            _ => {
                self.line(format!("var {counter} = 0u; loop {{"));
                self.declaration();
                self.line("{");
                self.block(context);
                self.line("} continuing {");
                self.assignment();
                self.line(format!("{counter}++; break if {counter} > {limit}; }}"));
            }
        }
        self.line("}");
        self.places.truncate(outer);
    }

    fn switch(&mut self, context: Context) {
        let kind = self.choose(&[Kind::I32, Kind::U32]);
        let selector = self.vector(kind, 1, 1);
        let mut labels = ["0", "1", "2", "3", "4", "default"];
        self.rng.shuffle(&mut labels);
        let kept: Vec<_> = labels.into_iter().filter(|&label| label == "default" || !self.one_in(3)).collect();
        self.line(format!("switch {selector} % 5 {{"));
        for labels in kept.chunks(self.rng.usize(1..=3)) {
            self.line(format!("case {}: {{", labels.join(", ")));
            self.block(context);
            self.line("}");
        }
        self.line("}");
    }

    fn call(&mut self) {
        let index = self.rng.usize(..self.functions.len());
        let function = self.functions[index].clone();
        let pointee = self.find(&function.pointer, 1, |place| place.can_be_passed).unwrap_or_else(|| {
            let value = self.value(&function.pointer, 1);
            let name = self.add_local(function.pointer.clone(), true);
            self.line(format!("var {name} = {value};"));
            name
        });
        let arguments: String = function.parameters.iter().map(|ty| format!(", {}", self.value(ty, 2))).collect();
        let name = self.add_local(function.result.clone(), false);
        self.line(format!("let {name} = f{index}(&{pointee}{arguments});"));
        self.note_all(&name, &function.result);
        self.note_all(&pointee, &function.pointer);
    }

    fn atomic(&mut self) {
        let (own, value) = (self.choose(&["&tally.own[lane]", "&counters[lane]"]), self.vector(Kind::I32, 1, 1));
        let call = match self.rng.u32(..5) {
            0 => {
                let slot = self.rng.usize(..4);
                return self.line(format!(
                    "atomic{}(&tally.common_[{slot}], u32({value}));",
                    ["Add", "Max", "Or", "Xor"][slot]
                ));
            }
            1 => format!("atomicCompareExchangeWeak({own}, {}, {value}).old_value", self.rng.u32(..2)),
            2 => {
                self.line(format!("atomicStore({own}, {value});"));
                format!("atomicLoad({own})")
            }
            _ => format!(
                "atomic{}({own}, {value})",
                self.choose(&["Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Exchange"])
            ),
        };
        self.line(format!("note(u32({call}));"));
    }
}
