//! Payload access qualifiers: which stages read and write each member of a ray payload.

use crate::Coded;

coded_enum! {
    /// Who may have a ray's payload.
    PayloadStage {
        Caller = 0 "caller",
        ClosestHit = 1 "closesthit",
        Miss = 2 "miss",
        AnyHit = 3 "anyhit",
    }
}

coded_enum! {
    /// What a stage does with a member.
    PayloadUse {
        Read = 1 "read",
        Write = 2 "write",
    }
}

/// The qualifiers of one member: four bits for each stage, as in `dx.dxrPayloadAnnotations`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PayloadAccess(u32);

impl PayloadAccess {
    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn allow(&mut self, usage: PayloadUse, stage: PayloadStage) {
        self.0 |= usage.code() << (4 * stage.code());
    }

    pub fn stages(self, usage: PayloadUse) -> impl Iterator<Item = PayloadStage> {
        PayloadStage::ALL.iter().copied().filter(move |stage| self.0 >> (4 * stage.code()) & usage.code() != 0)
    }
}
