//! Holds the fast stream against one that writes a bit at a time.

use bitvec::prelude::*;
use proptest::prelude::*;

use super::*;

#[derive(Clone, Debug)]
enum Step {
    Fixed(u32, u32),
    Vbr(u64, u32),
    Fused(u32, u32),
    Characters(Vec<u8>, u32),
    Array(Vec<u32>, u32),
    Record(u32, Vec<u32>),
    Define(Vec<Encoding>),
    Block(u32, Vec<Step>),
}

#[derive(Default)]
struct Plain(BitVec<u8, Lsb0>);

impl Plain {
    fn fixed(&mut self, value: u64, width: u32) {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
    }

    fn vbr(&mut self, value: u64, width: u32) {
        let rest = value >> (width - 1);
        self.fixed(value, width - 1);
        self.0.push(rest != 0);
        if rest != 0 {
            self.vbr(rest, width);
        }
    }

    fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(32), false);
    }

    fn encoding(&mut self, encoding: Encoding) {
        self.0.push(matches!(encoding, Encoding::Literal(_)));
        match encoding {
            Encoding::Literal(value) => self.vbr(value.into(), 8),
            Encoding::Fixed(_) => self.fixed(1, 3),
            Encoding::Vbr(_) => self.fixed(2, 3),
            Encoding::Array => self.fixed(3, 3),
            Encoding::Char6 => self.fixed(4, 3),
        }
        if let Encoding::Fixed(width) | Encoding::Vbr(width) = encoding {
            self.vbr(width.into(), 5);
        }
    }

    fn step(&mut self, step: &Step, id_width: u32) {
        match *step {
            Step::Fixed(value, width) => self.fixed(value.into(), width),
            Step::Vbr(value, width) => self.vbr(value, width),
            Step::Fused(small, any) => [small, any].into_iter().for_each(|value| self.vbr(value.into(), 6)),
            Step::Characters(ref text, width) => {
                self.vbr(text.len() as u64, 6);
                text.iter().for_each(|&byte| self.fixed(byte.into(), width));
            }
            Step::Array(ref items, width) => {
                self.vbr(items.len() as u64, 6);
                items.iter().for_each(|&item| self.fixed(item.into(), width));
            }
            Step::Record(code, ref operands) => {
                self.fixed(3, id_width);
                [code, operands.len() as u32].iter().chain(operands).for_each(|&value| self.vbr(value.into(), 6));
            }
            Step::Define(ref operands) => {
                self.fixed(2, id_width);
                self.vbr(operands.len() as u64, 5);
                operands.iter().for_each(|&operand| self.encoding(operand));
            }
            Step::Block(inner_width, ref steps) => {
                self.fixed(1, id_width);
                self.vbr(Block::Function as u64, 8);
                self.vbr(inner_width.into(), 4);
                self.align();
                let mut inner = Plain::default();
                steps.iter().for_each(|step| inner.step(step, inner_width));
                inner.fixed(0, inner_width);
                inner.align();
                self.fixed(inner.0.len() as u64 / 32, 32);
                self.0.extend(inner.0);
            }
        }
    }
}

fn fast(stream: &mut Stream, step: &Step) {
    match *step {
        Step::Fixed(value, width) => stream.put(Field::fixed((u64::from(value) % (1 << width)) as u32, width)),
        Step::Vbr(value, width) => match u32::try_from(value) {
            Ok(short) if (5..=8).contains(&width) => stream.put(Field::vbr(short, width)),
            _ => stream.long_vbr(value, width),
        },
        Step::Fused(small, any) => stream.locally(|stream| stream.put(Field::vbr6(small).then(Field::vbr6(any)))),
        Step::Characters(ref text, 8) => {
            assert!(!stream.characters(Field::fixed(7, 3), &[text, &[64][..]].concat(), |byte| byte));
            stream.bytes(Field::default(), text);
        }
        Step::Characters(ref text, _) => assert!(stream.characters(Field::default(), text, |byte| byte % 64)),
        Step::Array(ref items, width) => {
            stream.array(Field::default(), items, width, |item| item & u32::MAX >> (32 - width));
        }
        Step::Record(code, ref operands) => stream.record(code, operands),
        Step::Define(ref operands) => stream.define(operands),
        Step::Block(id_width, ref steps) => {
            let block = stream.enter(Block::Function, id_width);
            steps.iter().for_each(|step| fast(stream, step));
            stream.leave(block);
        }
    }
}

fn steps() -> impl Strategy<Value = Step> {
    // Shifted, so that every length is as likely as any other.
    let word = || (any::<u32>(), 0..32u32).prop_map(|(value, shift)| value >> shift);
    let encoding = prop_oneof![
        word().prop_map(Encoding::Literal),
        (1..=32u32).prop_map(Encoding::Fixed),
        (2..=32u32).prop_map(Encoding::Vbr),
        Just(Encoding::Array),
        Just(Encoding::Char6),
    ];
    let leaf = prop_oneof![
        prop::collection::vec(encoding, 1..=20).prop_map(Step::Define),
        (any::<u32>(), 0..=32u32).prop_map(|(value, width)| Step::Fixed(value, width)),
        (any::<u64>(), 0..64u32, 2..=32u32).prop_map(|(value, shift, width)| Step::Vbr(value >> shift, width)),
        (0..1024u32, word()).prop_map(|(small, any)| Step::Fused(small, any)),
        (prop::collection::vec(any::<u8>(), 0..40), prop_oneof![Just(6), Just(8)])
            .prop_map(|(text, width)| Step::Characters(text, width)),
        (prop::collection::vec(any::<u32>(), 0..40), 1..=32u32).prop_map(|(items, width)| Step::Array(items, width)),
        (0..64u32, prop::collection::vec(word(), 0..40)).prop_map(|(code, operands)| Step::Record(code, operands)),
    ];
    let block =
        |inner| (2..8u32, prop::collection::vec(inner, 0..12)).prop_map(|(width, steps)| Step::Block(width, steps));
    block(leaf.prop_recursive(3, 64, 12, block).boxed())
}

proptest! {
    #[test]
    fn equals_the_plain_writer(step in steps(), stale in any::<u8>()) {
        let mut plain = Plain::default();
        plain.step(&step, 2);
        let expected = plain.0.into_vec();

        let mut buffer = vec![stale; expected.len() + 8];
        let mut stream = Stream::new(&mut buffer);
        fast(&mut stream, &step);
        let length = stream.len();
        prop_assert_eq!(&buffer[..length], &expected[..]);
    }
}

#[test]
fn chunks_grow_at_every_boundary() {
    for value in (0..32).flat_map(|bit| [(1u32 << bit) - 1, 1 << bit]).chain([u32::MAX]) {
        let mut plain = Plain::default();
        plain.vbr(value.into(), 6);
        let Field { bits, width } = Field::vbr6(value);
        assert_eq!((bits, width as usize), (plain.0.load_le::<u64>(), plain.0.len()), "{value}");
    }
}
