//! What the sweep knows of variables in memory: which stores are dead, and which arrays are constant tables.
//!
//! A store to a variable that no other function sees is not a root. It waits in that variable's list, and comes to life
//! when anything else that is live uses the variable. So a variable that is only written goes, with all that feeds it.
//!
//! A local array whose every element is only ever given one constant is a table. Where the stores stand does not matter,
//! since a load before them would be unspecified. The array becomes an alias of a constant global, so its stores wait
//! for ever.

use dixel_ir::Map;
use dixel_spec::bitcode::CastOp;

use super::{AddressSpace, Module, Op, TypeData, Val, ValueMap};

#[derive(Default)]
pub(super) struct Variables {
    /// Linked lists: a variable leads to its last store, and each store to the one before.
    stores: ValueMap<Val>,
    /// The variables that a call is given, and may write.
    passed: ValueMap<()>,
    /// The elements of the array that is being looked at.
    elements: Vec<Val>,
    /// The constant globals, by their contents.
    tables: Map<Val, Val>,
}

impl Variables {
    pub fn clear(&mut self) {
        self.end_function();
        self.tables.clear();
    }

    pub fn end_function(&mut self) {
        self.stores.clear();
        self.passed.clear();
    }

    pub fn stores_to(&self, variable: Val) -> impl Iterator<Item = Val> {
        std::iter::successors(self.stores.get(variable), |&&store| self.stores.get(store)).copied()
    }
}

impl Module {
    /// A global that holds `elements`. Without a `name`, it gets a number.
    pub fn constant_table(&mut self, name: Option<&str>, elements: &[Val]) -> Val {
        let ty = self.types.array(self[elements[0]].ty, elements.len() as u32);
        let contents = self.aggregate(ty, elements);
        if let Some(&known) = self.variables.tables.get(&contents) {
            return known;
        }
        let symbol = match name {
            Some(name) => self.symbols.join(&[name]),
            None => self.symbols.format(format_args!("table.{}", self.globals.len())),
        };
        let table = self.add_global(symbol, ty, AddressSpace::Default, Some(contents));
        self.variables.tables.insert(contents, table);
        table
    }

    /// The variable, parameter or payload that a pointer leads into.
    pub(super) fn base_of(&self, mut pointer: Val) -> Val {
        while matches!(self[pointer].op, Op::Gep | Op::Cast(CastOp::Bitcast) | Op::Alias) {
            pointer = self.operands(pointer)[0];
        }
        pointer
    }

    /// Keeps the stores that others may see. The rest wait for their variables, unless those are tables.
    pub(super) fn defer_stores(&mut self, body: &[Val], is_only_function: bool) {
        self.cover_new_values();
        for &value in body {
            if self[value].op == Op::Store && !self.defer_store(value, is_only_function) {
                self.live[value.index()] = true;
            }
        }
        if !self.has_stops() {
            self.promote_constant_arrays(body);
        }
    }

    /// Puts a store into its variable's list. `false` if another function or shader may read what it writes.
    fn defer_store(&mut self, store: Val, is_only_function: bool) -> bool {
        let variable = self.base_of(self.operands(store)[0]);
        let is_private = match self[variable].op {
            Op::Alloca => true,
            Op::Global => is_only_function,
            _ => false,
        };
        if is_private {
            let stores = &mut self.variables.stores;
            if let Some(&previous) = stores.get(variable) {
                stores.insert(store, previous);
            }
            stores.insert(variable, store);
        }
        is_private
    }

    /// Turns local arrays into tables where it can. Every store of `body` must have been deferred, and no variable kept.
    fn promote_constant_arrays(&mut self, body: &[Val]) {
        // Variables come straight after the entry's label.
        let count = body[1..].iter().take_while(|&&value| self[value].op == Op::Alloca).count();
        if count == 0 {
            return;
        }
        self.note_passed_variables(body);
        let mut elements = std::mem::take(&mut self.variables.elements);
        for &variable in &body[1..=count] {
            if self.variables.passed.get(variable).is_none() && self.list_constants(variable, &mut elements).is_some() {
                let table = self.constant_table(None, &elements);
                self.alias(variable, table);
            }
        }
        self.variables.elements = elements;
    }

    fn note_passed_variables(&mut self, body: &[Val]) {
        for &value in body {
            if !matches!(self[value].op, Op::Call(_) | Op::CallImport) {
                continue;
            }
            for slot in self[value].operand_range() {
                let base = self.base_of(self.operands[slot]);
                if self[base].op == Op::Alloca {
                    self.variables.passed.insert(base, ());
                }
            }
        }
    }

    /// Lists the one constant of each element. `None` unless `variable` is an array of scalars that all have one.
    fn list_constants(&self, variable: Val, elements: &mut Vec<Val>) -> Option<()> {
        let (ty, _) = self.types.pointee(self[variable].ty);
        let Some(TypeData::Array(_, length @ 1..)) = self.types.get(ty) else { return None };
        // Counting first keeps the work within that of the stores, however long the array.
        self.variables.stores_to(variable).nth(length as usize - 1)?;
        elements.clear();
        elements.resize(length as usize, Val::NONE);
        for store in self.variables.stores_to(variable) {
            let (index, constant) = self.constant_store(store, variable)?;
            let element = elements.get_mut(index as usize)?;
            if *element != Val::NONE && *element != constant {
                return None;
            }
            *element = constant;
        }
        (!elements.contains(&Val::NONE)).then_some(())
    }

    /// The index and the value, if a store puts a number into a known element of `array`.
    fn constant_store(&self, store: Val, array: Val) -> Option<(u32, Val)> {
        let &[pointer, value] = self.operands(store) else { return None };
        let (Op::Gep, &[base, _, index]) = (self[pointer].op, self.operands(pointer)) else { return None };
        let index = self.as_u32(self.resolve(index))?;
        let value = self.resolve(value);
        (base == array && self[value].op == Op::Number).then_some((index, value))
    }
}
