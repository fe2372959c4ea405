//! TOML's values, with errors that point at them.

use std::ops::Range;

use dixel::{Code, Error, Result};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub type Value<'a> = Spanned<DeValue<'a>>;

/// The values of a table's keys, which must all be known.
pub fn fields<'a, const N: usize>(table: &'a DeTable<'a>, known: [&str; N]) -> Result<[Option<&'a Value<'a>>; N]> {
    let mut values = [None; N];
    for (key, value) in table {
        let word = key.get_ref();
        let Some(index) = known.iter().position(|known| known == word) else {
            let likeness = |known: &&str| strsim::jaro_winkler(known, &word.to_lowercase());
            let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
            let error = fault(key.span(), format_args!("there is no key `{word}` here; did you mean `{nearest}`?"));
            return Err(error.with_note(format_args!("the keys here are {}", known.join(", "))));
        };
        values[index] = Some(value);
    }
    Ok(values)
}

pub fn one_or_list<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list)
}

pub fn table<'a>(value: &'a Value<'a>) -> Result<&'a DeTable<'a>> {
    value.get_ref().as_table().ok_or_else(|| expected("a table", value))
}

pub fn string<'a>(value: &'a Value) -> Result<&'a str> {
    value.get_ref().as_str().ok_or_else(|| expected("a string", value))
}

pub fn ensure(holds: bool, value: &Value, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(fault(value.span(), problem)) }
}

pub fn expected(wanted: &str, value: &Value) -> Error {
    fault(value.span(), format_args!("expected {wanted} in place of this {}", value.get_ref().type_str()))
}

pub fn fault(place: Range<usize>, problem: impl std::fmt::Display) -> Error {
    Error::of(Code::Usage, problem).with_span(place)
}
