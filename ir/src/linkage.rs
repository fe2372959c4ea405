//! What other libraries see of a value or a function, beyond its type.

use std::fmt;

use crate::{Contents, Function, GlobalId, Piece, Result, Space, ensure};

/// How DXC spells a type that the IR does not tell from another. In an array, it is the elements' form.
///
/// Its linker joins only functions whose types are spelled alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Plain,
    /// A scalar that is a vector of one.
    VectorOfOne,
    /// One of HLSL's matrices. The IR's columns are its rows if it is `row_major`, and otherwise its columns. One of
    /// `f32` has another name if it `is_half` in the source.
    Matrix { row_major: bool, is_half: bool },
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Plain => f.write_str("plain"),
            Self::VectorOfOne => f.write_str("vector"),
            Self::Matrix { row_major, is_half } => {
                let order = if row_major { "row_major" } else { "column_major" };
                write!(f, "{order}{}", if is_half { "(half)" } else { "" })
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct StructForm {
    pub is_class: bool,
    pub members: Vec<Form>,
}

/// For a pointer, the form is that of what it points to.
#[derive(Clone, Debug, Default)]
pub struct FunctionForm {
    pub result: Form,
    pub parameters: Vec<Form>,
}

impl FunctionForm {
    pub fn parameter(&self, position: usize) -> Form {
        self.parameters.get(position).copied().unwrap_or_default()
    }
}

impl Contents {
    /// The private variables that outlast a call of an exported or outlined function, so that a library must keep them
    /// in memory. Each comes once, in order.
    pub fn lasting_variables(&self) -> Result<Vec<GlobalId>> {
        let outlined = (0..self.functions.len()).map(Function::at).filter(|&id| self.function(id).is_outlined);
        let mut lasting = self.mentioned_globals(self.exports.iter().copied().chain(outlined));
        lasting.retain(|id| matches!(self.types.pointee(self.globals[id.index()].ty), Some((_, Space::Local))));
        if !lasting.is_empty() {
            let may_change = self.changing_globals();
            lasting.iter().try_for_each(|&id| self.check_lasting(id, may_change[id.index()]))?;
        }
        Ok(lasting)
    }

    /// By global: whether several functions write it, or one that has parameters.
    fn changing_globals(&self) -> Vec<bool> {
        let (mut is_written, mut may_change) = (vec![false; self.globals.len()], vec![false; self.globals.len()]);
        for function in (0..self.functions.len()).map(Function::at) {
            for &id in &self.written_globals(function) {
                may_change[id.index()] = is_written[id.index()] || !self.function(function).parameters.is_empty();
                is_written[id.index()] = true;
            }
        }
        may_change
    }

    /// Memory cannot hold which resource a variable means. Every function can work that out anew if just one, with no
    /// parameters, ever says it.
    fn check_lasting(&self, id: GlobalId, may_change: bool) -> Result<()> {
        let global = &self.globals[id.index()];
        let Some((ty, _)) = self.types.pointee(global.ty).filter(|&(ty, _)| self.types.is_opaque(ty)) else {
            return Ok(());
        };
        let mut holds_objects = false;
        self.types.for_each_leaf(ty, 1, &mut |piece, _| holds_objects |= matches!(piece, Piece::Object(_)));
        ensure!(
            !may_change && !holds_objects,
            "`{}` holds a resource or object that may change, so it cannot last between calls of a library's functions",
            global.name
        );
        Ok(())
    }
}
