//! What a run leaves behind, and whether two runs left the same.

use std::{fmt, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{
    Share,
    number::{Doubt, Number, Rigour, mask},
    value::{Coherence, Descriptor},
    world::World,
};

/// Raw and structured buffers are kept in units of this many bytes, the size of the smallest scalar.
pub const UNIT_BYTES: u64 = 2;

/// Where a value can be seen from outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Bytes {
        resource: Descriptor,
        offset: u64,
    },
    /// The last coordinate is the level or the sample.
    Texel {
        resource: Descriptor,
        at: [u32; 4],
        channel: u32,
    },
    Counter(Descriptor),
    /// The vertex is the control point, the emitted vertex, or a mesh's vertex or primitive.
    Output {
        semantic: Rc<str>,
        vertex: u32,
        column: u32,
    },
    /// What a function's pointer parameter points to.
    Parameter {
        index: usize,
        offset: u64,
    },
    Returned {
        offset: u64,
    },
    /// An operand of an event, or what it points to.
    Operand {
        event: usize,
        index: usize,
        offset: u64,
    },
}

impl Place {
    /// Whether it keeps its contents if it is not written. Otherwise it is then undefined.
    fn persists(&self) -> bool {
        matches!(self, Self::Bytes { .. } | Self::Texel { .. } | Self::Counter(_))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes { resource, offset } => write!(f, "byte {offset} of {resource}"),
            Self::Texel { resource, at, channel } => write!(f, "channel {channel} of texel {at:?} of {resource}"),
            Self::Counter(resource) => write!(f, "the counter of {resource}"),
            Self::Output { semantic, vertex, column } => write!(f, "column {column} of {semantic} of vertex {vertex}"),
            Self::Parameter { index, offset } => write!(f, "byte {offset} of parameter {index}"),
            Self::Returned { offset } => write!(f, "byte {offset} of the result"),
            Self::Operand { event, index, offset } => write!(f, "byte {offset} of operand {index} of event {event}"),
        }
    }
}

#[derive(Default)]
pub struct Effects {
    /// The last value of each place that was written. Compilers may reorder, split and merge stores.
    pub written: FxHashMap<Place, Number>,
    /// What must happen in order: barriers, emitted vertices, rays and calls of other libraries.
    pub events: Vec<String>,
    /// The resources that were written, each with the weakest coherence of the handles that did it.
    pub coherence: FxHashMap<Descriptor, Coherence>,
    /// The worst doubt in a branch's condition or a store's address.
    pub doubt: Doubt,
    pub took_unsure_path: bool,
    pub steps: u64,
    /// By instruction.
    pub reached: Vec<bool>,
}

impl Effects {
    /// Notes that all that follows depends on a value.
    pub fn depend_on(&mut self, doubt: Doubt) {
        self.doubt = self.doubt.max(doubt);
        self.took_unsure_path |= doubt == Doubt::Unsure;
    }

    /// Stops counting a value as precise if it is so in `control` too.
    pub fn forget_precision_of(&mut self, control: &Self) {
        for (place, number) in &mut self.written {
            if control.written.get(place).is_some_and(|twin| twin.rigour == Rigour::Precise) {
                number.rigour = Rigour::Untouched;
            }
        }
    }

    /// How many values were compared in earnest, or else the first difference.
    pub fn compare(&self, reference: &Self, world: &World) -> Result<Share, String> {
        if self.events != reference.events {
            let event = self.events.iter().zip(&reference.events).take_while(|(ours, theirs)| ours == theirs).count();
            let [ours, theirs] = [self, reference].map(|side| side.events.get(event).map_or("none", String::as_str));
            return Err(format!("event {event} is {ours}, and in the reference {theirs}"));
        }
        let only_ours = self.written.keys().filter(|place| !reference.written.contains_key(place));
        let mut values = Share::default();
        let mut differences = Vec::new();
        for place in reference.written.keys().chain(only_ours) {
            match self.compare_place(reference, place, world) {
                Ok(counts) => values += Share { part: counts.into(), whole: 1 },
                Err(fault) => differences.push((place, fault)),
            }
        }
        let count = differences.len();
        if let Some((place, fault)) = differences.into_iter().min() {
            let [ours, theirs] = [self, reference].map(|side| side.describe(place));
            return Err(format!("{place} {fault}: {ours}, and in the reference {theirs} ({count} places differ)"));
        }
        let is_lost = |(resource, wanted): &(&Descriptor, &Coherence)| {
            self.coherence.get(*resource).is_some_and(|found| found < *wanted)
        };
        match reference.coherence.iter().filter(is_lost).min() {
            Some((resource, Coherence::Reorder)) => Err(format!("{resource} is not reorder-coherent")),
            Some((resource, _)) => Err(format!("{resource} is not globally coherent")),
            None => Ok(values),
        }
    }

    /// Whether the values had enough sure bits to count, or else what is wrong.
    fn compare_place(&self, reference: &Self, place: &Place, world: &World) -> Result<bool, &'static str> {
        let [ours, theirs] =
            [self, reference].map(|side| side.written.get(place).copied().or_else(|| world.known(place)));
        let is_defined = |number: Number| number.undefined != mask(number.width);
        let (ours, theirs) = match (ours, theirs) {
            (Some(ours), Some(theirs)) => (ours.settled(), theirs.settled()),
            (None, Some(theirs)) if is_defined(theirs) => return Err("is not written"),
            (Some(_), None) if place.persists() => return Err("is written"),
            _ => return Ok(false),
        };
        if ours.width != theirs.width {
            return Err("has another width");
        }
        let fixed = mask(ours.width) & !theirs.undefined & !theirs.unsure & !ours.unsure;
        if (ours.bits ^ theirs.bits | ours.undefined) & fixed != 0 {
            return Err("differs");
        }
        if theirs.rigour == Rigour::Precise && ours.rigour == Rigour::Fast {
            return Err("is not precise");
        }
        Ok(2 * fixed.count_ones() >= ours.width || (ours.bits == theirs.bits && is_defined(theirs)))
    }

    /// A buffer's unit is shown with the rest of its word.
    fn describe(&self, place: &Place) -> String {
        if let Place::Bytes { resource, offset } = place {
            let unit = |offset| self.written.get(&Place::Bytes { resource: resource.clone(), offset });
            if let (Some(low), Some(high)) = (unit(offset & !3), unit((offset & !3) + UNIT_BYTES)) {
                return format!("the word {}", low.joined(*high));
            }
        }
        self.written.get(place).map_or("nothing".into(), Number::to_string)
    }
}
