//! Connecting a shader's parameters to its signatures, by their semantics.

use std::rc::Rc;

use dixel_ir::{Result, Semantic, Type, Varying, bail, ensure, op::Op};
use dixel_spec::{
    semantic::{Direction, Interpolation, Normalization},
    triple::{Stage, Stages},
};

use super::{Converter, ports::Port, types::numeric_type};
use crate::{
    modifiers::Modifiers,
    symbol::Symbol,
    token::Span,
    types::{Numeric, Scalar, Shape, Ty},
};

pub struct Signatures {
    stage: Stage,
    pub varyings: Vec<Varying>,
    /// A hull shader's control points, which both of its functions may name.
    shared: Vec<(Direction, String, Type, Varying)>,
    /// Set for the second of those functions.
    reuses: bool,
    system_values: Vec<Op>,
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
}

/// A semantic's name, and the index of the next row that takes it.
type Label<'s> = (&'s str, u32);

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
fn modernized(name: &str, stage: Stage, direction: Direction) -> &str {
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

impl<'a> Converter<'a> {
    pub(super) fn connect(
        &mut self,
        signatures: &mut Signatures,
        site: Site,
        ty: Ty,
        semantic: Option<Symbol>,
    ) -> Result<Port> {
        self.at(site.span);
        let Some(semantic) = semantic else { return self.port(signatures, site, ty, &mut None) };
        let text = &self.symbols[semantic];
        let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let Ok(index) = (if name == text { Ok(0) } else { text[name.len()..].parse() }) else {
            bail!("the index of {text} is too large")
        };
        self.port(signatures, site, ty, &mut Some((name, index)))
    }

    fn port(&mut self, signatures: &mut Signatures, site: Site, ty: Ty, label: &mut Option<Label<'a>>) -> Result<Port> {
        match (ty, self.types.arithmetic(ty), &mut *label) {
            (Ty::Array(id), ..) => {
                let array = self.types.arrays[id];
                let Some(length) = array.length else { bail!("the length of an input or output must be stated") };
                if (signatures.stage, site.direction) == (Stage::Pixel, Direction::Output) && label.is_some() {
                    let targets = (0..length)
                        .map(|_| self.nested(|this| this.port(signatures, site, array.element, label)).map(Rc::new));
                    return targets.collect::<Result<_>>().map(Port::Targets);
                }
                self.port(
                    signatures,
                    Site { rows: Some(site.rows.unwrap_or(1).saturating_mul(length)), ..site },
                    array.element,
                    label,
                )
            }
            (Ty::Struct(id), ..) => {
                let declared = &self.types.structs[id];
                let interleaves = label.is_some() && site.rows.unwrap_or(1) > 1 && declared.members().nth(1).is_some();
                ensure!(
                    !interleaves,
                    "one semantic for an array of structs is not supported; give each member its own"
                );
                let members = declared.members().map(|field| {
                    // A member's own interpolation wins, but the semantic of what holds it.
                    let has_own = field.modifiers.intersects(Modifiers::INTERPOLATION);
                    let inherited = if has_own { site.modifiers - Modifiers::INTERPOLATION } else { site.modifiers };
                    let site = Site { modifiers: inherited | field.modifiers, span: field.span, ..site };
                    self.spend(1)?;
                    let port = if label.is_some() {
                        self.port(signatures, site, field.ty, label)
                    } else {
                        self.connect(signatures, site, field.ty, field.semantic)
                    };
                    port.map(Rc::new)
                });
                members.collect::<Result<_>>().map(Port::Struct)
            }
            (_, Some(numeric), Some(label)) => self.leaf(signatures, site, numeric, label),
            (_, Some(_), None) => bail!("an input or output of a shader needs a semantic"),
            _ => bail!("`{}` cannot be an input or output of a shader", self.types.display(ty)),
        }
    }

    fn leaf(
        &mut self,
        signatures: &mut Signatures,
        site: Site,
        ty: Numeric,
        (name, index): &mut Label,
    ) -> Result<Port> {
        let (stage, Site { direction, .. }) = (signatures.stage, site);
        let is_read = direction == Direction::Input || (stage, direction) == (Stage::Domain, Direction::PatchConstant);
        if let Some((op, stages, given)) = system_value(name, stage).filter(|_| is_read && !site.is_per_vertex) {
            ensure!(stages.contains(stage) && *index == 0, "a {stage} shader has no input {name}{index}");
            let is_like =
                ty.scalar.is_float() == given.scalar.is_float() && ty.scalar.bits() != 64 && ty.scalar != Scalar::Bool;
            let fits =
                is_like && site.rows.is_none() && !matches!(ty.shape, Shape::Matrix(..)) && ty.count() <= given.count();
            ensure!(fits, "{name} is `{given}`, not `{ty}`");
            ensure!(stage == Stage::Compute || !signatures.system_values.contains(&op), "the shader has {name} twice");
            signatures.system_values.push(op);
            return Ok(Port::System(op, given));
        }
        let is_alone = direction == Direction::Input && !site.is_per_vertex;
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
        *index = index.saturating_add(rows.unwrap_or(1));
        let id = self.varying(signatures, site, text, data, ty.normalization)?;
        Ok(Port::Varying { id, has_rows: rows.is_some(), is_precise: site.modifiers.contains(Modifiers::PRECISE) })
    }

    fn varying(
        &mut self,
        signatures: &mut Signatures,
        site: Site,
        text: String,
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
        let semantic = interpolation.into_iter().fold(semantic, Semantic::with_interpolation);
        let id = self.b.varying(site.direction, semantic, ty)?;
        signatures.varyings.push(id);
        if signatures.stage == Stage::Hull && !signatures.reuses {
            signatures.shared.push((site.direction, text, ty, id));
        }
        Ok(id)
    }
}
