//! The forms of structs and functions as terms.

use super::{list, term::Term};
use crate::{Form, FunctionForm, Result, StructForm};

fn read(term: &mut Term) -> Result<Form> {
    match term.head.text {
        "plain" => Ok(Form::Plain),
        "vector" => Ok(Form::VectorOfOne),
        order @ ("row_major" | "column_major") => {
            Ok(Form::Matrix { row_major: order == "row_major", is_half: term.switch("half") })
        }
        _ => Err(term.head.unexpected("one of plain, vector, row_major, column_major")),
    }
}

pub fn write_struct(form: &StructForm) -> String {
    format!("{}({})", if form.is_class { "class" } else { "struct" }, list(&form.members))
}

pub fn read_struct(term: &mut Term) -> Result<StructForm> {
    let is_class = match term.head.text {
        "class" => true,
        "struct" => false,
        _ => return Err(term.head.unexpected("`struct` or `class`")),
    };
    Ok(StructForm { is_class, members: term.next("its members' forms")?.read(|members| members.list(read))? })
}

/// `None` if it says nothing.
pub fn write_function(form: &FunctionForm) -> Option<String> {
    let is_plain = form.parameters.iter().chain([&form.result]).all(|&form| form == Form::Plain);
    (!is_plain).then(|| format!("function({}, result: {})", list(&form.parameters), form.result))
}

pub fn read_function(term: &mut Term) -> Result<FunctionForm> {
    if term.head.text != "function" {
        return Err(term.head.unexpected("`function`"));
    }
    Ok(FunctionForm {
        parameters: term.next("its parameters' forms")?.read(|parameters| parameters.list(read))?,
        result: term.optional("result", read)?.unwrap_or_default(),
    })
}
