//! Instructions that end the whole shader, from however deep a call.

use dixel_ir::{Builder, Building, Result, Type, Value, ensure};
use dixel_spec::triple::Stage;

use crate::reader::Reader;

/// Why a shader ends early. Zero stands for no reason.
#[derive(Clone, Copy)]
pub enum Ending {
    IgnoreHit = 1,
    AcceptHit,
    Dispatch,
    Discard,
}

impl Reader<'_> {
    /// The variable that holds an [`Ending`].
    pub fn ending(&mut self) -> Result<Value> {
        let ending = self.shader.ending.map_or_else(|| self.b.private_variable("ending", Type::U32), Ok)?;
        Ok(*self.shader.ending.insert(ending))
    }

    /// Returns from every function, so that the outermost can end the shader in Direct3D's way.
    pub fn end_shader(&mut self, reason: Ending) -> Result<()> {
        let stage = match reason {
            Ending::IgnoreHit | Ending::AcceptHit => Stage::AnyHit,
            Ending::Dispatch => Stage::Amplification,
            Ending::Discard => Stage::Pixel,
        };
        ensure!(self.shader.stage == stage, Stage, "only a {stage} shader can end this way");
        self.ending().and_then(|ending| self.b.store(ending, reason as u32))?;
        self.shader.frame.may_end = true;
        self.return_nothing()
    }

    /// In Direct3D a discarded pixel goes on as a helper, so it must still leave its loops and those of its callers.
    pub fn kill(&mut self) -> Result<()> {
        self.b.discard_if(true)?;
        if self.is_in_main() { self.return_nothing() } else { self.end_shader(Ending::Discard) }
    }

    /// Ignores or accepts the hit, if the shader ended for that.
    pub fn end_any_hit(&mut self) -> Result<()> {
        let Some(variable) = self.shader.ending else { return Ok(()) };
        let ending = self.b.load(variable)?;
        let [ignores, accepts] = [Ending::IgnoreHit, Ending::AcceptHit].map(|it| self.b.equal(ending, it as u32));
        self.b.when(ignores?, Builder::ignore_hit)?;
        self.b.when(accepts?, Builder::accept_hit_and_end_search)
    }
}
