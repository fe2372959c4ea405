//! The qualifiers before a declaration.

use dixel_preprocessor::{
    report::{Result, fail, require},
    symbol::sym,
    token::Span,
};
use dixel_spec::triple::Stage;
use spirv::{Decoration, ExecutionMode, ImageFormat, StorageClass};

use super::{
    placement::{Placement, Site},
    spellings::{keyword, numbered_layout, plain_layout, unknown},
};
use crate::{layout::Packing, parser::Parser};

/// One word, or one item of a `layout`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Qualifier {
    /// It allows what dixel need not do, or says what holds anyway.
    Advice,
    Const,
    Precise,
    Smooth,
    Storage(StorageClass),
    /// A layout that takes the place of the storage.
    BlockKind(StorageClass),
    Decoration(Decoration, u32),
    Packing(Packing),
    RowMajor(bool),
    Offset(u32),
    Align(u32),
    ConstantId(u32),
    Format(ImageFormat),
    Mode(ExecutionMode, u32),
    /// With its axis.
    LocalSize(usize, u32),
    LocalSizeId(usize, u32),
}

/// Qualifiers as they are written, before it is known what they stand before.
pub struct Written {
    class: Option<StorageClass>,
    all: Vec<(Qualifier, Span)>,
}

/// Those that have a meaning where they stand.
#[derive(Clone, Debug, Default)]
pub struct Qualifiers {
    /// Of a parameter, `Input` and `Output` stand for `in` and `out`, and `Function` for `inout`.
    pub class: Option<StorageClass>,
    pub is_const: bool,
    pub is_precise: bool,
    /// Whether `= {}` follows the name.
    pub is_zeroed: bool,
    pub decorations: Vec<(Decoration, u32)>,
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub constant_id: Option<u32>,
    pub format: Option<ImageFormat>,
    pub modes: Vec<(ExecutionMode, u32)>,
    /// By axis.
    pub local_size: [Option<u32>; 3],
    pub local_size_ids: [Option<u32>; 3],
}

impl Qualifier {
    /// What it chooses, if a declaration can have only one such choice.
    fn choice(self) -> Option<&'static str> {
        match self {
            Self::Smooth | Self::Decoration(Decoration::Flat | Decoration::NoPerspective, _) => Some("interpolation"),
            Self::Decoration(Decoration::Centroid | Decoration::Sample, _) => Some("place of sampling"),
            _ => None,
        }
    }

    /// Whether it sets the same thing as an earlier one, perhaps to another value.
    fn replaces(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Decoration(own, _), Self::Decoration(other, _)) => own == other,
            (Self::Mode(own, _), Self::Mode(other, _)) => own == other,
            (Self::LocalSize(own, _), Self::LocalSize(other, _)) => own == other,
            (Self::LocalSizeId(own, _), Self::LocalSizeId(other, _)) => own == other,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&earlier),
        }
    }
}

impl Written {
    fn add(&mut self, qualifier: Qualifier, span: Span) -> Result<()> {
        if let Some(choice) = qualifier.choice() {
            let is_rival = |&(other, _): &(Qualifier, Span)| other != qualifier && other.choice() == Some(choice);
            require!(!self.all.iter().any(is_rival), span, "a declaration has only one {choice}");
        }
        match (qualifier, self.class) {
            (Qualifier::Storage(class), None) => self.class = Some(class),
            (Qualifier::Storage(StorageClass::Output), Some(StorageClass::Input)) => {
                self.class = Some(StorageClass::Function);
            }
            (Qualifier::Storage(_), _) => fail!(span, "a declaration has only one kind of storage"),
            _ => {}
        }
        // A repetition takes the place of the first, so the list stays short.
        self.all.retain(|&(other, _)| !qualifier.replaces(other));
        self.all.push((qualifier, span));
        Ok(())
    }

    /// Settles what depends on the storage, which may come last.
    fn finish(&mut self, stage: Stage) {
        for (qualifier, _) in &mut self.all {
            match qualifier {
                Qualifier::BlockKind(class) => self.class = Some(*class),
                Qualifier::Mode(mode, _) if self.class == Some(StorageClass::Output) => *mode = of_output(*mode, stage),
                _ => {}
            }
        }
    }
}

fn of_output(mode: ExecutionMode, stage: Stage) -> ExecutionMode {
    match (mode, stage) {
        (ExecutionMode::InputPoints, _) => ExecutionMode::OutputPoints,
        (ExecutionMode::InputLines, Stage::Mesh) => ExecutionMode::OutputLinesEXT,
        (ExecutionMode::Triangles, Stage::Mesh) => ExecutionMode::OutputTrianglesEXT,
        _ => mode,
    }
}

impl Qualifiers {
    pub fn has(&self, decoration: Decoration) -> bool {
        self.operand(decoration).is_some()
    }

    pub fn operand(&self, decoration: Decoration) -> Option<u32> {
        self.decorations.iter().find(|&&(it, _)| it == decoration).map(|&(_, operand)| operand)
    }

    fn add(&mut self, qualifier: Qualifier) {
        match qualifier {
            Qualifier::Advice | Qualifier::Smooth | Qualifier::Storage(_) | Qualifier::BlockKind(_) => {}
            Qualifier::Const => self.is_const = true,
            Qualifier::Precise => self.is_precise = true,
            Qualifier::Decoration(decoration, operand) => self.decorations.push((decoration, operand)),
            Qualifier::Packing(packing) => self.packing = Some(packing),
            Qualifier::RowMajor(is_row_major) => self.is_row_major = Some(is_row_major),
            Qualifier::Offset(offset) => self.offset = Some(offset),
            Qualifier::Align(alignment) => self.align = Some(alignment),
            Qualifier::ConstantId(id) => self.constant_id = Some(id),
            Qualifier::Format(format) => self.format = Some(format),
            Qualifier::Mode(mode, operand) => self.modes.push((mode, operand)),
            Qualifier::LocalSize(axis, size) => self.local_size[axis] = Some(size),
            Qualifier::LocalSizeId(axis, id) => self.local_size_ids[axis] = Some(id),
        }
    }
}

impl Parser<'_> {
    pub fn is_at_qualifier(&self) -> bool {
        let word = self.text(0);
        word == "layout" || (keyword(word).is_some() && self.token(1).symbol != sym::OPEN_PAREN)
    }

    pub(super) fn written_qualifiers(&mut self) -> Result<Written> {
        let mut written = Written { class: None, all: Vec::new() };
        while self.is_at_qualifier() {
            let (word, span) = self.name()?;
            if let Some(qualifier) = keyword(word) {
                written.add(qualifier, span)?;
                continue;
            }
            self.expect(sym::OPEN_PAREN)?;
            for (qualifier, span) in self.list(sym::CLOSE_PAREN, Self::layout_qualifier)? {
                written.add(qualifier, span)?;
            }
        }
        written.finish(self.stage);
        Ok(written)
    }

    /// Warns of those that have no meaning at `site`, and leaves them out. An output gets the default stream.
    pub(super) fn qualifiers(&mut self, Written { class, all }: Written, site: Site) -> Qualifiers {
        let placement = Placement { site, class, stage: self.stage };
        let mut qualifiers = Qualifiers { class, ..Qualifiers::default() };
        for (qualifier, span) in all {
            if placement.admits(qualifier) {
                qualifiers.add(qualifier);
            } else {
                self.warn_of_ignored(span);
            }
        }
        let is_output = class == Some(StorageClass::Output) && !matches!(site, Site::Member(_) | Site::Parameter(_));
        if is_output && !qualifiers.has(Decoration::Stream) {
            qualifiers.decorations.extend(self.shader.stream.map(|stream| (Decoration::Stream, stream)));
        }
        qualifiers
    }

    fn layout_qualifier(&mut self) -> Result<(Qualifier, Span)> {
        let (spelled, span) = self.name()?;
        let name = &*spelled.to_ascii_lowercase();
        let value = self.eat(sym::ASSIGN).then(|| self.constant_word()).transpose()?;
        match value.map_or_else(|| plain_layout(name), |value| numbered_layout(name, value)) {
            Some(Qualifier::Align(bytes)) if !bytes.is_power_of_two() => fail!(span, "an alignment is a power of two"),
            Some(Qualifier::Decoration(Decoration::Index, 2..)) => fail!(span, "the index of an output is 0 or 1"),
            Some(qualifier) => Ok((qualifier, span)),
            None => unknown(name, span),
        }
    }
}
