//! The shader as a whole: its modes, its specialisation constants and its entry point.

use dixel_preprocessor::{
    report::{Diagnostic, Result, fail, require},
    symbol::sym,
    token::Span,
};
use dixel_spec::triple::Stage;
use dixel_spirv::{Overrides, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::{Qualifiers, local_size::LocalSize};
use crate::{
    built_ins::Redeclared,
    constants::Atom,
    expressions::{Expr, Form},
    layout::{Packing, Rules},
    open_arrays::Counted,
    parser::Parser,
    types::{Base, Ty},
    writer::{Id, text},
};

const MAX_PATCH_VERTICES: u32 = 32;
const MAX_MESH_OUTPUTS: u32 = 256;

pub struct Shader<'a> {
    overrides: Overrides<'a>,
    /// The names of the constants and arrays that specialisation can change. Scopes are not told apart.
    specialisable: FxHashSet<&'a str>,
    modes: Vec<(ExecutionMode, u32)>,
    pub local_size: LocalSize,
    /// For `uniform` blocks, and for `buffer` ones.
    rules: [Rules; 2],
    pub stream: Option<u32>,
    pub has_invariant_outputs: bool,
    pub interface: Vec<Id>,
    pub built_ins: FxHashMap<&'a str, Expr>,
    /// A stage may have an input and an output of one name.
    pub redeclared: FxHashMap<(String, Option<StorageClass>), Redeclared>,
    pub tokens: Tokens,
}

impl<'a> Shader<'a> {
    pub fn new(overrides: Overrides<'a>, has_invariant_outputs: bool) -> Self {
        let rules = [Packing::Std140, Packing::Std430].map(|packing| Rules { packing, is_row_major: false });
        let (modes, stream, interface, built_ins, redeclared, tokens) = Default::default();
        Self {
            overrides,
            specialisable: FxHashSet::default(),
            modes,
            local_size: LocalSize::default(),
            rules,
            stream,
            has_invariant_outputs,
            interface,
            built_ins,
            redeclared,
            tokens,
        }
    }

    /// Push constants and shader records follow the default order of matrices, but not the default packing.
    pub fn default_rules(&self, class: StorageClass) -> Rules {
        let rules = self.rules[keyword_of(class)];
        let has_own_packing = matches!(class, StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR);
        if has_own_packing { Rules { packing: Packing::Std430, ..rules } } else { rules }
    }

    pub fn add_mode(&mut self, mode: ExecutionMode) {
        self.modes.push((mode, 0));
    }

    fn add_tessellation_defaults(&mut self) {
        use ExecutionMode::*;
        for default in [SpacingEqual, VertexOrderCcw] {
            if self.modes.iter().all(|&(mode, _)| subject_of(mode) != default) {
                self.add_mode(default);
            }
        }
    }

    /// Whether its invocations are grouped in fours, as fragments are.
    pub fn has_derivative_groups(&self) -> bool {
        use ExecutionMode::*;
        self.mode(DerivativeGroupQuadsKHR).or(self.mode(DerivativeGroupLinearKHR)).is_some()
    }

    fn mode(&self, wanted: ExecutionMode) -> Option<u32> {
        self.modes.iter().find(|&&(mode, _)| mode == wanted).map(|&(_, operand)| operand)
    }

    fn count(&self, counted: Counted) -> Option<u32> {
        use ExecutionMode::*;
        let primitives =
            [(InputPoints, 1), (InputLines, 2), (Triangles, 3), (InputLinesAdjacency, 4), (InputTrianglesAdjacency, 6)];
        match counted {
            Counted::InputVertices => primitives.into_iter().find_map(|(mode, count)| self.mode(mode).and(Some(count))),
            Counted::OutputVertices => self.mode(OutputVertices),
            Counted::OutputPrimitives => self.mode(OutputPrimitivesEXT),
        }
    }

    /// Notes that `name` depends on a specialisation constant, and gives the value of any override of that.
    pub(super) fn specialize(&mut self, name: &'a str, id: u32) -> Option<f64> {
        self.specialisable.insert(name);
        let given = self.overrides.take(Some(id), None);
        self.tokens.has_open_constants |= given.is_none();
        given.map(|(_, value)| value)
    }
}

impl<'a> Parser<'a> {
    pub fn shader(mut self) -> Result<(Vec<u32>, Tokens)> {
        while !self.is_at_end() {
            if !self.eat(sym::SEMICOLON) {
                self.recovering(|it| it.function_attributes().and_then(|()| it.declaration()))?;
            }
        }
        self.open_arrays.note_counts(|counted| self.shader.count(counted));
        self.shader.overrides.check_all_used()?;
        let (model, entry) = (model_of(self.stage)?, self.entry_function()?);
        if self.stage == Stage::Domain {
            self.shader.add_tessellation_defaults();
        }
        let (shader, annotations) = (self.shader, &mut self.writer.annotations);
        let interface = &shader.interface[..shader.interface.len().min(super::MAX_PARTS)];
        annotations.put(Op::EntryPoint, &[&[model as u32, entry], &*text("main"), interface].concat());
        annotations.put(
            Op::ExecutionMode,
            &[&[entry, ExecutionMode::LocalSize as u32][..], &shader.local_size.extent()].concat(),
        );
        for (mode, operand) in shader.modes {
            annotations.put(Op::ExecutionMode, &[entry, mode as u32, operand]);
        }
        Ok((self.writer.finish(), shader.tokens))
    }

    /// Takes in qualifiers that stand alone.
    pub fn note_defaults(&mut self, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let shader = &mut self.shader;
        if let Some(class) = qualifiers.class {
            let rules = &mut shader.rules[keyword_of(class)];
            rules.packing = qualifiers.packing.unwrap_or(rules.packing);
            rules.is_row_major = qualifiers.is_row_major.unwrap_or(rules.is_row_major);
        }
        shader.stream = qualifiers.operand(Decoration::Stream).or(shader.stream);
        self.note_local_size(qualifiers, span)?;
        self.note_modes(qualifiers, span)
    }

    pub fn note_modes(&mut self, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        for &stated in &qualifiers.modes {
            let subject = subject_of(stated.0);
            match self.shader.modes.iter().find(|&&earlier| subject_of(earlier.0) == subject) {
                Some(&earlier) => require!(earlier == stated, span, "this contradicts an earlier layout"),
                None => self.shader.modes.push(stated),
            }
        }
        Ok(())
    }

    /// Whether these tokens name anything that specialisation can change.
    pub fn is_specialisable(&self, span: Span) -> bool {
        let names = &self.shader.specialisable;
        !names.is_empty() && self.texts(span).any(|text| names.contains(text))
    }

    /// `definition` is a constant's value or an array's lengths.
    pub fn note_dependence(&mut self, name: &'a str, definition: Span) {
        if self.is_specialisable(definition) {
            self.shader.specialisable.insert(name);
        }
    }

    pub fn specialized(&mut self, name: &'a str, qualifiers: &Qualifiers, default: Expr) -> Result<Expr> {
        self.note_dependence(name, default.span);
        let Some(id) = qualifiers.constant_id else { return Ok(default) };
        self.constant_ids.insert(name.to_owned(), id);
        let span: Span = default.span;
        let Ty::Num(crate::types::Num { base, rows: 1, .. }) = default.ty else {
            fail!(span, "a specialisation constant is a scalar")
        };
        let Some(given) = self.shader.specialize(name, id) else { return Ok(default) };
        let value = Atom::Float(given).to(base);
        if !base.is_float() && value.float() != given || (base == Base::Float && value.float().is_infinite()) {
            fail!(span, Usage, "the constant `{name}` cannot hold {given}");
        }
        Ok(Expr { form: Form::Constant([value].into()), ..default })
    }

    /// The length of an array that has an element for each vertex or primitive. `None` for any other variable.
    pub fn vertex_count(&mut self, class: StorageClass, qualifiers: &Qualifiers) -> Option<u32> {
        let counted = match (self.stage, class) {
            _ if qualifiers.has(Decoration::Patch) => return None,
            (Stage::Pixel, StorageClass::Input) if qualifiers.has(Decoration::PerVertexKHR) => return Some(3),
            (Stage::Hull | Stage::Domain, StorageClass::Input) => return Some(MAX_PATCH_VERTICES),
            (Stage::Geometry, StorageClass::Input) => Counted::InputVertices,
            (Stage::Mesh, StorageClass::Output) if qualifiers.has(Decoration::PerPrimitiveEXT) => {
                Counted::OutputPrimitives
            }
            (Stage::Hull | Stage::Mesh, StorageClass::Output) => Counted::OutputVertices,
            _ => return None,
        };
        let stated = self.shader.count(counted).or_else(|| self.open_arrays.expected_count(counted));
        let most = if self.stage == Stage::Mesh { MAX_MESH_OUTPUTS } else { MAX_PATCH_VERTICES };
        Some(stated.unwrap_or(most).max(1))
    }
}

/// Zero for the blocks that are declared `uniform`, and one for `buffer`.
fn keyword_of(class: StorageClass) -> usize {
    usize::from(!matches!(class, StorageClass::Uniform | StorageClass::PushConstant))
}

/// Modes that exclude each other have the same subject, which is the first of them.
fn subject_of(mode: ExecutionMode) -> ExecutionMode {
    use ExecutionMode::*;
    const ALTERNATIVES: [&[ExecutionMode]; 7] = [
        &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency, Quads, Isolines],
        &[OutputPoints, OutputLineStrip, OutputTriangleStrip, OutputLinesEXT, OutputTrianglesEXT],
        &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd],
        &[VertexOrderCcw, VertexOrderCw],
        &[DepthReplacing, DepthGreater, DepthLess, DepthUnchanged],
        &[DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR],
        &[PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT, SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT],
    ];
    ALTERNATIVES.iter().find(|modes| modes.contains(&mode)).map_or(mode, |modes| modes[0])
}

fn model_of(stage: Stage) -> Result<ExecutionModel> {
    let models = (0..6)
        .chain(ExecutionModel::RayGenerationKHR as u32..=ExecutionModel::MeshEXT as u32)
        .filter_map(ExecutionModel::from_u32);
    models.into_iter().find(|&model| dixel_spirv::stage_of(model).is_ok_and(|own| own == stage)).ok_or_else(|| {
        let message = "the stage of GLSL for a library goes by its extension: `.rgen`, `.rint`, `.rahit`, `.rchit`, `.rmiss` or `.rcall`";
        Diagnostic::new(message).or_code(dixel_ir::Code::Usage)
    })
}
