//! The kinds of error and warning.

use std::fmt;

macro_rules! codes {
    ($($(#[$doc:meta])* $code:ident = $name:literal,)*) => {
        /// The kind of an error or warning. Unlike a message, it is stable, and so is the name that it prints as.
        ///
        /// A later release may give a fault a finer code. A warning's name is the one that `-Wno-NAME` takes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $code,)*
        }

        impl Code {
            /// The name, such as `undeclared`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }
        }
    };
}

codes! {
    /// Arguments, options or a manifest make no sense.
    Usage = "usage",
    /// A file cannot be read or written.
    File = "file",
    /// An included file is found nowhere, or in two spellings.
    Include = "include",
    /// A directive or a macro is wrong, or an `#error` was reached.
    Preprocessor = "preprocessor",
    /// The text does not fit the language's grammar.
    Syntax = "syntax",
    /// A name of HLSL is not declared.
    Undeclared = "undeclared",
    /// Another rule of the source language is broken.
    Language = "language",
    /// The entry point is missing, or one of several.
    EntryPoint = "entry-point",
    /// A root signature is malformed, or does not cover the shader.
    RootSignature = "root-signature",
    /// dixel lacks what is asked for.
    Unsupported = "unsupported",
    /// The input is past one of dixel's limits.
    Limit = "limit",
    /// The builder, or `.dix` text, breaks a rule of the IR.
    Ir = "ir",
    /// Two modules give one name different meanings.
    Conflict = "conflict",
    /// The target is wrong, or its model, validator version or 16-bit types do not suffice.
    Target = "target",
    /// The stage cannot do this, or not in this place.
    Stage = "stage",
    /// The inputs or outputs of a stage do not suit their semantics, or do not fit.
    Signature = "signature",
    /// A resource cannot be bound or used in this way.
    Resource = "resource",
    /// DXIL forbids this loop or branch.
    ControlFlow = "control-flow",
    /// DXIL cannot express the shader, for another reason.
    Dxil = "dxil",
    /// A validator refuses the compiled shader, or remarks on it.
    Validation = "validation",
    /// A container or pack is damaged, or lacks what is asked for.
    Container = "container",

    /// An implicit conversion loses something.
    Conversion = "conversion",
    /// DXC would miscompile this.
    DxcFault = "dxc-fault",
    /// Syntax of Direct3D's effects is ignored.
    EffectsSyntax = "effects-syntax",
    /// The variable of a `for` is declared again in the same scope.
    ForRedefinition = "for-redefinition",
    /// An attribute has no effect where it stands.
    IgnoredAttributes = "ignored-attributes",
    /// A pragma is malformed.
    IgnoredPragmas = "ignored-pragmas",
    /// An included file was found only in another letter case.
    IncludeCase = "include-case",
    /// A module of plain functions lacks one that cannot be translated.
    LeftOut = "left-out",
    /// A macro is defined anew.
    MacroRedefined = "macro-redefined",
    /// A payload is used against its access qualifiers.
    PayloadAccess = "payload-access-qualifier",
    /// An attribute is unknown.
    UnknownAttributes = "unknown-attributes",
    /// A `#warning` was reached.
    WarningDirective = "#warnings",
    /// A profile older than 6.0 was raised to it.
    RaisedProfile = "raised-profile",
    /// A flag for debug information has no effect, for lack of another flag or of the cargo feature.
    NoDebugInformation = "no-debug-information",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
