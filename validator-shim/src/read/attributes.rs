//! Attribute groups and lists.

use dixel_spec::bitcode::attribute as code;

use super::{Reader, too_short};
use crate::{
    bitstream::{Result, bail, ensure},
    module::{Attribute, AttributeGroup, Span, TypeId},
};

/// LLVM 3.7's attributes, from code 1 up.
#[rustfmt::skip]
const KEYWORDS: [&str; 45] = [
    "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin",
    "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind",
    "optsize", "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq",
    "sspstrong", "sret", "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent",
    "safestack", "argmemonly",
];

/// The codes of those that describe a parameter or a result, and so never a function.
const OF_VALUES: [u64; 13] = [3, 5, 8, 9, 11, 22, 24, 29, 34, 38, 39, 41, 42];
const ALIGN: u64 = 1;
/// Bounds the work of checking a list at each of its uses.
const MAX_PER_RECORD: usize = 1024;

impl Reader<'_> {
    pub(super) fn attribute_groups(&mut self) -> Result<()> {
        while let Some(code) = self.next_record()? {
            ensure!(code == code::GROUP, "record {code} is no attribute group");
            ensure!(self.record.len() <= MAX_PER_RECORD, "an attribute group is too long");
            let [id, slot, _] = self.fields()?;
            let group = self.attribute_group(slot as u32)?;
            self.group_indices.insert(id, self.module.attribute_groups.len());
            self.module.attribute_groups.push(group);
        }
        Ok(())
    }

    fn attribute_group(&mut self, slot: u32) -> Result<AttributeGroup> {
        let (mut rest, start, mut seen) = (self.record[2..].iter().copied(), self.module.attributes.len(), 0u64);
        while let Some(form) = rest.next() {
            let attribute = match form {
                0 | 1 => {
                    let code = rest.next().ok_or_else(too_short)?;
                    let Some(keyword) = KEYWORDS.get((code as usize).wrapping_sub(1)) else {
                        bail!("attribute {code} is not one of LLVM 3.7's");
                    };
                    let fits_both = [ALIGN, code::READ_NONE.into(), code::READ_ONLY.into()].contains(&code);
                    let fits = fits_both || OF_VALUES.contains(&code) != (slot == AttributeGroup::FUNCTION);
                    ensure!(fits, "the attribute `{keyword}` is on the wrong kind of thing");
                    seen |= 1 << code;
                    Attribute::Keyword(keyword, if form == 1 { Some(rest.next().ok_or_else(too_short)?) } else { None })
                }
                3 | 4 => {
                    let ends = rest.clone().filter(|&byte| byte == 0).take(2).count();
                    ensure!(ends > usize::from(form == 4), "an attribute's text has no end");
                    let mut text = || {
                        let bytes = rest.by_ref().take_while(|&byte| byte != 0);
                        Span::append(&mut self.module.text, bytes.map(|byte| byte as u8))
                    };
                    Attribute::Text(text(), if form == 4 { text() } else { Span::default() })
                }
                _ => bail!("an attribute has the unknown form {form}"),
            };
            self.module.attributes.push(attribute);
        }
        let contradiction = 1 << code::READ_NONE | 1 << code::READ_ONLY;
        ensure!(seen & contradiction != contradiction, "something is both `readnone` and `readonly`");
        Ok(AttributeGroup { slot, attributes: Span::since(start, &self.module.attributes) })
    }

    pub(super) fn attribute_lists(&mut self) -> Result<()> {
        while let Some(code) = self.next_record()? {
            ensure!(code == code::LIST, "record {code} is no attribute list");
            ensure!(self.record.len() <= MAX_PER_RECORD, "an attribute list is too long");
            let start = self.module.listed_groups.len();
            for id in &self.record {
                let Some(&group) = self.group_indices.get(id) else {
                    bail!("an attribute list names a group that is not defined")
                };
                self.module.listed_groups.push(group);
            }
            self.module.attribute_lists.push(Span::since(start, &self.module.listed_groups));
        }
        Ok(())
    }

    /// The list that a function or call names, where zero means none.
    pub(super) fn attribute_list(&self, number: u64, function_type: TypeId) -> Result<Option<usize>> {
        let Some(index) = (number as usize).checked_sub(1) else { return Ok(None) };
        let Some(&list) = self.module.attribute_lists.get(index) else {
            bail!("attribute list {number} is not defined");
        };
        let parameters = self.module.types.signature(function_type).1.len();
        let mut slots = self.module[list].iter().map(|&group| self.module.attribute_groups[group].slot);
        let fits = slots.all(|slot| slot == AttributeGroup::FUNCTION || slot as usize <= parameters);
        ensure!(fits, "an attribute is on a parameter that does not exist");
        Ok(Some(index))
    }
}
