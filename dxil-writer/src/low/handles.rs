//! Handles, as they are until binding: one instruction each, whatever calls the target makes them with.

use dixel_ir::{Map, ResourceData, ResourceId};
use dixel_spec::{
    ops::{DxOp, Operand},
    rows::ROW_BYTES,
};

use super::{Builder, Function, Mark, Module, Op, Run, Ty, Val};

/// What a handle reaches, and as what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// `None` for a descriptor heap.
    pub resource: Option<ResourceId>,
    pub ty: ResourceData,
    /// Whether it is handed to another library, which finishes the handle itself.
    pub is_lent: bool,
}

/// Each view once, with the [`Op::View`] that stands for it.
#[derive(Default)]
pub(super) struct Views {
    all: Vec<(View, Val)>,
    values: Map<View, Val>,
}

impl Views {
    pub fn clear(&mut self) {
        self.all.clear();
        self.values.clear();
    }
}

impl Module {
    /// What an [`Op::Handle`] reaches. Any other value gives `None`.
    pub fn view(&self, handle: Val) -> Option<View> {
        let inst = &self[handle];
        (inst.op == Op::Handle).then(|| self.views.all[self[self.operands_of(inst)[0]].position()].0)
    }

    /// The views of the handles that survived the sweep.
    pub fn live_views(&self) -> impl Iterator<Item = View> {
        self.views.all.iter().filter(|&&(_, value)| self.is_live(value)).map(|&(view, _)| view)
    }

    fn intern_view(&mut self, view: View) -> Val {
        let next = Val(self.insts.len() as u32);
        let value = *self.views.values.get_or_insert_with(view, || next);
        if value == next {
            self.add_leaf(Op::View, Ty::VOID, [self.views.all.len() as u32, 0]);
            self.views.all.push((view, value));
        }
        value
    }

    /// Whether a row is a constant past the end of its buffer, which the validator refuses.
    #[inline]
    fn is_past_last_row(&self, buffer: Val, row: Val) -> bool {
        let Some(row @ 1..) = self.as_u32(row) else { return false };
        self.view(buffer).is_some_and(|buffer| row >= buffer.ty.bytes.div_ceil(ROW_BYTES))
    }

    /// As [`Builder::load_row`] does, for a load whose operands were aliases.
    pub(super) fn legalise_row(&mut self, load: Val) {
        if let &[buffer, row] = self.all_arguments(load)
            && self.is_past_last_row(buffer, row)
        {
            self.replace_operand(load, self.operand_positions(load, Operand::Row).start, Ty::I32, 0);
        }
    }
}

impl Builder {
    /// A row of a constant buffer. The first stands for any that is known to lie past the end.
    pub fn load_row(&mut self, overload: Ty, buffer: Val, row: Val) -> Val {
        let row = if self.is_past_last_row(buffer, row) { self.i32(0) } else { row };
        self.call_shared_if(true, DxOp::CBufferLoadLegacy, overload, &[buffer, row])
    }

    /// The handle of an element of a resource array or of a heap. A single resource has the one element 0.
    pub fn handle(&mut self, view: View, index: Val, is_non_uniform: bool) -> Val {
        self.has_handles_in_body = true;
        self.marked_handle(view, index, if is_non_uniform { Mark::NonUniform } else { Mark::None })
    }

    /// The handle of a known element, at the start of the function.
    pub fn hoisted_handle(&mut self, view: View, index: u32) -> Val {
        let index = self.i32(index);
        self.hoisted(|builder| builder.marked_handle(view, index, Mark::None))
    }

    fn marked_handle(&mut self, view: View, index: Val, mark: Mark) -> Val {
        let view = self.intern_view(view);
        let ty = self.types.handle();
        self.pure(Op::Handle, mark, ty, &[view, index])
    }

    /// Replaces each handle of a swept function with the instructions that `expand` appends for it.
    ///
    /// The last of them must be new, and no other may use it. It takes over the handle's [`Val`], so users need no
    /// update. The dominator tree is gone by now, so CSE of the others stays within a block.
    pub fn expand_handles(&mut self, function: Val, mut expand: impl FnMut(&mut Self, Val)) {
        self.begin_function();
        let root = self.current();
        let Function { body, handles_end, .. } = *self.function(function);
        let searched = handles_end.min(body.len);
        let mut rest = body.part(0, searched).range();
        let is_plain = |b: &Self, value: Val| !matches!(b[value].op, Op::Label | Op::Handle);
        loop {
            let plain = self.code[rest.clone()].iter().take_while(|&&value| is_plain(self, value)).count();
            self.repeat_code(Run::between(rest.start, rest.start + plain));
            let Some(position) = rest.nth(plain) else { break };
            let value = self.code[position];
            if self[value].op == Op::Label {
                self.begin_block(value, root);
            } else {
                let origin = self.origin(value);
                self.set_origin(origin);
                expand(self, value);
                self.move_last_instruction(value);
            }
        }
        self.repeat_code(body.part(searched, body.len - searched));
        let body = std::mem::take(&mut self.body);
        let start = self.code.len();
        self.code.extend_from_slice(&body);
        let position = self[function].position();
        self.functions[position].body = Run::between(start, self.code.len());
        self.body = body;
    }

    fn move_last_instruction(&mut self, to: Val) {
        let end = self.body.len() - 1;
        let last = std::mem::replace(&mut self.body[end], to);
        debug_assert_eq!(self[last].ty, self[to].ty);
        self.insts[to.index()] = self[last];
        self.keep(to);
    }
}
