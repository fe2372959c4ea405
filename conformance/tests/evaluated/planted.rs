//! The evaluator must see a fault wherever a shader's results go, and must not take rounding for one.

use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    job::Job,
    ours, values,
};
use dixel_evaluator::{RUNS, Verdict, compare};

/// Compiles `source` with `X` as each of two spellings.
fn verdict(scratch: &Scratch, profile: &str, source: &str, [ours, reference]: [&str; 2]) -> Verdict {
    let compile = |spelling: &str| {
        let file = scratch.write("shader.hlsl", format!("#define X {spelling}\n{source}"));
        ours::compile(&Job::new(&file, ["-T", profile])).unwrap()
    };
    compare(&compile(ours), &compile(reference), RUNS).verdict
}

/// A compute shader with two threads.
fn compute(body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> u : register(u0); RWStructuredBuffer<float> f : register(u1);
         RWTexture2D<float> image : register(u2); Texture2D<float> t : register(t0); SamplerState s : register(s0);
         globallycoherent RWStructuredBuffer<uint> others : register(u3); groupshared uint g[2];
         [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"
    )
}

#[test]
fn planted_faults_are_found() {
    let scratch = Scratch::new("evaluated-planted");
    let in_compute = [
        ("u[1] = u[0] > X;", ["2", "3"]),
        ("u[1] = (X)u[0] >> 1;", ["int", "uint"]),
        ("u[X] = 1;", ["0", "1"]),
        ("X;", ["", "u[0] = 1"]),
        ("f[1] = f[0] * X;", ["0.3333", "0.33333333"]),
        ("X float r = f[0] * f[1]; f[2] = r;", ["", "precise"]),
        ("f[0] = X;", ["f[2]", "u[0] ? f[2] : 0"]),
        ("image[uint2(i, X)] = 1;", ["0", "1"]),
        ("f[0] = t.SampleLevel(s, float2(f[1], f[2]).X, 0);", ["xy", "yx"]),
        ("u[1] = X(u[0]);", ["WaveActiveMin", "WaveActiveMax"]),
        ("g[i] = u[i]; GroupMemoryBarrierWithGroupSync(); u[2 + i] = g[X];", ["i", "1 - i"]),
        ("u[1] = QuadReadAcrossX(u[0] X 2);", ["<", ">"]),
        ("for (uint k = 1; k < 99; k *= WaveGetLaneCount()) u[k] = X;", ["0", "1"]),
        ("uint flag; do flag = others[0]; while (flag != 2 || others[0] != 3); u[0] = X;", ["0", "1"]),
        ("u[0] = 1; X;", ["", "DeviceMemoryBarrier()"]),
        ("u[0] = u.X();", ["IncrementCounter", "DecrementCounter"]),
    ];
    let elsewhere = [
        ("vs_6_0", "float4 main(float4 a : A, float4 b : B) : SV_Position { return X; }", ["a", "b"]),
        ("ps_6_0", "float main(float a : A) : SV_Target { clip(a - X); return a; }", ["0.25", "0.75"]),
        (
            "gs_6_0",
            "struct V { float4 p : SV_Position; };
             [maxvertexcount(2)] void main(line V v[2], inout PointStream<V> o) { o.Append(v[X]); o.Append(v[1]); }",
            ["0", "1"],
        ),
        ("lib_6_3", "struct P { float a, b; }; [shader(\"miss\")] void m(inout P p) { p.X = 1; }", ["a", "b"]),
        ("lib_6_3", "export float twice(float2 a) { return 2 * a.X; }", ["x", "y"]),
    ];
    let in_compute = in_compute.map(|(body, spellings)| ("cs_6_0", compute(body), spellings));
    let elsewhere = elsewhere.map(|(profile, source, spellings)| (profile, source.to_owned(), spellings));
    for (profile, source, spellings) in in_compute.into_iter().chain(elsewhere) {
        let found = verdict(&scratch, profile, &source, spellings);
        assert!(matches!(found, Verdict::Different(_)), "{spellings:?} in {source}: {found:?}");
        assert_eq!(verdict(&scratch, profile, &source, [spellings[1]; 2]), Verdict::Same, "{source}");
    }
}

#[test]
fn only_the_precision_that_the_source_asks_for_is_demanded() {
    let scratch = Scratch::new("evaluated-precise");
    // DXC moves the addition into an arm of the choice, and leaves its fast flags behind.
    let body = "f[1] = (u[0] ? f[0] : 0) + 1; X float r = f[2] * f[3]; f[4] = r;";
    let job = |name: &str, spelling: &str| {
        Job::new(&scratch.write(name, compute(&body.replace('X', spelling))), ["-T", "cs_6_0"])
    };
    let (precise, fast) = (job("precise.hlsl", "precise"), job("fast.hlsl", ""));
    let reference = dxc::compile(Version::V1_9, &precise).unwrap();
    let verdict = |job: &Job| {
        let own = ours::compile(job).unwrap();
        let first = compare(&own, &reference, RUNS);
        assert!(matches!(first.verdict, Verdict::Different(_)), "DXC kept every flag");
        values::review(first, &own, &reference, Version::V1_9, &precise, RUNS).verdict
    };
    assert_eq!(verdict(&precise), Verdict::Same);
    assert!(matches!(verdict(&fast), Verdict::Different(cause) if cause.contains("is not precise")));
}

#[test]
fn a_loop_that_never_ends_is_a_hang() {
    let source = compute("for (uint k = 0; k != (u[0] & 6) + 2; k += X) u[1] = k;");
    let found = verdict(&Scratch::new("evaluated-hang"), "cs_6_0", &source, ["16", "1"]);
    assert!(matches!(found, Verdict::Hangs(_)), "{found:?}");
}

#[test]
fn rounding_and_order_are_no_difference() {
    let scratch = Scratch::new("evaluated-equal");
    let equals = [
        ("f[3] = X;", ["f[0] / 3 + f[1] * 0.1 + f[2]", "f[2] + 0.1 * f[1] + f[0] * (1.0 / 3)"]),
        ("u[0] = X;", ["f[0] / 3 * 3 * 1024", "f[0] * 1024"]),
        ("X;", ["u[0] = 1; u[1] = 2", "u[1] = 2; u[0] = 1"]),
        ("X;", ["u[0] = u[0]", ""]),
    ];
    for (body, spellings) in equals {
        assert_eq!(verdict(&scratch, "cs_6_0", &compute(body), spellings), Verdict::Same, "{spellings:?}");
    }
}
