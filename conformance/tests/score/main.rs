//! Pass counts and sizes, held against the list of known faults.

use dixel_conformance::{
    Scratch, corpus, in_repository,
    job::{Job, Outcome},
    ours,
    score::{self, Kind, known},
};
use serde_json::json;

#[test]
fn only_known_faults_occur() {
    let cases = [corpus::own(), corpus::twins(), corpus::file_tests(), corpus::given().unwrap_or_default()].concat();
    let scores = score::score(&Scratch::new("score"), &cases, ours::compile);
    println!("{}", score::table(&scores));

    let path = in_repository("conformance/known-faults.tsv");
    let list = std::fs::read_to_string(&path).unwrap();
    if std::env::var_os("DIXEL_BLESS").is_some_and(|value| value == "1") {
        return std::fs::write(path, known::refreshed(&list, &scores)).unwrap();
    }
    let surprises = known::surprises(&list, &scores);
    assert!(surprises.is_empty(), "{}\n\nDIXEL_BLESS=1 refreshes known-faults.tsv.", surprises.join("\n"));
}

/// Each macro plants a fault.
const SHADER: &str = "
    #ifndef REGISTER
    #define REGISTER t0
    #endif
    #ifndef MORE
    #define MORE
    #endif
    #ifndef BARRIER
    #define BARRIER DeviceMemoryBarrier();
    #endif
    RWStructuredBuffer<uint> o : register(u0);
    StructuredBuffer<uint> other : register(REGISTER);
    [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = 7; BARRIER if (i > 0) o[1] = other[0]; MORE }";

#[test]
fn planted_faults_are_noticed() {
    let folder = Scratch::new("score-corpus");
    folder.write("cases.tsv", "name\tentry\tprofile\tflags\na\tmain\tcs_6_0\t-D UNUSED=a%20b\n");
    folder.write("a.hlsl", SHADER);
    let buffer = json!({"register": "u0", "type": "u32", "count": 2, "expect": [7, null]});
    let [t0, t1] = ["t0", "t1"].map(|register| json!({"register": register, "type": "u32", "count": 1}));
    folder.write("a.json", json!({"dispatch": [1, 1, 1], "resources": [buffer, t0, t1]}).to_string());
    let cases = corpus::read(&folder.path(""));
    let scratch = Scratch::new("score-planted");

    let sound = score::score(&scratch, &cases, ours::compile);
    assert_eq!(known::surprises("", &sound), [""; 0]);
    let assert_found = |kind, compile: &(dyn Fn(&Job) -> Outcome + Sync)| {
        let scores = score::score(&scratch, &cases, compile);
        assert!(scores[0].has(kind), "{kind:?}: {:?}", scores[0].faults);
        assert_eq!(scores[0].passes(), !kind.fails_the_case());
        assert!(known::surprises("", &scores)[0].starts_with("new"));
        let list = known::refreshed("", &scores);
        assert_eq!(known::surprises(&list, &scores), [""; 0]);
        assert!(known::surprises(&list, &sound)[0].starts_with("gone"));
    };
    for (kind, definition) in [
        (Kind::Refused, "MORE=nonsense"),
        (Kind::WrongValues, "MORE=o[0] = 8;"),
        (Kind::LostEffect, "BARRIER="),
        (Kind::OtherInterface, "REGISTER=t1"),
        (Kind::ExtraFeature, "MORE=o[1] = WaveActiveSum(i);"),
        (Kind::MoreLocalMemory, "MORE=uint a[8] = (uint[8])0; a[i] = 1; o[1] = a[o[1]];"),
    ] {
        assert_found(kind, &|job| ours::compile(&job.clone().with(["-D", definition])));
    }
    assert_found(Kind::Hung, &|_| Outcome::Hung);
    assert_found(Kind::Invalid, &|job| {
        let mut container = ours::compile(job).unwrap();
        container[4] ^= 1;
        Outcome::Compiled(container)
    });
}
