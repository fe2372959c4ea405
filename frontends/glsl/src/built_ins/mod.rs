//! Built-in functions: which form a call means, and its instructions.

mod atomics;
mod dots;
mod folding;
mod named_constants;
mod table;
mod textures;
mod variables;

use std::sync::LazyLock;

use dixel_preprocessor::{
    report::{Result, require},
    token::Span,
};
use rustc_hash::FxHashMap;
use spirv::{GlslStd450Op, GroupOperation, Op, Scope};
use table::Action;
pub use variables::Redeclared;

use crate::{
    constants,
    expressions::{Argument, Expr, Form, by_kind},
    parser::Parser,
    types::{Base, Member, Num, Ty},
    writer::{GLSL, Id},
};

static FORMS: LazyLock<FxHashMap<String, Vec<(&str, Action)>>> = LazyLock::new(|| {
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    let mut add = |name: String, signature, action| forms.entry(name).or_default().push((signature, action));
    table::FUNCTIONS.iter().for_each(|&(name, signature, action)| add(name.to_owned(), signature, action));
    for (name, relaxed, ordered, ops) in table::ATOMICS {
        for signature in relaxed.into_iter().chain([ordered]) {
            add(format!("atomic{name}"), signature, Action::Atomic(ops));
        }
    }
    for (name, ops) in table::COMBINATIONS {
        for (prefix, reach) in
            ["", "Inclusive", "Exclusive", "Clustered"].into_iter().zip((0..).map_while(GroupOperation::from_u32))
        {
            let signature = if reach == GroupOperation::ClusteredReduce { "A uint A" } else { "A A" };
            add(format!("subgroup{prefix}{name}"), signature, Action::Subgroup(ops, Some(reach)));
        }
    }
    forms
});

pub fn names() -> impl Iterator<Item = &'static str> {
    FORMS.keys().map(String::as_str).chain(textures::NAMES.split(' ')).chain(dots::NAMES)
}

/// A type of these tables, with perhaps a length.
fn spelled(name: &str) -> Ty {
    match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        Some((element, length)) => spelled(element).array(length.parse().ok()),
        None => Ty::built_in(name).unwrap_or_else(|| unreachable!("`{name}` is a built-in type")),
    }
}

pub struct Plain {
    action: Action,
    /// Each with whether it is passed as a pointer.
    parameters: Vec<(Ty, bool)>,
    result: Ty,
    base: Base,
}

pub enum Resolved {
    Plain(Plain),
    Texture(textures::Call),
    Dot(dots::Call),
}

impl Resolved {
    /// Whether it takes arguments of these types without converting any.
    pub fn is_exact(&self, types: &[Ty]) -> bool {
        let base = |ty: &Ty| ty.num().map(|num| num.base);
        match self {
            Self::Plain(plain) => plain.parameters.iter().zip(types).all(|((own, _), given)| base(own) == base(given)),
            Self::Texture(_) | Self::Dot(_) => true,
        }
    }
}

pub fn resolve(name: &str, types: &[Ty]) -> Option<Resolved> {
    match FORMS.get(name) {
        Some(forms) => forms.iter().find_map(|&(signature, action)| fit(signature, action, types)).map(Resolved::Plain),
        None if dots::NAMES.contains(&name) => dots::resolve(name, types).map(Resolved::Dot),
        None => textures::resolve(name, types).map(Resolved::Texture),
    }
}

/// The scalar of a word that stands for the generic type's shape.
fn shaped(word: &str) -> Option<Base> {
    use Base::*;
    let words = [
        ("b", Bool),
        ("i", Int),
        ("u", Uint),
        ("f", Float),
        ("d", Double),
        ("i16", I16),
        ("u16", U16),
        ("f16", Half),
        ("i64", I64),
        ("u64", U64),
    ];
    words.into_iter().find(|it| it.0 == word).map(|it| it.1)
}

/// Whether a word of a signature stands for the generic type itself.
fn is_whole(word: &str) -> bool {
    matches!(word, "F" | "I" | "N" | "Z" | "B" | "A" | "M")
}

/// The generic type that the arguments ask for.
fn generic(words: &[(&str, bool)], types: &[Ty]) -> Option<Num> {
    let Some((&(class, _), first)) =
        words.iter().zip(types).find(|((word, _), _)| is_whole(word) || shaped(word).is_some())
    else {
        return Some(Base::Uint.vector(1));
    };
    let (shape, is_pointer) = (first.num()?, words[0].1);
    let mut bases = words.iter().zip(types).filter(|((word, _), _)| is_whole(word) || matches!(*word, "s" | "S" | "o"));
    let base = bases
        .try_fold(shape.base, |base, (_, ty)| if is_pointer { Some(base) } else { base.common(ty.num()?.base) })?;
    let base = match class {
        "F" | "M" if !base.is_float() => base.common(Base::Float)?,
        "Z" if !base.is_float() && !base.is_signed() => {
            [Base::Int, Base::Float, Base::Double].into_iter().find(|&signed| base.converts_to(signed))?
        }
        "I" if !base.is_integer() => return None,
        "N" | "B" if (base == Base::Bool) != (class == "B") => return None,
        _ => base,
    };
    (shape.is_matrix() == (class == "M")).then_some(shape.of(base))
}

fn fit(signature: &str, action: Action, types: &[Ty]) -> Option<Plain> {
    let words: Vec<_> =
        signature.split(' ').map(|word| (word.trim_start_matches('&'), word.starts_with('&'))).collect();
    let (&(result, _), words) = words.split_last().filter(|(_, words)| words.len() == types.len())?;
    let generic = generic(words, types)?;
    let other_rows = || types[1].num().map_or(0, |num| num.rows).max(2);
    let count = match generic.base.bits() {
        8 => Base::I8,
        16 => Base::I16,
        _ => Base::Int,
    };
    let ty = |word: &str| match word {
        _ if is_whole(word) || word == "S" => Ty::Num(generic),
        "s" => generic.base.into(),
        "j" => generic.of(count).into(),
        "k" => count.into(),
        "t" => Num { rows: generic.columns, columns: generic.rows, ..generic }.into(),
        "o" => generic.base.vector(other_rows()).into(),
        "O" => Num { columns: other_rows(), ..generic }.into(),
        "any" => types[0].clone(),
        _ => shaped(word).map_or_else(|| spelled(word), |base| generic.of(base).into()),
    };
    let fits = |(&(word, is_pointer), given): (&(&str, bool), &Ty)| match is_pointer {
        true => *given == ty(word),
        false => given.converts_to(&ty(word)) || (word == "S" && given.converts_to(&generic.base.into())),
    };
    let is_defined = match action {
        Action::Core(ops) | Action::Subgroup(ops, _) => by_kind(generic.base, ops) != Op::Nop,
        Action::Atomic(ops) => by_kind(generic.base, ops) != Op::Nop && generic.scalars() == 1,
        _ => true,
    };
    let parameters = words.iter().map(|&(word, is_pointer)| (ty(word), is_pointer)).collect();
    (is_defined && words.iter().zip(types).all(fits)).then(|| Plain {
        action,
        parameters,
        result: ty(result),
        base: generic.base,
    })
}

impl Parser<'_> {
    pub fn call_built_in(
        &mut self,
        name: &str,
        resolved: Resolved,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Expr> {
        let plain = match resolved {
            Resolved::Plain(plain) => plain,
            Resolved::Texture(call) => return self.call_on_texture(call, arguments, span),
            Resolved::Dot(call) => return self.integer_dot(call, arguments, span),
        };
        let mut values = Vec::new();
        for ((ty, is_pointer), Argument { expr, code }) in plain.parameters.iter().zip(arguments) {
            self.code.append(code);
            values.push(match (is_pointer, ty.num()) {
                (true, _) => expr,
                (false, Some(num)) => {
                    self.cast(expr, num.base).and_then(|it| self.spread(it, num)).and_then(|it| self.loaded(it))?
                }
                (false, None) => self.loaded(expr)?,
            });
        }
        if let Some(atoms) = folded(name, &values, &plain.result) {
            return Ok(Expr { ty: plain.result, form: Form::Constant(atoms), span });
        }
        match (plain.action, plain.result.num()) {
            (Action::Operator(op), Some(result)) => self.for_each_component(op, &values[0], &values[1], result, span),
            (Action::NarrowBallot, _) => {
                let (ty, vote) = (Ty::from(Base::Uint.vector(4)), self.value(&values[0])?);
                let ballot = self.emit(span, Op::SubgroupBallotKHR, &ty, &[vote]);
                self.narrow_mask(Expr::value(ty, ballot, span))
            }
            (Action::Pair(ops, targets), _) => self.pair(by_kind(plain.base, ops), targets, &values, span),
            (Action::Extended([op @ (GlslStd450Op::Modf | GlslStd450Op::Frexp), ..]), _) => {
                let op = if op == GlslStd450Op::Modf { GlslStd450Op::ModfStruct } else { GlslStd450Op::FrexpStruct };
                let operands = [GLSL, op as u32, self.value(&values[0])?];
                let [first, second] = self.split(Op::ExtInst, [&plain.result, &values[1].ty], &operands, span)?;
                self.store(&values[1], &second, span).map(|()| first)
            }
            (Action::Interpolate(_), _)
                if let Form::Place(place) = &mut values[0].form
                    && let Some((vector, components)) = place.swizzle.take() =>
            {
                // No pointer leads to a swizzle, so that is applied to the result.
                let whole = self.instruction(&Plain { result: vector.into(), ..plain }, &values, span)?;
                self.swizzle(Expr::value(vector, whole, span), &components, span)
            }
            _ => self.instruction(&plain, &values, span).map(|id| Expr::value(plain.result, id, span)),
        }
    }

    /// The first 64 bits of a mask of invocations, as one integer.
    fn narrow_mask(&mut self, mask: Expr) -> Result<Expr> {
        let (span, ty) = (mask.span, Ty::from(Base::U64));
        let halves = self.swizzle(mask, &[0, 1], span).and_then(|halves| self.value(&halves))?;
        Ok(Expr::value(ty.clone(), self.emit(span, Op::Bitcast, &ty, &[halves]), span))
    }

    /// The two members of an instruction's result.
    fn split(&mut self, op: Op, types: [&Ty; 2], operands: &[Id], span: Span) -> Result<[Expr; 2]> {
        let members = types.map(|ty| Member {
            name: String::new(),
            ty: ty.clone(),
            qualifiers: Default::default(),
            open_array: None,
        });
        let ty = self.new_struct("Pair", members.into());
        let both = Expr::value(ty.clone(), self.emit(span, op, &ty, operands), span);
        Ok([self.part(both.clone(), 0, span)?, self.part(both, 1, span)?])
    }

    fn pair(&mut self, op: Op, targets: [usize; 2], values: &[Expr], span: Span) -> Result<Expr> {
        let (operands, mut result) =
            ([self.value(&values[0])?, self.value(&values[1])?], Expr::value(Ty::Void, 0, span));
        for (part, target) in self.split(op, [&values[0].ty; 2], &operands, span)?.into_iter().zip(targets) {
            match values.get(target) {
                Some(target) => self.store(target, &part, span)?,
                None => result = part,
            }
        }
        Ok(result)
    }

    fn instruction(&mut self, plain: &Plain, values: &[Expr], span: Span) -> Result<Id> {
        let operand = |(value, &(_, is_pointer)): (&Expr, &(Ty, bool))| {
            if is_pointer { self.pointer(value) } else { self.value(value) }
        };
        let given = values.iter().zip(&plain.parameters).map(operand).collect::<Result<Vec<_>>>()?;
        let [subgroup, workgroup] = [Scope::Subgroup, Scope::Workgroup].map(|scope| self.writer.word(scope as u32));
        let base = plain.base;
        let (op, operands) = match plain.action {
            Action::Core(ops) => (by_kind(base, ops), given),
            Action::Extended(ops) => {
                let op = ops[if base.is_float() { 0 } else { 2 - usize::from(base.is_signed()) }];
                (Op::ExtInst, [&[GLSL, op as u32], &given[..]].concat())
            }
            Action::Interpolate(op) => (Op::ExtInst, [&[GLSL, op as u32], &given[..]].concat()),
            Action::Subgroup(ops, reach) => {
                (by_kind(base, ops), [&[subgroup], reach.map(|it| it as u32).as_slice(), &given].concat())
            }
            Action::QuadSwap(direction) => {
                (Op::GroupNonUniformQuadSwap, vec![subgroup, given[0], self.writer.word(direction)])
            }
            Action::Atomic(ops) => {
                let op = by_kind(base, ops);
                if op != Op::AtomicLoad {
                    self.check_writable(&values[0])?;
                }
                let count = 1 + atomics::value_count(op);
                return self.atomic(op, &plain.result, &given[..count], &values[count..], span);
            }
            Action::OrderedBarrier(op) => {
                let waiters = &given[..usize::from(op == Op::ControlBarrier)];
                (op, [waiters, &self.scope_and_semantics(&values[waiters.len()..])?].concat())
            }
            Action::Barrier(true, semantics) => {
                (Op::ControlBarrier, vec![workgroup, workgroup, self.writer.word(semantics)])
            }
            Action::Barrier(false, semantics) => (Op::MemoryBarrier, vec![workgroup, self.writer.word(semantics)]),
            Action::Reordered(op, order) => (op, order.iter().map(|&position| given[position]).collect()),
            Action::NonUniform => return Ok(self.non_uniform(&plain.result, given[0], span)),
            Action::Operator(_) | Action::Pair(..) | Action::NarrowBallot => {
                unreachable!("they are no single instruction")
            }
        };
        let needs_constant =
            matches!(op, Op::TraceNV | Op::ExecuteCallableNV | Op::EmitStreamVertex | Op::EndStreamPrimitive);
        if let Some(last) = values.last().filter(|_| needs_constant) {
            require!(last.atoms().is_some(), last.span, "expected a constant integer");
        }
        match (op, &plain.result, self.labels()) {
            (Op::EmitMeshTasksEXT, _, [unreached]) => self.end_block(span, op, &operands, unreached),
            (_, Ty::Void, _) => self.code.at(span).put(op, &operands),
            (_, result, _) => return Ok(self.emit(span, op, result, &operands)),
        }
        Ok(0)
    }
}

fn folded(name: &str, values: &[Expr], result: &Ty) -> Option<std::rc::Rc<[constants::Atom]>> {
    let (all, num) = (values.iter().map(Expr::atoms).collect::<Option<Vec<_>>>()?, result.num()?);
    Some(folding::call(name, &all)?.into_iter().map(|atom| atom.to(num.base)).collect())
}
