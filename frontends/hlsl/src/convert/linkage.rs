//! Calls that stay calls: between libraries, and of a library's `[noinline]` functions.
//!
//! Such a function has DXC's signature, which is not the one that calls within the module use. So a callee gets a
//! *linked* function around it, and a caller gets a function that passes its arguments on to one.

use dixel_ir::{Form, Function, FunctionForm, Result, StructForm, Type, ensure};
use dixel_spec::triple::Stage;

use super::{
    Converter, Root,
    arguments::Argument,
    mangle,
    place::{Home, Place},
};
use crate::{
    modifiers::Modifiers,
    tree::{FunctionId, Local},
    types::{Numeric, ObjectKind, Scalar, Shape, Ty},
};

struct Signature {
    parameters: Vec<Type>,
    result: Type,
    form: FunctionForm,
}

/// Whether a value of this type is passed by a pointer, and returned through one that comes first.
fn is_in_memory(ty: Ty) -> bool {
    ty.is_aggregate() || matches!(ty, Ty::Object(_))
}

fn is_linked_by_pointer(parameter: &Local) -> bool {
    is_in_memory(parameter.ty) || parameter.modifiers.contains(Modifiers::OUT)
}

impl Converter<'_> {
    /// Whether a function takes and returns nothing that only makes sense within one module.
    pub(super) fn has_plain_signature(&self, id: FunctionId) -> bool {
        let (function, types) = (&self.program.functions[id], self.types);
        let is_plain = |ty: Ty| match types.as_object(types.innermost(ty).0) {
            Some(object) => object.is_patch() || object.kind == ObjectKind::HitObject,
            None => !types.census(ty).has_objects && types.innermost(ty).1.is_some(),
        };
        let is_marked = |local: &Local| {
            local.modifiers.intersects(Modifiers::GROUPSHARED | Modifiers::MESH_OUTPUT | Modifiers::PAYLOAD)
        };
        let mut parameters = function.parameters.iter().map(|&parameter| &self.program.locals[parameter]);
        is_plain(function.result)
            && parameters.all(|local| is_plain(local.ty) && !is_marked(local) && !local.needs_place)
            && mangle::symbol(self.program, self.symbols, id, &self.symbols[function.name]).is_ok()
    }

    /// How DXC spells a type, or its elements. It tells the IR that of the structs in it.
    fn form(&mut self, ty: Ty) -> Result<Form> {
        Ok(match ty {
            Ty::Numeric(Numeric { shape: Shape::Vector(1), .. }) => Form::VectorOfOne,
            Ty::Numeric(Numeric { scalar, shape: Shape::Matrix(..), .. }) => {
                Form::Matrix { row_major: !self.is_rearranged(ty), is_half: scalar == Scalar::WideHalf }
            }
            Ty::Struct(id) if self.types.census(ty).leaves > 0 && self.linked_structs.insert(id) => {
                let (declared, mut members) = (&self.types.structs[id], Vec::new());
                for member in declared.members() {
                    if self.takes_room(member) {
                        members.push(self.form(member.ty)?);
                    }
                }
                let data = self.payload_type(ty)?;
                self.b.set_struct_form(data, StructForm { is_class: declared.is_class, members })?;
                Form::Plain
            }
            _ => match self.types.elements(ty) {
                Some((element, _)) if !self.types.is_empty_array(ty) => self.form(element)?,
                _ => Form::Plain,
            },
        })
    }

    fn linked_signature(&mut self, id: FunctionId) -> Result<Signature> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        let mut signature = Signature { parameters: Vec::new(), result: Type::VOID, form: FunctionForm::default() };
        let returned = is_in_memory(function.result).then_some((function.result, true));
        if returned.is_none() {
            (signature.result, signature.form.result) = self.passed_by_value(function.result)?;
        }
        for local in function.parameters.iter().map(|&parameter| &locals[parameter]) {
            let is_shared = local.modifiers.contains(Modifiers::GROUPSHARED);
            ensure!(!is_shared, "groupshared memory cannot be passed between libraries");
        }
        let parameters = function.parameters.iter().map(|&it| (locals[it].ty, is_linked_by_pointer(&locals[it])));
        for (ty, is_by_pointer) in returned.into_iter().chain(parameters) {
            let (data, form) = if is_by_pointer {
                (self.payload_pointer_type(ty)?, self.form(ty)?)
            } else {
                self.passed_by_value(ty)?
            };
            signature.parameters.push(data);
            signature.form.parameters.push(form);
        }
        Ok(signature)
    }

    /// Only memory has an orientation: DXC passes the value of any matrix row by row.
    fn passed_by_value(&mut self, ty: Ty) -> Result<(Type, Form)> {
        Ok(match self.form(ty)? {
            Form::Matrix { is_half, .. } => (self.ty(ty)?, Form::Matrix { row_major: true, is_half }),
            form => (self.payload_type(ty)?, form),
        })
    }

    /// Defines a function with DXC's signature around one of the module's.
    fn linked(&mut self, id: FunctionId, name: &str, is_exported: bool) -> Result<Function> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        let Signature { parameters, result, form } = self.linked_signature(id)?;
        self.b.begin_function(name, &parameters, result)?;
        if is_exported {
            self.initialize_globals_once(id)?;
        }
        let mut arguments = Vec::new();
        for (&parameter, position) in function.parameters.iter().zip(usize::from(is_in_memory(function.result))..) {
            let ty = locals[parameter].ty;
            arguments.push(Argument::plain(if is_linked_by_pointer(&locals[parameter]) {
                self.received_payload(position, ty)?
            } else {
                Place::new(ty, Home::Value(self.b.parameter(position)?))
            }));
        }
        let value = self.invoke(id, arguments)?;
        if is_in_memory(function.result) {
            let returned = self.received_payload(0, function.result)?;
            self.store(&returned, value)?;
        } else if !function.result.is_void() {
            self.b.return_(Some(value))?;
        }
        let linked = self.b.end_function()?;
        self.b.set_function_form(linked, form)?;
        Ok(linked)
    }

    /// Makes the module's calls of a function go to a linked one.
    fn forward_calls(&mut self, id: FunctionId, linked: Function) -> Result<()> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        self.begin_definition(id)?;
        let returned = is_in_memory(function.result).then(|| self.payload_variable(function.result)).transpose()?;
        let mut arguments = Vec::from_iter(returned.iter().map(|place| place.operand()));
        let mut outputs = Vec::new();
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let place = self.received(position, locals[parameter].ty, self.is_by_pointer(parameter))?;
            arguments.push(if locals[parameter].modifiers.contains(Modifiers::OUT) && self.is_by_pointer(parameter) {
                let lent = self.lent(&place)?;
                outputs.push((place, lent.clone()));
                lent.operand()
            } else if is_in_memory(place.ty) {
                self.copied_to_payload(&place)?.operand()
            } else {
                place.operand()
            });
        }
        let value = self.b.call(linked, &arguments)?;
        outputs.iter().try_for_each(|(place, lent)| self.take_back(place, lent))?;
        if !function.result.is_void() {
            let value = match returned {
                Some(returned) => self.load(&returned)?,
                None => value,
            };
            self.b.return_(Some(value))?;
        }
        self.functions[id] = Some(self.b.end_function()?);
        Ok(())
    }

    pub(super) fn export(&mut self, root: &Root) -> Result<()> {
        let id = root.function;
        let symbol = mangle::symbol(self.program, self.symbols, id, &root.name)?;
        let has_own_name = root.name == self.symbols[self.program.functions[id].name];
        let exported = match self.outlined.get(&id) {
            Some(&outlined) if has_own_name && !self.needs_initializers(id) => outlined,
            Some(&outlined) if has_own_name => {
                // The export must first give the statics their values, so it takes the symbol from the body.
                let inner = mangle::symbol(self.program, self.symbols, id, &format!("{}_body", root.name))?;
                self.b.set_symbol(outlined, &inner)?;
                self.linked(id, &root.name, true)?
            }
            _ => self.linked(id, &root.name, true)?,
        };
        self.b.export_as(exported, &symbol)
    }

    /// Defines a function without a body as one that calls another library's.
    pub(super) fn import(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.program.functions[id];
        let name = &self.symbols[function.name];
        let is_external = function.owner.is_none() && !function.modifiers.contains(Modifiers::STATIC);
        ensure!(is_external, "`{name}` is used, but has no body");
        let symbol = mangle::symbol(self.program, self.symbols, id, name)?;
        let Signature { parameters, result, form } = self.linked_signature(id)?;
        let imported = self.b.import(name, &symbol, &parameters, result)?;
        self.b.set_function_form(imported, form)?;
        self.forward_calls(id, imported)
    }

    pub(super) fn is_outlined(&self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        self.target.stage() == Stage::Library
            && !self.options.yields_functions
            && function.attribute("noinline").is_some()
            && function.attribute("shader").is_none()
            && function.owner.is_none()
            && self.has_plain_signature(id)
    }

    /// Keeps a function that has just been defined from being inlined.
    pub(super) fn outline(&mut self, id: FunctionId) -> Result<()> {
        let name = &self.symbols[self.program.functions[id].name];
        let linked = self.linked(id, name, false)?;
        self.b.set_symbol(linked, &mangle::symbol(self.program, self.symbols, id, name)?)?;
        self.b.outline(linked)?;
        self.outlined.insert(id, linked);
        self.forward_calls(id, linked)
    }
}
