//! LLVM's typing of casts and element pointers, which constants and instructions share.

use crate::{
    bitstream::{Result, bail},
    module::{Cast, Def, Module, Type, TypeId, ValueId},
};

impl Module {
    pub(super) fn can_cast(&self, cast: Cast, from: TypeId, to: TypeId) -> bool {
        let (source, result) = (self.types.scalar(from), self.types.scalar(to));
        let (source_lanes, result_lanes) = (self.types.lanes(from), self.types.lanes(to));
        let (ints, floats) = (source.is_int() && result.is_int(), source.is_float() && result.is_float());
        let pointers = source.space().zip(result.space());
        let fits = match cast {
            Cast::Trunc => ints && source.bits() > result.bits(),
            Cast::ZExt | Cast::SExt => ints && source.bits() < result.bits(),
            Cast::FloatTrunc => floats && source.bits() > result.bits(),
            Cast::FloatExt => floats && source.bits() < result.bits(),
            Cast::FloatToUnsigned | Cast::FloatToSigned => source.is_float() && result.is_int(),
            Cast::UnsignedToFloat | Cast::SignedToFloat => source.is_int() && result.is_float(),
            Cast::PointerToInt => source.space().is_some() && result.is_int(),
            Cast::IntToPointer => source.is_int() && result.space().is_some(),
            Cast::AddressSpace => pointers.is_some_and(|(from, to)| from != to),
            Cast::Bits => {
                let width = |ty: &Type, lanes: Option<u64>| u128::from(ty.bits()) * u128::from(lanes.unwrap_or(1));
                let same_width = source.bits() > 0 && width(source, source_lanes) == width(result, result_lanes);
                return pointers.map_or(same_width, |(from, to)| from == to);
            }
        };
        fits && source_lanes == result_lanes
    }

    /// The type of a `getelementptr`. An index into an array may be a value that is not defined yet.
    pub(super) fn element_pointer(&self, base: TypeId, indices: &[ValueId]) -> Result<Type> {
        let Type::Pointer { mut pointee, space } = self[base] else { bail!("an element pointer's base is no pointer") };
        for index in indices.iter().skip(1) {
            let field = self.values.get(index.index()).and_then(|index| match index.def {
                Def::Int(field) if self[index.ty] == Type::Int(32) => Some(field),
                _ => None,
            });
            pointee = match self[pointee] {
                Type::Array { element, .. } | Type::Vector { element, .. } => element,
                ref ty => match field.and_then(|field| ty.member(field)) {
                    Some(member) => member,
                    None => bail!("an element pointer has an index that selects nothing"),
                },
            };
        }
        Ok(Type::Pointer { pointee, space })
    }
}
