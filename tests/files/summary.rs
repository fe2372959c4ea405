//! A short and stable form of a listing: features, code and metadata, with no hash and no numbered nodes.

use std::{collections::HashMap, sync::LazyLock};

use regex::{Captures, Regex};

/// Named metadata that only repeats the arguments, or the compiler's version.
const UNINFORMATIVE: [&str; 4] = ["!llvm.ident", "!dx.version", "!dx.valver", "!dx.shaderModel"];
/// A node of metadata that is longer gets a line for each operand.
const WIDTH: usize = 140;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new("[!#][0-9]+").unwrap());
/// The overload, the arguments after the opcode, any attachments, and the name that the listing gives the opcode.
static OPERATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"call [^@]* @dx\.op\.[a-zA-Z0-9]+([.a-zA-Z0-9_]*)\(i32 [0-9]+(?:, )?([^;]*)  ; ([a-zA-Z0-9]+)";
    Regex::new(pattern).unwrap()
});

/// The text of each numbered node of metadata, and of each group of attributes.
struct Definitions<'a>(HashMap<&'a str, &'a str>);

impl<'a> Definitions<'a> {
    fn read(listing: &'a str) -> Self {
        let lines = listing.lines().filter_map(|line| line.trim_start_matches("attributes ").split_once(" = "));
        Self(lines.filter(|(name, _)| name.starts_with(['!', '#'])).collect())
    }

    /// Replaces each reference by what it names. `own` is the node that `text` defines, which a loop's hint names.
    fn inline(&self, text: &str, own: &str) -> String {
        let replace = |found: &Captures| match self.0.get(&found[0]) {
            _ if &found[0] == own => "self".to_owned(),
            Some(definition) => self.inline(definition, &found[0]),
            None => found[0].to_owned(),
        };
        REFERENCE.replace_all(text, replace).into_owned()
    }

    /// As [`Self::inline`], over several lines if it is long.
    fn lay_out(&self, text: &str, indent: &str) -> String {
        let flat = self.inline(text, "").replace("i32 ", "").replace("!{", "{").replace("!\"", "\"");
        let node = self.0.get(text).unwrap_or(&text);
        let operands = node.strip_prefix("!{").and_then(|rest| rest.strip_suffix('}'));
        let Some(operands) = operands.filter(|_| flat.len() > WIDTH && REFERENCE.is_match(node)) else { return flat };
        let mut lines = vec![String::new()];
        let deeper = format!("{indent}  ");
        for operand in operands.split(", ") {
            let text = self.lay_out(operand, &deeper);
            let last = lines.last_mut().unwrap();
            if last.is_empty() || !last.contains('\n') && last.len() + text.len() < WIDTH / 2 {
                *last += &format!("{}{text},", if last.is_empty() { "" } else { " " });
            } else {
                lines.push(format!("{text},"));
            }
        }
        format!("{{{}}}", lines.join(&format!("\n{deeper}")).trim_end_matches(','))
    }
}

/// The named metadata of a listing, with each node written in place.
fn named_metadata(listing: &str) -> Vec<(&str, String)> {
    let mut definitions = Definitions::read(listing);
    let nodes = listing.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
    let mut named = Vec::new();
    for (name, node) in nodes.filter(|(name, _)| !REFERENCE.is_match(name) && !UNINFORMATIVE.contains(name)) {
        let only_operand = node.strip_prefix("!{").unwrap().strip_suffix('}').filter(|it| !it.contains(','));
        named.push((name, definitions.lay_out(only_operand.unwrap_or(node), "")));
        // Entry points refer to the resources again.
        if name == "!dx.resources" {
            definitions.0.insert(only_operand.unwrap(), "!dx.resources");
        }
    }
    named
}

/// `reflection` is the listing of the STAT part. Its resources and annotations take the place of the program's.
pub fn of(listing: &str, reflection: &str) -> String {
    let definitions = Definitions::read(listing);
    let features = listing.lines().skip_while(|line| !line.contains("requires additional")).skip(1);
    let features = features.map_while(|line| line.strip_prefix(";  "));
    let mut lines: Vec<_> = features.map(|feature| format!("; requires {}", feature.trim())).collect();

    let code = listing.lines().skip_while(|line| !line.starts_with("target triple")).skip(1);
    let code = code.filter(|line| !line.starts_with('!') && !is_boilerplate(line));
    lines.extend(code.map(|line| definitions.inline(&shortened(line), "")));

    let mut fuller = named_metadata(reflection);
    fuller.retain(|(name, _)| ["!dx.resources", "!dx.typeAnnotations"].contains(name));
    let own = named_metadata(listing).into_iter().filter(|(name, _)| fuller.iter().all(|(other, _)| other != name));
    lines.extend(fuller.iter().cloned().chain(own).map(|(name, node)| format!("{name} = {node}")));
    lines.join("\n") + "\n"
}

fn is_boilerplate(line: &str) -> bool {
    line.is_empty()
        || ["; Function Attrs", "attributes ", "%dx.types."].iter().any(|start| line.starts_with(start))
        || line.starts_with("declare ") && line.contains(" @dx.op.")
}

fn shortened(line: &str) -> String {
    let code = line.split("; preds").next().unwrap().trim_end();
    OPERATION.replace(code, "${3}${1}(${2}").replace("%dx.types.Handle ", "").replace("%dx.types.", "%")
}
