//! What debug information is asked for.

/// How much a debugger is told of a shader, and where. The shader's code is the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "debug-info"), allow(dead_code))]
#[non_exhaustive]
pub enum DebugInfo {
    /// Nothing.
    #[default]
    None,
    /// A PDB with the sources and arguments, from which a tool compiles the rest. It is `-Zs`.
    Sources,
    /// A PDB with lines and variables too. It is `-Zi` with `-Fd`.
    Separate,
    /// All of that in the container as well. It is `-Zi -Qembed_debug`.
    Embedded,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(not(all(feature = "debug-info", feature = "hlsl")), allow(dead_code))]
pub struct DebugOptions {
    pub level: DebugInfo,
    pub has_sources_in_module: bool,
    pub hashes_sources: bool,
    pub has_private_pdb: bool,
    pub pdb_name: Option<String>,
    /// The flags that the options were read from, with their values, but for the profile, entry point and macros.
    pub flags: Option<Vec<(String, String)>>,
}

impl DebugOptions {
    /// Whether front ends must give names and blocks.
    #[cfg(any(feature = "hlsl", feature = "spirv", feature = "spirv-out", feature = "wgsl"))]
    pub fn describes_source(&self) -> bool {
        matches!(self.level, DebugInfo::Separate | DebugInfo::Embedded) || self.hashes_sources
    }
}

#[cfg(feature = "debug-info")]
impl super::Options {
    pub(super) fn debug_request(&self) -> Option<dixel_dxil_writer::debug::Request> {
        let debug = Some(&self.debug).filter(|debug| debug.level != DebugInfo::None)?;
        let pair = |name: &str, value: &dyn std::fmt::Display| (name.to_owned(), value.to_string());
        let mut arguments = Vec::from_iter(self.entry_point.iter().map(|name| pair("E", name)));
        arguments.push(pair("T", &self.target));
        arguments.extend(debug.flags.clone().unwrap_or_else(|| self.as_flags()));
        arguments.extend(self.defines.iter().map(|(name, value)| pair("D", &format_args!("{name}={value}"))));
        Some(dixel_dxil_writer::debug::Request {
            describes_code: debug.level != DebugInfo::Sources,
            embeds: debug.level == DebugInfo::Embedded,
            has_sources_in_module: debug.has_sources_in_module,
            hashes_sources: debug.hashes_sources,
            has_private_pdb: debug.has_private_pdb,
            name: debug.pdb_name.clone(),
            arguments,
        })
    }

    /// What a tool needs to compile the sources again, where no arguments were parsed.
    fn as_flags(&self) -> Vec<(String, String)> {
        let (target, level) = (self.target, self.debug.level);
        let switches = [
            ("Zs", level == DebugInfo::Sources),
            ("Zi", level != DebugInfo::Sources),
            ("Qembed_debug", level == DebugInfo::Embedded),
            ("Od", !target.optimizes()),
            ("enable-16bit-types", target.has_native_16bit_types()),
            ("all-resources-bound", target.has_all_resources_bound()),
            #[cfg(feature = "hlsl")]
            ("Zpr", self.hlsl.row_major),
        ];
        let switches = switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| (name, String::new()));
        let folders = self.include_folders.iter().map(|folder| ("I", folder.display().to_string()));
        let flags = switches.chain(folders);
        #[cfg(feature = "hlsl")]
        let flags =
            flags.chain((self.hlsl.version != Default::default()).then(|| ("HV", self.hlsl.version.to_string())));
        flags.map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
