//! What dxc's flags ask of the preprocessor, and of warnings.

use std::path::PathBuf;

/// What a flag says of the warning that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WarningFlag {
    /// `-WNAME`.
    On,
    /// `-Wno-NAME`.
    Off,
    /// `-Werror=NAME`.
    Error,
    /// `-Wno-error=NAME`.
    NoError,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Options {
    /// `-D`, as names and values.
    pub defines: Vec<(String, String)>,
    /// `-I`.
    pub include_folders: Vec<PathBuf>,
    /// Where relative paths start on the host, if its folders may be listed to find an include in any letter case.
    pub listed_root: Option<PathBuf>,
    /// `-flegacy-macro-expansion`: an argument is expanded even if it is pasted.
    pub expands_pasted_arguments: bool,
    /// `-ignore-line-directives`.
    pub ignores_line_directives: bool,
    /// `-WX`.
    pub warnings_as_errors: bool,
    /// `-no-warnings`.
    pub no_warnings: bool,
    /// The flags that name a warning, in their order.
    pub warning_flags: Vec<(WarningFlag, String)>,
}
