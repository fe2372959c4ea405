//! Placements as terms. Their parts are named, since one may be shared by many.

use super::{list, term::Term};
use crate::{Operand, Placement, PlacementData, Result};

pub fn write(data: &PlacementData, symbol: &dyn Fn(Operand) -> String) -> String {
    let with = |bytes: u32, part: Option<Placement>| match part {
        Some(part) => format!("{bytes}, placement: {}", symbol(Operand::Placement(part))),
        None => bytes.to_string(),
    };
    match data {
        PlacementData::Nowhere => "nowhere".to_owned(),
        &PlacementData::Elements { stride, each } => format!("elements({})", with(stride, each)),
        PlacementData::Members(members) => {
            list(members.iter().map(|&(offset, part)| format!("at({})", with(offset, part))))
        }
    }
}

pub fn read(term: &mut Term, look_up: &dyn Fn(&Term) -> Result<Operand>) -> Result<PlacementData> {
    let bytes_and_part = |term: &mut Term| {
        let bytes = term.next("a number of bytes")?.read(Term::number)?;
        let part = term.optional("placement", |name| match look_up(name)? {
            Operand::Placement(part) => Ok(part),
            _ => Err(name.head.unexpected("a placement")),
        })?;
        Ok((bytes, part))
    };
    let member =
        |term: &mut Term| if term.head.text == "at" { bytes_and_part(term) } else { Err(term.head.unexpected("`at`")) };
    match term.head.text {
        "nowhere" => Ok(PlacementData::Nowhere),
        "elements" => bytes_and_part(term).map(|(stride, each)| PlacementData::Elements { stride, each }),
        _ => Ok(PlacementData::Members(term.list(member)?.into())),
    }
}
