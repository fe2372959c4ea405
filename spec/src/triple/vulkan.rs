//! Vulkan as a target.

coded_enum! {
    /// A version of Vulkan, which decides that of SPIR-V. It prints as `-fspv-target-env` spells it.
    #[non_exhaustive]
    VulkanVersion {
        V1_0 = 0 "vulkan1.0",
        V1_1 = 3 "vulkan1.1",
        /// Vulkan 1.1 with the extension for SPIR-V 1.4.
        V1_1Spirv1_4 = 4 "vulkan1.1spirv1.4",
        V1_2 = 5 "vulkan1.2",
        V1_3 = 6 "vulkan1.3",
    }
}

impl VulkanVersion {
    /// The `N` of SPIR-V 1.N.
    #[doc(hidden)]
    pub fn spirv_minor(self) -> u32 {
        self as u32
    }
}
