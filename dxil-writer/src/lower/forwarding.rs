//! Store forwarding and dead store elimination: a load of a known element is not made, nor a store that is overwritten.
//!
//! ```text
//! a[i] = x        dropped, since nothing reads `a` before the next
//! a[i] = y
//! z = a[i]        is `y`
//! a[0] = w        may be `a[i]`, so that is known no longer
//! ```
//!
//! Lowering meets everything that can run between a block and one that it dominates, unless a loop leads back. So what
//! was learnt in a dominating block holds if it has since met no store that could change it. A loop's start
//! counts as every store in the loop.

use dixel_ir::Map;

use crate::low::{Block, Builder, Op, Val};

/// Counts loads and stores.
type Time = u32;

#[derive(Clone, Copy)]
struct Element {
    value: Val,
    block: Block,
    time: Time,
    /// The store that put it there, until it has been read.
    store: Option<Val>,
}

/// When an array was last reached in each way.
#[derive(Clone, Copy, Default)]
struct Array {
    store: Time,
    computed_store: Time,
    load: Time,
}

#[derive(Default)]
pub struct Forwarding {
    /// By address. Equal addresses that dominate each other are one value.
    elements: Map<Val, Element>,
    arrays: Map<Val, Array>,
    now: Time,
    shared_forgotten: Time,
}

impl Forwarding {
    pub fn clear(&mut self) {
        self.elements.clear();
        self.arrays.clear();
        self.now = 0;
        self.shared_forgotten = 0;
    }

    pub fn forget_array(&mut self, base: Val) {
        self.now += 1;
        let array = self.arrays.get_or_insert_with(base, Default::default);
        array.store = self.now;
        array.computed_store = self.now;
    }

    /// After a barrier or an atomic operation, other threads' stores may show.
    pub fn forget_shared(&mut self) {
        self.shared_forgotten = self.now;
    }

    pub fn load(&mut self, b: &mut Builder, base: Val, address: Val) -> Val {
        self.now += 1;
        let array = self.arrays.get_or_insert_with(base, Default::default);
        let forgotten = if b[base].op == Op::Alloca { 0 } else { self.shared_forgotten };
        let changed = if is_computed(b, address) { array.store } else { array.computed_store };
        let holds =
            |known: &&Element| known.time > forgotten && known.time >= changed && b.dominates_current(known.block);
        if let Some(known) = self.elements.get(&address).filter(holds) {
            return b.resolve(known.value);
        }
        let value = b.load(address);
        array.load = self.now;
        self.elements.insert(address, Element { value, block: b.current(), time: self.now, store: None });
        value
    }

    pub fn store(&mut self, b: &mut Builder, base: Val, address: Val, value: Val) {
        self.now += 1;
        let (array, block) = (self.arrays.get_or_insert_with(base, Default::default), b.current());
        array.store = self.now;
        if is_computed(b, address) {
            array.computed_store = self.now;
        }
        let store = Some(b.store(address, value)).filter(|_| b[base].op == Op::Alloca && !b.has_stops());
        let before = self.elements.insert(address, Element { value, block, time: self.now, store });
        if let Some(unread) =
            before.filter(|before| before.block == block && before.time > array.load).and_then(|it| it.store)
        {
            b.alias(unread, value);
        }
    }
}

fn is_computed(b: &Builder, address: Val) -> bool {
    b[address].op == Op::Gep && b.operands(address).last().is_some_and(|&index| b.as_bits(index).is_none())
}
