//! Finding an equal instruction, for common subexpression elimination (CSE).
//!
//! Equal instructions have the same [`Digest`]: their newest operand, and one of 32 keys. Few others do. So each value
//! notes which keys its users have had, and the first user with a key is known to be new without any comparison. It goes
//! into that value's list. Only a different instruction with the same digest goes into a hash table:
//!
//! ```text
//! %3 = add %1, %2       %2 has no user with this key, so this is new
//! %4 = mul %1, %2       nor with this key
//!      add %1, %2       equals the user that %2 lists for this key, so it is %3
//! ```

use std::hash::{Hash, Hasher};

use dixel_ir::widened;
use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Block, Inst, Mark, Op, Val};

#[derive(Clone, Copy)]
pub struct Digest {
    newest: Val,
    key: u32,
}

impl Digest {
    /// Of an instruction with these operands. A call's opcode says no more than `op`, so it may be left out.
    #[inline]
    pub fn new(op: Op, first: Val, rest: &[Val]) -> Self {
        let variant = match op {
            Op::Binary(op) => op as u32,
            Op::ExtractValue(index) => index.into(),
            Op::Call(op) => op as u32,
            _ => 0,
        };
        let (mut newest, mut hash) = (first, first.0.wrapping_add(variant));
        for &operand in rest {
            newest = newest.max(operand);
            hash = hash.wrapping_mul(5).wrapping_add(operand.0);
        }
        Self { newest, key: hash % u32::BITS }
    }
}

/// A pure instruction, which will do for an equal one wherever its block dominates.
#[derive(Clone, Copy)]
pub struct Available {
    pub value: Val,
    pub block: Block,
}

/// The pure instructions whose newest operand is one value.
#[derive(Clone, Copy, Default)]
struct Users {
    /// A bit for each key. The list has one entry for each that is set.
    keys: u32,
    last: u32,
}

struct Listed {
    available: Available,
    key: u32,
    previous: u32,
}

#[derive(Default)]
pub struct Expressions {
    /// By value, at least as far as any has users.
    users: Vec<Users>,
    listed: Vec<Listed>,
    /// Each with its hash.
    unlisted: HashTable<(Available, u32)>,
}

impl Expressions {
    pub fn begin_module(&mut self) {
        self.users.clear();
        self.listed.clear();
    }

    pub fn begin_function(&mut self) {
        self.unlisted.clear();
    }

    /// Lists an instruction if it is the first with its digest. Tells whether it is.
    #[inline]
    pub fn list(&mut self, Digest { newest, key }: Digest, available: Available) -> bool {
        let users = match self.users.get_mut(newest.index()) {
            Some(users) => users,
            None => grown_to(&mut self.users, newest),
        };
        let Users { keys, last } = *users;
        let is_first = keys >> key & 1 == 0;
        if is_first {
            *users = Users { keys: keys | 1 << key, last: self.listed.len() as u32 };
            self.listed.push(Listed { available, key, previous: last });
        }
        is_first
    }

    /// The entry for instructions that equal `wanted`, which is not the first with its digest. A new one holds `fresh`.
    #[inline]
    pub fn entry(
        &mut self,
        Digest { newest, key }: Digest,
        wanted: &Inst,
        fresh: Available,
        tables: (&[Inst], &[Val]),
    ) -> &mut Available {
        let mut position = self.users[newest.index()].last as usize;
        while self.listed[position].key != key {
            position = self.listed[position].previous as usize;
        }
        let listed = &mut self.listed[position].available;
        if is_equal(listed.value, wanted, tables) {
            return listed;
        }
        let mut hasher = FxHasher::default();
        (wanted.op, wanted.ty).hash(&mut hasher);
        tables.1[wanted.operand_range()].iter().for_each(|operand| operand.hash(&mut hasher));
        let hash = hasher.finish() as u32;
        let is_wanted = |known: &(Available, u32)| known.1 == hash && is_equal(known.0.value, wanted, tables);
        let entry = self.unlisted.entry(widened(hash), is_wanted, |&(_, hash)| widened(hash));
        &mut entry.or_insert((fresh, hash)).into_mut().0
    }
}

#[cold]
#[inline(never)]
fn grown_to(users: &mut Vec<Users>, value: Val) -> &mut Users {
    const SPARE: usize = 64;
    users.resize(value.index() + SPARE, Users::default());
    &mut users[value.index()]
}

#[inline]
fn is_equal(known: Val, wanted: &Inst, (insts, operands): (&[Inst], &[Val])) -> bool {
    let inst = &insts[known.index()];
    (inst.op, inst.ty) == (wanted.op, wanted.ty)
        && (inst.mark == Mark::NonUniform) == (wanted.mark == Mark::NonUniform)
        && operands[inst.operand_range()].iter().eq(&operands[wanted.operand_range()])
}

#[cfg(test)]
mod tests {
    use crate::low::{Builder, Ty, Val};

    /// A function's 100 older values, and its newest. Their differences have too few keys to go round.
    fn begin() -> (Builder, Vec<Val>, Val) {
        let mut b = Builder::default();
        b.clear();
        let name = b.symbols.join(&["many"]);
        let function = b.add_function(name, &[Ty::I32; 102], None);
        let mut older: Vec<_> = b.function(function).arguments().collect();
        let newest = older.pop().unwrap();
        b.begin_function();
        (b, older, newest)
    }

    fn differences(b: &mut Builder, older: &[Val], newest: Val) -> Vec<Val> {
        older.iter().map(|&value| b.sub(newest, value)).collect()
    }

    #[test]
    fn instructions_with_one_digest_are_shared_only_if_they_are_equal() {
        let (mut b, older, newest) = begin();
        let first = differences(&mut b, &older, newest);
        assert_eq!(differences(&mut b, &older, newest), first);
        assert_eq!((b.body.len(), &b.body), (older.len(), &first));
    }

    #[test]
    fn an_instruction_that_does_not_dominate_gives_up_its_place() {
        let (mut b, older, newest) = begin();
        let entry = b.current();
        let [left, right] = [(); 2].map(|()| {
            let label = b.new_label();
            b.begin_block(label, entry);
            differences(&mut b, &older, newest)
        });
        assert!(right.iter().all(|value| !left.contains(value)));
        assert_eq!(differences(&mut b, &older, newest), right);
    }
}
