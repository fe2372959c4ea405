//! `[clipplanes(…)]`, which gives a vertex shader a clip distance for each plane.

use dixel_ir::{Result, Value, bail};
use dixel_spec::{semantic::Direction, triple::Stage};

use super::{
    Converter,
    place::{Home, Place},
    ports::Cursor,
    signature::{Label, Signatures, Site, modernized},
};
use crate::{
    modifiers::Modifiers,
    symbol::Symbol,
    tree::{Argument, FunctionId},
    types::{Scalar, Ty},
};

impl Converter<'_> {
    /// Writes the distances, once the shader has given its result and filled its arguments.
    pub(super) fn clip_distances(
        &mut self,
        id: FunctionId,
        result: Value,
        arguments: &[Place],
        signatures: &mut Signatures,
    ) -> Result<()> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        let Some(attribute) = self.attribute(id, "clipplanes") else { return Ok(()) };
        let mut outputs = vec![(Place::new(function.result, Home::Value(result)), function.semantic)];
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            if locals[parameter].modifiers.contains(Modifiers::OUT) {
                outputs.push((argument.clone(), locals[parameter].semantic));
            }
        }
        let position = self.position_among(outputs)?;
        let site = Site::new(Direction::Output, Modifiers::empty(), attribute.span);
        for (index, argument) in (0..).zip(&attribute.arguments) {
            let &Argument::Computed(plane, _) = argument else { continue };
            let plane = self.value(plane)?;
            self.at(attribute.span);
            let distance = self.b.dot(position, plane)?;
            let port = self.port(signatures, site, Ty::FLOAT, Some(Label::new("SV_ClipDistance", index)))?;
            self.write_port(&Cursor::new(port, false, false, 0), Ty::FLOAT, distance)?;
        }
        Ok(())
    }

    fn position_among(&mut self, mut outputs: Vec<(Place, Option<Symbol>)>) -> Result<Value> {
        while let Some((place, semantic)) = outputs.pop() {
            if let Ty::Struct(id) = place.ty {
                for field in self.types.structs[id].members() {
                    outputs.push((self.member(&place, field.member, field.ty)?, semantic.or(field.semantic)));
                }
            } else if semantic.is_some_and(|semantic| self.names_position(semantic))
                && self.types.same(place.ty, Ty::vector(Scalar::Float, 4))
            {
                return self.load(&place);
            }
        }
        bail!("`clipplanes` needs a `float4` output with SV_Position")
    }

    fn names_position(&self, semantic: Symbol) -> bool {
        let mut name = self.symbols[semantic].trim_end_matches('0');
        if self.options.backwards_compatible {
            name = modernized(name, Stage::Vertex, Direction::Output);
        }
        name.eq_ignore_ascii_case("SV_Position")
    }
}
