//! The types of what other code sees, spelled as DXC spells them.

use dixel_ir::{Form, FunctionData, Numeric, Object, Scalar, Type, TypeData, Types};

use crate::low::{AddressSpace, Module, Ty};

/// The result's type, then the parameters'.
pub fn signature(module: &mut Module, types: &Types, function: &FunctionData) -> Vec<Ty> {
    let parameters =
        function.parameters.iter().enumerate().map(|(position, &ty)| (ty, function.form.parameter(position)));
    let all = [(function.result, function.form.result)].into_iter().chain(parameters);
    all.map(|(ty, form)| passed_type(module, types, ty, form)).collect()
}

/// The type of a parameter or result. Unlike one in memory, a `bool` there has one bit.
pub fn passed_type(module: &mut Module, types: &Types, ty: Type, form: Form) -> Ty {
    match (ty.numeric(), types.pointee(ty)) {
        (Some(matrix), _) if matrix.is_matrix() => matrix_class(module, matrix, form),
        (Some(vector), _) => vector_type(module, Ty::of(vector.scalar), vector, form),
        (_, Some((pointee, _))) => {
            let whole = linked_type(module, types, pointee, form);
            module.types.pointer(whole, AddressSpace::Default)
        }
        _ => linked_type(module, types, ty, form),
    }
}

/// A data type, not split. Unless it `keeps_vectors`, they become arrays, and it has no forms.
pub fn whole_type(module: &mut Module, types: &Types, ty: Type, keeps_vectors: bool) -> Ty {
    spell(module, types, ty, keeps_vectors.then_some(Form::Plain))
}

/// A data type as libraries pass it.
pub fn linked_type(module: &mut Module, types: &Types, ty: Type, form: Form) -> Ty {
    spell(module, types, ty, Some(form))
}

fn spell(module: &mut Module, types: &Types, ty: Type, form: Option<Form>) -> Ty {
    match (ty.numeric(), form) {
        (Some(matrix), Some(form @ Form::Matrix { .. })) => return matrix_class(module, matrix, form),
        (Some(vector), Some(form)) if !vector.is_matrix() => {
            return vector_type(module, Ty::stored(vector.scalar), vector, form);
        }
        (Some(scalar), None) if scalar.scalar.ty() == ty => return Ty::stored(scalar.scalar),
        _ => {}
    }
    if let Some((element, length)) = types.elements(ty) {
        let element = spell(module, types, element, form);
        return module.types.array(element, length);
    }
    match types.other(ty) {
        Some(TypeData::Struct(name, members)) => {
            let stated = types.struct_forms.get(&ty);
            let start = module.types.pending.len();
            for (position, &member) in members.iter().enumerate() {
                let own = stated.map_or(Form::Plain, |stated| stated.members[position]);
                let member = spell(module, types, member, form.and(Some(own)));
                module.types.pending.push(member);
            }
            let keyword = if stated.is_some_and(|stated| stated.is_class) { "class" } else { "struct" };
            let suffix = if types.holds_resources(ty) { ".hdl" } else { "" };
            module.types.structure_from(start, &[keyword, ".", name, suffix])
        }
        Some(TypeData::Handle(_)) => module.types.handle(),
        Some(TypeData::HitObject) => module.types.object(Object::Hit),
        _ => Ty::VOID,
    }
}

fn vector_type(module: &mut Module, element: Ty, vector: Numeric, form: Form) -> Ty {
    if form == Form::VectorOfOne {
        module.types.true_vector(element, 1)
    } else {
        module.types.vector(element, vector.rows.into())
    }
}

/// The class says nothing of the order in which its scalars lie.
fn matrix_class(module: &mut Module, matrix: Numeric, form: Form) -> Ty {
    let (runs, length) = (u32::from(matrix.columns), u32::from(matrix.rows));
    let (rows, columns) =
        if let Form::Matrix { row_major: false, .. } = form { (length, runs) } else { (runs, length) };
    let name = match (matrix.scalar, module.has_min_precision) {
        (Scalar::F32, _) if matches!(form, Form::Matrix { is_half: true, .. }) => "half",
        (Scalar::Bool, _) => "bool",
        (Scalar::I16, false) => "int16_t",
        (Scalar::I16, true) => "min16int",
        (Scalar::U16, false) => "uint16_t",
        (Scalar::U16, true) => "min16uint",
        (Scalar::F16, false) => "half",
        (Scalar::F16, true) => "min16float",
        (Scalar::I32, _) => "int",
        (Scalar::U32, _) => "unsigned int",
        (Scalar::I64, _) => "long long",
        (Scalar::U64, _) => "unsigned long long",
        (Scalar::F32, _) => "float",
        (Scalar::F64, _) => "double",
    };
    module.types.matrix(Ty::of(matrix.scalar), name, rows, columns)
}
