//! Our own objects: a Rust value behind a table of functions for each interface.
//!
//! A pointer to an interface is one to a [`Face`], which leads back to the object. References are counted by an [`Arc`].

use std::{
    mem::{self, ManuallyDrop},
    ops::Deref,
    ptr::NonNull,
    sync::{Arc, Weak},
};

use super::{
    Guid, HResult, In, Out, ULong, Unknown,
    guard::{Answer, guarded},
};
use crate::ids;

/// One function of a table.
pub type Slot = *const ();

const MOST_INTERFACES: usize = 4;

/// A table, and the ids of the interfaces that it starts with.
pub struct Interface {
    pub ids: &'static [Guid],
    pub slots: &'static [Slot],
}

pub trait Class: Send + Sync + Sized + 'static {
    /// The first also stands for `IUnknown`.
    const INTERFACES: &'static [Interface];

    /// Whether this object has one of its class's interfaces.
    fn offers(&self, _id: &Guid) -> bool {
        true
    }
}

/// An interface that extends `IUnknown`: its ids, and the rest of its methods in their order.
macro_rules! interface {
    ($($id:ident),+; $($method:expr),* $(,)?) => {
        $crate::com::Interface {
            ids: &[$($crate::ids::$id),+],
            slots: &[
                $crate::com::unknown_slots::<Self>()[0],
                $crate::com::unknown_slots::<Self>()[1],
                $crate::com::unknown_slots::<Self>()[2],
                $($crate::com::slot::<Self, _, _>($method)),*
            ],
        }
    };
}

/// An interface that has no id and counts no references, as the parts of a reflection have.
macro_rules! methods {
    ($($method:expr),* $(,)?) => {
        $crate::com::Interface { ids: &[], slots: &[$($crate::com::slot::<Self, _, _>($method)),*] }
    };
}

pub(crate) use interface;
pub(crate) use methods;

#[repr(C)]
pub struct Face {
    slots: *const Slot,
    object: *const (),
}

// SAFETY: both pointers lead to what never changes, or to a `Class`, which any thread may use.
unsafe impl Send for Face {}
// SAFETY: likewise.
unsafe impl Sync for Face {}

pub struct Object<T> {
    faces: [Face; MOST_INTERFACES],
    value: T,
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Class> Object<T> {
    /// `make` is given the address that the object's first interface will have.
    pub fn cyclic(make: impl FnOnce(*const Face) -> T) -> Arc<Self> {
        const { assert!(T::INTERFACES.len() <= MOST_INTERFACES) };
        Arc::new_cyclic(|own: &Weak<Self>| {
            let slots = |place: usize| T::INTERFACES.get(place).map_or(std::ptr::null(), |it| it.slots.as_ptr());
            let faces = std::array::from_fn(|place| Face { slots: slots(place), object: own.as_ptr().cast() });
            Self { faces, value: make(own.as_ptr().wrapping_byte_add(mem::offset_of!(Self, faces)).cast()) }
        })
    }

    pub fn new(value: T) -> Arc<Self> {
        Self::cyclic(|_| value)
    }

    /// Gives the first interface of a new object.
    pub fn create(value: T) -> Unknown {
        Self::new(value).into_interface(0)
    }

    /// The first interface, with no reference counted for it.
    pub fn face(&self) -> *const Face {
        &self.faces[0]
    }

    fn into_interface(self: Arc<Self>, place: usize) -> Unknown {
        Unknown(NonNull::from(&ManuallyDrop::new(self).faces[place]).cast())
    }

    /// The object of an interface, which keeps the reference that the caller holds.
    fn behind(face: &Face) -> ManuallyDrop<Arc<Self>> {
        // SAFETY: a table of `T`'s is only put in a face of an `Object<T>`, which lives while its methods are called.
        ManuallyDrop::new(unsafe { Arc::from_raw(face.object.cast()) })
    }

    extern "system" fn query_interface(face: &Face, id: In<Guid>, out: Out<Option<Unknown>>) -> HResult {
        guarded(|| {
            let (out, id, object) = (out.cleared(HResult::POINTER)?, id.or(HResult::POINTER)?, Self::behind(face));
            let is_wanted = |it: &Interface| *id == ids::UNKNOWN || it.ids.contains(id) && object.offers(id);
            let place = T::INTERFACES.iter().position(is_wanted).ok_or(HResult::NO_INTERFACE)?;
            out.give(Arc::clone(&object).into_interface(place))
        })
    }

    extern "system" fn add_reference(face: &Face) -> ULong {
        let another = ManuallyDrop::new(Arc::clone(&Self::behind(face)));
        Arc::strong_count(&another) as ULong
    }

    /// It takes no reference to the face, which it may free.
    extern "system" fn release(face: NonNull<Face>) -> ULong {
        // SAFETY: the face lives until the caller's reference is given up, below.
        let object = ManuallyDrop::into_inner(Self::behind(unsafe { face.as_ref() }));
        let left = Arc::strong_count(&object) - 1;
        guarded(|| {
            drop(object);
            left
        }) as ULong
    }
}

pub const fn unknown_slots<T: Class>() -> [Slot; 3] {
    [Object::<T>::query_interface as Slot, Object::<T>::add_reference as Slot, Object::<T>::release as Slot]
}

/// The entry of a table for a Rust function that takes `&T` and then C's arguments.
pub const fn slot<T, Signature, F: Method<T, Signature>>(_: F) -> Slot {
    assert!(size_of::<F>() == 0, "a method captures nothing");
    F::SLOT
}

pub trait Method<T, Signature>: Copy {
    const SLOT: Slot;
}

/// Implements [`Method`] for functions of these arguments, and of each shorter list.
macro_rules! arities {
    () => { arities!(@one); };
    ($first:ident $($rest:ident)*) => { arities!(@one $first $($rest)*); arities!($($rest)*); };
    (@one $($argument:ident)*) => {
        impl<T: Class, R: Answer, $($argument,)* F> Method<T, (R, $($argument,)*)> for F
        where
            F: Fn(&T, $($argument),*) -> R + Copy,
        {
            const SLOT: Slot = {
                #[allow(non_snake_case, reason = "each argument is named after its type")]
                extern "system" fn call<T: Class, R: Answer, $($argument,)* F: Fn(&T, $($argument),*) -> R>(
                    face: &Face,
                    $($argument: $argument),*
                ) -> R::Raw {
                    // SAFETY: `slot` was given a value of this type, and has checked that it has no bytes.
                    let method: F = unsafe { mem::zeroed() };
                    guarded(|| method(&Object::<T>::behind(face), $($argument),*))
                }
                call::<T, R, $($argument,)* F> as Slot
            };
        }
    };
}

arities!(A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12);
