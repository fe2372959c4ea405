//! The declarations of a SPIR-V module. It shares no code with dixel, whose reader and writer it judges.

use std::collections::{HashMap, HashSet};

use spirv::{Decoration, Op, StorageClass};

use crate::Result;

pub type Id = u32;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    pub operands: &'a [u32],
    /// Where the operands start among the module's words.
    pub at: usize,
}

pub struct Variable {
    pub id: Id,
    /// What it points to.
    pub ty: Id,
    pub class: StorageClass,
}

pub struct Module<'a> {
    pub instructions: Vec<Instruction<'a>>,
    /// The types and constants.
    definitions: HashMap<Id, Instruction<'a>>,
}

pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes())
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

pub fn text(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned()
}

impl<'a> Module<'a> {
    pub fn new(words: &'a [u32]) -> Result<Self> {
        const HEADER: usize = 5;
        let (mut instructions, mut definitions, mut at) = (Vec::new(), HashMap::new(), HEADER);
        while let Some(&first) = words.get(at) {
            let end = at + (first >> 16) as usize;
            let operands = words.get(at + 1..end).ok_or("an instruction is cut short")?;
            let op = Op::from_u32(first & 0xffff).ok_or("an opcode is unknown")?;
            let instruction = Instruction { op, operands, at: at + 1 };
            if op.is_type() {
                definitions.insert(operands[0], instruction);
            } else if op.is_constant() {
                definitions.insert(operands[1], instruction);
            }
            instructions.push(instruction);
            at = end;
        }
        Ok(Self { instructions, definitions })
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = Instruction<'a>> {
        self.instructions.iter().copied().filter(move |instruction| instruction.op == op)
    }

    /// A type's opcode, and its operands after the result.
    pub fn ty(&self, id: Id) -> (Op, &'a [u32]) {
        let Instruction { op, operands, .. } = self.definitions[&id];
        (op, &operands[1..])
    }

    /// An array's element and length, which a runtime array lacks. `None` for any other type.
    pub fn array(&self, id: Id) -> Result<Option<(Id, Option<u32>)>> {
        Ok(match self.ty(id) {
            (Op::TypeRuntimeArray, &[element]) => Some((element, None)),
            (Op::TypeArray, &[element, length]) => match self.definitions[&length] {
                Instruction { op: Op::Constant | Op::SpecConstant, operands, .. } => Some((element, Some(operands[2]))),
                _ => return Err("an array's length is computed".into()),
            },
            _ => None,
        })
    }

    pub fn name(&self, id: Id) -> String {
        self.all(Op::Name).find(|name| name.operands[0] == id).map_or(String::new(), |name| text(&name.operands[1..]))
    }

    pub fn decorating(&self, id: Id, decoration: Decoration) -> Option<Instruction<'a>> {
        self.all(Op::Decorate).find(|it| it.operands.starts_with(&[id, decoration as u32]))
    }

    /// A decoration's number, or zero if it takes none.
    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.decorating(id, decoration).map(|it| it.operands.get(2).copied().unwrap_or(0))
    }

    pub fn member_decoration(&self, id: Id, member: u32, decoration: Decoration) -> Option<u32> {
        let found = self.all(Op::MemberDecorate).find(|it| it.operands.starts_with(&[id, member, decoration as u32]));
        found.map(|it| it.operands.get(3).copied().unwrap_or(0))
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.all(Op::Variable).filter_map(|it| {
            let class = StorageClass::from_u32(it.operands[2])?;
            Some(Variable { id: it.operands[1], ty: self.ty(it.operands[0]).1[1], class })
        })
    }

    /// Every word of the functions. So it has each variable that is used, and perhaps a few more.
    pub fn mentioned(&self) -> HashSet<Id> {
        let code = self.instructions.iter().skip_while(|it| it.op != Op::Function);
        code.flat_map(|it| it.operands).copied().collect()
    }
}
