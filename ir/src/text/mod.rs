//! The `.dix` text form, which `docs/dix.md` describes. The reader goes through the builder, so it verifies too.

mod layout;
mod linkage;
mod node;
mod payload;
mod pipeline;
mod placement;
mod print;
mod read;
mod root_signature;
mod subobject;
mod term;
mod token;

pub(crate) use layout::write_layout;
pub(crate) use root_signature::write_binding;

/// The newest format. Every older one must stay readable.
const VERSION: u32 = 1;

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Text in quotes. Names hold no control characters, so two escapes are enough.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
