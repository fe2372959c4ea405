//! Where each qualifier has a meaning.

use dixel_spec::triple::{Stage, Stages};
use spirv::{Decoration, Dim, ExecutionMode, ImageFormat, StorageClass};

use super::qualifiers::Qualifier;
use crate::types::{Base, Form, Image, Ty};

/// What qualifiers stand before.
#[derive(Clone, Copy, PartialEq)]
pub enum Site<'t> {
    /// Nothing but `;`. They speak of the shader, or of later declarations.
    Defaults,
    Variable(&'t Ty),
    /// A variable whose name starts with `gl_`.
    BuiltIn,
    /// The name of a variable that has been declared.
    Requalified,
    Block,
    /// With the storage of its block. That of a struct has none, and may yet be put to any use.
    Member(Option<StorageClass>),
    Parameter(&'t Ty),
    Result,
}

pub struct Placement<'t> {
    pub site: Site<'t>,
    /// The storage that the qualifiers themselves state.
    pub class: Option<StorageClass>,
    pub stage: Stage,
}

impl Placement<'_> {
    pub fn admits(&self, qualifier: Qualifier) -> bool {
        use {Site::*, StorageClass::*};
        let site = self.site;
        match qualifier {
            Qualifier::Advice => true,
            Qualifier::Precise => site != Defaults,
            Qualifier::Const => match site {
                Variable(_) | Result => self.class.is_none(),
                Parameter(_) => matches!(self.class, None | Some(Input)),
                _ => false,
            },
            Qualifier::Storage(class) => match site {
                Member(Some(PushConstant)) => class == Uniform,
                Member(Some(ShaderRecordBufferKHR)) => class == StorageBuffer,
                Member(of_block) => of_block == Some(class),
                _ => !matches!(site, Requalified | Result),
            },
            Qualifier::BlockKind(_) => matches!(site, Block | Variable(_)),
            Qualifier::Smooth => self.is_interpolated(),
            Qualifier::Decoration(decoration, _) => self.admits_decoration(decoration),
            Qualifier::Packing(_) => matches!(site, Block | Defaults) && self.is_in_buffer(),
            Qualifier::RowMajor(_) => matches!(site, Block | Defaults | Member(_)) && self.is_in_buffer(),
            Qualifier::Align(_) => matches!(site, Block | Member(_)) && self.is_in_buffer(),
            Qualifier::Offset(_) => matches!(site, Member(_)) && self.is_in_buffer(),
            Qualifier::ConstantId(_) => matches!(site, Variable(_)) && self.class.is_none(),
            Qualifier::Format(format) => self.image().is_some_and(|image| can_have_format(image, format)),
            Qualifier::Mode(mode, _) => matches!(site, Defaults | BuiltIn) && self.admits_mode(mode),
            Qualifier::LocalSize(..) | Qualifier::LocalSizeId(..) => {
                site == Defaults && Stages::THREAD_GROUP.contains(self.stage)
            }
        }
    }

    fn admits_decoration(&self, decoration: Decoration) -> bool {
        use {Decoration::*, StorageClass::*};
        let site = self.site;
        match decoration {
            Flat | NoPerspective | Centroid | Sample => self.is_interpolated(),
            Patch => self.is_port(Stage::Hull, Output) || self.is_port(Stage::Domain, Input),
            PerPrimitiveEXT => self.is_port(Stage::Mesh, Output) || self.is_port(Stage::Pixel, Input),
            PerVertexKHR => self.is_port(Stage::Pixel, Input),
            Index => self.is_port(Stage::Pixel, Output),
            Stream => self.stage == Stage::Geometry && self.is_stored_as(&[Output]),
            Invariant => site == Site::Requalified || self.is_varying(),
            Component => self.is_varying(),
            Location => {
                let payloads = [RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR, IncomingCallableDataKHR];
                self.is_varying() || self.is_stored_as(&payloads)
            }
            DescriptorSet | Binding => {
                matches!(site, Site::Variable(_) | Site::Block)
                    && self.is_stored_as(&[StorageClass::Uniform, StorageBuffer])
            }
            InputAttachmentIndex => self.image().is_some_and(|image| image.dim == Dim::DimSubpassData),
            NonUniform => matches!(site, Site::Variable(_) | Site::Block | Site::Parameter(_) | Site::Result),
            // The rest speak of memory.
            _ => match site {
                Site::Variable(_) | Site::Block => !matches!(self.class, None | Some(Input | Output)),
                Site::Member(_) | Site::Parameter(_) | Site::BuiltIn => true,
                Site::Defaults | Site::Requalified | Site::Result => false,
            },
        }
    }

    fn admits_mode(&self, mode: ExecutionMode) -> bool {
        use ExecutionMode::*;
        let takes_primitives = self.stage == Stage::Geometry && self.class != Some(StorageClass::Output);
        let tessellates = matches!(self.stage, Stage::Hull | Stage::Domain);
        match mode {
            InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => takes_primitives,
            Triangles => takes_primitives || tessellates,
            Quads | Isolines | PointMode | VertexOrderCw | VertexOrderCcw => tessellates,
            SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd => tessellates,
            Invocations | OutputLineStrip | OutputTriangleStrip => self.stage == Stage::Geometry,
            OutputPoints => matches!(self.stage, Stage::Geometry | Stage::Mesh),
            OutputVertices => tessellates || matches!(self.stage, Stage::Geometry | Stage::Mesh),
            OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => self.stage == Stage::Mesh,
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => Stages::THREAD_GROUP.contains(self.stage),
            _ => self.stage == Stage::Pixel,
        }
    }

    fn is_stored_as(&self, classes: &[StorageClass]) -> bool {
        match self.site {
            Site::Member(of_block) => of_block.is_none_or(|class| classes.contains(&class)),
            Site::Parameter(_) | Site::Result | Site::Requalified => false,
            _ => self.class.is_some_and(|class| classes.contains(&class)),
        }
    }

    fn is_in_buffer(&self) -> bool {
        use StorageClass::*;
        self.is_stored_as(&[Uniform, StorageBuffer, PushConstant, ShaderRecordBufferKHR])
    }

    fn is_varying(&self) -> bool {
        self.site != Site::Defaults && self.is_stored_as(&[StorageClass::Input, StorageClass::Output])
    }

    fn is_port(&self, stage: Stage, direction: StorageClass) -> bool {
        self.is_varying() && self.stage == stage && self.is_stored_as(&[direction])
    }

    fn is_interpolated(&self) -> bool {
        let between_stages: &[_] = match self.stage {
            Stage::Vertex => &[StorageClass::Output],
            Stage::Pixel => &[StorageClass::Input],
            _ => &[StorageClass::Input, StorageClass::Output],
        };
        self.is_varying() && self.is_stored_as(between_stages)
    }

    fn image(&self) -> Option<Image> {
        let (Site::Variable(ty) | Site::Parameter(ty)) = self.site else { return None };
        if let Ty::Image(image, _) = ty.innermost() { Some(*image) } else { None }
    }
}

fn can_have_format(image: Image, format: ImageFormat) -> bool {
    use ImageFormat::*;
    let texel = match format {
        R64i => Base::I64,
        R64ui => Base::U64,
        Rgba32i | Rgba16i | Rgba8i | Rg32i | Rg16i | Rg8i | R32i | R16i | R8i => Base::Int,
        Rgba32ui | Rgba16ui | Rgba8ui | Rgb10a2ui | Rg32ui | Rg16ui | Rg8ui | R32ui | R16ui | R8ui => Base::Uint,
        _ => Base::Float,
    };
    image.form == Form::Storage && image.base == texel
}
