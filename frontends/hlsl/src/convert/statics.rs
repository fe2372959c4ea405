//! The first values of private variables.
//!
//! A shader starts by giving them to all that it leads to. In a library, one that an exported function leads to keeps
//! its value between calls, so that function gives it a value only if nothing has yet.

use dixel_ir::{Function, Result, Space, Type, Value};
use dixel_spec::triple::Stage;

use super::{
    Converter, Root,
    place::{Home, Place},
    reach,
    vulkan::stored_in,
};
use crate::{
    tree::{FunctionId, GlobalId},
    vulkan::StoredIn,
};

/// How a variable that lasts between calls gets its first value.
#[derive(Clone, Copy)]
pub struct Initializer {
    /// It stores the value, and sets the flag.
    function: Function,
    has_run: Value,
}

impl Converter<'_> {
    pub(super) fn initial_value(&mut self, id: GlobalId) -> Result<Value> {
        let global = &self.program.globals[id];
        self.ty(global.ty)?;
        match global.initializer {
            _ if let Some(StoredIn::BuiltInInput(built_in)) = stored_in(global.vulkan.as_deref()) => {
                self.read_built_in(id, built_in)
            }
            Some(value) => self.value(value),
            None => self.blank(global.ty),
        }
    }

    /// The private variables that a function leads to.
    fn privates_of(&self, function: FunctionId) -> Vec<GlobalId> {
        let mut globals = reach::globals_of(self.program, function, self.target);
        globals.retain(|&id| self.is_private(id));
        globals
    }

    fn is_private(&self, id: GlobalId) -> bool {
        matches!(self.globals[id], Some(Place { home: Home::Pointer(_, Space::Local) | Home::Shadowed(..), .. }))
    }

    fn initialize(&mut self, id: GlobalId) -> Result<()> {
        self.at(self.program.globals[id].span);
        let value = match self.globals[id].clone() {
            Some(Place { home: Home::Shadowed(_, uniform), .. }) => self.load(&uniform)?,
            _ => self.initial_value(id)?,
        };
        let variable = self.global(id)?;
        self.store(&variable, value)
    }

    /// For the variables that exported functions lead to. Those that start as zero need none.
    pub(super) fn define_initializers(&mut self, roots: &[Root]) -> Result<()> {
        for root in roots {
            if root.stage.is_some() && !self.is_also_function(root) {
                continue;
            }
            for id in self.privates_of(root.function) {
                let global = &self.program.globals[id];
                let is_shadowed = matches!(self.globals[id], Some(Place { home: Home::Shadowed(..), .. }));
                if (global.initializer.is_none() && !is_shadowed) || self.initializers.contains_key(&id) {
                    continue;
                }
                let has_run = self.b.private_variable(&format!("{}_has_value", global.name), Type::BOOL)?;
                self.b.begin_function("initialize", &[], Type::VOID)?;
                self.initialize(id)?;
                self.b.store(has_run, true)?;
                let function = self.b.end_function()?;
                self.initializers.insert(id, Initializer { function, has_run });
            }
        }
        Ok(())
    }

    /// For a module of plain functions. The shaders that include it call these.
    pub(super) fn attach_initializers(&mut self) -> Result<()> {
        for (id, global) in self.program.globals.iter() {
            if let Some(Place { home: Home::Pointer(variable, Space::Local) | Home::Shadowed(variable, _), .. }) =
                self.globals[id]
            {
                self.b.begin_function(&format!("{}.initializer", global.name), &[], Type::VOID)?;
                self.initialize(id)?;
                let function = self.b.end_function()?;
                self.b.set_initializer(variable, function)?;
            }
        }
        Ok(())
    }

    /// At the start of a shader.
    pub(super) fn initialize_globals(&mut self, function: FunctionId) -> Result<()> {
        if let Some(flag) = self.helper_flag {
            let coverage = if self.target.stage() == Stage::Pixel { self.b.coverage()? } else { 1u32.into() };
            let is_helper = self.b.equal(coverage, 0u32)?;
            self.b.store(flag, is_helper)?;
        }
        let span = self.span;
        for id in self.privates_of(function) {
            match self.initializers.get(&id) {
                Some(initializer) => self.b.call(initializer.function, &[]).map(drop)?,
                None => self.initialize(id)?,
            }
        }
        self.at(span);
        Ok(())
    }

    /// At the start of an exported function.
    pub(super) fn initialize_globals_once(&mut self, function: FunctionId) -> Result<()> {
        for id in self.privates_of(function) {
            let Some(&Initializer { function, has_run }) = self.initializers.get(&id) else { continue };
            let has_run = self.b.load(has_run)?;
            let is_first = self.b.not(has_run)?;
            self.b.begin_if(is_first)?;
            self.b.call(function, &[])?;
            self.b.end()?;
        }
        Ok(())
    }

    pub(super) fn needs_initializers(&self, function: FunctionId) -> bool {
        self.privates_of(function).iter().any(|id| self.initializers.contains_key(id))
    }
}
