//! A finished module seen without its code, as the reflection part holds it.

use std::mem;

use super::{Module, Run};

/// What the module lacks meanwhile. At other times these are spare buffers.
#[derive(Default)]
pub struct SetAside {
    live: Vec<bool>,
    bodies: Vec<Run>,
}

impl Module {
    /// Lends the module to `work` with no bodies, and with no value live but those in its metadata. Then it puts the
    /// rest back, and drops the metadata that has been added.
    pub fn as_declarations(&mut self, work: impl FnOnce(&mut Self)) {
        let extent = self.metadata.extent();
        self.set_aside.live.clear();
        self.set_aside.bodies.clear();
        self.set_aside.bodies.resize(self.functions.len(), Run::default());
        self.swap_code();
        self.cover_new_values();
        self.keep_described();
        work(self);
        self.swap_code();
        self.metadata.rewind(extent);
    }

    #[inline(never)]
    fn swap_code(&mut self) {
        mem::swap(&mut self.live, &mut self.set_aside.live);
        for (function, body) in self.functions.iter_mut().zip(&mut self.set_aside.bodies) {
            mem::swap(&mut function.body, body);
        }
    }
}
