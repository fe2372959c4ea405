//! The interned text of tokens. Punctuation and keywords are constants, so that they can be matched.

use std::{hash::BuildHasher, sync::LazyLock};

use dixel_ir::widened;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

macro_rules! symbols {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($name,)* }

        pub mod sym {
            $(pub const $name: super::Symbol = super::Symbol(super::Known::$name as u32);)*
        }

        const KNOWN: &[&str] = &[$($text,)*];
    };
}

symbols! {
    EMPTY ""
    OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}"
    COMMA "," SEMICOLON ";" COLON ":" SCOPE "::" DOT "." ELLIPSIS "..." QUESTION "?" HASH "#" PASTE "##" ARROW "->"
    PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AMPERSAND "&" BAR "|" CARET "^" SHL "<<" SHR ">>"
    TILDE "~" BANG "!" AND "&&" OR "||" INCREMENT "++" DECREMENT "--"
    EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
    ASSIGN "=" ADD_ASSIGN "+=" SUB_ASSIGN "-=" MUL_ASSIGN "*=" DIV_ASSIGN "/=" REM_ASSIGN "%="
    AND_ASSIGN "&=" OR_ASSIGN "|=" XOR_ASSIGN "^=" SHL_ASSIGN "<<=" SHR_ASSIGN ">>="

    // Keywords, from `FIRST_KEYWORD` to `LAST_KEYWORD`.
    BREAK "break" CASE "case" CBUFFER "cbuffer" CLASS "class" CONTINUE "continue" DEFAULT "default" DISCARD "discard"
    DO "do" ELSE "else" ENUM "enum" FALSE "false" FOR "for" IF "if" INTERFACE "interface" NAMESPACE "namespace"
    OPERATOR "operator" PACKOFFSET "packoffset" REGISTER "register" RETURN "return" SIZEOF "sizeof" STRUCT "struct"
    SWITCH "switch" TBUFFER "tbuffer" TEMPLATE "template" THIS "this" TRUE "true" TYPEDEF "typedef" TYPENAME "typename"
    UNSIGNED "unsigned" SIGNED "signed" USING "using" VOID "void" WHILE "while" STATIC_ASSERT "_Static_assert"
    DECLTYPE "__decltype" AUTO "auto" GOTO "goto" UNION "union" PUBLIC "public" PRIVATE "private" PROTECTED "protected"
    CONST "const" STATIC "static" EXTERN "extern" INLINE "inline" EXPORT "export" UNIFORM "uniform" VOLATILE "volatile"
    GNU_INLINE "__inline" GROUPSHARED "groupshared" SHARED "shared" IN "in" OUT "out" INOUT "inout"
    ROW_MAJOR "row_major" COLUMN_MAJOR "column_major" UNORM "unorm" SNORM "snorm"
    LINEAR "linear" CENTROID "centroid" NOINTERPOLATION "nointerpolation" NOPERSPECTIVE "noperspective"
    POINT "point" LINE "line" TRIANGLE "triangle" LINEADJ "lineadj" TRIANGLEADJ "triangleadj"

    // Modifiers that are names too.
    PRECISE "precise" GLOBALLYCOHERENT "globallycoherent" REORDERCOHERENT "reordercoherent" SAMPLE "sample" CENTER "center"
    VERTICES "vertices" INDICES "indices" PRIMITIVES "primitives" PAYLOAD "payload"

    // Other names that are looked for.
    CALL_OPERATOR "()" INDEX_OPERATOR "[]" DEFINED "defined" VA_ARGS "__VA_ARGS__" PRAGMA "_Pragma"
    FILE_MACRO "__FILE__" LINE_MACRO "__LINE__" COUNTER_MACRO "__COUNTER__" HAS_INCLUDE "__has_include"
}

const FIRST_KEYWORD: Symbol = sym::BREAK;
const LAST_KEYWORD: Symbol = sym::TRIANGLEADJ;

pub fn is_keyword(text: &str) -> bool {
    KNOWN[FIRST_KEYWORD.index()..=LAST_KEYWORD.index()].contains(&text)
}

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_keyword(self) -> bool {
        (FIRST_KEYWORD..=LAST_KEYWORD).contains(&self)
    }
}

/// A name or number of under sixteen bytes, padded with zeros.
type ShortWord = [u64; 2];
const RECENT: usize = 512;

#[derive(Clone)]
pub struct Symbols {
    text: String,
    /// Where each symbol starts, and where the last one ends.
    bounds: Vec<u32>,
    /// With their hashes, so that growing reads no text.
    table: HashTable<(u32, Symbol)>,
    /// The words that most lookups find, each at the one place that its bytes give.
    recent: Box<[(ShortWord, Symbol); RECENT]>,
}

impl Default for Symbols {
    fn default() -> Self {
        // Copying the known names is several times faster than interning them.
        static KNOWN_SYMBOLS: LazyLock<Symbols> = LazyLock::new(|| {
            let mut symbols = Symbols {
                text: String::new(),
                bounds: vec![0],
                table: HashTable::with_capacity(896),
                recent: Box::new([Default::default(); RECENT]),
            };
            KNOWN.iter().for_each(|text| _ = symbols.intern(text));
            symbols
        });
        let mut symbols = KNOWN_SYMBOLS.clone();
        symbols.text.reserve(8192);
        symbols.bounds.reserve(768);
        symbols
    }
}

fn bytes_of<'a>(text: &'a str, bounds: &[u32], symbol: Symbol) -> &'a [u8] {
    &text.as_bytes()[bounds[symbol.index()] as usize..bounds[symbol.index() + 1] as usize]
}

fn hash_of(text: &[u8]) -> u32 {
    FxBuildHasher.hash_one(text) as u32
}

impl Symbols {
    /// Interns a name or number that lies in `text`.
    #[inline(always)]
    pub fn intern_word(&mut self, text: &str, start: usize, length: usize) -> Symbol {
        let (Some(&chunk), ..16) = (text.as_bytes()[start..].first_chunk(), length) else {
            return self.intern(&text[start..start + length]);
        };
        let bits = u128::from_le_bytes(chunk) & ((1 << (8 * length)) - 1);
        let word = [bits as u64, (bits >> 64) as u64];
        let hash = (word[0] ^ word[1].rotate_left(3)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = (hash >> (64 - RECENT.ilog2())) as usize;
        if self.recent[place].0 == word {
            return self.recent[place].1;
        }
        let symbol = self.intern(&text[start..start + length]);
        self.recent[place] = (word, symbol);
        symbol
    }

    pub fn count(&self) -> usize {
        self.table.len()
    }

    pub fn is_new(&self) -> bool {
        self.count() == KNOWN.len()
    }

    /// Forgets all but the first `count`.
    pub fn truncate(&mut self, count: usize) {
        for symbol in (count as u32..self.count() as u32).map(Symbol) {
            let hash = widened(hash_of(bytes_of(&self.text, &self.bounds, symbol)));
            self.table.find_entry(hash, |&(_, known)| known == symbol).into_iter().for_each(|it| _ = it.remove());
        }
        self.text.truncate(self.bounds[count] as usize);
        self.bounds.truncate(count + 1);
        self.recent.iter_mut().filter(|(_, symbol)| symbol.index() >= count).for_each(|it| *it = Default::default());
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.text.capacity() + 4 * self.bounds.capacity() + self.table.allocation_size() + size_of_val(&*self.recent)
    }

    pub fn intern(&mut self, new: &str) -> Symbol {
        let Self { text, bounds, table, .. } = self;
        let hash = hash_of(new.as_bytes());
        let is_wanted = |&(own, known): &(u32, Symbol)| own == hash && bytes_of(text, bounds, known) == new.as_bytes();
        if let Some(&(_, known)) = table.find(widened(hash), is_wanted) {
            return known;
        }
        let symbol = Symbol(table.len() as u32);
        text.push_str(new);
        bounds.push(text.len() as u32);
        table.insert_unique(widened(hash), (hash, symbol), |&(own, _)| widened(own));
        symbol
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }
}
