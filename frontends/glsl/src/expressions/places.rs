//! Variables and their parts: finding, reading and writing them.

use dixel_preprocessor::{
    nearest::nearest,
    report::{Result, fail, require},
    token::Span,
};
use spirv::{Decoration, Op, StorageClass};

use super::{Expr, Form};
use crate::{
    open_arrays::OpenArray,
    parser::Parser,
    types::{Base, Num, Ty},
    writer::Id,
};

#[derive(Clone)]
pub struct Place {
    pub root: Id,
    pub path: Vec<Id>,
    /// The last member that the path picks.
    pub member: u32,
    /// Two or more components of the vector that the path leads to.
    pub swizzle: Option<(Num, Vec<u32>)>,
    pub is_writable: bool,
    pub is_precise: bool,
    pub is_non_uniform: bool,
    /// Set if the path leads to an array whose length is left to its indices.
    pub open_array: Option<OpenArray>,
}

impl Place {
    pub fn to(root: Id) -> Self {
        Self {
            root,
            path: Vec::new(),
            member: 0,
            swizzle: None,
            is_writable: true,
            is_precise: false,
            is_non_uniform: false,
            open_array: None,
        }
    }
}

impl Expr {
    pub fn qualify(&mut self, is_const: bool, is_non_uniform: bool) {
        if let Form::Place(place) = &mut self.form {
            place.is_writable = !is_const;
            place.is_non_uniform = is_non_uniform;
        }
    }
}

impl Parser<'_> {
    fn chain(&mut self, root: Id, path: &[Id], is_precise: bool, span: Span) -> Id {
        if path.is_empty() && !is_precise {
            return root;
        }
        let nothing = self.writer.ty(&Ty::Void);
        let (ty, id) = (self.writer.pointer(StorageClass::Function, nothing), self.writer.id());
        self.code.at(span).put(Op::AccessChain, &[&[ty, id, root], path].concat());
        if is_precise {
            self.writer.decorate(id, None, Decoration::NoContraction, 0);
        }
        id
    }

    pub fn pointer(&mut self, expr: &Expr) -> Result<Id> {
        let Form::Place(place @ Place { swizzle: None, .. }) = &expr.form else {
            fail!(expr.span, "expected a variable")
        };
        Ok(self.chain(place.root, &place.path, false, expr.span))
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Id> {
        let (ty, span) = (&expr.ty, expr.span);
        let place = match &expr.form {
            _ if *ty == Ty::Void => fail!(span, "this has no value"),
            Form::Constant(atoms) => return Ok(self.writer.constant(ty, atoms)),
            &Form::Value(id) => return Ok(id),
            Form::Place(place) => place,
        };
        require!(!matches!(ty, Ty::Array(_, None)), span, "an array without a length cannot be read as a whole");
        let pointer = self.chain(place.root, &place.path, false, span);
        let value = match &place.swizzle {
            Some((vector, components)) => {
                let whole = self.emit(span, Op::Load, &(*vector).into(), &[pointer]);
                self.emit(span, Op::VectorShuffle, ty, &[&[whole, whole], &components[..]].concat())
            }
            None => self.emit(span, Op::Load, ty, &[pointer]),
        };
        Ok(if place.is_non_uniform { self.non_uniform(ty, value, span) } else { value })
    }

    pub fn non_uniform(&mut self, ty: &Ty, value: Id, span: Span) -> Id {
        let copy = self.emit(span, Op::CopyObject, ty, &[value]);
        self.writer.decorate(copy, None, Decoration::NonUniform, 0);
        copy
    }

    /// The expression as it is now, which later stores do not change.
    pub fn loaded(&mut self, expr: Expr) -> Result<Expr> {
        let Form::Place(_) = expr.form else { return Ok(expr) };
        Ok(Expr { form: Form::Value(self.value(&expr)?), ..expr })
    }

    pub fn check_writable<'e>(&self, target: &'e Expr) -> Result<&'e Place> {
        match &target.form {
            Form::Place(place) if place.is_writable && !target.ty.is_opaque() => Ok(place),
            Form::Place(_) => fail!(target.span, "this is read-only"),
            _ => fail!(target.span, "this is no variable, so it cannot be changed"),
        }
    }

    pub fn store(&mut self, target: &Expr, value: &Expr, span: Span) -> Result<()> {
        let place = self.check_writable(target)?;
        let value = self.converted(value.clone(), &target.ty).and_then(|value| self.value(&value))?;
        let Some((vector, components)) = &place.swizzle else {
            let pointer = self.chain(place.root, &place.path, place.is_precise, span);
            self.code.at(span).put(Op::Store, &[pointer, value]);
            return Ok(());
        };
        // One at a time, since the other components may be another invocation's, or an output that cannot be read.
        for (&component, position) in components.iter().zip(0..) {
            require!(
                !components[..position as usize].contains(&component),
                target.span,
                "a component cannot be assigned twice"
            );
            let path = [&place.path[..], &[self.writer.word(component)]].concat();
            let pointer = self.chain(place.root, &path, place.is_precise, span);
            let scalar = self.emit(span, Op::CompositeExtract, &vector.base.into(), &[value, position]);
            self.code.put(Op::Store, &[pointer, scalar]);
        }
        Ok(())
    }

    /// A member, element, column or component, by a constant within its bounds.
    pub fn part(&mut self, whole: Expr, index: u32, span: Span) -> Result<Expr> {
        let ty = whole.ty.part(index);
        let member =
            if let Ty::Struct(declared) = &whole.ty { Some(&declared.members[..=index as usize]) } else { None };
        let form = match whole.form {
            Form::Constant(atoms) => {
                let start = member
                    .map_or(index * ty.scalars(), |all| all[..index as usize].iter().map(|it| it.ty.scalars()).sum());
                Form::Constant(atoms[start as usize..][..ty.scalars() as usize].into())
            }
            Form::Value(id) => Form::Value(self.emit(span, Op::CompositeExtract, &ty, &[id, index])),
            Form::Place(mut place) => {
                let index = place.swizzle.take().map_or(index, |(_, components)| components[index as usize]);
                place.path.push(self.writer.word(index));
                place.member = index;
                let own = member.map(|all| &all[index as usize]);
                place.open_array = own.and_then(|own| own.open_array);
                place.is_writable &= own.is_none_or(|own| !own.qualifiers.has(Decoration::NonWritable));
                place.is_precise |= own.is_some_and(|own| own.qualifiers.is_precise);
                Form::Place(place)
            }
        };
        Ok(Expr { ty, form, span })
    }

    pub fn element(&mut self, whole: Expr, index: Expr, span: Span) -> Result<Expr> {
        let has_elements = matches!(whole.ty, Ty::Array(..)) || whole.ty.num().is_some_and(|num| num.scalars() > 1);
        require!(has_elements, whole.span, "a `{}` has no elements", whole.ty);
        let is_integer = index.ty.num().is_some_and(|num| num.scalars() == 1 && num.base.is_integer());
        require!(is_integer, index.span, "an index must be an integer, not `{}`", index.ty);
        if let Some([constant]) = index.atoms() {
            let (constant, open_array) = (constant.integer(), whole.open_array());
            let count = whole.ty.part_count().filter(|_| open_array.is_none()).unwrap_or(u32::MAX);
            if (0..count.into()).contains(&constant) {
                if let Some(array) = open_array {
                    self.open_arrays.note_constant_index(array, constant as u32);
                }
                return self.part(whole, constant as u32, span);
            }
            // Specialisation may put an index out of range in code that it also switches off.
            require!(self.is_specialisable(span), index.span, "a `{}` has no element {constant}", whole.ty);
        }
        let (ty, mut index) = (whole.ty.part(0), self.value(&index)?);
        let mut place = match whole.form {
            Form::Place(place) => place,
            _ => {
                let place = Place::to(self.local_variable(span, &whole.ty));
                self.store(&Expr { form: Form::Place(place.clone()), ..whole.clone() }, &whole, span)?;
                Place { is_writable: false, ..place }
            }
        };
        if let Some((_, components)) = place.swizzle.take() {
            let atoms: Vec<_> = components.iter().map(|&it| crate::constants::Atom::Integer(it.into())).collect();
            let table = self.writer.constant(&Base::Uint.vector(atoms.len() as u32).into(), &atoms);
            index = self.emit(span, Op::VectorExtractDynamic, &Base::Uint.into(), &[table, index]);
        }
        if let Some(array) = place.open_array.take() {
            self.open_arrays.note_variable_index(array, span)?;
        }
        place.path.push(index);
        Ok(Expr { ty, form: Form::Place(place), span })
    }

    pub fn member(&mut self, whole: Expr, name: &str, place: Span) -> Result<Expr> {
        let span = whole.span.to(place);
        if let Ty::Struct(declared) = whole.ty.clone() {
            let names = declared.members.iter().map(|member| member.name.as_str());
            if let Some(index) = names.clone().position(|own| own == name) {
                return self.part(whole, index as u32, span);
            }
            let hint = nearest(name, names).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            fail!(place, Undeclared, "`{}` has no member `{name}`{hint}", whole.ty);
        }
        let length = whole.ty.num().filter(|num| !num.is_matrix()).map_or(0, |num| num.rows as usize);
        let components = ["xyzw", "rgba", "stpq"]
            .iter()
            .find_map(|set| name.chars().map(|it| Some(set[..length].find(it)? as u32)).collect::<Option<Vec<_>>>());
        let Some(components) = components.filter(|it| it.len() <= 4) else {
            fail!(place, "a `{}` has no `{name}`", whole.ty)
        };
        self.swizzle(whole, &components, span)
    }

    /// Of a scalar or a vector that has these components.
    pub fn swizzle(&mut self, whole: Expr, components: &[u32], span: Span) -> Result<Expr> {
        let vector = whole.ty.num().unwrap_or(Base::Float.vector(1));
        let ty = Ty::Num(vector.base.vector(components.len() as u32));
        let form = match (whole.form.clone(), components) {
            (form, [_]) if vector.rows == 1 => form,
            (_, &[only]) => return self.part(whole, only, span),
            (Form::Constant(atoms), _) => Form::Constant(components.iter().map(|&it| atoms[it as usize]).collect()),
            (Form::Place(mut place), _) if vector.rows > 1 => {
                let (vector, earlier) = place.swizzle.take().unwrap_or((vector, vec![0, 1, 2, 3]));
                Form::Place(Place {
                    swizzle: Some((vector, components.iter().map(|&it| earlier[it as usize]).collect())),
                    ..place
                })
            }
            _ => {
                let id = self.value(&whole)?;
                Form::Value(self.emit(span, Op::VectorShuffle, &ty, &[&[id, id], components].concat()))
            }
        };
        Ok(Expr { ty, form, span })
    }

    pub fn length(&mut self, whole: Expr, span: Span) -> Result<Expr> {
        require!(whole.open_array().is_none(), span, "this array has not been declared with its length");
        match (&whole.ty, &whole.form, whole.ty.part_count()) {
            (Ty::Array(..) | Ty::Num(_), _, Some(count)) => Ok(Expr::integer(Base::Int, count, span)),
            (Ty::Array(..), Form::Place(place), None) if let [block @ .., _] = &place.path[..] => {
                let block = self.chain(place.root, block, false, span);
                let length = self.emit(span, Op::ArrayLength, &Base::Uint.into(), &[block, place.member]);
                self.cast(Expr::value(Base::Uint, length, span), Base::Int)
            }
            _ => fail!(span, "a `{}` has no length", whole.ty),
        }
    }
}
