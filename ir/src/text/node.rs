//! What a node declares, as arguments of its entry point's term.

use dixel_spec::node::NodeId;

use super::{list, quoted, term::Term};
use crate::{Node, NodePort, Result};

fn write_id(id: &NodeId) -> String {
    format!("node({}, {})", quoted(&id.name), id.index)
}

fn read_id(term: &mut Term) -> Result<NodeId> {
    if term.head.text != "node" {
        return Err(term.head.unexpected("`node`"));
    }
    Ok(NodeId { name: term.next("a name")?.read(Term::text)?, index: term.next("an index")?.read(Term::number)? })
}

/// A number that is left out if it is zero.
fn count(key: &str, number: u32) -> Option<String> {
    (number != 0).then(|| format!("{key}: {number}"))
}

pub fn write(node: &Node) -> impl Iterator<Item = String> {
    let fields = [
        node.id.as_ref().map(|id| format!("id: {}", write_id(id))),
        node.is_program_entry.then(|| "program_entry".to_owned()),
        node.local_root_table_index.map(|index| format!("local_root_table_index: {index}")),
        node.shares_input_of.as_ref().map(|id| format!("shares_input_of: {}", write_id(id))),
        node.grid.map(|groups| format!("grid: {groups:?}")),
        node.max_grid.map(|groups| format!("max_grid: {groups:?}")),
        count("max_recursion", node.max_recursion),
        (!node.ports.is_empty()).then(|| format!("ports: {}", list(node.ports.iter().map(write_port)))),
    ];
    fields.into_iter().flatten()
}

fn write_port(port: &NodePort) -> String {
    let fields = [
        port.target.as_ref().map(write_id),
        count("max_records", port.max_records),
        port.shares_budget_with.map(|output| format!("shares_budget_with: {output}")),
        count("array_size", port.array_size),
        port.is_sparse.then(|| "sparse".to_owned()),
        port.is_coherent.then(|| "globally_coherent".to_owned()),
        (!port.grid_member.is_empty()).then(|| format!("grid_member: {}", list(&port.grid_member))),
    ];
    let head = if port.target.is_some() { "output" } else { "input" };
    format!("{head}({})", Vec::from_iter(fields.into_iter().flatten()).join(", "))
}

pub fn read(term: &mut Term) -> Result<Node> {
    Ok(Node {
        id: term.optional("id", read_id)?,
        is_program_entry: term.switch("program_entry"),
        local_root_table_index: term.optional("local_root_table_index", Term::number)?,
        shares_input_of: term.optional("shares_input_of", read_id)?,
        grid: term.optional("grid", |groups| groups.triple(Term::number))?,
        max_grid: term.optional("max_grid", |groups| groups.triple(Term::number))?,
        max_recursion: term.optional("max_recursion", Term::number)?.unwrap_or(0),
        ports: term.optional("ports", |ports| ports.list(read_port))?.unwrap_or_default(),
    })
}

fn read_port(term: &mut Term) -> Result<NodePort> {
    let target = match term.head.text {
        "input" => None,
        "output" => Some(term.next("the node that it leads to")?.read(read_id)?),
        _ => return Err(term.head.unexpected("`input` or `output`")),
    };
    Ok(NodePort {
        target,
        max_records: term.optional("max_records", Term::number)?.unwrap_or(0),
        shares_budget_with: term.optional("shares_budget_with", Term::number)?,
        array_size: term.optional("array_size", Term::number)?.unwrap_or(0),
        is_sparse: term.switch("sparse"),
        is_coherent: term.switch("globally_coherent"),
        grid_member: term.optional("grid_member", |path| path.list(Term::number))?.unwrap_or_default(),
    })
}
