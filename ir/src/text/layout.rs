//! The layouts of buffers as terms.

use super::{list, quoted, read::numeric_type, term::Term};
use crate::{Description, Layout, Member, Result, Shape, Type};

pub fn write(description: &Description) -> String {
    match description {
        Description::Block(members) => format!("block({})", write_members(members)),
        Description::Element(layout) => write_layout(layout),
        Description::Declared { class, lengths, symbol } => {
            let mut text = format!("declared({}", write_layout(class));
            if !lengths.is_empty() {
                text += &format!(", lengths: {}", list(lengths.iter().map(u32::to_string)));
            }
            if let Some(symbol) = symbol {
                text += &format!(", symbol: {}", quoted(symbol));
            }
            text + ")"
        }
    }
}

fn write_members(members: &[Member]) -> String {
    list(members.iter().map(write_member))
}

fn write_member(member: &Member) -> String {
    let mut text = format!("member({}, {}, {}", quoted(&member.name), member.offset, write_layout(&member.layout));
    if !member.bit_fields.is_empty() {
        let fields = member.bit_fields.iter().map(|it| format!("bits({}, {})", quoted(&it.name), it.width));
        text += &format!(", bit_fields: {}", list(fields));
    }
    text + ")"
}

pub fn write_layout(layout: &Layout) -> String {
    let name = |scalar: &Type| scalar.numeric().map_or("?", |numeric| numeric.scalar.name());
    match layout.shape() {
        Shape::Scalar(scalar) => name(scalar).to_owned(),
        Shape::Vector(scalar, length) => format!("vector({}, {length})", name(scalar)),
        Shape::Matrix { scalar, rows, columns, row_major } => {
            format!("{}_major({}x{columns}x{rows})", if *row_major { "row" } else { "column" }, name(scalar))
        }
        Shape::Array(element, length) => format!("array({}, {length})", write_layout(element)),
        Shape::Struct(name, members) => {
            let keyword = if layout.is_class() { "class" } else { "struct" };
            let switch = if layout.is_object() { ", object" } else { "" };
            format!("{keyword}({}, {}{switch})", quoted(name), write_members(members))
        }
    }
}

pub fn read(term: &mut Term) -> Result<Description> {
    match term.head.text {
        "block" => read_members(term).map(Description::Block),
        "declared" => Ok(Description::Declared {
            class: term.next("a struct or class")?.read(read_layout)?,
            lengths: term.optional("lengths", |lengths| lengths.list(Term::number))?.unwrap_or_default(),
            symbol: term.optional("symbol", Term::text)?,
        }),
        _ => read_layout(term).map(Description::Element),
    }
}

fn read_members(term: &mut Term) -> Result<Vec<Member>> {
    term.next("a list of members")?.read(|members| members.list(read_member))
}

/// The first two arguments of `keyword("NAME", NUMBER, …)`.
fn read_named_number(term: &mut Term, keyword: &str, what: &str) -> Result<(String, u32)> {
    if term.head.text != keyword {
        return Err(term.head.unexpected(format_args!("`{keyword}`")));
    }
    Ok((term.next("a name")?.read(Term::text)?, term.next(what)?.read(Term::number)?))
}

fn read_member(term: &mut Term) -> Result<Member> {
    let (name, offset) = read_named_number(term, "member", "an offset")?;
    let mut member = Member::new(&name, offset, term.next("a layout")?.read(read_layout)?);
    let fields = term.optional("bit_fields", |fields| fields.list(|it| read_named_number(it, "bits", "a width")))?;
    for (name, width) in fields.unwrap_or_default() {
        member.push_bit_field(&name, width);
    }
    Ok(member)
}

fn read_struct(term: &mut Term) -> Result<Layout> {
    let mut layout = Layout::structure(&term.next("a name")?.read(Term::text)?, read_members(term)?);
    if term.head.text == "class" {
        layout = layout.into_class();
    }
    Ok(if term.switch("object") { layout.into_object() } else { layout })
}

fn read_numeric(term: &mut Term) -> Result<Type> {
    numeric_type(term.head.text).ok_or_else(|| term.head.unexpected("a scalar type or a layout"))
}

fn read_layout(term: &mut Term) -> Result<Layout> {
    let scalar = |term: &mut Term| term.next("a scalar type")?.read(read_numeric);
    let matrix = |term: &mut Term| term.next("a matrix type")?.read(read_numeric);
    let length = |term: &mut Term| term.next("a length")?.read(Term::number);
    Ok(match term.head.text {
        "vector" => Layout::vector(scalar(term)?, length(term)?),
        "column_major" => Layout::column_major(matrix(term)?),
        "row_major" => Layout::row_major(matrix(term)?),
        "array" => term.next("a layout")?.read(read_layout)?.array(length(term)?),
        "struct" | "class" => read_struct(term)?,
        _ => Layout::scalar(read_numeric(term)?),
    })
}
