//! Every option of DXC's `HLSLOptions.td`, and dixel's own, as one of three kinds.

use std::{ffi::OsStr, fmt::Display, str::FromStr};

use dixel_hlsl::{Denormals, WarningFlag};
use dixel_ir::{bail, ensure};

use super::{Output, portable_path, registers, settle::Draft};
use crate::driver::Link;
use crate::{Error, Language, Result};

/// One of dxc's flags or of dixel's own, or several that are treated alike.
pub struct Flag {
    /// Between spaces, without their `-` or `/`. A dash inside a name may be an underscore, and the reverse.
    names: &'static str,
    pub(super) form: Form,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Alone,
    /// With a value, joined or apart.
    Valued,
    /// Likewise, but only after a dash, so that no absolute path is taken for it.
    Dashed,
    /// With this many values apart.
    Apart(u8),
    /// Whatever starts with a dash and the name.
    Prefix,
}

type Apply = fn(&mut Draft, &OsStr) -> Result<()>;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Done {
        scope: Scope,
        value: &'static str,
        help: &'static str,
        apply: Apply,
    },
    /// It cannot change what the shader does or how it is bound, so it is accepted.
    Harmless,
    /// It could change the result, so it is an error, for this reason.
    Lacking(&'static str),
}

/// The shaders for which a flag makes sense.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Any,
    Macros,
    Hlsl,
    HlslLibrary,
    Overrides,
    Naga,
    Vulkan,
}

impl Scope {
    pub fn admits(self, language: Language) -> bool {
        match self {
            Self::Any => true,
            Self::Macros => matches!(language, Language::Hlsl | Language::Glsl),
            Self::Hlsl | Self::HlslLibrary => language == Language::Hlsl,
            Self::Overrides => language != Language::Hlsl,
            Self::Vulkan => matches!(language, Language::Glsl | Language::Spirv),
            Self::Naga => !matches!(language, Language::Hlsl | Language::Dix),
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Any => "every language",
            Self::Macros => "HLSL and GLSL",
            Self::Hlsl => "HLSL",
            Self::HlslLibrary => "HLSL libraries",
            Self::Overrides => "WGSL, GLSL, SPIR-V and .dix",
            Self::Vulkan => "GLSL and SPIR-V",
            Self::Naga => "WGSL, GLSL and SPIR-V",
        }
    }
}

impl Flag {
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_ascii_whitespace()
    }

    pub(super) fn name(&self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    /// Each name with its dashes: two for dixel's own flags.
    pub fn spellings(&self) -> impl Iterator<Item = String> + use<> {
        const OWN: [&str; 12] = [
            "link-to",
            "flip-y",
            "patch-size",
            "register",
            "push-constants",
            "help",
            "version",
            "dxv-path",
            "override",
            "no-restrict-indexing",
            "no-loop-bounding",
            "no-zero-workgroup-memory",
        ];
        self.names().map(|name| format!("{}{name}", if OWN.contains(&name) { "--" } else { "-" }))
    }

    pub(super) fn spelling(&self) -> String {
        self.spellings().next().unwrap_or_default()
    }

    /// What it does, in a line. `None` if it is ignored or refused.
    pub fn meaning(&self) -> Option<&'static str> {
        if let Kind::Done { help, .. } = self.kind { Some(help) } else { None }
    }

    /// How it is typed, such as `-Fo FILE`.
    pub fn usage(&self) -> String {
        let spellings = self.spellings().collect::<Vec<_>>().join(", ");
        match (self.kind, self.form) {
            (Kind::Done { value, .. }, Form::Valued | Form::Dashed) => format!("{spellings} {value}"),
            (Kind::Done { value, .. }, _) => spellings + value,
            _ => spellings,
        }
    }

    /// The shaders that it is for, such as `HLSL and GLSL`.
    pub fn scope(&self) -> &'static str {
        if let Kind::Done { scope, .. } = self.kind { scope } else { Scope::Any }.description()
    }
}

impl std::fmt::Debug for Flag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Flag").field(&self.names).finish()
    }
}

/// `done!(SCOPE "NAMES" FORM "VALUE" "HELP" |draft, value| EFFECT)`.
macro_rules! done {
    ($scope:ident $names:literal $help:literal |$it:ident| $effect:expr) => {
        done!($scope $names Alone "" $help |$it, _value| $effect)
    };
    ($scope:ident $names:literal $form:ident $label:literal $help:literal |$it:ident, $value:ident| $effect:expr) => {{
        let apply: Apply = |$it, $value| {
            $effect;
            Ok(())
        };
        let kind = Kind::Done { scope: Scope::$scope, value: $label, help: $help, apply };
        Flag { names: $names, form: Form::$form, kind }
    }};
}

const fn harmless(form: Form, names: &'static str) -> Flag {
    Flag { names, form, kind: Kind::Harmless }
}

const fn lacking(form: Form, names: &'static str, reason: &'static str) -> Flag {
    Flag { names, form, kind: Kind::Lacking(reason) }
}

/// Every flag that is known, in the order of the help.
pub fn flags() -> &'static [Flag] {
    TABLE
}

const NO_EDITING: &str = "dixel does not edit containers or read them as input";
const NO_BINDING_TABLES: &str = "dixel does not read binding tables";
const NO_INTERNALS: &str = "it asks for a part of DXC that dixel has no counterpart of";

#[rustfmt::skip]
static TABLE: &[Flag] = &[
    done!(Any "T" Valued "PROFILE" "A profile such as ps_6_0 or rootsig_1_1, or a triple" |it, value| it.profile = Some(parsed(value)?)),
    done!(Any "E" Valued "NAME" "The entry point: in HLSL main by default, otherwise the stage's only one"
        |it, value| it.options().entry_point = Some(text(value)?).filter(|name| !name.is_empty()).map(String::from)),
    done!(Any "x" Dashed "LANGUAGE" "hlsl, wgsl, glsl, spirv or dix, whatever the shader's name"
        |it, value| it.options().language = Some(parsed(value)?)),
    #[cfg(feature = "spirv-out")]
    done!(Any "spirv" "Writes SPIR-V for Vulkan in place of DXIL, and heeds the -fvk- and -fspv- flags"
        |it| it.switches.writes_spirv = true),
    done!(Any "Fo" Valued "FILE" "Writes the container" |it, path| it.output(Output::Container, path)),
    done!(Any "Fc" Valued "FILE" "Writes a listing, which is printed if no file is asked for"
        |it, path| it.output(Output::Listing, path)),
    done!(Any "Fh" Valued "FILE" "Writes the container as an array in a C header"
        |it, path| it.output(Output::Header, path)),
    done!(Any "Vn" Valued "NAME" "Names that array; g_ENTRY by default"
        |it, value| it.arguments.header_variable = Some(parsed(value)?)),
    done!(Any "Frs" Valued "FILE" "Writes any root signature as a container of its own"
        |it, path| it.output(Output::RootSignature, path)),
    done!(Any "Fre" Valued "FILE" "Writes the data for Direct3D's reflection, even if it is stripped"
        |it, path| it.output(Output::Reflection, path)),
    done!(Any "Fsh" Valued "FILE" "Writes the shader's hash" |it, path| it.output(Output::Hash, path)),
    done!(Any "Fe" Valued "FILE" "Writes the warnings and errors, rather than printing them"
        |it, path| it.output(Output::Messages, path)),
    done!(Any "M" "Prints a rule for Make with the files that the shader reads, and compiles nothing"
        |it| it.switches.lists_dependencies = true),
    done!(Any "MD" "Writes that rule beside the shader, as .d, while compiling" |it| it.switches.depfile = true),
    done!(Any "MF" Valued "FILE" "Writes that rule to this file" |it, path| it.output(Output::Depfile, path)),
    done!(Any "fcgl" "Gives the IR as .dix text in place of DXIL" |it| it.switches.prints_ir = true),
    done!(Any "enable-16bit-types" "Makes 16-bit types exactly 16 bits wide; needs model 6.2 and HLSL 2018"
        |it| it.switches.native_16bit_types = true),
    done!(Any "validator-version" Valued "M.N" "The validator to write for: 1.7 by default, or the DXIL version if higher"
        |it, value| it.validator = Some(parsed(value)?)),
    done!(Any "Vd" "Does not validate the container, but still signs it" |it| it.options().validates = false),
    done!(Any "dxv-path" Valued "FOLDER" "Also runs Microsoft's dxv from this folder"
        |it, path| it.options().dxv_folder = Some(path.into())),
    done!(Any "O0 O1 O2 O3" "All give the same code" |it| it.switches.unoptimized = false),
    done!(Any "Od" "Makes code for stepping through, and asks the driver not to optimise" |it| it.switches.unoptimized = true),
    done!(Any "all-resources-bound" "Promises the driver that every resource is bound"
        |it| it.switches.all_resources_bound = true),
    done!(Any "res-may-alias" "Withholds the promise that writable resources do not overlap"
        |it| it.switches.aliased_resources = true),
    done!(Any "auto-binding-space" Valued "N" "The space for resources without a register"
        |it, value| it.binding_space = Some(parsed(value)?)),
    done!(Any "Qstrip_reflect" "Leaves out the names of resources and their members"
        |it| it.switches.without_reflection = true),
    done!(Any "Qstrip_rootsignature" "Leaves out the root signature" |it| it.options().strips_root_signature = true),
    done!(Any "denorm" Valued "MODE" "any, preserve or ftz, for 32-bit denormals; needs model 6.2"
        |it, value| it.hlsl().denormals = Some(denormals(value)?)),
    done!(Any "encoding" Valued "utf8" "No other encoding is written" |_it, value| only_utf8(value)?),
    done!(Any "I" Valued "FOLDER" "Adds a folder to search for includes"
        |it, path| it.options().include_folders.push(portable_path(path))),
    done!(Any "WX" "Makes warnings errors" |it| it.switches.wx = true),
    done!(Any "Werror" "The same" |it| it.hlsl().text.warnings_as_errors = true),
    done!(Any "Wno-error" "Takes back -Werror, but not -WX" |it| it.hlsl().text.warnings_as_errors = false),
    done!(Any "no-warnings" "Silences all warnings" |it| it.hlsl().text.no_warnings = true),
    done!(Any "Wno-" Prefix "NAME" "Silences one warning" |it, name| warning(it, WarningFlag::Off, name)?),
    done!(Any "W" Prefix "NAME" "Turns it on again" |it, name| warning(it, WarningFlag::On, name)?),
    done!(Any "Werror= Werror-" Prefix "NAME" "Makes it an error" |it, name| warning(it, WarningFlag::Error, name)?),
    done!(Any "Wno-error= Wno-error-" Prefix "NAME" "Leaves it a warning, even under -WX"
        |it, name| warning(it, WarningFlag::NoError, name)?),
    // It has had its effect while the words were told apart.
    done!(Any "Qunused-arguments" "Passes over flags that are unknown" |_it| {}),
    done!(Any "Zpc" "Stores HLSL's matrices by column, as by default" |it| it.switches.column_major = true),
    done!(Any "Zi" "Writes debug information: to the PDB of -Fd, or else into the container" |it| it.debug.is_full = true),
    done!(Any "Zs" "Writes a PDB with only the sources and arguments" |it| it.debug.is_slim = true),
    done!(Any "Fd" Valued "FILE" "Writes the PDB; into a folder, under the shader's hash, if FILE ends with a slash"
        |it, path| it.output(Output::Pdb, path)),
    done!(Any "Qembed_debug" "Puts debug information into the container, even with -Fd" |it| it.debug.embeds = true),
    done!(Any "Qstrip_debug" "Keeps it out of the container" |it| it.debug.strips = true),
    done!(Any "Qsource_in_debug_module" "Puts the PDB's sources into its module, where older tools look"
        |it| it.options().debug.has_sources_in_module = true),
    done!(Any "Qpdb_in_private" "Makes the PDB the container's private data" |it| it.debug.is_private = true),
    done!(Any "Qstrip_priv" "Takes that back" |it| it.debug.strips_private = true),
    done!(Any "Zss" "Makes the shader's hash depend on its sources" |it| it.debug.hashes_sources = Some(true)),
    done!(Any "Zsb" "Makes it depend on the code alone, as by default" |it| it.debug.hashes_sources = Some(false)),
    done!(Any "help h ?" "Prints the help" |it| it.arguments.asks_for_help = true),
    done!(Any "version" "Prints dixel's version" |it| it.arguments.asks_for_version = true),

    done!(Macros "D" Valued "NAME[=VALUE]" "Defines a macro, as 1 by default"
        |it, value| it.options().defines.extend(definition(value)?)),
    done!(Macros "P Po" "Only preprocesses, to the shader's name with .i" |it| it.switches.preprocesses = true),
    done!(Macros "Fi" Valued "FILE" "Names the output of -P" |it, path| it.output(Output::Preprocessed, path)),

    done!(Hlsl "HV" Valued "YEAR" "The language: 2015, 2016, 2017, 2018, 2021 (the default) or 202x"
        |it, value| it.version = Some(parsed(value)?)),
    done!(Hlsl "std=hlsl" Prefix "YEAR" "The same" |it, value| it.version = Some(parsed(value)?)),
    done!(Hlsl "Zpr" "Stores matrices by row" |it| it.hlsl().row_major = true),
    done!(Hlsl "Gis" "Makes all arithmetic precise" |it| it.hlsl().ieee_strict = true),
    done!(Hlsl "Gec" "Allows older HLSL, such as writing to uniforms; implies -HV 2016"
        |it| it.hlsl().backwards_compatible = true),
    done!(Hlsl "Gfp" "Prefers branches to selects" |it| it.hlsl().prefer_flow_control = true),
    done!(Any "enable-payload-qualifiers" "Writes payload access qualifiers at model 6.6, as by default from 6.7"
        |it| it.hlsl().enables_payload_qualifiers = true),
    done!(Any "disable-payload-qualifiers" "Neither asks for them nor writes them"
        |it| it.hlsl().disables_payload_qualifiers = true),
    done!(Hlsl "pack-optimized" "Packs signatures tightly; linked stages must then declare the same elements"
        |it| it.hlsl().packs_optimized = true),
    done!(Any "pack-prefix-stable" "Packs signatures in their order, as by default"
        |it| it.switches.packs_prefix_stable = true),
    done!(Hlsl "flegacy-resource-reservation" "Keeps the registers of unused resources from others, as fxc did"
        |it| it.hlsl().reserves_unused_registers = true),
    done!(Hlsl "flegacy-macro-expansion" "Expands a macro's arguments before it pastes them, as fxc did"
        |it| it.hlsl().text.expands_pasted_arguments = true),
    done!(Hlsl "ignore-line-directives" "Passes over #line" |it| it.hlsl().text.ignores_line_directives = true),
    done!(Hlsl "rootsig-define" Valued "MACRO" "Takes the root signature from a macro"
        |it, value| it.hlsl().root_signature_macro = Some(parsed(value)?)),
    done!(Hlsl "force-rootsig-ver" Valued "VERSION" "rootsig_1_0, or rootsig_1_1 as by default"
        |it, value| it.hlsl().root_signature_1_0 = either("rootsig_1_0", "rootsig_1_1", value)?),

    done!(HlslLibrary "exports" Valued "LIST" "Exports only these: NAME[[,NAME]=FUNCTION][;...]"
        |it, value| it.hlsl().exports.push(parsed(value)?)),
    done!(HlslLibrary "export-shaders-only" "Exports the shaders, and no other function"
        |it| it.hlsl().exports_shaders_only = true),
    done!(HlslLibrary "default-linkage" Valued "LINKAGE" "internal or external, for functions without `export`"
        |it, value| it.hlsl().external_linkage = Some(either("external", "internal", value)?)),

    done!(Overrides "override" Valued "NAME=VALUE" "Sets a constant of .dix, or a pipeline override, by its @id if it has one"
        |it, value| it.options().overrides.push(pipeline_override(value)?)),

    done!(Naga "no-restrict-indexing" "Does not clamp computed indices" |it| it.options().naga.skips_index_clamps = true),
    done!(Naga "no-loop-bounding" "Does not guard against endless loops" |it| it.options().naga.skips_loop_bounds = true),
    done!(Naga "no-zero-workgroup-memory" "Does not zero workgroup memory" |it| it.options().naga.skips_zeroing = true),
    done!(Naga "link-to" Valued "FILE" "Fits the shader to the stage before or after it"
        |it, path| it.options().vulkan.links.push(Link { path: super::portable_path(path), contents: None })),

    done!(Vulkan "register" Dashed "RESOURCE=REGISTER" "Moves a SET:BINDING, or a variable by its name, to a register such as t4,space2"
        |it, value| registers::map(&mut it.options().vulkan, text(value)?)?),
    done!(Vulkan "push-constants" Dashed "REGISTER" "Puts the push constants at another register than b0,space255"
        |it, value| it.options().vulkan.push_constants = Some(registers::of_constants(text(value)?)?)),
    done!(Vulkan "flip-y" "Negates the position's Y" |it| it.options().vulkan.flips_y = true),
    done!(Vulkan "patch-size" Valued "N" "How many control points a tessellation control shader reads"
        |it, value| it.options().vulkan.patch_size = Some(parsed(value)?)),

    // What holds already, and what strips data that dixel never writes.
    harmless(Form::Alone, "nologo Ges no-legacy-cbuf-layout not_use_legacy_cbuf_load \
        Qkeep_reflect_in_dxil Qstrip_reflect_from_dxil"),
    // Messages, reports and the look of a listing.
    harmless(Form::Alone, "H Vi verbose v help-hidden all-warnings Cc Ni No Lx ftime-report \
        fdiagnostics-show-option fno-diagnostics-show-option fdisable-loc-tracking print-before-all print-after-all \
        disable-exception-handling"),
    harmless(Form::Valued, "print-before print-after select-validator"),
    harmless(Form::Prefix, "fdiagnostics-color fdiagnostics-format= fdiagnostics-show-category= ferror-limit= \
        ftime-trace fconstexpr-depth= fconstexpr-steps= fconstexpr-backtrace-limit="),
    // Advice to the optimiser, and leave to be inexact.
    harmless(Form::Alone, "Gfa preserve-intermediate-values fnew-inlining-behavior enable-lifetime-markers \
        disable-lifetime-markers force-zero-store-lifetimes ignore-opt-semdefs funsafe-math-optimizations \
        fassociative-math fno-honor-nans fno-honor-infinities"),
    harmless(Form::Valued, "opt-enable opt-disable memdep-block-scan-limit ignore-semdef"),
    harmless(Form::Apart(2), "opt-select"),
    harmless(Form::Prefix, "flimited-precision="),
    // These matter only with -spirv, and are then read by `vulkan.rs`.
    harmless(Form::Alone, "ffinite-math-only fno-finite-math-only fvk-invert-y fvk-use-dx-position-w \
        fvk-support-nonzero-base-instance fvk-support-nonzero-base-vertex fvk-use-gl-layout fvk-use-dx-layout \
        fvk-use-scalar-layout fvk-auto-shift-bindings"),
    harmless(Form::Prefix, "fspv- fvk-stage-io-order= Oconfig="),
    harmless(Form::Apart(1), "fspv-max-id"),
    harmless(Form::Apart(2), "fvk-b-shift fvk-t-shift fvk-s-shift fvk-u-shift fvk-bind-globals \
        fvk-bind-resource-heap fvk-bind-sampler-heap fvk-bind-counter-heap"),
    harmless(Form::Apart(4), "fvk-bind-register vkbr"),

    #[cfg(not(feature = "spirv-out"))]
    lacking(Form::Alone, "spirv", "it needs the cargo feature `spirv-out` of dixel"),
    lacking(Form::Alone, "metal", "dixel writes only DXIL and SPIR-V"),
    lacking(Form::Alone, "fno-unsafe-math-optimizations fno-associative-math fno-reciprocal-math fsigned-zeros \
        fhonor-nans fhonor-infinities", "use -Gis"),
    lacking(Form::Valued, "precise-output", "mark the output `precise`"),
    lacking(Form::Valued, "import-binding-table binding-table-define", NO_BINDING_TABLES),
    lacking(Form::Alone, "dumpbin", "use `dixel dump`"),
    lacking(Form::Alone, "extractrootsignature", "use -Frs"),
    lacking(Form::Alone, "link recompile", NO_EDITING),
    lacking(Form::Valued, "setrootsignature verifyrootsignature setprivate getprivate", NO_EDITING),
    lacking(Form::Alone, "ast-dump ast-dump-implicit Odump skip-serialization d", NO_INTERNALS),
    lacking(Form::Valued, "external external-fn override-semdef", NO_INTERNALS),
    lacking(Form::Prefix, "verify", NO_INTERNALS),
    lacking(Form::Alone, "unchanged skip-fn-body skip-static global-extern-by-default keep-user-macro \
        extract-entry-uniforms remove-unused-globals remove-unused-functions line-directive decl-global-cb",
        "dixel does not rewrite HLSL"),
];

fn text(value: &OsStr) -> Result<&str> {
    value.to_str().ok_or_else(|| Error::new(format_args!("`{}` is not Unicode", value.display())))
}

fn parsed<T: FromStr<Err: Display>>(value: &OsStr) -> Result<T> {
    text(value)?.parse().map_err(Error::new)
}

/// Whether the value is the first of two words.
fn either(yes: &str, no: &str, value: &OsStr) -> Result<bool> {
    let is_yes = value.eq_ignore_ascii_case(yes);
    ensure!(is_yes || value.eq_ignore_ascii_case(no), "`{}` is neither `{yes}` nor `{no}`", value.display());
    Ok(is_yes)
}

fn denormals(value: &OsStr) -> Result<Denormals> {
    match text(value)?.to_ascii_lowercase().as_str() {
        "any" => Ok(Denormals::Any),
        "preserve" => Ok(Denormals::Preserve),
        "ftz" => Ok(Denormals::FlushToZero),
        _ => bail!("`{}` is not `any`, `preserve` or `ftz`", value.display()),
    }
}

fn only_utf8(value: &OsStr) -> Result<()> {
    ensure!(value.eq_ignore_ascii_case("utf8"), Unsupported, "`{}` is not supported: only `utf8` is", value.display());
    Ok(())
}

fn warning(draft: &mut Draft, flag: WarningFlag, name: &OsStr) -> Result<()> {
    draft.hlsl().text.warning_flags.push((flag, parsed(name)?));
    Ok(())
}

/// Nothing for an empty value, which dxc passes over.
fn definition(value: &OsStr) -> Result<Option<(String, String)>> {
    let text = text(value)?;
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok((!text.is_empty()).then(|| (name.to_owned(), value.to_owned())))
}

fn pipeline_override(value: &OsStr) -> Result<(String, f64)> {
    let Some((name, value)) = text(value)?.split_once('=') else { bail!("it must have the form NAME=VALUE") };
    let Ok(number) = value.parse::<bool>().map(f64::from).or_else(|_| value.parse()) else {
        bail!("`{value}` is neither a number nor true or false")
    };
    Ok((name.to_owned(), number))
}
