//! Arrays that are declared with `[]`. They are as long as their greatest index asks, or as a layout says.
//!
//! Either may come after the declaration. So a pass assumes lengths and notes what is needed, and if the two differ the
//! shader is read again.

use dixel_preprocessor::{
    report::{Result, require},
    token::Span,
};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, StorageClass};

use crate::{
    expressions::{Expr, Form},
    parser::{Entity, Parser},
    types::Ty,
};

/// What an array of inputs or outputs has an element for, where a layout gives their count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counted {
    InputVertices,
    OutputVertices,
    OutputPrimitives,
}

/// Names an array in the same way in every pass. The numbers are positions of the declared names among the tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpenArray {
    Values(u32),
    /// These have no length at all if an index is a variable.
    Descriptors(u32),
    BuiltIn(BuiltIn, StorageClass),
    /// All those that come before their layout.
    Early(Counted),
}

#[derive(Default)]
struct Lengths(FxHashMap<OpenArray, Option<u32>>);

impl Lengths {
    fn of(&self, array: OpenArray) -> Option<u32> {
        match (self.0.get(&array), array) {
            (Some(&length), _) => length,
            (None, OpenArray::Descriptors(_) | OpenArray::Early(_)) => None,
            (None, _) => Some(1),
        }
    }

    fn grow(&mut self, array: OpenArray, least: u32) {
        let length = self.0.entry(array).or_insert(Some(least));
        *length = length.map(|length| length.max(least));
    }
}

#[derive(Default)]
pub struct OpenArrays {
    assumed: Lengths,
    needed: Lengths,
}

impl OpenArrays {
    /// For another pass, if this one has assumed a wrong length.
    pub fn corrected(self) -> Option<Self> {
        let is_wrong = self.needed.0.iter().any(|(&array, &length)| self.assumed.of(array) != length);
        is_wrong.then(|| Self { assumed: self.needed, needed: Lengths::default() })
    }

    /// If `ty` is an array without a length, gives it that of `array`, and gives `array` back.
    pub fn complete(&self, ty: &mut Ty, array: OpenArray) -> Option<OpenArray> {
        let Ty::Array(_, length @ None) = ty else { return None };
        *length = self.assumed.of(array);
        Some(array)
    }

    /// The count that a later layout gives, if an earlier pass has seen one.
    pub fn expected_count(&mut self, counted: Counted) -> Option<u32> {
        self.needed.0.insert(OpenArray::Early(counted), None);
        self.assumed.of(OpenArray::Early(counted))
    }

    pub fn note_counts(&mut self, stated: impl Fn(Counted) -> Option<u32>) {
        for (&array, length) in &mut self.needed.0 {
            if let OpenArray::Early(counted) = array {
                *length = stated(counted);
            }
        }
    }

    pub fn note_constant_index(&mut self, array: OpenArray, index: u32) {
        self.needed.grow(array, index + 1);
    }

    pub fn note_variable_index(&mut self, array: OpenArray, span: Span) -> Result<()> {
        let message = "an array that a variable indexes must be declared with its length";
        require!(matches!(array, OpenArray::Descriptors(_)), span, "{message}");
        self.needed.0.insert(array, None);
        Ok(())
    }
}

impl Expr {
    pub fn open_array(&self) -> Option<OpenArray> {
        if let Form::Place(place) = &self.form { place.open_array } else { None }
    }
}

impl Parser<'_> {
    /// Takes `float a[4]` after `float a[]` in the same scope. Gives whether the declaration is such a one.
    pub fn state_length(&mut self, name: &str, ty: &Ty, span: Span) -> Result<bool> {
        let Some(Entity::Value(mut variable)) = self.look_up_in_scope(name).cloned() else { return Ok(false) };
        let (Ty::Array(element, Some(length)), Form::Place(place)) = (ty, &mut variable.form) else { return Ok(false) };
        let Some(array) = place.open_array.take().filter(|_| variable.ty.part(0) == **element) else {
            return Ok(false);
        };
        let least = self.open_arrays.needed.of(array).unwrap_or(1);
        require!(least <= *length, span, "`{name}` has been indexed with {} already", least - 1);
        self.open_arrays.needed.grow(array, *length);
        self.rebind(name, Entity::Value(Expr { ty: ty.clone(), ..variable }));
        self.declaring = None;
        Ok(true)
    }
}
