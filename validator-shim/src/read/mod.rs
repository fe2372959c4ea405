//! Bitcode to a [`Module`]. It stops at the first fault, since what follows one cannot be trusted.

mod attributes;
mod constants;
mod debug;
mod function;
mod instruction;
mod layout;
mod metadata;
mod types;
mod typing;

use dixel_spec::bitcode::{Block, module as code, symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    bitstream::{Cursor, Item, Malformed, Result, bail, ensure},
    module::{
        Def, Function, FunctionId, Global, GlobalId, Linkage, Module, Quoted, Span, Text, Type, TypeId, Value, ValueId,
    },
};

const USE_LISTS: u32 = 18;

pub fn read(bitcode: &[u8]) -> Result<Module> {
    let mut reader = Reader {
        cursor: Cursor::new(bitcode)?,
        record: Vec::with_capacity(128),
        module: Module::default(),
        type_ids: Vec::with_capacity(64),
        group_indices: FxHashMap::with_capacity_and_hasher(8, Default::default()),
        kind_names: FxHashMap::default(),
        module_values: usize::MAX,
        earlier_locals: 0,
        promises: Vec::new(),
    };
    // An instruction takes about six bytes, so most tables never grow.
    let module = &mut reader.module;
    module.insts.reserve(bitcode.len() / 6);
    module.values.reserve(bitcode.len() / 6);
    module.operands.reserve(bitcode.len() / 2);
    module.text.reserve(1024);
    module.functions.reserve(32);
    module.blocks.reserve(32);
    module.targets.reserve(64);
    module.attribute_groups.reserve(8);
    module.attribute_lists.reserve(8);
    module.attributes.reserve(16);
    module.listed_groups.reserve(8);
    module.named_metadata.reserve(8);
    match reader.module() {
        Ok(()) => Ok(reader.module),
        Err(cause) => bail!("the bitcode cannot be read near byte {}: {cause}", reader.cursor.byte_position()),
    }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// The operands of the last record.
    record: Vec<u64>,
    module: Module,
    /// By the bitcode's type numbers, of which several may mean one type.
    type_ids: Vec<TypeId>,
    group_indices: FxHashMap<u64, usize>,
    kind_names: FxHashMap<u64, Text>,
    /// How many values lie outside functions, once the first body has begun.
    module_values: usize,
    /// How many values the bodies before this one had.
    earlier_locals: usize,
    /// Values used before their definition, each with the type that its user gave it.
    promises: Vec<(ValueId, TypeId)>,
}

impl Reader<'_> {
    #[inline(never)]
    fn next(&mut self) -> Result<Item> {
        self.cursor.next(&mut self.record)
    }

    /// The code of the next record, in a block that holds only records.
    fn next_record(&mut self) -> Result<Option<u32>> {
        match self.next()? {
            Item::Record(code) => Ok(Some(code)),
            Item::End => Ok(None),
            Item::Block(id) => bail!("block {id} stands where only records may"),
        }
    }

    /// The first operands of the last record.
    fn fields<const N: usize>(&self) -> Result<[u64; N]> {
        self.record.first_chunk().copied().ok_or_else(too_short)
    }

    /// The last record's operands from `start` on, as text.
    fn text(&mut self, start: usize) -> Text {
        Span::append(&mut self.module.text, self.record.iter().skip(start).map(|&byte| byte as u8))
    }

    fn ty(&self, number: u64) -> Result<TypeId> {
        let found = usize::try_from(number).ok().and_then(|number| self.type_ids.get(number));
        found.copied().ok_or_else(|| Malformed::new(format_args!("type {number} is not defined")))
    }

    /// The value that bitcode gives this number here. It may not exist yet.
    fn value_id(&self, number: u64) -> ValueId {
        let number = number.min(i32::MAX as u64) as usize;
        ValueId::new(if number < self.module_values { number } else { number + self.earlier_locals })
    }

    /// A value that must have this type, now or when it is defined.
    #[inline(always)]
    fn expect(&mut self, value: ValueId, ty: TypeId) -> Result<ValueId> {
        match self.module.values.get(value.index()) {
            Some(defined) if defined.ty == ty => {}
            Some(_) => bail!("an operand does not have the type that its place demands"),
            None => self.promises.push((value, ty)),
        }
        Ok(value)
    }

    /// Checks the forward references made since there were `start`.
    fn keep_promises(&mut self, start: usize) -> Result<()> {
        for (value, ty) in self.promises.drain(start..) {
            let Some(defined) = self.module.values.get(value.index()) else { bail!("an operand is never defined") };
            ensure!(defined.ty == ty, "an operand is defined later with another type");
        }
        Ok(())
    }

    fn define(&mut self, ty: TypeId, def: Def) -> ValueId {
        self.module.values.push(Value { ty, def });
        ValueId::new(self.module.values.len() - 1)
    }

    fn module(&mut self) -> Result<()> {
        ensure!(self.next()? == Item::Block(Block::Module as u32), "it does not start with a module");
        let (mut version, mut next_body) = (0, 0);
        loop {
            let is_open = self.module_values == usize::MAX;
            match self.next()? {
                Item::End => break,
                Item::Record(code::VERSION) => [version] = self.fields()?,
                Item::Record(code::TRIPLE) => self.module.triple = self.text(0),
                Item::Record(code::DATA_LAYOUT) => self.data_layout()?,
                Item::Record(code::GLOBAL) if is_open => self.global()?,
                Item::Record(code::FUNCTION) if is_open => self.declaration()?,
                Item::Record(code) => bail!("record {code} cannot stand here in a module"),
                Item::Block(id) if id == Block::AttributeGroups as u32 => self.attribute_groups()?,
                Item::Block(id) if id == Block::AttributeLists as u32 => self.attribute_lists()?,
                Item::Block(id) if id == Block::Types as u32 && self.type_ids.is_empty() => self.types()?,
                Item::Block(id) if id == Block::Constants as u32 && is_open => self.constants()?,
                Item::Block(id) if id == Block::Metadata as u32 => self.metadata()?,
                Item::Block(id) if id == Block::Symbols as u32 => self.symbols()?,
                Item::Block(id) if id == Block::Function as u32 => {
                    ensure!(version == 1, "the module's version is {version}, not 1");
                    self.close_module_values()?;
                    let Some(function) = self.next_definition(next_body) else { bail!("a body has no function") };
                    next_body = function.index() + 1;
                    self.body(function)?;
                }
                Item::Block(USE_LISTS) => self.cursor.skip_block()?,
                Item::Block(id) => bail!("block {id} cannot stand here in a module"),
            }
        }
        self.close_module_values()?;
        ensure!(self.next_definition(next_body).is_none(), "a function that is no declaration has no body");
        ensure!(self.cursor.bits_left() == 0, "something follows the module");
        self.finish_metadata()?;
        self.check_names()
    }

    fn next_definition(&self, start: usize) -> Option<FunctionId> {
        (start..self.module.functions.len()).map(FunctionId::new).find(|&id| !self.module[id].is_declaration)
    }

    fn close_module_values(&mut self) -> Result<()> {
        self.module_values = self.module_values.min(self.module.values.len());
        self.keep_promises(0)
    }

    fn global(&mut self) -> Result<()> {
        let [ty, packed, initializer, linkage, alignment, section] = self.fields()?;
        let ty = self.ty(ty)?;
        let (contents, space) = match self.module[ty] {
            _ if packed & 2 != 0 => (ty, (packed >> 2) as u32),
            Type::Pointer { pointee, space } => (pointee, space),
            _ => bail!("a global's type is no pointer"),
        };
        let is_storable = self.module[contents].is_sized() || matches!(self.module[contents], Type::Opaque(_));
        ensure!(is_storable, "a global has a type that memory cannot hold");
        ensure!(section == 0, "a global is in a section");
        let initializer = initializer.checked_sub(1).map(|number| self.expect(self.value_id(number), contents));
        let (initializer, linkage) = (initializer.transpose()?, decode_linkage(linkage));
        ensure!(initializer.is_some() || linkage == Linkage::External, "a global with no initializer is not external");
        let pointer = self.module.types.intern(Type::Pointer { pointee: contents, space });
        let value = self.define(pointer, Def::Global(GlobalId::new(self.module.globals.len())));
        self.module.globals.push(Global {
            name: Text::default(),
            value,
            contents,
            space,
            is_constant: packed & 1 != 0,
            has_unnamed_address: self.record.get(8).is_some_and(|&flag| flag != 0),
            initializer,
            linkage,
            alignment: decode_alignment(alignment)?,
        });
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        let [ty, _convention, is_declaration, linkage, attributes, alignment, section, _visibility] = self.fields()?;
        let ty = self.ty(ty)?;
        let ty = self.module[ty].pointee().unwrap_or(ty);
        ensure!(matches!(self.module[ty], Type::Function { .. }), "a function has no function type");
        decode_alignment(alignment)?;
        let extras = [8, 10, 12, 13, 14].iter().filter_map(|&field| self.record.get(field));
        let is_plain = extras.chain([&section]).all(|&field| field == 0);
        ensure!(is_plain, "a function has a section, collector, prologue, comdat, prefix or personality");
        let (is_declaration, linkage) = (is_declaration != 0, decode_linkage(linkage));
        ensure!(!is_declaration || linkage == Linkage::External, "a function with no body is not external");
        let attributes = self.attribute_list(attributes, ty)?;
        let pointer = self.module.types.intern(Type::Pointer { pointee: ty, space: 0 });
        let value = self.define(pointer, Def::Function(FunctionId::new(self.module.functions.len())));
        self.module.functions.push(Function {
            name: Text::default(),
            value,
            ty,
            linkage,
            attributes,
            is_declaration,
            arguments: Span::default(),
            blocks: Span::default(),
            insts: Span::default(),
        });
        Ok(())
    }

    fn symbols(&mut self) -> Result<()> {
        while let Some(code) = self.next_record()? {
            let ([number], name) = (self.fields()?, self.text(1));
            match self.module.values.get(self.value_id(number).index()).map(|value| value.def) {
                Some(Def::Global(id)) if code == symbol::VALUE => self.module.globals[id.index()].name = name,
                Some(Def::Function(id)) if code == symbol::VALUE => self.module.functions[id.index()].name = name,
                _ => bail!("the symbol {} names no global or function", self.module.quote(name)),
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        let module = &self.module;
        let names = module.globals.iter().map(|global| global.name);
        let names = names.chain(module.functions.iter().map(|function| function.name)).map(|name| &module[name]);
        let mut seen = FxHashSet::with_capacity_and_hasher(names.size_hint().0, Default::default());
        // LLVM would rename the second of two, and operations would then have the wrong types.
        let structs =
            module.types.iter().filter_map(|ty| if let Type::Struct { name, .. } = ty { *name } else { None });
        let builtins = structs.map(|name| &module[name]).filter(|name| name.starts_with(b"dx.types."));
        for name in names.chain(builtins).filter(|name| !name.is_empty()) {
            ensure!(seen.insert(name) && !name.contains(&0), "the name {} is repeated or holds a zero", Quoted(name));
        }
        Ok(())
    }
}

#[cold]
fn too_short() -> Malformed {
    Malformed::new("a record has too few operands")
}

fn decode_alignment(code: u64) -> Result<u8> {
    ensure!(code <= 30, "an alignment is over 2^29");
    Ok(code as u8)
}

fn decode_linkage(code: u64) -> Linkage {
    Linkage::Other(match code {
        3 => return Linkage::Internal,
        2 => "appending",
        7 => "extern_weak",
        8 => "common",
        9 | 13 | 14 => "private",
        12 => "available_externally",
        1 | 16 => "weak",
        10 | 17 => "weak_odr",
        4 | 18 => "linkonce",
        11 | 19 => "linkonce_odr",
        _ => return Linkage::External,
    })
}

/// Bitcode keeps the sign of a number in its lowest bit.
fn unrotate(code: u64) -> u64 {
    match code {
        1 => 1 << 63,
        _ if code & 1 == 0 => code >> 1,
        _ => (code >> 1).wrapping_neg(),
    }
}
