//! Each test plants faults in a sound function, and expects each to be named.

use dixel_spec::{
    bitcode::{AtomicOp, BinaryOp, CastOp, Predicate},
    ops::DxOp,
};

use super::{
    Verifier,
    dominators::{BlockId, Dominators, Edge},
};
use crate::low::{Builder, Mark, Op, Ty, Val};

/// ```text
/// entry: variable = alloca; branch condition, left, right
/// left:  sum = number + number; branch join
/// right: product = real * real; branch join
/// join:  phi = [sum, left], [number, right]; store variable, phi; return
/// ```
struct Diamond {
    b: Builder,
    function: Val,
    entry: Val,
    left: Val,
    right: Val,
    join: Val,
    condition: Val,
    number: Val,
    real: Val,
    variable: Val,
    sum: Val,
    product: Val,
    phi: Val,
    store: Val,
}

impl Diamond {
    fn new() -> Self {
        let mut b = Builder::default();
        b.clear();
        let name = b.symbols.join(&["diamond"]);
        let function = b.add_function(name, &[Ty::VOID, Ty::I1, Ty::I32, Ty::F32], None);
        let [condition, number, real] = b.function(function).arguments().collect::<Vec<_>>().try_into().unwrap();
        b.begin_function();
        let start = b.current();
        let [entry, left, right, join] = [b.label(start), b.new_label(), b.new_label(), b.new_label()];
        let variable = b.alloca(Ty::I32);
        b.effect(Op::Branch, Ty::VOID, &[left, right, condition]);
        b.begin_block(left, start);
        let sum = b.effect(Op::Binary(BinaryOp::Add), Ty::I32, &[number, number]);
        b.effect(Op::Branch, Ty::VOID, &[join]);
        b.begin_block(right, start);
        let product = b.effect(Op::Binary(BinaryOp::Mul), Ty::F32, &[real, real]);
        b.effect(Op::Branch, Ty::VOID, &[join]);
        b.begin_block(join, start);
        let phi = b.effect(Op::Phi, Ty::I32, &[sum, left, number, right]);
        let store = b.store(variable, phi);
        b.effect(Op::Return, Ty::VOID, &[]);
        Self { b, function, entry, left, right, join, condition, number, real, variable, sum, product, phi, store }
    }

    fn position(&self, value: Val) -> usize {
        self.b.body.iter().position(|&it| it == value).unwrap()
    }

    fn after(&self, value: Val) -> Val {
        self.b.body[self.position(value) + 1]
    }

    fn insert_after(&mut self, value: Val, op: Op, ty: Ty, operands: &[Val]) -> Val {
        let (position, inst) = (self.position(value) + 1, self.b.effect(op, ty, operands));
        self.b.body[position..].rotate_right(1);
        inst
    }

    fn remove(&mut self, value: Val) {
        self.b.body.retain(|&it| it != value);
    }

    fn replace(&mut self, value: Val, op: Op, ty: Ty, operands: &[Val]) {
        self.insert_after(value, op, ty, operands);
        self.remove(value);
    }

    /// Keeps every value, in place of the sweep, which counts on sound code.
    fn finish(mut self) -> Builder {
        self.b.end_function(self.function);
        self.b.live = vec![true; self.b.value_count()];
        self.b
    }
}

fn problem(plant: impl FnOnce(&mut Diamond)) -> &'static str {
    let mut diamond = Diamond::new();
    plant(&mut diamond);
    Verifier::default().verify(&diamond.finish()).err().map_or("none", |fault| fault.problem)
}

#[test]
fn sound_code_passes() {
    assert_eq!(problem(|_| {}), "none");
    let looping =
        |it: &mut Diamond| it.replace(it.after(it.sum), Op::Branch, Ty::VOID, &[it.left, it.join, it.condition]);
    assert_eq!(problem(looping), "none");
}

#[test]
fn blocks_are_whole() {
    const TERMINATOR: &str = "a block must end in its only terminator";
    assert_eq!(problem(|it| it.remove(it.after(it.sum))), TERMINATOR);
    assert_eq!(problem(|it| _ = it.insert_after(it.left, Op::Return, Ty::VOID, &[])), TERMINATOR);
    assert_eq!(problem(|it| it.b.body.insert(2, it.sum)), "it is listed twice");
    assert_eq!(
        problem(|it| it.replace(it.after(it.sum), Op::Branch, Ty::VOID, &[it.entry])),
        "it leads to the entry block"
    );
    let to_nowhere = |it: &mut Diamond| {
        let (branch, nowhere) = (it.after(it.sum), it.b.new_label());
        it.b.set_operand(branch, 0, nowhere);
    };
    assert_eq!(problem(to_nowhere), "an operand is not in this function");
    let late_alloca = |it: &mut Diamond| {
        let one = it.b.i32(1);
        it.insert_after(it.sum, Op::Alloca, it.b[it.variable].ty, &[one]);
    };
    assert_eq!(problem(late_alloca), "an alloca must be in the entry block");
}

#[test]
fn a_loop_has_one_way_in() {
    let to_sibling = |it: &mut Diamond| it.replace(it.after(it.product), Op::Branch, Ty::VOID, &[it.left]);
    assert_eq!(problem(to_sibling), "a later block that it does not dominate leads to it");
}

#[test]
fn operands_dominate() {
    assert_eq!(problem(|it| it.b.set_operand(it.store, 1, it.sum)), "an operand does not dominate it");
    assert_eq!(problem(|it| it.b.set_operand(it.sum, 0, it.sum)), "an operand is defined later");
    assert_eq!(problem(|it| it.remove(it.phi)), "an operand is not in this function");
    assert_eq!(problem(|it| it.b.set_operand(it.phi, 2, it.sum)), "an input does not dominate its edge");
}

#[test]
fn operands_are_live() {
    let diamond = Diamond::new();
    let (number, mut module) = (diamond.number, diamond.finish());
    module.live[number.index()] = false;
    assert_eq!(
        Verifier::default().verify(&module).err().map(|fault| fault.problem),
        Some("an operand has been swept away")
    );
}

#[test]
fn phis_match_the_edges() {
    const EDGES: &str = "its inputs are not one for each edge";
    assert_eq!(problem(|it| _ = it.insert_after(it.phi, Op::Phi, Ty::I32, &[it.sum, it.left])), EDGES);
    assert_eq!(problem(|it| it.b.set_operand(it.phi, 3, it.entry)), EDGES);
    assert_eq!(problem(|it| it.replace(it.after(it.product), Op::Unreachable, Ty::VOID, &[])), EDGES);
    let late =
        |it: &mut Diamond| _ = it.insert_after(it.store, Op::Phi, Ty::I32, &[it.sum, it.left, it.number, it.right]);
    assert_eq!(problem(late), "phis must lead their block");
    let torn = |it: &mut Diamond| {
        it.replace(it.after(it.sum), Op::Branch, Ty::VOID, &[it.join, it.join, it.condition]);
        it.insert_after(it.join, Op::Phi, Ty::I32, &[it.sum, it.left, it.number, it.left, it.number, it.right]);
    };
    assert_eq!(problem(torn), "two inputs from one block differ");
}

#[test]
fn types_fit() {
    const MISFIT: &str = "its operands or its result do not fit it";
    // Every diamond has the same values.
    let Diamond { number, real, condition, variable, left, right, join, .. } = Diamond::new();
    let misfits: [(Op, Ty, &[Val]); 17] = [
        (Op::Binary(BinaryOp::Add), Ty::I32, &[number, real]),
        (Op::Binary(BinaryOp::Add), Ty::I32, &[number]),
        (Op::Binary(BinaryOp::Xor), Ty::F32, &[real, real]),
        (Op::Cast(CastOp::ZExt), Ty::I16, &[number]),
        (Op::Cast(CastOp::Bitcast), Ty::F64, &[number]),
        (Op::Compare(Predicate::FloatLt), Ty::I1, &[number, number]),
        (Op::Select, Ty::I32, &[number, number, number]),
        (Op::ExtractValue(0), Ty::I32, &[number]),
        (Op::ExtractElement, Ty::I32, &[number, number]),
        (Op::Phi, Ty::F32, &[number, left, real, right]),
        (Op::Load, Ty::F32, &[variable]),
        (Op::Store, Ty::VOID, &[variable, real]),
        (Op::Gep, Ty::I32, &[variable, number, number]),
        (Op::Atomic(AtomicOp::Add), Ty::I32, &[variable, condition]),
        (Op::CompareExchange, Ty::I32, &[variable, number, number]),
        (Op::CallImport, Ty::VOID, &[number]),
        (Op::Alias, Ty::I32, &[number]),
    ];
    for (op, ty, operands) in misfits {
        assert_eq!(problem(|it| _ = it.insert_after(it.phi, op, ty, operands)), MISFIT, "{op:?}");
    }
    let terminators: [(Op, &[Val]); 3] =
        [(Op::Branch, &[join, join, number]), (Op::Switch, &[number, join, number, join]), (Op::Return, &[number])];
    for (op, operands) in terminators {
        assert_eq!(problem(|it| it.replace(it.after(it.sum), op, Ty::VOID, operands)), MISFIT, "{op:?}");
    }
    let repeated_case = |it: &mut Diamond| {
        let one = it.b.i32(1);
        it.b.keep(one);
        it.replace(it.after(it.sum), Op::Switch, Ty::VOID, &[number, join, one, join, one, join]);
    };
    assert_eq!(problem(repeated_case), "it has one case twice");
    let wrong_argument = |it: &mut Diamond| {
        let last = it.b.body.pop().unwrap();
        let call = it.b.call_on(DxOp::Sqrt, &[real]);
        it.b.set_operand(call, 2, number);
        it.b.body.push(last);
    };
    assert_eq!(problem(wrong_argument), MISFIT);
    assert_eq!(problem(|it| it.b.set_mark(it.sum, Mark::Fast)), "only float arithmetic can be fast");
}

proptest::proptest! {
    /// By definition, a block dominates those that cannot be reached without it.
    #[test]
    fn dominators_follow_their_definition(choices: Vec<(u8, Option<u8>)>) {
        let ids: Vec<_> = BlockId::all().take(choices.len() + 1).collect();
        let mut predecessors = vec![Vec::new()];
        for (&(near, far), block) in choices.iter().zip(1usize..) {
            let far = far.map(|far| block.saturating_sub(1 + usize::from(far) % 16));
            let near = block.checked_sub(1 + usize::from(near) % 2);
            predecessors.push(near.into_iter().chain(far).map(|source| ids[source]).collect());
        }
        let into = |(&target, sources): (_, &Vec<_>)| sources.clone().into_iter().map(move |source| Edge { target, source });
        let edges: Vec<_> = ids.iter().zip(&predecessors).flat_map(into).collect();
        let mut dominators = Dominators::default();
        dominators.compute(ids.len(), &edges);
        for &removed in &ids {
            let mut is_reached = Vec::new();
            for (&block, sources) in ids.iter().zip(&predecessors) {
                let has_way_in = block == BlockId::ENTRY || sources.iter().any(|source| is_reached[source.index()]);
                is_reached.push(has_way_in && block != removed);
                assert_eq!(dominators.dominates(removed, block), !is_reached[block.index()]);
            }
        }
    }
}
