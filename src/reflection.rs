//! What [`reflect`](crate::reflect) finds in a container.

pub use dixel_container::reflection::{BoundResource, ConstantBuffer, Export, Reflection, SignatureEntry, Variable};
pub use dixel_spec::flags::Features;
