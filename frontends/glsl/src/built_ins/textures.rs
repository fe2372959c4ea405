//! The functions of textures and images. A name is made of words, each of which adds a parameter.

use dixel_preprocessor::{
    report::{Result, require},
    token::Span,
};
use dixel_spec::triple::Stage;
use spirv::{Dim, ImageOperands, Op};

use super::{atomics, table::ATOMICS};
use crate::{
    expressions::{Argument, Expr, by_kind},
    parser::Parser,
    types::{Base, Form, Image, Ty},
    writer::Id,
};

/// Those that are suggested for a misspelt one, and that get a message about their arguments.
pub const NAMES: &str = "texture textureProj textureLod textureOffset textureProjOffset textureLodOffset textureProjLod \
    textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset textureGather textureGatherOffset \
    textureGatherOffsets textureSize textureQueryLod textureQueryLevels textureSamples texelFetch texelFetchOffset imageLoad \
    imageStore imageSize imageSamples imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor \
    imageAtomicExchange imageAtomicCompSwap imageAtomicLoad imageAtomicStore subpassLoad \
    sparseTextureARB sparseTextureLodARB sparseTexelFetchARB textureClampARB";

/// What an argument after the image is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// An operand in its own right.
    Plain,
    Coordinates,
    Reference,
    Extra(ImageOperands),
    /// Where a sparse form puts its texel.
    Texel,
    /// The scope of an atomic operation, or bits of its semantics.
    Order,
}

pub struct Call {
    op: Op,
    image: Image,
    parameters: Vec<(Role, Ty)>,
    result: Ty,
    projects: bool,
    is_sparse: bool,
}

pub fn resolve(name: &str, types: &[Ty]) -> Option<Call> {
    let (&Ty::Image(image, _), given) = types.split_first()? else { return None };
    let name = name.strip_suffix("ARB").unwrap_or(name);
    let plain = name.strip_prefix("sparse").map(|rest| rest.replacen('T', "t", 1).replacen("Image", "image", 1));
    let texel =
        if image.is_shadow && !name.contains("Gather") { Base::Float.into() } else { image.base.vector(4).into() };
    let mut call =
        Call { op: Op::Nop, image, parameters: Vec::new(), result: texel, projects: false, is_sparse: plain.is_some() };
    let name = plain.as_deref().unwrap_or(name);
    let last = match name.strip_prefix("texture") {
        _ if call.query(name).is_some() => None,
        Some(words) if image.form == Form::Combined && !image.is_multisampled && image.dim != Dim::DimBuffer => {
            call.sampling(words, given)?
        }
        _ => call.access(name, given).map(|()| None)?,
    };
    if call.is_sparse {
        call.parameters.push((Role::Texel, call.result.clone()));
    }
    call.parameters.extend(last.filter(|_| given.len() > call.parameters.len()));
    let fits = given.len() == call.parameters.len()
        && given.iter().zip(&call.parameters).all(|(given, (_, ty))| given.converts_to(ty));
    fits.then_some(call)
}

impl Call {
    fn add(&mut self, role: Role, base: Base, length: u32) {
        self.parameters.push((role, base.vector(length).into()));
    }

    fn coordinates(&self) -> u32 {
        self.image.dimensions() + u32::from(self.image.is_arrayed)
    }

    fn query(&mut self, name: &str) -> Option<()> {
        let image = self.image;
        let has_levels = image.form != Form::Storage && !image.is_multisampled && image.dim != Dim::DimBuffer;
        let size = Base::Int.vector(self.coordinates() - u32::from(image.dim == Dim::DimCube));
        let (op, result) = match (name, image.form == Form::Storage) {
            ("textureSize", false) if has_levels => {
                self.add(Role::Plain, Base::Int, 1);
                (Op::ImageQuerySizeLod, size)
            }
            ("textureSize", false) | ("imageSize", true) => (Op::ImageQuerySize, size),
            ("textureQueryLevels", _) if has_levels => (Op::ImageQueryLevels, Base::Int.vector(1)),
            ("textureSamples", false) | ("imageSamples", true) if image.is_multisampled => {
                (Op::ImageQuerySamples, Base::Int.vector(1))
            }
            ("textureQueryLod" | "textureQueryLOD", _) if has_levels && image.form == Form::Combined => {
                self.add(Role::Plain, Base::Float, image.dimensions());
                (Op::ImageQueryLod, Base::Float.vector(2))
            }
            _ => return None,
        };
        (self.op, self.result) = (op, result.into());
        Some(())
    }

    /// Reads and writes of single texels.
    fn access(&mut self, name: &str, given: &[Ty]) -> Option<()> {
        let (image, atomic) = (self.image, name.strip_prefix("imageAtomic"));
        let is_attachment = image.dim == Dim::DimSubpassData;
        self.op = match (name, image.form == Form::Storage) {
            ("subpassLoad", _) if is_attachment => Op::ImageRead,
            ("texelFetch" | "texelFetchOffset", false) if !is_attachment && image.dim != Dim::DimCube => Op::ImageFetch,
            ("imageLoad", true) => Op::ImageRead,
            ("imageStore", true) => Op::ImageWrite,
            (_, true) => ATOMICS
                .iter()
                .find(|it| Some(it.0) == atomic)
                .map(|it| by_kind(image.base, it.3))
                .filter(|&op| op != Op::Nop)?,
            _ => return None,
        };
        if !is_attachment {
            self.add(Role::Plain, Base::Int, self.coordinates().min(3));
        }
        if image.is_multisampled {
            self.add(Role::Extra(ImageOperands::SAMPLE), Base::Int, 1);
        } else if self.op == Op::ImageFetch && image.dim != Dim::DimBuffer {
            self.add(Role::Extra(ImageOperands::LOD), Base::Int, 1);
        }
        match (name, atomic) {
            ("texelFetchOffset", _) => self.add(Role::Extra(ImageOperands::OFFSET), Base::Int, image.dimensions()),
            ("imageStore", _) => self.parameters.push((Role::Plain, std::mem::replace(&mut self.result, Ty::Void))),
            (_, Some(_)) => {
                (0..atomics::value_count(self.op)).for_each(|_| self.add(Role::Plain, image.base, 1));
                if given.len() > self.parameters.len() || matches!(self.op, Op::AtomicLoad | Op::AtomicStore) {
                    (0..atomics::order_count(self.op)).for_each(|_| self.add(Role::Order, Base::Int, 1));
                }
                self.result = if self.op == Op::AtomicStore { Ty::Void } else { image.base.into() };
            }
            _ => {}
        }
        Some(())
    }

    /// Gives the parameter that may be left out at the end.
    fn sampling(&mut self, mut words: &str, given: &[Ty]) -> Option<Option<(Role, Ty)>> {
        let mut has = |word| words.strip_prefix(word).map(|rest| words = rest).is_some();
        let [gathers, projects, has_level, has_gradients, has_offsets, has_offset, clamps] =
            ["Gather", "Proj", "Lod", "Grad", "Offsets", "Offset", "Clamp"].map(&mut has);
        let (image, own) = (self.image, self.coordinates());
        // The reference is the last coordinate if there is room, and never comes before the third.
        let is_reference_apart = image.is_shadow && (gathers || own == 4);
        let length = if image.is_shadow && !is_reference_apart { own.max(2) + 1 } else { own } + u32::from(projects);
        let length = if projects && given.first()?.scalars() == 4 { 4 } else { length };
        if !words.is_empty() || length > 4 || (projects && (image.is_arrayed || image.dim == Dim::DimCube)) {
            return None;
        }
        self.add(Role::Coordinates, Base::Float, length);
        let extras = [
            (is_reference_apart, Role::Reference, Base::Float, 1),
            (has_level, Role::Extra(ImageOperands::LOD), Base::Float, 1),
            (has_gradients, Role::Extra(ImageOperands::GRAD), Base::Float, image.dimensions()),
            (has_gradients, Role::Extra(ImageOperands::GRAD), Base::Float, image.dimensions()),
            (has_offset, Role::Extra(ImageOperands::OFFSET), Base::Int, image.dimensions()),
            (clamps, Role::Extra(ImageOperands::MIN_LOD), Base::Float, 1),
        ];
        extras.into_iter().filter(|it| it.0).for_each(|(_, role, base, length)| self.add(role, base, length));
        if has_offsets {
            self.parameters
                .push((Role::Extra(ImageOperands::CONST_OFFSETS), Ty::Num(Base::Int.vector(2)).array(Some(4))));
        }
        self.projects = projects;
        self.op = match (gathers, image.is_shadow) {
            (true, true) => Op::ImageDrefGather,
            (true, false) => Op::ImageGather,
            (false, compares) => {
                Op::from_u32(Op::ImageSampleImplicitLod as u32 + 2 * u32::from(compares) + 4 * u32::from(projects))?
            }
        };
        Some(match gathers {
            true => (!image.is_shadow).then(|| (Role::Plain, Base::Int.into())),
            false => (!has_level && !has_gradients).then(|| (Role::Extra(ImageOperands::BIAS), Base::Float.into())),
        })
    }
}

impl Parser<'_> {
    pub(super) fn call_on_texture(&mut self, call: Call, arguments: Vec<Argument>, span: Span) -> Result<Expr> {
        let (mut arguments, is_atomic) =
            (arguments.into_iter(), ATOMICS.iter().any(|(.., ops)| ops.contains(&call.op)));
        let Some(Argument { expr: image, code }) = arguments.next() else {
            unreachable!("the first argument is the image")
        };
        self.code.append(code);
        let mut operands = vec![if is_atomic { self.pointer(&image)? } else { self.value(&image)? }];
        let (mut extras, mut order, mut texel) = (Vec::new(), Vec::new(), None);
        if call.image.dim == Dim::DimSubpassData {
            operands.push(self.writer.constant(&Base::Int.vector(2).into(), &[crate::constants::Atom::Integer(0); 2]));
        }
        for ((role, ty), Argument { expr, code }) in call.parameters.iter().zip(arguments) {
            self.code.append(code);
            if *role == Role::Texel {
                texel = Some(expr);
                continue;
            }
            let value = self.converted(expr, ty).and_then(|value| self.loaded(value))?;
            let is_channel = call.op == Op::ImageGather && *role == Role::Plain;
            require!(!is_channel || value.atoms().is_some(), value.span, "expected a constant integer");
            match *role {
                Role::Coordinates => operands.extend(self.sampled_coordinates(&call, value)?),
                Role::Extra(bit) => extras.push((bit, self.value(&value)?)),
                Role::Order => order.push(value),
                _ => operands.push(self.value(&value)?),
            }
        }
        if is_atomic {
            let nothing = self.writer.word(0);
            let pointer = self.emit(span, Op::ImageTexelPointer, &image.ty, &[operands[0], operands[1], nothing]);
            let given = [&[pointer], &operands[2..]].concat();
            let old = self.atomic(call.op, &call.result, &given, &order, span)?;
            return Ok(Expr::value(call.result, old, span));
        }
        self.add_extras(call.op, &mut operands, extras);
        match texel {
            Some(texel) => {
                let sparse = Op::from_u32(
                    call.op as u32 - Op::ImageSampleImplicitLod as u32 + Op::ImageSparseSampleImplicitLod as u32,
                );
                let op = sparse.filter(|_| call.op != Op::ImageRead).unwrap_or(Op::ImageSparseRead);
                let [code, value] = self.split(op, [&Base::Int.into(), &call.result], &operands, span)?;
                self.store(&texel, &value, span).map(|()| code)
            }
            None if call.op == Op::ImageWrite => {
                self.code.at(span).put(call.op, &operands);
                Ok(Expr::value(Ty::Void, 0, span))
            }
            None => Ok(Expr::value(call.result.clone(), self.emit(span, call.op, &call.result, &operands), span)),
        }
    }

    /// The coordinates as SPIR-V orders them, and the reference if it is among them.
    fn sampled_coordinates(&mut self, call: &Call, all: Expr) -> Result<Vec<Id>> {
        let (own, length, span) = (call.coordinates(), all.ty.scalars(), all.span);
        let components: Vec<_> = (0..own).chain(call.projects.then_some(length - 1)).collect();
        let mut parts = vec![if length == own { all.clone() } else { self.swizzle(all.clone(), &components, span)? }];
        if call.image.is_shadow && length > own {
            parts.push(self.part(all, own.max(2), span)?);
        }
        parts.iter().map(|part| self.value(part)).collect()
    }

    fn add_extras(&mut self, op: Op, operands: &mut Vec<Id>, mut extras: Vec<(ImageOperands, Id)>) {
        if op == Op::ImageGather && operands.len() == 2 {
            operands.push(self.writer.word(0));
        }
        // Only an invocation in a quad has neighbours to choose a level by.
        let samples = (Op::ImageSampleImplicitLod as u32..Op::ImageFetch as u32).contains(&(op as u32));
        let has_level = extras.iter().any(|(bit, _)| bit.intersects(ImageOperands::LOD | ImageOperands::GRAD));
        if samples && !has_level && self.stage != Stage::Pixel && !self.shader.has_derivative_groups() {
            extras.push((ImageOperands::LOD, self.writer.scalar(Base::Float, crate::constants::Atom::Float(0.0))));
        }
        extras.sort_by_key(|(bit, _)| bit.bits());
        let mask = extras.iter().fold(0, |mask, (bit, _)| mask | bit.bits());
        operands.extend((mask != 0).then_some(mask).into_iter().chain(extras.iter().map(|&(_, id)| id)));
    }
}
