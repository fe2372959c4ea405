//! A finished module seen without its code, as the reflection part holds it.

use std::mem;

use super::{Extent, Metadata, Module, Run};

/// What the module lacks meanwhile. At other times these are spare buffers.
#[derive(Default)]
pub struct SetAside {
    live: Vec<bool>,
    bodies: Vec<Run>,
    spare: Option<Box<Metadata>>,
}

impl Module {
    /// Lends the module to `work` with no bodies and only the start of its metadata, and then puts the rest back. No
    /// value is live but those in that metadata.
    pub fn as_declarations(&mut self, shared: Extent, work: impl FnOnce(&mut Self)) {
        self.set_aside.live.clear();
        self.set_aside.bodies.clear();
        self.set_aside.bodies.resize(self.functions.len(), Run::default());
        self.swap_code();
        let spare = self.set_aside.spare.take().unwrap_or_default();
        let whole = self.swap_metadata(spare);
        self.copy_metadata(&whole, shared);
        work(self);
        self.set_aside.spare = Some(self.swap_metadata(whole));
        self.swap_code();
    }

    #[inline(never)]
    fn swap_metadata(&mut self, mut other: Box<Metadata>) -> Box<Metadata> {
        mem::swap(&mut self.metadata, &mut other);
        other
    }

    #[inline(never)]
    fn swap_code(&mut self) {
        mem::swap(&mut self.live, &mut self.set_aside.live);
        for (function, body) in self.functions.iter_mut().zip(&mut self.set_aside.bodies) {
            mem::swap(&mut function.body, body);
        }
    }
}
