//! The size of the workgroup, which several declarations may have a part in.

use dixel_preprocessor::{
    report::{Diagnostic, Result, Warning, require},
    token::Span,
};

use super::Qualifiers;
use crate::parser::Parser;

/// One of its three axes.
#[derive(Clone, Copy, Default)]
struct Axis {
    /// By `local_size_x` or its like.
    stated: Option<u32>,
    /// By an override of the specialisation constant that `local_size_x_id` or its like names.
    specialised: Option<u32>,
}

#[derive(Default)]
pub struct LocalSize {
    axes: [Axis; 3],
    /// Where `gl_WorkGroupSize` was first read.
    pub first_read: Option<Span>,
}

impl LocalSize {
    pub fn extent(&self) -> [u32; 3] {
        self.axes.map(|axis| axis.specialised.or(axis.stated).unwrap_or(1))
    }
}

impl Parser<'_> {
    pub(super) fn note_local_size(&mut self, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let before = self.shader.local_size.extent();
        for (index, (size, id)) in qualifiers.local_size.into_iter().zip(qualifiers.local_size_ids).enumerate() {
            let mut axis = self.shader.local_size.axes[index];
            if let Some((earlier, size)) = axis.stated.zip(size).filter(|(earlier, size)| earlier != size) {
                self.warn(
                    Warning::IgnoredAttributes,
                    span,
                    format_args!("{size} replaces the earlier size, {earlier}"),
                );
            }
            axis.stated = size.or(axis.stated);
            if let Some(given) = id.and_then(|id| self.shader.specialize("gl_WorkGroupSize", id)) {
                require!(f64::from(given as u32) == given, span, Usage, "a workgroup's size cannot be {given}");
                axis.specialised = Some(given as u32);
            }
            self.shader.local_size.axes[index] = axis;
        }
        match self.shader.local_size.first_read {
            Some(read) if self.shader.local_size.extent() != before => {
                let error = Diagnostic::new("the workgroup's size must be stated before it is read");
                Err(error.at(span).related(read, "read here"))
            }
            _ => Ok(()),
        }
    }
}
