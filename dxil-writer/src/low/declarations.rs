//! A finished module seen without its code, as the reflection part holds it.

use std::mem;

use super::{Metadata, Module, Run};

/// What the module lacks meanwhile. At other times these are spare buffers.
#[derive(Default)]
pub struct SetAside {
    live: Vec<bool>,
    bodies: Vec<Run>,
    metadata: Metadata,
}

impl Module {
    /// Lends the module to `work` with no bodies, no metadata and no live value, and then puts those back.
    pub fn as_declarations(&mut self, work: impl FnOnce(&mut Self)) {
        self.set_aside.live.clear();
        self.set_aside.metadata.clear();
        self.set_aside.bodies.clear();
        self.set_aside.bodies.resize(self.functions.len(), Run::default());
        self.swap_code();
        work(self);
        self.swap_code();
    }

    #[inline(never)]
    fn swap_code(&mut self) {
        mem::swap(&mut self.live, &mut self.set_aside.live);
        mem::swap(&mut self.metadata, &mut self.set_aside.metadata);
        for (function, body) in self.functions.iter_mut().zip(&mut self.set_aside.bodies) {
            mem::swap(&mut function.body, body);
        }
    }
}
