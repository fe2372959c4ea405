//! Packs, and the stored formats that must always open.

use dixel::{Compiler, ir::Module, pack::Pack};
use dixel_container::pack::PackWriter;
use proptest::prelude::*;

fn sample() -> Vec<u8> {
    let mut writer = PackWriter::default();
    writer.add("lit", &[("B", "1"), ("A", "x=y")], b"same").unwrap();
    writer.add("lit", &[("A", "x"), ("B", "1")], b"another.").unwrap();
    writer.add("lit2", &[], b"same").unwrap();
    assert!(writer.add("lit2", &[], b"twice").is_err());
    writer.finish().unwrap()
}

fn contents(bytes: &[u8]) -> dixel::Result<Vec<(String, &[u8])>> {
    Pack::read(bytes)?.entries().map(|entry| Ok((entry.to_string(), entry.container()?))).collect()
}

#[test]
fn entries_are_found_without_copying() {
    let bytes = sample();
    let pack = Pack::read(&bytes).unwrap();
    let found = pack.get("lit", &[("A", "x=y"), ("B", "1")]).unwrap();
    assert!(found == b"same" && bytes.as_ptr_range().contains(&found.as_ptr()));
    assert!(std::ptr::eq(found, pack.get("lit2", &[]).unwrap()));
    assert_eq!(pack.get("lit", &[("B", "1"), ("A", "x")]).unwrap(), b"another.");
    let missing = |name, permutation| pack.get(name, permutation).unwrap_err().to_string();
    assert_eq!(missing("lit", &[("A", "x")]), "the pack has no entry `lit A=x`; one that it has is `lit A=x B=1`");
    assert_eq!(missing("li", &[]), "the pack has no shader `li`");
    assert!(missing("lit", &[("A", "x\0B\x001")]).contains("zero byte"));
}

#[test]
fn damage_names_its_entry_and_spares_the_others() {
    let mut bytes = sample();
    let at = bytes.windows(7).position(|window| window == b"another").unwrap();
    let cut = Pack::read(&bytes[..at + 2]).unwrap_err().to_string();
    assert_eq!(cut, "the pack's entry `lit A=x B=1` is damaged: the file ends too soon");
    bytes[at] ^= 1;
    let pack = Pack::read(&bytes).unwrap();
    let error = pack.get("lit", &[("A", "x"), ("B", "1")]).unwrap_err().to_string();
    assert_eq!(error, "the pack's entry `lit A=x B=1` is damaged: its checksum is wrong");
    assert_eq!(pack.get("lit2", &[]).unwrap(), b"same");
    bytes[16 + 24] ^= 1;
    assert!(Pack::read(&bytes).unwrap_err().to_string().contains("entry 2 of 3, after `lit A=x B=1`,"));
    bytes[4] = 2;
    assert!(Pack::read(&bytes).unwrap_err().to_string().contains("has version 2"));
}

#[test]
fn no_cut_or_changed_bit_gives_other_contents() {
    let bytes = sample();
    let whole = contents(&bytes).unwrap();
    for at in 0..bytes.len() {
        assert!(contents(&bytes[..at]).is_err(), "cut at {at}");
        for bit in 0..8 {
            let mut changed = bytes.clone();
            changed[at] ^= 1 << bit;
            // Only padding may change unnoticed.
            assert!(contents(&changed).ok().is_none_or(|read| read == whole && bytes[at] == 0), "byte {at}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_is_written_is_found(
        entries in prop::collection::btree_map(("[ab é]{0,3}", "[ab=]{0,2}"), prop::collection::vec(0..2u8, 0..6), 0..20)
    ) {
        let mut writer = PackWriter::default();
        for ((name, value), container) in &entries {
            writer.add(name, &[("a", value)], container).unwrap();
        }
        let bytes = writer.finish().unwrap();
        let pack = Pack::read(&bytes).unwrap();
        assert_eq!(pack.entries().len(), entries.len());
        for ((name, value), container) in &entries {
            assert_eq!(pack.get(name, &[("a", value)]).unwrap(), container);
        }
    }
}

#[test]
fn the_first_pack_opens() {
    let pack = Pack::read(include_bytes!("../fixtures/v1.dxpack")).unwrap();
    let threads = |name, permutation| dixel::reflect(pack.get(name, permutation).unwrap()).unwrap().threads.unwrap();
    assert_eq!(pack.entries().filter(|entry| entry.container().is_ok()).count(), 11);
    assert_eq!(threads("blur", &[("RADIUS", "2"), ("WIDE", "1"), ("UNREAD", "true")]), [5, 2, 3]);
    assert_eq!(threads("v1", &[("size", "8.0")]), [8, 1, 1]);
}

#[test]
fn the_first_dix_file_compiles() {
    let module: Module = include_str!("../fixtures/v1.dix").parse().unwrap();
    let container = Compiler::new().compile(&module, Some("rooted"), "cs_6_0".parse().unwrap()).unwrap();
    let shader = dixel::reflect(&container).unwrap();
    assert_eq!((shader.threads, shader.resources.len()), (Some([8, 4, 2]), 5));
}
