//! What only a program for Vulkan has. [`Legaliser::for_vulkan`](crate::Legaliser) lists the differences.

use dixel_ir::{ConstantId, Type, op::Op, vulkan::Layout};

use crate::{Origin, Resource, Value, walk::Walker};

impl<'a> Walker<'a> {
    /// Without the feature this is a constant, and a program holds none of the code that it guards.
    #[inline(always)]
    pub fn is_for_vulkan(&self) -> bool {
        #[cfg(feature = "spirv-out")]
        return self.kept.is_for_vulkan;
        #[cfg(not(feature = "spirv-out"))]
        false
    }

    /// They are the first values of a function.
    pub fn declare_specialisation_constants(&mut self) {
        for &(id, _) in self.ir.vulkan().iter().flat_map(|interface| interface.constant_ids.iter()) {
            let position = self.scalar_operand(Type::U32, Value::count(id.index() as u32));
            self.emit(Op::Parameter, self.ir.constants[id.index()].value.scalar.ty(), &[position]);
        }
    }

    #[inline]
    pub fn specialisation_constant(&self, id: ConstantId) -> Option<Value> {
        let interface = self.ir.vulkan().filter(|_| self.is_for_vulkan())?;
        interface.constant_ids.iter().position(|&(other, _)| other == id).map(Value::computed)
    }

    /// `index * stride + offset`, in a form from which the writer can take the index back.
    pub fn indexed_offset(&mut self, index: Value, stride: u32, offset: Value) -> Value {
        let stride = self.now.program.constants.word(stride);
        let operands = [index, stride, offset].map(|value| self.scalar_operand(Type::U32, value));
        let sum = self.emit(Op::Mad, Type::U32, &operands);
        self.at(sum, 0)
    }

    /// What a constant buffer holds, or each element of a structured one, if that has been stated.
    #[inline]
    pub fn block_of(&self, buffer: Resource) -> Option<&'a Layout> {
        let interface = self.ir.vulkan()?;
        let Origin::Declared(id) = self.now.program.origin(buffer)? else { return None };
        Some(&interface.descriptors.get(&id)?.block.as_ref()?.contents)
    }
}
