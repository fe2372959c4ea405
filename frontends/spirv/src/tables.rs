//! Constant tables. SPIR-V can index only a variable, so glslang copies a table into a new one at each lookup:
//!
//! ```text
//! %copy = OpVariable Function
//!         OpStore %copy %table
//! %item = OpAccessChain %copy %index
//! ```
//!
//! A variable that never holds anything else is not made. All such copies of a constant are one private variable, which
//! the entry point fills once.

use dixel_ir::{Result, Value};
use rustc_hash::FxHashMap;
use spirv::{Op, StorageClass};

use crate::{
    binary::{Id, Inst},
    code::is_atomic,
    module::{Definition, Module, Set},
    reader::Reader,
};

/// A constant of fewer scalars is cheap to copy.
pub const LEAST_SCALARS: u32 = 65;

/// What a variable is given, over the whole of a shader.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Nothing,
    Table(Id),
    Other,
}

#[derive(Default)]
struct Writes {
    /// By a private or local variable.
    contents: FxHashMap<Id, Contents>,
    /// By a pointer into one, that variable.
    roots: FxHashMap<Id, Id>,
}

impl Writes {
    fn declare(&mut self, module: &Module, variable: Id, initializer: Option<Id>) {
        self.contents.insert(variable, Contents::Nothing);
        self.roots.insert(variable, variable);
        if initializer.is_some() {
            self.write(module, variable, initializer);
        }
    }

    /// `value` is what is stored, if that is known.
    fn write(&mut self, module: &Module, pointer: Id, value: Option<Id>) {
        let Some(&root) = self.roots.get(&pointer) else { return };
        let contents = self.contents.entry(root).or_insert(Contents::Nothing);
        let given = value.filter(|&id| root == pointer && module.is_table(id)).map_or(Contents::Other, Contents::Table);
        *contents = if *contents == Contents::Nothing || *contents == given { given } else { Contents::Other };
    }

    fn note(&mut self, module: &Module, inst: &Inst) {
        let written = match (inst.op, inst.operands) {
            (Op::Variable, &[_, id, ..]) => return self.declare(module, Id(id), inst.ids(3).next()),
            (Op::Store, &[pointer, value, ..]) => return self.write(module, Id(pointer), Some(Id(value))),
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::ExpectKHR, &[_, id, base, ..]) => {
                if let Some(&root) = self.roots.get(&Id(base)) {
                    self.roots.insert(Id(id), root);
                }
                return;
            }
            (Op::CopyMemory | Op::AtomicStore, [pointer, ..]) => std::slice::from_ref(pointer),
            (op, [_, _, pointer, ..]) if is_atomic(op) => std::slice::from_ref(pointer),
            (Op::FunctionCall, [_, _, _, arguments @ ..]) => arguments,
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, set, _, arguments @ ..])
                if matches!(module.definition(Id(*set)), Definition::Set(Set::Glsl)) =>
            {
                arguments
            }
            _ => &[],
        };
        written.iter().for_each(|&pointer| self.write(module, Id(pointer), None));
    }
}

/// Those of one entry point.
#[derive(Default)]
pub struct ConstantTables {
    /// By a variable, the constant that it holds.
    copies: FxHashMap<Id, Id>,
}

impl ConstantTables {
    /// `mentioned` are the global variables that `function` leads to.
    pub fn of(module: &Module, function: Id, mentioned: &[Id]) -> Result<Self> {
        if !module.has_tables {
            return Ok(Self::default());
        }
        let mut writes = Writes::default();
        for &id in mentioned {
            let variable = module.variable(id)?;
            if variable.class == StorageClass::Private {
                writes.declare(module, id, variable.initializer);
            }
        }
        module.for_each_reached(function, |_, body| {
            module.insts[body.insts].iter().for_each(|inst| writes.note(module, inst));
        })?;
        let copy =
            |(variable, contents)| if let Contents::Table(table) = contents { Some((variable, table)) } else { None };
        Ok(Self { copies: writes.contents.into_iter().filter_map(copy).collect() })
    }

    /// The constant that a variable is a copy of.
    #[inline]
    pub fn held_by(&self, variable: Id) -> Option<Id> {
        self.copies.get(&variable).copied()
    }
}

impl Module<'_> {
    fn is_table(&self, id: Id) -> bool {
        let Definition::Constant(index) = self.definition(id) else { return false };
        self.declared(self.constants[index as usize].0).is_ok_and(|ty| ty.scalars >= LEAST_SCALARS)
    }
}

impl Reader<'_> {
    /// The IR's pointer to a table. It gets the name of the first `copy` that asks.
    pub fn table(&mut self, table: Id, copy: Id) -> Result<Value> {
        if let Some(&known) = self.shader.globals.get(&table) {
            return Ok(known);
        }
        let (name, ty) = (self.module.name(copy, None).unwrap_or_else(|| "table".into()), self.type_of(table)?);
        let address = self.ty(ty).and_then(|ty| self.b.private_variable(&name, ty))?;
        self.show(copy, ty, address, None)?;
        self.shader.globals.insert(table, address);
        Ok(address)
    }

    /// This must stay out of loops, in which the stores would move the tables to writable memory.
    pub fn fill_tables(&mut self) -> Result<()> {
        let mut copies = Vec::from_iter(self.shader.tables.copies.iter().map(|(&copy, &table)| (table, copy)));
        copies.sort_unstable_by_key(|&(table, copy)| (table.0, copy.0));
        copies.dedup_by_key(|&mut (table, _)| table);
        for (table, copy) in copies {
            let (address, value) = (self.table(table, copy)?, self.value(table)?);
            self.b.store(address, value)?;
        }
        Ok(())
    }
}
