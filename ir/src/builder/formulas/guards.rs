//! Variables that start as zero, and atomic updates that DXIL lacks.

use crate::{Builder, Building, Result, Type, Value, bail};

/// A variable of more scalars is zeroed by a loop. That puts it in memory, even if it then only holds a copy.
const MAX_ZEROED_AT_ONCE: u32 = 4096;

/// The invocations that share the zeroing of a variable.
#[derive(Clone, Copy)]
pub struct Crew {
    pub index: Value,
    pub size: u32,
}

#[doc(hidden)]
impl Builder {
    fn pointee_of(&self, pointer: Value) -> Result<Type> {
        match self.type_of(pointer).and_then(|ty| self.contents.types.pointee(ty)) {
            Some((pointee, _)) => Ok(pointee),
            None => bail!("expected a pointer"),
        }
    }

    /// Zeroes a variable, alone or with a crew that takes an element each.
    pub fn clear(&mut self, pointer: Value, crew: Option<Crew>) -> Result<()> {
        let (ty, types) = (self.pointee_of(pointer)?, &self.contents.types);
        let is_split = ty.numeric().is_none() && (crew.is_some() || types.scalars(ty) > MAX_ZEROED_AT_ONCE);
        match (types.elements(ty), types.members(ty).map(<[_]>::len), crew) {
            (Some((element, length)), ..) if is_split => {
                let has_longer_rows =
                    element.numeric().is_none() && types.elements(element).is_some_and(|row| row.1 > length);
                let clear_element = |b: &mut Self, index| b.access(pointer, index).and_then(|it| b.clear(it, None));
                match crew {
                    Some(_) if has_longer_rows => self.for_each(0u32.into(), length.into(), 1, |b, index| {
                        b.access(pointer, index).and_then(|row| b.clear(row, crew))
                    }),
                    Some(Crew { index, size }) if size == length => clear_element(self, index),
                    Some(Crew { index, size }) if size > length => {
                        let has_element = self.less(index, length)?;
                        self.when(has_element, |b| clear_element(b, index))
                    }
                    Some(Crew { index, size }) => self.for_each(index, length.into(), size, clear_element),
                    None => self.for_each(0u32.into(), length.into(), 1, clear_element),
                }
            }
            (_, Some(members), _) if is_split => (0..members as u32)
                .try_for_each(|index| self.access(pointer, index).and_then(|part| self.clear(part, crew))),
            (.., Some(crew)) => {
                let is_first = self.equal(crew.index, 0u32)?;
                self.when(is_first, |b| b.clear(pointer, None))
            }
            (.., None) => self.zero(ty).and_then(|zero| self.store(pointer, zero)),
        }
    }

    /// Stores what `update` makes of a scalar, and tries again until no other invocation has come between. Gives the
    /// value before.
    pub fn update_atomically(
        &mut self,
        place: Value,
        update: impl FnOnce(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let ty = self.pointee_of(place)?;
        let Some(bits) = ty.numeric().map(|it| it.scalar.unsigned().ty()) else { bail!("expected a scalar") };
        let last_seen = self.zero(bits).and_then(|zero| self.variable_with(bits, zero))?;
        self.begin_loop()?;
        let expected_bits = self.load(last_seen)?;
        let expected = self.bitcast(ty, expected_bits)?;
        let updated = update(self, expected)?;
        let found = self.atomic_compare_exchange(place, expected, updated)?;
        let found_bits = self.bitcast(bits, found)?;
        self.store(last_seen, found_bits)?;
        self.equal(expected_bits, found_bits).and_then(|has_won| self.when(has_won, Self::break_))?;
        self.end()?;
        let old = self.load(last_seen)?;
        self.bitcast(ty, old)
    }
}
