//! The flags in the operands of barriers.

bitflags::bitflags! {
    /// What a `barrier` does.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Mode: u32 {
        /// Waits for the thread group.
        const SYNC = 1;
        /// Orders accesses to UAVs, as seen by the whole device.
        const DEVICE_FENCE = 2;
        /// Orders accesses to UAVs, as seen by the thread group.
        const GROUP_FENCE = 4;
        const GROUPSHARED_FENCE = 8;
    }

    /// The memory that a `barrierByMemoryType` orders. All four together mean whatever the stage has.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Memory: u32 {
        const UAVS = 1;
        const GROUPSHARED = 2;
        const NODE_INPUT = 4;
        const NODE_OUTPUT = 8;
    }

    /// What a barrier of model 6.8 does with its memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Semantics: u32 {
        /// Waits for the thread group.
        const SYNC = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
        /// Orders accesses across the points at which threads are reordered, from model 6.9.
        const REORDER_SCOPE = 8;
    }
}
