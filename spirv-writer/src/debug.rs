//! Sources and lines.

use dixel_ir::{InstId, Map, Span};
use spirv::{Op, SourceLanguage};

use crate::{
    Job,
    builder::{Builder, Id},
};

/// As much text as one instruction holds, with room for its other operands.
const MOST_BYTES: usize = 4 * (u16::MAX as usize - 8);

#[derive(Default)]
pub struct Lines {
    /// By name.
    files: Map<String, Id>,
    /// The place of the last instruction.
    span: Span,
}

impl Lines {
    /// Writes each source, if that is asked for.
    pub fn new(job: Job, b: &mut Builder) -> Self {
        let mut lines = Self::default();
        let mut language = None;
        for file in if job.options.describes_source { job.ir.files() } else { Vec::new() } {
            let name = file.path.to_string_lossy();
            if lines.files.contains_key(&*name) {
                continue;
            }
            let language = *language.get_or_insert(job.interface.language.unwrap_or(SourceLanguage::Unknown));
            let id = lines.file(b, &name);
            let text = file.contents.replace('\0', " ");
            let (first, mut rest) = text.split_at(text.floor_char_boundary(MOST_BYTES));
            b.sources().push_with_text(Op::Source, &words![language, version(job, language), id], first, &[]);
            while !rest.is_empty() {
                let (next, later) = rest.split_at(rest.floor_char_boundary(MOST_BYTES));
                b.sources().push_with_text(Op::SourceContinued, &[], next, &[]);
                rest = later;
            }
        }
        // Tools tell from this whether a buffer's matrices and counters are HLSL's.
        if let (None, Some(language)) = (language, job.interface.language) {
            b.sources().push(Op::Source, &words![language, version(job, language)]);
        }
        lines
    }

    fn file(&mut self, b: &mut Builder, name: &str) -> Id {
        if let Some(&known) = self.files.get(name) {
            return known;
        }
        let id = b.id();
        b.sources().push_with_text(Op::String, &words![id], name, &[]);
        self.files.insert(name.to_owned(), id);
        id
    }

    /// Says where the code that follows comes from.
    pub fn move_to(&mut self, job: Job, b: &mut Builder, inst: InstId) {
        let span = job.ir.span(inst);
        if std::mem::replace(&mut self.span, span) != span
            && let Some(point) = job.ir.point(span)
        {
            let file = self.file(b, &point.file);
            b.set_line(file, point.line as u32, point.column as u32);
        }
    }
}

fn version(job: Job, language: SourceLanguage) -> u32 {
    let model = job.target.shader_model();
    match language {
        SourceLanguage::HLSL => 100 * u32::from(model.major()) + 10 * u32::from(model.minor()),
        _ => 0,
    }
}
