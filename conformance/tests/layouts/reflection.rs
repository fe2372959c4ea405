//! What Direct3D's reflection says of buffers and their members, and where DXC's is shown to be wrong.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use dixel_conformance::dxref::dxref;

/// A buffer, a variable or a member.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    kind: String,
    name: String,
    type_name: String,
    numbers: BTreeMap<String, u64>,
}

/// The variable classes of matrices, by rows and by columns.
const MATRIX_CLASSES: [u64; 2] = [2, 3];
const STRUCT_CLASS: u64 = 5;

impl Row {
    fn parse(line: &str) -> Self {
        let mut cells = line.trim_start().split('\t');
        let [kind, name] = [(); 2].map(|()| cells.next().unwrap_or_default().to_owned());
        let mut row = Self { kind, name, type_name: String::new(), numbers: BTreeMap::new() };
        for word in cells.flat_map(|cell| cell.split(' ')) {
            match word.split_once('=') {
                Some((key, number)) => drop(row.numbers.insert(key.to_owned(), number.parse().unwrap())),
                None => row.type_name += word,
            }
        }
        row
    }

    fn get(&self, key: &str) -> Option<u64> {
        self.numbers.get(key).copied()
    }

    fn without(mut self, keys: &[&str]) -> Self {
        self.numbers.retain(|key, _| !keys.contains(&key.as_str()));
        self
    }

    /// Bit fields and empty structs are left out, as `docs/hlsl.md` says.
    fn is_compared(&self) -> bool {
        let is_bit_field = self.name.is_empty() || self.name.starts_with('b');
        !is_bit_field && self.get("columns") != Some(0)
    }

    /// The row, less the differences that `docs/hlsl.md` lists.
    fn comparable(&self) -> Self {
        let is_thin = self.get("rows") == Some(1) || self.get("columns") == Some(1);
        let left_out: &[&str] = match self.get("class") {
            // DXC takes the last dimension of an array of thin matrices for one of the matrix.
            Some(class) if MATRIX_CLASSES.contains(&class) && is_thin => {
                &["size", "used", "class", "type", "rows", "columns", "elements"]
            }
            // A struct's columns are the sum of its members'.
            Some(STRUCT_CLASS) => &["columns"],
            _ => &[],
        };
        self.clone().without(left_out)
    }
}

/// The rows of each file.
pub fn reflected(files: &[PathBuf]) -> Vec<Vec<Row>> {
    let mut all: Vec<Vec<Row>> = Vec::new();
    for line in dxref("reflect", files).lines() {
        match line.split_whitespace().next() {
            Some("file") => all.push(Vec::new()),
            Some("failed") => all.push(vec![Row::parse("no reflection")]),
            Some("buffer" | "variable" | "member") => {
                all.last_mut().unwrap().extend(Some(Row::parse(line)).filter(Row::is_compared));
            }
            _ => {}
        }
    }
    assert_eq!(all.len(), files.len(), "the reflection has crashed on {}", files[all.len().max(1) - 1].display());
    all
}

/// What decides between two reflections that differ.
pub struct Evidence<'a> {
    pub source: &'a str,
    /// Runs DXC's code, and gives the offsets that it reads in constant buffers.
    pub offsets_read: &'a dyn Fn() -> BTreeSet<u64>,
}

impl Evidence<'_> {
    /// The product of the lengths in a name's declaration, which is where the source first has it.
    fn declared_elements(&self, name: &str) -> Option<u64> {
        let mut words = self.source.split([' ', ';', '\n']);
        let declarator = words.find(|word| word.split('[').next() == Some(name))?;
        let lengths = declarator.split(['[', ']']).filter_map(|length| length.parse::<u64>().ok());
        lengths.reduce(|outer, inner| outer * inner)
    }

    /// Whether an array has the length that the source gives it in our reflection, and another in DXC's.
    fn is_miscounted(&self, ours: &Row, theirs: &Row) -> bool {
        ours.get("elements") != theirs.get("elements") && ours.get("elements") == self.declared_elements(&ours.name)
    }

    /// Whether DXC's own code bears out our flag of use for a variable, and not DXC's.
    fn is_use_misreported(&self, ours: &Row, theirs: &Row) -> bool {
        let Some((start, size)) = ours.get("offset").zip(ours.get("size")) else { return false };
        let is_read = || (self.offsets_read)().range(start..start + size).next().is_some();
        ours.get("used") != theirs.get("used") && ours.get("used") == Some(is_read().into())
    }

    /// The first difference that is not shown to be DXC's fault.
    pub fn first_difference(&self, ours: &[Row], theirs: &[Row]) -> Option<String> {
        let pairs = Vec::from_iter(ours.iter().zip(theirs));
        for variable in pairs.chunk_by(|_, (next, _)| next.kind == "member") {
            // DXC works a variable's size out from the lengths that it reports.
            let is_size_wrong = variable.iter().any(|(ours, theirs)| self.is_miscounted(ours, theirs));
            for (ours, theirs) in variable {
                let faults = [
                    ("size", is_size_wrong),
                    ("elements", self.is_miscounted(ours, theirs)),
                    ("used", self.is_use_misreported(ours, theirs)),
                ];
                let wrong = Vec::from_iter(faults.into_iter().filter_map(|(key, is_wrong)| is_wrong.then_some(key)));
                if ours.comparable().without(&wrong) != theirs.comparable().without(&wrong) {
                    return Some(format!("{ours:?}, but from DXC {theirs:?}"));
                }
            }
        }
        let [ours, theirs] = [ours, theirs].map(|rows| rows.get(pairs.len()));
        ours.or(theirs).map(|_| format!("{ours:?}, but from DXC {theirs:?}"))
    }
}

#[test]
fn only_the_side_that_the_evidence_bears_out_may_differ() {
    let rows = |size: u32, used: u32, elements: u32| {
        let variable = format!("variable\tm2\toffset=16 size={size} used={used}\tS\tclass=5 rows=1 columns=4");
        let member = format!("member\tm1\toffset=0\tint2x2\tclass=2 rows=2 columns=2 elements={elements}");
        [variable, member].map(|line| Row::parse(&line))
    };
    let evidence = Evidence { source: "struct S { int2x2 m1[2][3]; };\nS m2;", offsets_read: &|| [20].into() };
    let right = rows(184, 1, 6);
    for wrong in [rows(56, 1, 2), rows(184, 0, 6)] {
        assert_eq!(evidence.first_difference(&right, &wrong), None);
        assert!(evidence.first_difference(&wrong, &right).is_some());
    }
    assert!(evidence.first_difference(&right, &rows(56, 1, 6)).is_some());
    assert!(evidence.first_difference(&right[..1], &right).is_some());
}
