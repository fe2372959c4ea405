//! The nodes of work graphs: what they declare, and their records.

use dixel_ir::{Node, NodePort, NodeType, Pipeline, Result, Space, Type, Value, bail, ensure, op::Op};
use dixel_spec::node::{IoFlags, IoKind, Launch};

use super::{
    Converter,
    pipeline::{integers, named, text},
    place::{Home, Place},
};
use crate::{
    constant::Constant,
    tree::{Argument, Attribute, ExprId, FunctionId, LocalId},
    types::{Coherence, StructId, Ty},
};

/// The name and index in `[NodeID]` or `[NodeShareInputOf]`.
fn node_id(attribute: &Attribute) -> Result<(&str, u32)> {
    match &attribute.arguments[..] {
        [Argument::Text(name)] => Ok((name, 0)),
        &[Argument::Text(ref name), Argument::Number(Constant::Integer(index))] if let Ok(index) = index.try_into() => {
            Ok((name, index))
        }
        _ => bail!("`{}` takes a name, and perhaps an index", attribute.name),
    }
}

fn grid(attribute: &Attribute) -> Result<[u32; 3]> {
    integers(attribute).map(|sides| [sides[0], sides[1], sides[2]])
}

impl<'a> Converter<'a> {
    pub(super) fn node_type(&mut self, kind: IoKind, element: Ty) -> Result<Type> {
        let record = self.payload_type(element)?;
        let mut node = match kind {
            IoKind::Output | IoKind::EmptyOutput => NodeType::output(record),
            IoKind::OutputArray | IoKind::EmptyOutputArray => NodeType::output_array(record),
            IoKind::ThreadOutputRecords | IoKind::GroupOutputRecords => NodeType::records(record),
            _ if kind.flags().contains(IoFlags::READ_WRITE) => NodeType::input(record).writable(),
            _ => NodeType::input(record),
        };
        if self.types.tracks_sharing(element) {
            node = node.tracking_sharing();
        }
        self.b.node_type(node)
    }

    /// A record, or one output of an array, of type `ty`.
    pub(super) fn node_element(&mut self, whole: ExprId, kind: IoKind, index: ExprId, ty: Ty) -> Result<Place> {
        let [whole, index] = [self.values(&[whole])?[0], self.values(&[index])?[0]];
        if kind.flags().contains(IoFlags::ARRAY) {
            return Ok(Place::new(ty, Home::Value(self.b.output_at(whole, index)?)));
        }
        let space = if kind.flags().contains(IoFlags::READ_WRITE) { Space::Record } else { Space::Payload };
        let pointer = self.b.record(whole, index)?;
        Ok(self.payload_at(ty, pointer, space))
    }

    pub(super) fn allocate_records(&mut self, kind: IoKind, output: Value, count: Value) -> Result<Value> {
        match kind {
            IoKind::GroupOutputRecords => self.b.allocate_group_records(output, count),
            _ => self.b.allocate_records(output, count),
        }
    }

    /// The parameters that the IR's function takes: the input, and then the outputs.
    pub(super) fn node_parameters(&self, id: FunctionId) -> Vec<(LocalId, IoKind)> {
        let with_kind = |&local: &LocalId| Some((local, self.types.node_kind(self.program.locals[local].ty)?));
        let mut parameters: Vec<_> = self.program.functions[id].parameters.iter().filter_map(with_kind).collect();
        parameters.sort_by_key(|(_, kind)| kind.flags().contains(IoFlags::OUTPUT));
        parameters
    }

    fn launch(&mut self, id: FunctionId) -> Result<Launch> {
        match self.attribute(id, "nodelaunch") {
            Some(_) => self.choice(id, "nodelaunch", &named()),
            None => Ok(Launch::Broadcasting),
        }
    }

    pub(super) fn node_pipeline(&mut self, id: FunctionId) -> Result<Pipeline> {
        let launch = self.launch(id)?;
        let is_implied = launch == Launch::Thread && self.attribute(id, "numthreads").is_none();
        Ok(Pipeline::Node { launch, threads: if is_implied { [1; 3] } else { self.threads(id)? } })
    }

    /// `system_values` are those that its parameters ask for.
    pub(super) fn node(&mut self, id: FunctionId, system_values: &[Op]) -> Result<Node> {
        let launch = self.launch(id)?;
        let is_within_group = |op: &Op| matches!(op, Op::ThreadIdInGroup | Op::ThreadIndexInGroup);
        ensure!(
            launch != Launch::Thread || system_values.is_empty(),
            "a node with a thread launch has no system values"
        );
        ensure!(
            launch != Launch::Coalescing || system_values.iter().all(is_within_group),
            "a coalescing node has only SV_GroupThreadID and SV_GroupIndex"
        );
        let mut node = Node::new();
        for attribute in &self.program.functions[id].attributes {
            self.at(attribute.span);
            node = match attribute.name {
                "nodeid" => node_id(attribute).map(|(name, index)| node.with_id(name, index))?,
                "nodeshareinputof" => node_id(attribute).map(|(name, index)| node.sharing_input_of(name, index))?,
                "nodeisprogramentry" => node.program_entry(),
                "nodelocalrootargumentstableindex" => node.with_local_root_table_index(integers(attribute)?[0]),
                "nodedispatchgrid" => node.with_grid(grid(attribute)?),
                "nodemaxdispatchgrid" => node.with_max_grid(grid(attribute)?),
                "nodemaxrecursiondepth" => node.with_max_recursion(integers(attribute)?[0]),
                _ => node,
            };
        }
        let parameters = self.node_parameters(id);
        let inputs = parameters.partition_point(|(_, kind)| kind.flags().contains(IoFlags::INPUT));
        for (position, &(parameter, kind)) in parameters.iter().enumerate() {
            self.at(self.program.locals[parameter].span);
            ensure!(position == 0 || position >= inputs, "a node has at most one input");
            let port = if position < inputs {
                self.input_port(parameter, kind, launch)?
            } else {
                self.output_port(parameter, kind, &parameters[inputs..])?
            };
            node = node.with_port(self.with_grid_member(port, parameter)?);
        }
        for &parameter in &self.program.functions[id].parameters {
            if self.types.node_kind(self.program.locals[parameter].ty).is_none()
                && let [attribute, ..] = self.parameter_attributes(parameter)
            {
                self.at(attribute.span);
                bail!("only a node's input or output has `{}`", attribute.name);
            }
        }
        Ok(node)
    }

    fn parameter_attributes(&self, parameter: LocalId) -> &'a [Attribute] {
        self.program.parameter_attributes.get(&parameter).map_or(&[], |attributes| attributes)
    }

    fn input_port(&mut self, parameter: LocalId, kind: IoKind, launch: Launch) -> Result<NodePort> {
        ensure!(kind.launch() == Some(launch), "a node with a {launch} launch cannot take a `{kind}`");
        let mut port = NodePort::input();
        if let Some(input) = self.types.as_object(self.program.locals[parameter].ty) {
            ensure!(
                kind == IoKind::RwDispatchInput || !self.types.tracks_sharing(input.element),
                "a record with `[NodeTrackRWInputSharing]` comes in only as a `RWDispatchNodeInputRecord`"
            );
            if input.coherence == Coherence::Global {
                port = port.globally_coherent();
            }
        }
        for attribute in self.parameter_attributes(parameter) {
            self.at(attribute.span);
            ensure!(attribute.name == "maxrecords", "a node's input cannot have `{}`", attribute.name);
            port = port.with_max_records(integers(attribute)?[0]);
        }
        Ok(port)
    }

    fn output_port(&mut self, parameter: LocalId, kind: IoKind, outputs: &[(LocalId, IoKind)]) -> Result<NodePort> {
        let is_records = matches!(kind, IoKind::ThreadOutputRecords | IoKind::GroupOutputRecords);
        ensure!(!is_records, "a node cannot take `{kind}`; it gets them from a `NodeOutput`");
        let (program, symbols, attributes) = (self.program, self.symbols, self.parameter_attributes(parameter));
        let name_of = |output: LocalId| &symbols[program.locals[output].name];
        let (name, index) = match attributes.iter().rfind(|attribute| attribute.name == "nodeid") {
            Some(attribute) => node_id(attribute)?,
            None => (name_of(parameter), 0),
        };
        let is_unbounded = attributes.iter().any(|attribute| attribute.name == "unboundedsparsenodes");
        let mut port = NodePort::output(name, index);
        for attribute in attributes {
            self.at(attribute.span);
            port = match attribute.name {
                "nodeid" => port,
                "maxrecords" => port.with_max_records(integers(attribute)?[0]),
                "maxrecordssharedwith" => {
                    let other = text(attribute)?;
                    let Some(position) = outputs.iter().position(|&(output, _)| name_of(output) == other) else {
                        bail!("the node has no output `{other}`")
                    };
                    port.sharing_budget_with(position as u32)
                }
                "allowsparsenodes" => port.sparse(),
                "unboundedsparsenodes" => port.sparse().with_array_size(NodePort::UNBOUNDED),
                "nodearraysize" => {
                    let size = match attribute.arguments[0] {
                        Argument::Number(Constant::Integer(-1)) => NodePort::UNBOUNDED,
                        _ => integers(attribute)?[0],
                    };
                    ensure!(!is_unbounded || size == NodePort::UNBOUNDED, "an unbounded array of outputs has no size");
                    port.with_array_size(size)
                }
                other => bail!("a node's output cannot have `{other}`"),
            };
        }
        Ok(port)
    }

    fn with_grid_member(&mut self, port: NodePort, parameter: LocalId) -> Result<NodePort> {
        let mut paths = Vec::new();
        if let Some(Ty::Struct(record)) = self.types.as_object(self.program.locals[parameter].ty).map(|it| it.element) {
            self.find_grid_members(record, &mut Vec::new(), &mut paths)?;
        }
        ensure!(paths.len() <= 1, "a record has only one SV_DispatchGrid");
        Ok(match paths.first() {
            Some(path) => port.with_grid_member(path),
            None => port,
        })
    }

    /// A path has the positions among the members that take room.
    fn find_grid_members(&mut self, id: StructId, path: &mut Vec<u32>, found: &mut Vec<Vec<u32>>) -> Result<()> {
        let members: Vec<_> = self.types.structs[id].members().filter(|member| self.takes_room(member)).collect();
        for (position, member) in (0..).zip(members) {
            path.push(position);
            if member.semantic.is_some_and(|semantic| self.symbols[semantic] == *"SV_DispatchGrid") {
                found.push(path.clone());
            } else if let Ty::Struct(inner) = member.ty {
                self.nested(|this| this.find_grid_members(inner, path, found))?;
            }
            path.pop();
        }
        Ok(())
    }
}
