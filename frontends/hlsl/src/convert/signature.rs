//! Connecting a shader's parameters to its signatures, by their semantics.

use std::rc::Rc;

use dixel_ir::{
    Result, Semantic, Type, Varying, bail, ensure,
    op::Op,
    vulkan::{self, BuiltIn},
};
use dixel_spec::{
    semantic::{Direction, Interpolation, Normalization},
    triple::{Stage, Stages},
};
use smallvec::smallvec;

use super::{Converter, ports::Port, types::numeric_type};
use crate::{
    arena::Few,
    modifiers::Modifiers,
    symbol::Symbol,
    token::{Orientation, Span},
    types::{Numeric, Scalar, Shape, Ty},
    vulkan::Stated,
};

pub struct Signatures {
    stage: Stage,
    pub varyings: Vec<Varying>,
    /// A hull shader's control points, which both of its functions may name.
    shared: Vec<(Direction, String, Type, Varying)>,
    /// Set for the second of those functions.
    reuses: bool,
    pub system_values: Vec<Op>,
}

impl Signatures {
    pub fn new(stage: Stage) -> Self {
        Self { stage, varyings: Vec::new(), shared: Vec::new(), reuses: false, system_values: Vec::new() }
    }

    pub fn begin_patch_constants(&mut self) {
        self.reuses = true;
        self.system_values.clear();
    }
}

/// What a parameter says of everything in it.
#[derive(Clone, Copy)]
pub struct Site {
    pub direction: Direction,
    pub stream: u8,
    pub is_per_vertex: bool,
    pub modifiers: Modifiers,
    /// How many copies the arrays around it make.
    pub rows: Option<u32>,

    pub span: Span,
    /// The semantic as it is written, and what attributes say for Vulkan.
    pub semantic: Option<Symbol>,
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub built_in: Option<BuiltIn>,
}

impl Site {
    pub fn new(direction: Direction, modifiers: Modifiers, span: Span) -> Self {
        Self {
            direction,
            stream: 0,
            is_per_vertex: false,
            modifiers,
            rows: None,
            span,
            semantic: None,
            location: None,
            index: None,
            built_in: None,
        }
    }

    /// Each declaration states these anew. A struct's members take none from it.
    pub fn with(self, stated: Option<&Stated>) -> Self {
        let (location, index, built_in) = stated.map_or((None, None, None), |it| (it.location, it.index, it.built_in));
        Self { location, index, built_in, ..self }
    }
}

const MAX_ROWS: usize = 32;

/// A semantic's name, and its index in each of the copies that the arrays around a part make.
///
/// Indices count through a type in the order of its memory. So in `struct { float a, b; } s[2] : S`, `a` has the indices
/// 0 and 2, and `b` has 1 and 3.
#[derive(Clone)]
pub struct Label<'s> {
    name: &'s str,
    indices: Few<u32>,
}

impl<'s> Label<'s> {
    pub fn new(name: &'s str, index: u32) -> Self {
        Self { name, indices: smallvec![index] }
    }

    /// That of the elements of an array, each of which has `stride` rows.
    fn repeated(&self, length: u32, stride: u32) -> Result<Self> {
        let copies = self.indices.len().saturating_mul(length as usize);
        ensure!((1..=MAX_ROWS).contains(&copies), "{} must have 1 to {MAX_ROWS} rows", self.name);
        let elements =
            |&first: &u32| (0..length).map(move |element| first.saturating_add(element.saturating_mul(stride)));
        Ok(Self { name: self.name, indices: self.indices.iter().flat_map(elements).collect() })
    }

    fn advance(&mut self, rows: u32) {
        for index in &mut self.indices {
            *index = index.saturating_add(rows);
        }
    }
}

/// The system values that are in no signature.
fn system_value(name: &str, stage: Stage) -> Option<(Op, Stages, Numeric)> {
    use Stage::*;
    let (uint, uints) = (Numeric::new(Scalar::Uint, Shape::Scalar), Numeric::new(Scalar::Uint, Shape::Vector(3)));
    let only = |stage| Stages::of(&[stage]);
    Some(
        match name
            .get(..3)
            .filter(|prefix| prefix.eq_ignore_ascii_case("SV_"))
            .map(|_| name[3..].to_ascii_lowercase())?
            .as_str()
        {
            "dispatchthreadid" => (Op::ThreadId, Stages::THREAD_GROUP, uints),
            "groupid" => (Op::GroupId, Stages::THREAD_GROUP, uints),
            "groupthreadid" => (Op::ThreadIdInGroup, Stages::THREAD_GROUP, uints),
            "groupindex" => (Op::ThreadIndexInGroup, Stages::THREAD_GROUP, uint),
            "viewid" => (Op::ViewId, Stages::of(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh]), uint),
            "startvertexlocation" => (Op::StartVertex, only(Vertex), uint.of(Scalar::Int)),
            "startinstancelocation" => (Op::StartInstance, only(Vertex), uint),
            "coverage" => (Op::Coverage, only(Pixel), uint),
            "innercoverage" => (Op::InnerCoverage, only(Pixel), uint),
            "gsinstanceid" => (Op::GeometryInstance, only(Geometry), uint),
            "primitiveid" if matches!(stage, Hull | Domain) => (Op::PatchId, only(stage), uint),
            "outputcontrolpointid" => (Op::ControlPointId, only(Hull), uint),
            "domainlocation" => (Op::DomainLocation, only(Domain), uints.of(Scalar::Float)),
            _ => return None,
        },
    )
}

/// What Direct3D 9's semantics are called now.
pub fn modernized(name: &str, stage: Stage, direction: Direction) -> &str {
    match (stage, direction, name.to_ascii_uppercase().as_str()) {
        (Stage::Pixel, Direction::Output, "COLOR") => "SV_Target",
        (Stage::Pixel, Direction::Output, "DEPTH") => "SV_Depth",
        (Stage::Pixel, Direction::Input, "VFACE") => "SV_IsFrontFace",
        (Stage::Pixel, Direction::Input, "VPOS") | (Stage::Vertex, Direction::Output, "POSITION") => "SV_Position",
        _ => name,
    }
}

fn interpolation(modifiers: Modifiers) -> Result<Option<Interpolation>> {
    use Interpolation::*;
    use Modifiers as M;
    let modifiers = modifiers & M::INTERPOLATION;
    if modifiers.contains(M::NOINTERPOLATION) {
        ensure!(
            modifiers == M::NOINTERPOLATION,
            "`nointerpolation` excludes `{}`",
            (modifiers - M::NOINTERPOLATION).name()
        );
        return Ok(Some(Flat));
    }
    let [perspective, linear] = match modifiers {
        _ if modifiers.is_empty() => return Ok(None),
        _ if modifiers.contains(M::SAMPLE) => [PerspectiveSample, LinearSample],
        _ if modifiers.contains(M::CENTROID) => [PerspectiveCentroid, LinearCentroid],
        _ => [Perspective, Linear],
    };
    Ok(Some(if modifiers.contains(M::NOPERSPECTIVE) { linear } else { perspective }))
}

impl Converter<'_> {
    pub(super) fn connect(
        &mut self,
        signatures: &mut Signatures,
        site: Site,
        ty: Ty,
        semantic: Option<Symbol>,
    ) -> Result<Port> {
        self.at(site.span);
        let Some(semantic) = semantic else { return self.port(signatures, site, ty, None) };
        let text = &self.symbols[semantic];
        let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let Ok(index) = (if name == text { Ok(0) } else { text[name.len()..].parse() }) else {
            bail!("the index of {text} is too large")
        };
        let mut label = Label::new(name, index);
        if let Some(copies) = site.rows {
            label = label.repeated(copies, self.rows_in(ty)?)?;
        }
        self.port(signatures, Site { semantic: Some(semantic), ..site }, ty, Some(label))
    }

    /// Vulkan's varyings hold a matrix row by row, unless it is one column.
    pub(super) fn in_port(&self, ty: Numeric) -> Numeric {
        match ty.shape {
            _ if !self.is_for_vulkan() => ty,
            Shape::Matrix(_, 1) => Numeric { orientation: Some(Orientation::ColumnMajor), ..ty },
            Shape::Matrix(..) => Numeric { orientation: Some(Orientation::RowMajor), ..ty },
            Shape::Scalar | Shape::Vector(_) => ty,
        }
    }

    fn rows_in(&mut self, ty: Ty) -> Result<u32> {
        let (element, count) = self.types.innermost(ty);
        let rows = match element {
            Ty::Struct(id) => self.types.structs[id].members().try_fold(0u32, |sum, member| {
                self.nested(|this| this.rows_in(member.ty)).map(|rows| sum.saturating_add(rows))
            })?,
            _ => element.numeric().map_or(1, |numeric| self.layouts.vectors(self.in_port(numeric)).1),
        };
        Ok(rows.saturating_mul(count.unwrap_or(1)))
    }

    /// The port of a part of an aggregate, after which `label` is that of the next part.
    fn next_port(&mut self, signatures: &mut Signatures, site: Site, ty: Ty, label: &mut Label) -> Result<Port> {
        let port = self.nested(|this| this.port(signatures, site, ty, Some(label.clone())))?;
        label.advance(self.rows_in(ty)?);
        Ok(port)
    }

    pub(super) fn port(
        &mut self,
        signatures: &mut Signatures,
        site: Site,
        ty: Ty,
        label: Option<Label>,
    ) -> Result<Port> {
        match (ty, self.types.arithmetic(ty), label) {
            (Ty::Array(id), _, mut label) => {
                let array = self.types.arrays[id];
                let Some(length) = array.length else { bail!("the length of an input or output must be stated") };
                if (signatures.stage, site.direction) == (Stage::Pixel, Direction::Output)
                    && !self.is_for_vulkan()
                    && let Some(label) = &mut label
                {
                    let targets =
                        (0..length).map(|_| self.next_port(signatures, site, array.element, label).map(Rc::new));
                    return targets.collect::<Result<_>>().map(Port::Targets);
                }
                let stride = self.rows_in(array.element)?;
                let label = label.map(|label| label.repeated(length, stride)).transpose()?;
                let site = Site { rows: Some(site.rows.unwrap_or(1).saturating_mul(length)), ..site };
                self.port(signatures, site, array.element, label)
            }
            (Ty::Struct(id), _, mut label) => {
                let members = self.types.structs[id].members().map(|field| {
                    // A member's own interpolation wins, but the semantic of what holds it.
                    let has_own = field.modifiers.intersects(Modifiers::INTERPOLATION);
                    let inherited = if has_own { site.modifiers - Modifiers::INTERPOLATION } else { site.modifiers };
                    let site = Site { modifiers: inherited | field.modifiers, span: field.span, ..site }
                        .with(field.vulkan.as_deref());
                    self.spend(1)?;
                    let port = match &mut label {
                        Some(label) => self.next_port(signatures, site, field.ty, label),
                        None => self.connect(signatures, site, field.ty, field.semantic),
                    };
                    port.map(Rc::new)
                });
                members.collect::<Result<_>>().map(Port::Struct)
            }
            (_, Some(numeric), Some(label)) => self.leaf(signatures, site, self.in_port(numeric), label),
            (_, Some(_), None) => bail!("an input or output of a shader needs a semantic"),
            _ => bail!("`{}` cannot be an input or output of a shader", self.types.display(ty)),
        }
    }

    fn leaf(&mut self, signatures: &mut Signatures, site: Site, ty: Numeric, label: Label) -> Result<Port> {
        let (name, index) = (label.name, label.indices[0]);
        let (stage, Site { direction, .. }) = (signatures.stage, site);
        let is_read = direction == Direction::Input || (stage, direction) == (Stage::Domain, Direction::PatchConstant);
        if let Some((op, stages, given)) =
            system_value(name, stage).filter(|_| is_read && !site.is_per_vertex && site.built_in.is_none())
        {
            ensure!(stages.contains(stage) && index == 0, "a {stage} shader has no input {name}{index}");
            let is_like =
                ty.scalar.is_float() == given.scalar.is_float() && ty.scalar.bits() != 64 && ty.scalar != Scalar::Bool;
            let fits =
                is_like && site.rows.is_none() && !matches!(ty.shape, Shape::Matrix(..)) && ty.count() <= given.count();
            ensure!(fits, "{name} is `{given}`, not `{ty}`");
            ensure!(stage == Stage::Compute || !signatures.system_values.contains(&op), "the shader has {name} twice");
            signatures.system_values.push(op);
            return Ok(Port::System(op, given));
        }
        let is_alone = direction == Direction::Input && !site.is_per_vertex && site.built_in.is_none();
        let may_be_alone =
            stage != Stage::Hull && (stage != Stage::Geometry || name.eq_ignore_ascii_case("SV_PrimitiveID"));
        ensure!(!is_alone || may_be_alone, "in a {stage} shader, {name} belongs to a vertex of the input");

        let (vector, count) = self.layouts.vectors(ty);
        let rows = if matches!(ty.shape, Shape::Matrix(..)) {
            Some(site.rows.unwrap_or(1).saturating_mul(count))
        } else {
            site.rows
        };
        let data = rows.map_or(Ok(numeric_type(vector)), |rows| self.b.array_type(numeric_type(vector), rows))?;
        let name = if self.options.backwards_compatible { modernized(name, stage, direction) } else { name };
        let text = format!("{name}{index}");
        let id = self.varying(signatures, site, text, &label.repeated(count, 1)?.indices, data, ty.normalization)?;
        if self.is_for_vulkan() {
            let Site { location, index: blend_index, built_in, .. } = site;
            let written =
                site.semantic.map(|semantic| &self.symbols[semantic]).filter(|&written| index == 0 && written == name);
            let spelling = Some(written.map_or_else(|| format!("{name}{index}"), str::to_owned));
            let is_matrix = matches!(ty.shape, Shape::Matrix(..)) && site.rows.is_none();
            let port =
                vulkan::Port { spelling, location, index: blend_index, built_in, is_matrix, ..vulkan::Port::default() };
            self.vulkan.interface.ports.get_or_insert_with(id, || port);
        }
        Ok(Port::Varying { id, has_rows: rows.is_some(), is_precise: site.modifiers.contains(Modifiers::PRECISE) })
    }

    fn varying(
        &mut self,
        signatures: &mut Signatures,
        site: Site,
        text: String,
        indices: &[u32],
        ty: Type,
        normalization: Option<Normalization>,
    ) -> Result<Varying> {
        let is_same =
            |known: &&(Direction, String, _, _)| known.0 == site.direction && known.1.eq_ignore_ascii_case(&text);
        match signatures.shared.iter().find(is_same).filter(|_| signatures.reuses) {
            Some(&(.., known, id)) if known == ty => return Ok(id),
            Some(_) => bail!("{text} has another type in the hull shader's main function"),
            None => ensure!(
                !signatures.reuses || site.direction != Direction::Output,
                "the hull shader's main function has no output {text}"
            ),
        }
        // DXC does not count normalised floats among the types that are interpolated by default.
        let interpolation = interpolation(site.modifiers)?.or(normalization.map(|_| Interpolation::Flat));
        let semantic = Semantic::new(&text).with_stream(site.stream).with_normalization(normalization);
        let mut semantic = interpolation.into_iter().fold(semantic, Semantic::with_interpolation);
        if indices.windows(2).any(|pair| pair[1] - pair[0] != 1) {
            semantic = semantic.with_row_indices(indices.to_vec());
        }
        let id = self.b.varying(site.direction, semantic, ty)?;
        signatures.varyings.push(id);
        if signatures.stage == Stage::Hull && !signatures.reuses {
            signatures.shared.push((site.direction, text, ty, id));
        }
        Ok(id)
    }
}
