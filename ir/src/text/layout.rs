//! The layouts of buffers as terms.

use super::{list, quoted, read::numeric_type, term::Term};
use crate::{Description, Layout, Member, Result, Shape, Type};

pub fn write(description: &Description) -> String {
    match description {
        Description::Block(members) => format!("block({})", write_members(members)),
        Description::Element(layout) => write_layout(layout),
    }
}

fn write_members(members: &[Member]) -> String {
    list(members.iter().map(|it| format!("member({}, {}, {})", quoted(&it.name), it.offset, write_layout(&it.layout))))
}

fn write_layout(layout: &Layout) -> String {
    let name = |scalar: &Type| scalar.numeric().map_or("?", |numeric| numeric.scalar.name());
    match layout.shape() {
        Shape::Scalar(scalar) => name(scalar).to_owned(),
        Shape::Vector(scalar, length) => format!("vector({}, {length})", name(scalar)),
        Shape::Matrix { scalar, rows, columns, row_major } => {
            format!("{}_major({}x{columns}x{rows})", if *row_major { "row" } else { "column" }, name(scalar))
        }
        Shape::Array(element, length) => format!("array({}, {length})", write_layout(element)),
        Shape::Struct(name, members) => format!("struct({}, {})", quoted(name), write_members(members)),
    }
}

pub fn read(term: &mut Term) -> Result<Description> {
    match term.head.text {
        "block" => read_members(term).map(Description::Block),
        _ => read_layout(term).map(Description::Element),
    }
}

fn read_members(term: &mut Term) -> Result<Vec<Member>> {
    let read_member = |term: &mut Term| {
        if term.head.text != "member" {
            return Err(term.head.unexpected("`member`"));
        }
        let (name, offset) = (term.next("a name")?.read(Term::text)?, term.next("an offset")?.read(Term::number)?);
        Ok(Member::new(&name, offset, term.next("a layout")?.read(read_layout)?))
    };
    term.next("a list of members")?.read(|members| members.list(read_member))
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
        "struct" => Layout::structure(&term.next("a name")?.read(Term::text)?, read_members(term)?),
        _ => Layout::scalar(read_numeric(term)?),
    })
}
