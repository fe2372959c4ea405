//! The names and decorations of ids, and of structs' members.

use dixel_ir::{Result, emptied, ensure};
use rustc_hash::FxHashMap;
use spirv::Decoration;

use crate::binary::Id;

const MOST_IN_GROUP: usize = 64;

#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    /// `None` for a name.
    pub decoration: Option<Decoration>,
    pub operands: &'a [u32],
}

impl Annotation<'_> {
    /// The first operand, or zero if it has none.
    #[inline]
    pub fn number(self) -> u32 {
        self.operands.first().copied().unwrap_or(0)
    }
}

/// The position of an annotation, which leads on to the earlier ones of its target.
type Link = Option<u32>;

#[derive(Default)]
pub struct Annotations<'a> {
    all: Vec<(Annotation<'a>, Link)>,
    /// By id.
    of_ids: Vec<Link>,
    of_members: FxHashMap<(Id, u32), Link>,
}

impl<'a> Annotations<'a> {
    pub fn set_bound(&mut self, bound: u32) {
        self.of_ids.resize(bound as usize, None);
    }

    pub fn emptied(mut self) -> Annotations<'static> {
        self.of_ids.clear();
        self.of_members.clear();
        Annotations { all: emptied(self.all), of_ids: self.of_ids, of_members: self.of_members }
    }

    /// Of two with one decoration the first counts, so no list grows longer than there are decorations.
    #[inline(always)]
    pub fn add(&mut self, id: Id, member: Option<u32>, annotation: Annotation<'a>) {
        let last = match member {
            Some(member) => self.of_members.entry((id, member)).or_default(),
            None if let Some(last) = self.of_ids.get_mut(id.index()) => last,
            None => return,
        };
        if listed(&self.all, *last).all(|earlier| earlier.decoration != annotation.decoration) {
            let earlier = last.replace(self.all.len() as u32);
            self.all.push((annotation, earlier));
        }
    }

    pub fn copy_group(&mut self, group: Id, target: Id, member: Option<u32>) -> Result<()> {
        let copied: Vec<_> = self.of(group, None).collect();
        ensure!(copied.len() <= MOST_IN_GROUP, Limit, "a group has more than {MOST_IN_GROUP} decorations");
        copied.into_iter().for_each(|annotation| self.add(target, member, annotation));
        Ok(())
    }

    #[inline]
    pub fn of(&self, id: Id, member: Option<u32>) -> impl Iterator<Item = Annotation<'a>> {
        let last = match member {
            Some(member) => self.of_members.get(&(id, member)),
            None => self.of_ids.get(id.index()),
        };
        listed(&self.all, last.copied().flatten())
    }

    #[inline]
    pub fn find(&self, id: Id, member: Option<u32>, decoration: Option<Decoration>) -> Option<Annotation<'a>> {
        self.of(id, member).find(|it| it.decoration == decoration)
    }
}

#[inline]
fn listed<'a>(all: &[(Annotation<'a>, Link)], mut next: Link) -> impl Iterator<Item = Annotation<'a>> {
    std::iter::from_fn(move || {
        let (annotation, earlier) = all[next? as usize];
        next = earlier;
        Some(annotation)
    })
}
