//! Making nodes of debug information, and those that the whole module shares.

use std::rc::Rc;

use dixel_ir::{Contents, SourceFile, SourceType};
use dixel_spec::{
    debug::{BIT_PIECE, C_PLUS_PLUS, Node, PROTOTYPED, named},
    triple::Target,
};
use rustc_hash::FxHashMap;

use super::types::Layout;
use crate::{
    IDENTITY,
    low::{Builder, Md, MdName},
};

/// A field that holds a number, and one that holds zero or nothing.
pub const fn number(value: u32) -> Md {
    Md(value.wrapping_sub(1))
}

pub const NONE: Md = Md::NULL;

pub struct Describer<'a> {
    pub ir: &'a Contents,
    pub module: &'a mut Builder,
    pub is_optimized: bool,
    pub main_file: Md,
    pub layouts: FxHashMap<*const SourceType, Rc<Layout>>,
    texts: FxHashMap<String, Md>,
    /// By the node of their name.
    files: FxHashMap<Md, Md>,
    last_file: (String, Md),
    expressions: FxHashMap<Option<[u32; 2]>, Md>,
    /// Every function has the same, since debuggers take parameters from the variables.
    function_type: Md,
    subprograms: Vec<Md>,
}

impl<'a> Describer<'a> {
    pub fn new(ir: &'a Contents, target: Target, module: &'a mut Builder, main_file: Option<&SourceFile>) -> Self {
        let mut describer = Self {
            ir,
            module,
            is_optimized: target.optimizes(),
            main_file: NONE,
            layouts: FxHashMap::default(),
            texts: FxHashMap::default(),
            files: FxHashMap::default(),
            last_file: (String::new(), NONE),
            expressions: FxHashMap::default(),
            function_type: NONE,
            subprograms: Vec::new(),
        };
        describer.main_file = describer.file(&main_file.map(|file| file.path.to_string_lossy()).unwrap_or_default());
        let no_result = describer.module.md_tuple(&[NONE]);
        describer.function_type = describer.node(Node::SubroutineType, &[NONE, no_result]);
        describer
    }

    pub fn node(&mut self, node: Node, fields: &[Md]) -> Md {
        debug_assert!(node == Node::Expression || fields.len() == node.fields().len(), "{node:?}");
        self.module.md_record(node as u32, NONE, fields)
    }

    /// A node that readers do not merge with an equal one.
    pub fn distinct(&mut self, node: Node, fields: &[Md]) -> Md {
        debug_assert_eq!(fields.len(), node.fields().len(), "{node:?}");
        self.module.md_record(node as u32, number(1), fields)
    }

    pub fn text(&mut self, text: &str) -> Md {
        if let Some(&known) = self.texts.get(text) {
            return known;
        }
        let node = self.module.md_string(text);
        self.texts.insert(text.to_owned(), node);
        node
    }

    pub fn file(&mut self, name: &str) -> Md {
        // Most places are in the same file as the one before.
        if self.last_file.1 == NONE || self.last_file.0 != name {
            let file = self.find_file(name);
            name.clone_into(&mut self.last_file.0);
            self.last_file.1 = file;
        }
        self.last_file.1
    }

    fn find_file(&mut self, name: &str) -> Md {
        let name = self.text(name);
        if let Some(&known) = self.files.get(&name) {
            return known;
        }
        let folder = self.text("");
        let file = self.node(Node::File, &[name, folder]);
        self.files.insert(name, file);
        file
    }

    /// For all of a variable, or for the bits at an offset.
    pub fn expression(&mut self, piece: Option<[u32; 2]>) -> Md {
        if let Some(&known) = self.expressions.get(&piece) {
            return known;
        }
        let node = match piece {
            Some([offset, bits]) => self.node(Node::Expression, &[BIT_PIECE, offset, bits].map(number)),
            None => self.node(Node::Expression, &[]),
        };
        self.expressions.insert(piece, node);
        node
    }

    /// `function` is there if it is one of the module's, and not an inlined one. RenderDoc needs the file as its scope.
    pub fn subprogram(&mut self, name: &str, file: Md, line: u32, function: Md) -> Md {
        let (name, line, is_inlined) = (self.text(name), number(line), number((function == NONE).into()));
        let (is_definition, flags, is_optimized) = (number(1), number(PROTOTYPED), number(self.is_optimized.into()));
        let head = [file, name, NONE, file, line, self.function_type, is_inlined, is_definition, line];
        let tail = [NONE, NONE, NONE, flags, is_optimized, function, NONE, NONE, NONE];
        let subprogram = self.distinct(Node::Subprogram, [head, tail].as_flattened());
        self.subprograms.push(subprogram);
        subprogram
    }

    pub fn finish(mut self) {
        const FULL: u32 = 1;
        const WARNS_OF_MISMATCH: u32 = 2;
        let (producer, empty) = (self.text(IDENTITY), self.module.md_tuple(&[]));
        let subprograms = self.module.md_tuple(&self.subprograms);
        let head = [number(C_PLUS_PLUS), self.main_file, producer, number(self.is_optimized.into()), NONE, NONE, NONE];
        let tail = [number(FULL), empty, empty, subprograms, empty, empty, NONE];
        let unit = self.distinct(Node::CompileUnit, [head, tail].as_flattened());
        self.module.md_named(const { &MdName::new(named::UNITS) }, &[unit]);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, value)| {
            let flag = [self.module.md_i32(WARNS_OF_MISMATCH), self.text(name), self.module.md_i32(value)];
            self.module.md_tuple(&flag)
        });
        self.module.md_named(const { &MdName::new(named::FLAGS) }, &flags);
    }
}
