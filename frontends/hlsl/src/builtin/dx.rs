//! The functions of the namespace `dx`, and the static methods of its `HitObject`.

use dixel_ir::op::Op;

use super::{Action, Parameter, Signature};
use crate::types::Ty;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DxFunction {
    MaybeReorderThread,
    MakeNop,
    MakeMiss,
    FromRayQuery,
    TraceRay,
    Invoke,
}

impl DxFunction {
    pub const FREE: [(&str, Self); 1] = [("MaybeReorderThread", Self::MaybeReorderThread)];
    pub const OF_HIT_OBJECTS: [(&str, Self); 5] = [
        ("MakeNop", Self::MakeNop),
        ("MakeMiss", Self::MakeMiss),
        ("FromRayQuery", Self::FromRayQuery),
        ("TraceRay", Self::TraceRay),
        ("Invoke", Self::Invoke),
    ];

    /// Its form for `count` arguments, if it has one. `hit` is the type of hit objects.
    pub fn form(self, count: usize, hit: Ty) -> (Action, Signature) {
        use Parameter::{In, Query, Ray, Scene};
        const UINT: Parameter = In(Ty::UINT);
        const PAYLOAD: Parameter = Parameter::Struct { is_written: true };
        const ATTRIBUTES: Parameter = Parameter::Struct { is_written: false };
        let (action, parameters, result): (_, &[_], _) = match (self, count) {
            (Self::MaybeReorderThread, 1) => (Action::Reorder, &[In(hit)], Ty::Void),
            (Self::MaybeReorderThread, 2) => (Action::Reorder, &[UINT, UINT], Ty::Void),
            (Self::MaybeReorderThread, _) => (Action::Reorder, &[In(hit), UINT, UINT], Ty::Void),
            (Self::MakeNop, _) => (Action::Op(Op::NopHit), &[], hit),
            (Self::MakeMiss, _) => (Action::MissHit, &[UINT, UINT, Ray], hit),
            (Self::FromRayQuery, 1) => (Action::HitFromQuery, &[Query], hit),
            (Self::FromRayQuery, _) => (Action::HitFromQuery, &[Query, UINT, ATTRIBUTES], hit),
            (Self::TraceRay, _) => (Action::TraceHit, &[Scene, UINT, UINT, UINT, UINT, UINT, Ray, PAYLOAD], hit),
            (Self::Invoke, _) => (Action::InvokeHit, &[In(hit), PAYLOAD], Ty::Void),
        };
        (action, Signature { parameters: parameters.into(), optional: 0, result })
    }
}
