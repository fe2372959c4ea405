//! Every option of DXC's `HLSLOptions.td`, and dixel's own, as one of three kinds.

use std::{ffi::OsStr, fmt::Display, str::FromStr};

use dixel_hlsl::Denormals;

use super::{Action, Arguments, Output, Refusal, portable, usage};
use crate::{Target, source::Language};

/// Flags that are treated alike.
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
    /// With this many values apart.
    Apart(u8),
    /// Whatever starts with a dash and the name.
    Prefix,
}

type Apply = fn(&mut Arguments, &OsStr) -> Result<(), Refusal>;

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
    Naga,
}

impl Scope {
    pub fn admits(self, language: Language) -> bool {
        match self {
            Self::Any => true,
            Self::Macros => matches!(language, Language::Hlsl | Language::Glsl(_)),
            Self::Hlsl | Self::HlslLibrary => language == Language::Hlsl,
            Self::Naga => !matches!(language, Language::Hlsl | Language::Dix),
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Any => "every language",
            Self::Macros => "HLSL and GLSL",
            Self::Hlsl => "HLSL",
            Self::HlslLibrary => "HLSL libraries",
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
        const OWN: [&str; 7] = [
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

    /// For a flag that is done: the shaders it is for, how it is typed, and what it does.
    pub fn help(&self) -> Option<(&'static str, String, &'static str)> {
        let Kind::Done { scope, value, help, .. } = self.kind else { return None };
        let gap = if self.form == Form::Valued { " " } else { "" };
        Some((scope.description(), format!("{}{gap}{value}", self.spellings().collect::<Vec<_>>().join(", ")), help))
    }
}

/// `done!(SCOPE "NAMES" FORM "VALUE" "HELP" |arguments, value| EFFECT)`.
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

pub fn flags() -> &'static [Flag] {
    TABLE
}

const NO_EDITING: &str = "dixel does not edit containers or read them as input";
const NO_BINDING_TABLES: &str = "dixel does not read binding tables";
const NO_INTERNALS: &str = "it asks for a part of DXC that dixel has no counterpart of";

#[rustfmt::skip]
static TABLE: &[Flag] = &[
    done!(Any "T" Valued "PROFILE" "A profile such as ps_6_0, or a triple" |it, value| it.target = Some(profile(value)?)),
    done!(Any "E" Valued "NAME" "The entry point: in HLSL main by default, otherwise the stage's only one"
        |it, value| it.hlsl.entry = Some(parsed(value)?)),
    done!(Any "Fo" Valued "FILE" "Writes the container" |it, path| it.outputs.insert(Output::Container, path.into())),
    done!(Any "Fc" Valued "FILE" "Writes a listing, which is printed if no file is asked for"
        |it, path| it.outputs.insert(Output::Listing, path.into())),
    done!(Any "Fh" Valued "FILE" "Writes the container as an array in a C header"
        |it, path| it.outputs.insert(Output::Header, path.into())),
    done!(Any "Vn" Valued "NAME" "Names that array; g_ENTRY by default"
        |it, value| it.header_variable = Some(parsed(value)?)),
    done!(Any "Frs" Valued "FILE" "Writes the root signature as a container of its own"
        |it, path| it.outputs.insert(Output::RootSignature, path.into())),
    done!(Any "Fe" Valued "FILE" "Writes the warnings and errors, rather than printing them"
        |it, path| it.outputs.insert(Output::Messages, path.into())),
    done!(Any "M" "Prints a rule for Make with the files that the shader reads, and compiles nothing"
        |it| it.ask(Action::ListDependencies)),
    done!(Any "MD" "Writes that rule beside the shader, as .d, while compiling" |it| it.later.depfile = true),
    done!(Any "MF" Valued "FILE" "Writes that rule to this file" |it, path| it.outputs.insert(Output::Depfile, path.into())),
    done!(Any "fcgl" "Gives the IR as .dix text in place of DXIL" |it| it.ask(Action::PrintIr)),
    done!(Any "enable-16bit-types" "Makes 16-bit types exactly 16 bits wide; needs model 6.2 and HLSL 2018"
        |it| it.later.native_16bit_types = true),
    done!(Any "validator-version" Valued "M.N" "The validator to write for: 1.7 by default, or the DXIL version if higher"
        |it, value| it.later.validator = Some(parsed(value)?)),
    done!(Any "Vd" "Does not validate the container, but still signs it" |it| it.skips_validation = true),
    done!(Any "dxv-path" Valued "FOLDER" "Also runs Microsoft's dxv from this folder"
        |it, path| it.dxv_folder = Some(path.into())),
    done!(Any "O0 O1 O2 O3" "All give the same code" |it| it.later.unoptimized = false),
    done!(Any "Od" "Asks the driver not to optimise" |it| it.later.unoptimized = true),
    done!(Any "all-resources-bound" "Promises the driver that every resource is bound"
        |it| it.later.all_resources_bound = true),
    done!(Any "res-may-alias" "Withholds the promise that writable resources do not overlap"
        |it| it.later.aliased_resources = true),
    done!(Any "auto-binding-space" Valued "N" "The space for resources without a register"
        |it, value| it.later.binding_space = Some(parsed(value)?)),
    done!(Any "Qstrip_reflect" "Leaves out the names of resources and their members"
        |it| it.later.without_reflection = true),
    done!(Any "Qstrip_rootsignature" "Leaves out the root signature" |it| it.strips_root_signature = true),
    done!(Any "denorm" Valued "MODE" "any, preserve or ftz, for 32-bit denormals; needs model 6.2"
        |it, value| it.hlsl.denormals = Some(denormals(value)?)),
    done!(Any "encoding" Valued "utf8" "No other encoding is written" |_it, value| only("encoding", "utf8", value)?),
    done!(Any "I" Valued "FOLDER" "Adds a folder to search for includes"
        |it, path| it.hlsl.include_folders.push(portable(path))),
    done!(Any "WX Werror" "Makes warnings errors" |it| it.hlsl.warnings_as_errors = true),
    done!(Any "no-warnings" "Silences all warnings" |it| it.hlsl.no_warnings = true),
    done!(Any "Wno-" Prefix "NAME" "Silences one warning" |it, name| it.hlsl.silenced_warnings.push(parsed(name)?)),
    done!(Any "Zpc" "Stores HLSL's matrices by column, as by default" |it| it.later.column_major = true),
    done!(Any "Zi Zs Zss Zsb Qembed_debug" "Accepted with a note: no debug information is written"
        |it| it.asks_for_debug_information = true),
    done!(Any "Fd" Valued "FILE" "Likewise; the file is not written" |it, _path| it.asks_for_debug_information = true),
    done!(Any "help h ?" "Prints the help" |it| it.ask(Action::Help)),
    done!(Any "version" "Prints dixel's version" |it| it.ask(Action::Version)),

    done!(Macros "D" Valued "NAME[=VALUE]" "Defines a macro, as 1 by default"
        |it, value| it.hlsl.defines.push(definition(value)?)),

    done!(Hlsl "HV" Valued "YEAR" "The language: 2015, 2016, 2017, 2018, 2021 (the default) or 202x"
        |it, value| it.later.version = Some(parsed(value)?)),
    done!(Hlsl "std=hlsl" Prefix "YEAR" "The same" |it, value| it.later.version = Some(parsed(value)?)),
    done!(Hlsl "P Po" "Only preprocesses, to the shader's name with .i" |it| it.ask(Action::Preprocess)),
    done!(Hlsl "Fi" Valued "FILE" "Names the output of -P" |it, path| it.outputs.insert(Output::Preprocessed, path.into())),
    done!(Hlsl "Zpr" "Stores matrices by row" |it| it.hlsl.row_major = true),
    done!(Hlsl "Gis" "Makes all arithmetic precise" |it| it.hlsl.ieee_strict = true),
    done!(Hlsl "Gec" "Allows older HLSL, such as writing to uniforms; implies -HV 2016"
        |it| it.hlsl.backwards_compatible = true),
    done!(Hlsl "Gfp" "Prefers branches to selects" |it| it.hlsl.prefer_flow_control = true),
    done!(Any "enable-payload-qualifiers" "Writes payload access qualifiers at model 6.6, as by default from 6.7"
        |it| it.hlsl.enables_payload_qualifiers = true),
    done!(Any "disable-payload-qualifiers" "Neither asks for them nor writes them"
        |it| it.hlsl.disables_payload_qualifiers = true),
    done!(Hlsl "pack-optimized" "Packs signatures tightly; linked stages must then declare the same elements"
        |it| it.hlsl.packs_optimized = true),
    done!(Any "pack-prefix-stable" "Packs signatures in their order, as by default"
        |it| it.later.packs_prefix_stable = true),
    done!(Hlsl "flegacy-resource-reservation" "Keeps the registers of unused resources from others, as fxc did"
        |it| it.hlsl.reserves_unused_registers = true),
    done!(Hlsl "rootsig-define" Valued "MACRO" "Takes the root signature from a macro"
        |it, value| it.hlsl.root_signature_macro = Some(parsed(value)?)),
    done!(Hlsl "force-rootsig-ver" Valued "VERSION" "rootsig_1_0, or rootsig_1_1 as by default"
        |it, value| it.hlsl.root_signature_1_0 = either("rootsig_1_0", "rootsig_1_1", value)?),

    done!(HlslLibrary "exports" Valued "LIST" "Exports only these: NAME[[,NAME]=FUNCTION][;...]"
        |it, value| it.hlsl.exports.push(parsed(value)?)),
    done!(Hlsl "export-shaders-only" "Exports a library's shaders, and none of its other functions"
        |it| it.hlsl.exports_shaders_only = true),
    done!(HlslLibrary "default-linkage" Valued "LINKAGE" "internal or external, for functions without `export`"
        |it, value| it.hlsl.external_linkage = Some(either("external", "internal", value)?)),

    done!(Naga "override" Valued "NAME=VALUE" "Sets a pipeline override, by its @id if it has one"
        |it, value| it.overrides.push(pipeline_override(value)?)),
    done!(Naga "no-restrict-indexing" "Does not clamp computed indices" |it| it.skips_index_clamps = true),
    done!(Naga "no-loop-bounding" "Does not guard against endless loops" |it| it.skips_loop_bounds = true),
    done!(Naga "no-zero-workgroup-memory" "Does not zero workgroup memory" |it| it.skips_zeroing = true),

    // What holds already, and what strips data that dixel never writes.
    harmless(Form::Alone, "nologo Ges no-legacy-cbuf-layout not_use_legacy_cbuf_load \
        Qstrip_debug Qstrip_priv Qsource_in_debug_module Qpdb_in_private \
        Qkeep_reflect_in_dxil Qstrip_reflect_from_dxil"),
    // Messages, reports and the look of a listing.
    harmless(Form::Alone, "H Vi verbose v help-hidden all-warnings Qunused-arguments Cc Ni No Lx ftime-report \
        fdiagnostics-show-option fno-diagnostics-show-option fdisable-loc-tracking print-before-all print-after-all \
        disable-exception-handling"),
    harmless(Form::Valued, "print-before print-after select-validator"),
    harmless(Form::Prefix, "W fdiagnostics-color fdiagnostics-format= fdiagnostics-show-category= ferror-limit= \
        ftime-trace fconstexpr-depth= fconstexpr-steps= fconstexpr-backtrace-limit="),
    // Advice to the optimiser, and leave to be inexact.
    harmless(Form::Alone, "Gfa preserve-intermediate-values fnew-inlining-behavior enable-lifetime-markers \
        disable-lifetime-markers force-zero-store-lifetimes ignore-opt-semdefs funsafe-math-optimizations \
        fassociative-math fno-honor-nans fno-honor-infinities"),
    harmless(Form::Valued, "opt-enable opt-disable memdep-block-scan-limit ignore-semdef"),
    harmless(Form::Apart(2), "opt-select"),
    harmless(Form::Prefix, "flimited-precision="),
    // These matter only with -spirv.
    harmless(Form::Alone, "ffinite-math-only fno-finite-math-only fvk-invert-y fvk-use-dx-position-w \
        fvk-support-nonzero-base-instance fvk-support-nonzero-base-vertex fvk-use-gl-layout fvk-use-dx-layout \
        fvk-use-scalar-layout fvk-auto-shift-bindings"),
    harmless(Form::Prefix, "fspv- fvk-stage-io-order= Oconfig="),
    harmless(Form::Apart(1), "fspv-max-id"),
    harmless(Form::Apart(2), "fvk-b-shift fvk-t-shift fvk-s-shift fvk-u-shift fvk-bind-globals \
        fvk-bind-resource-heap fvk-bind-sampler-heap fvk-bind-counter-heap"),
    harmless(Form::Apart(4), "fvk-bind-register vkbr"),

    lacking(Form::Alone, "spirv metal", "dixel writes only DXIL"),
    lacking(Form::Alone, "flegacy-macro-expansion", "dixel does not imitate fxc"),
    lacking(Form::Alone, "ignore-line-directives", "`#line` is always obeyed"),
    lacking(Form::Alone, "fno-unsafe-math-optimizations fno-associative-math fno-reciprocal-math fsigned-zeros \
        fhonor-nans fhonor-infinities", "use -Gis"),
    lacking(Form::Valued, "precise-output", "mark the output `precise`"),
    lacking(Form::Valued, "import-binding-table binding-table-define", NO_BINDING_TABLES),
    lacking(Form::Valued, "Fre Fsh", "reflection data and the hash are written only into the container"),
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

fn text(value: &OsStr) -> Result<&str, Refusal> {
    value.to_str().ok_or_else(|| usage(format_args!("`{}` is not Unicode", value.display())))
}

fn parsed<T: FromStr<Err: Display>>(value: &OsStr) -> Result<T, Refusal> {
    text(value)?.parse().map_err(usage)
}

fn profile(value: &OsStr) -> Result<Target, Refusal> {
    if text(value)?.starts_with("rootsig_") {
        return Err(Refusal::Input(format!("`-T {}` is not supported: compile a shader with -Frs", value.display())));
    }
    parsed(value)
}

/// Whether the value is the first of two words.
fn either(yes: &str, no: &str, value: &OsStr) -> Result<bool, Refusal> {
    match [yes, no].iter().position(|word| value.eq_ignore_ascii_case(word)) {
        Some(index) => Ok(index == 0),
        None => Err(usage(format_args!("`{}` is neither `{yes}` nor `{no}`", value.display()))),
    }
}

fn denormals(value: &OsStr) -> Result<Denormals, Refusal> {
    match text(value)?.to_ascii_lowercase().as_str() {
        "any" => Ok(Denormals::Any),
        "preserve" => Ok(Denormals::Preserve),
        "ftz" => Ok(Denormals::FlushToZero),
        _ => Err(usage(format_args!("`{}` is not `any`, `preserve` or `ftz`", value.display()))),
    }
}

fn only(name: &str, supported: &str, value: &OsStr) -> Result<(), Refusal> {
    let refusal = || Refusal::Input(format!("`-{name} {}` is not supported: only `{supported}` is", value.display()));
    value.eq_ignore_ascii_case(supported).then_some(()).ok_or_else(refusal)
}

fn definition(value: &OsStr) -> Result<(String, String), Refusal> {
    let text = text(value)?;
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok((name.to_owned(), value.to_owned()))
}

fn pipeline_override(value: &OsStr) -> Result<(String, f64), Refusal> {
    let (name, value) = text(value)?.split_once('=').ok_or_else(|| usage("it must have the form NAME=VALUE"))?;
    let number = value.parse::<bool>().map(f64::from).or_else(|_| value.parse());
    Ok((name.to_owned(), number.map_err(|_| usage(format_args!("`{value}` is neither a number nor true or false")))?))
}
