//! Giving each input and output its elements.

use dixel_ir::{Numeric, Result, Scalar, bail, ensure};
use dixel_spec::triple::Stage;
use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

use super::{Element, Leaf, Port, Tree, qualifiers::Qualifiers, vector};
use crate::{binary::Id, limits, module::Entry, reader::Reader, types::Ty};

impl Reader<'_> {
    pub fn lay_out(&mut self, entry: &Entry) -> Result<()> {
        let (module, place) = (self.module, self.b.place());
        self.shader.interface.trees.resize(module.variables.len(), None);
        for id in entry.interface.iter().chain(SmallVec::<[Id; 16]>::from_slice(&self.shader.mentioned)) {
            let number = module.variable_number(id)?;
            let variable = &module.variables[number];
            if !matches!(variable.class, StorageClass::Input | StorageClass::Output)
                || self.shader.interface.trees[number].is_some()
            {
                continue;
            }
            self.at_declaration(variable.position as usize)?;
            let is_output = variable.class == StorageClass::Output;
            let mut qualifiers = Qualifiers { is_output, ..Qualifiers::default() };
            qualifiers.add(module, id, None)?;
            // A block may say of each member what holds for all.
            let block = module.innermost(variable.pointee);
            qualifiers.is_patch |= module.decoration(block, Some(0), Decoration::Patch).is_some();
            let is_arrayed = qualifiers.is_arrayed(self.shader.stage);
            let ty = if is_arrayed { module.part(variable.pointee, None)? } else { variable.pointee };
            if is_arrayed && !is_output {
                self.shader.interface.input_vertices = module.part_count(variable.pointee)?;
            }
            let port = match module.ty(ty)? {
                Ty::Struct(members) if module.decoration(ty, Some(0), Decoration::BuiltIn).is_some() => {
                    let member = |(member, index)| {
                        let is_used = self.uses(number, usize::from(is_arrayed), Some(index));
                        self.built_in(qualifiers.with(module, ty, Some(index))?, member, is_used)
                    };
                    Port::Parts(members.iter().zip(0..).map(member).collect::<Result<_>>()?)
                }
                _ if qualifiers.built_in.is_some() => {
                    let is_used = variable.initializer.is_some() || self.uses(number, 0, None);
                    self.built_in(qualifiers, ty, is_used)?
                }
                _ => self.located(&mut qualifiers, ty)?,
            };
            self.shader.interface.trees[number] =
                Some(Tree { port, is_arrayed, is_output, is_patch: qualifiers.is_patch });
        }
        self.add_missing_factors()?;
        self.move_position_to_sample();
        self.b.set_place(place);
        Ok(())
    }

    /// Whether the code may touch the variable with this number, or the member that the index at `depth` picks.
    fn uses(&self, variable: usize, depth: usize, member: Option<u32>) -> bool {
        let may_touch = |inst: &crate::binary::Inst| match (inst.op, inst.ids(3 + depth).next(), member) {
            (Op::AccessChain | Op::InBoundsAccessChain, Some(index), Some(member)) => {
                self.module.integer(index).is_ok_and(|index| index == member)
            }
            _ => true,
        };
        self.shader.mentions_of(variable).iter().any(|mention| may_touch(&self.module.insts[mention.position as usize]))
    }

    /// Lays out a type from the location of `qualifiers` on, and moves that past it.
    #[inline(always)]
    fn located(&mut self, qualifiers: &mut Qualifiers, ty: Id) -> Result<Port> {
        let number = match *self.module.ty(ty)? {
            Ty::Number(number, _) if !number.shape.is_matrix() => number,
            _ => return self.located_parts(qualifiers, ty),
        };
        self.ty(ty)?;
        self.note_rate(*qualifiers);
        let Some(location) = qualifiers.location else { bail!("an input or output has no location") };
        ensure!(location < limits::LOCATIONS, Limit, "a location must be below {}", limits::LOCATIONS);
        if number.bits() == 64 {
            return self.in_words(qualifiers, location, number.shape.scalars());
        }
        qualifiers.location = Some(location + 1);
        let slot = self.claim(qualifiers, location, qualifiers.component, number.shape)?;
        Ok(Port::Leaf(Leaf::Slot { slot, row: None, first: qualifiers.component }))
    }

    #[inline(never)]
    fn located_parts(&mut self, qualifiers: &mut Qualifiers, ty: Id) -> Result<Port> {
        let module = self.module;
        let Some(count) = module.part_count(ty)? else { bail!("an input or output holds only numbers") };
        let is_struct = matches!(module.ty(ty)?, Ty::Struct(_));
        let part = |index| {
            let mut own = if is_struct { qualifiers.with(module, ty, Some(index))? } else { *qualifiers };
            let port = self.located(&mut own, module.part(ty, Some(index))?)?;
            qualifiers.location = own.location;
            Ok(port)
        };
        (0..count).map(part).collect::<Result<_>>().map(Port::Parts)
    }

    /// A signature has no numbers of 64 bits, so each is two words. These lie where Vulkan has its halves.
    fn in_words(&mut self, qualifiers: &mut Qualifiers, location: u32, count: u32) -> Result<Port> {
        ensure!(!self.is_for_vulkan(), Unsupported, "dixel writes no inputs or outputs of 64 bits for Vulkan");
        ensure!(self.shader.stage != Stage::Pixel || !qualifiers.is_output, "a fragment's output cannot have 64 bits");
        let start = qualifiers.component;
        ensure!(start == 0 || (start, count) == (2, 1), "64-bit numbers start at component 0, or one alone at 2");
        qualifiers.location = Some(location + count.div_ceil(2));
        let mut leaf = |index: u32| {
            let first = start + 2 * (index % 2);
            let slot = self.claim(qualifiers, location + index / 2, first, vector(Scalar::U32, 2))?;
            Ok(Port::Leaf(Leaf::Words { slot, first }))
        };
        if count == 1 { leaf(0) } else { (0..count).map(leaf).collect::<Result<_>>().map(Port::Parts) }
    }

    /// Takes the components of a location from `first` on, and gives its slot.
    fn claim(&mut self, qualifiers: &Qualifiers, location: u32, first: u32, shape: Numeric) -> Result<usize> {
        let (scalar, end) = (shape.scalar, first.saturating_add(shape.scalars()));
        ensure!(end <= 4, "an input or output runs past the components of its location");
        let mut element = match (self.shader.stage, qualifiers.is_output) {
            (Stage::Pixel, true) => {
                qualifiers.element("SV_Target", location.saturating_add(qualifiers.index), vector(scalar, end))
            }
            _ if qualifiers.is_patch => qualifiers.element("LOC", location, vector(scalar, end)),
            _ => Element {
                interpolation: Some(qualifiers.interpolation(scalar)),
                ..qualifiers.element("LOC", location, vector(scalar, end))
            },
        };
        element.port.location = Some(location);
        element.port.index = Some(qualifiers.index).filter(|&index| index != 0);
        let interface = &mut self.shader.interface;
        let is_same =
            |slot: &super::Slot| slot.element.direction == element.direction && slot.element.is_named_as(&element);
        let slot = interface.slots.iter().position(is_same).unwrap_or_else(|| interface.add(element));
        let super::Slot { element: Element { row, .. }, taken, .. } = &mut interface.slots[slot];
        let (components, kind) = ((1 << end) - (1 << first), if qualifiers.is_output { "outputs" } else { "inputs" });
        ensure!(*taken & components == 0, Signature, "two {kind} overlap at location {location}");
        *taken |= components;
        ensure!(row.scalar.is_float() == scalar.is_float(), "location {location} has both floats and integers");
        row.rows = row.rows.max(end as u16);
        Ok(slot)
    }
}
