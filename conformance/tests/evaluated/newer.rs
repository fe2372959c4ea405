//! Work graphs, sampler feedback and model 6.9, which no other judge can run.

use dixel_conformance::{
    Scratch,
    dxc::{self, Version},
    job::Job,
    ours,
};
use dixel_evaluator::{RUNS, Verdict, compare};

/// Has DXC compile `source` with `X` as each of two spellings.
fn verdict(scratch: &Scratch, source: &str, spellings: [&str; 2]) -> Verdict {
    let [ours, reference] = spellings.map(|spelling| {
        let file = scratch.write("shader.hlsl", format!("#define X {spelling}\n{source}"));
        dxc::compile(Version::V1_9, &Job::new(&file, ["-T", "lib_6_9"])).unwrap()
    });
    compare(&ours, &reference, RUNS).verdict
}

fn node(body: &str) -> String {
    format!(
        r#"struct R {{ uint a; float2 b; }};
        [Shader("node")] [NodeLaunch("coalescing")] [NumThreads(2, 1, 1)]
        void main([MaxRecords(8)] RWGroupNodeInputRecords<R> i, [MaxRecords(8)] [NodeArraySize(4)] NodeOutputArray<R> o,
                  [MaxRecords(8)] EmptyNodeOutput e) {{
            ThreadNodeOutputRecords<R> r = o[1].GetThreadNodeOutputRecords(2);
            {body}
            r.OutputComplete();
        }}"#
    )
}

fn rays(body: &str) -> String {
    format!(
        r#"RWStructuredBuffer<float> f : register(u0); RWByteAddressBuffer b : register(u1);
        RaytracingAccelerationStructure scene : register(t0); Texture2D t : register(t1); SamplerState s : register(s0);
        FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback : register(u2);
        struct A {{ float x, y; }}; typedef vector<float, 5> V; using dx::HitObject;
        [shader("raygeneration")] void main() {{
            RayDesc ray = {{ f[0], 0, 0, 0, 1, 0, 0, f[1] }};
            V v = b.Load<V>(0);
            {body}
        }}"#
    )
}

#[test]
fn planted_faults_are_found() {
    let scratch = Scratch::new("evaluated-newer");
    let query = "RayQuery<0> q; q.TraceRayInline(scene, 0, 1, ray); q.Proceed(); A a = { 1, f[X] };";
    let query = format!("{query} HitObject::FromRayQuery(q, 1, a).GetAttributes(a); f[4] = a.y;");
    for (source, spellings) in [
        (node("r[X].a = 1;"), ["0", "1"]),
        (node("r[0].b.X = 1;"), ["x", "y"]),
        (node("r[0].a = i[X].a;"), ["0", "1"]),
        (node("X(i[0].a, 5);"), ["InterlockedAdd", "InterlockedOr"]),
        (node("GroupNodeOutputRecords<R> g = o[X].GetGroupNodeOutputRecords(1); g.OutputComplete();"), ["2", "3"]),
        (node("e.X(i.Count());"), ["ThreadIncrementOutputCount", "GroupIncrementOutputCount"]),
        (rays("feedback.WriteSamplerFeedbackLevel(t, s, float2(f[0], f[1]).X, 0);"), ["xy", "yx"]),
        (rays("dx::MaybeReorderThread(HitObject::MakeMiss(0, X, ray));"), ["1", "2"]),
        (rays("ray.TMin = f[X]; dx::MaybeReorderThread(HitObject::MakeMiss(0, 1, ray));"), ["2", "3"]),
        (rays("f[2] = HitObject::MakeMiss(0, 1, ray).X();"), ["GetRayTMin", "GetRayTCurrent"]),
        (rays(&query), ["2", "3"]),
        (rays("RayQuery<0, X> q; q.TraceRayInline(scene, 0, 1, ray);"), ["0", "1"]),
        (rays("b.Store(32, X(v));"), ["sin", "cos"]),
        (rays("b.Store(32, X(v));"), ["WaveActiveMin", "WaveActiveMax"]),
        (rays("f[2] = X(v > 0.5);"), ["any", "all"]),
        (format!("X RWBuffer<uint> u : register(u3); {}", rays("u[0] = 1;")), ["", "reordercoherent"]),
    ] {
        let found = verdict(&scratch, &source, spellings);
        assert!(matches!(found, Verdict::Different(_)), "{spellings:?} in {source}: {found:?}");
        assert_eq!(verdict(&scratch, &source, [spellings[1]; 2]), Verdict::Same, "{source}");
    }
}

#[test]
fn a_vector_is_the_same_as_its_scalars() {
    let scratch = Scratch::new("evaluated-vectors");
    let each = |statement| format!("for (uint k = 0; k < 5; k++) {statement}");
    for spellings in [
        [each("b.Store(32 + 4 * k, sqrt(b.Load<float>(4 * k)) / 3)"), "b.Store(32, sqrt(v) / 3)".into()],
        [each("b.Store(32 + 4 * k, WaveActiveSum(v[k]))"), "b.Store(32, WaveActiveSum(v))".into()],
        [format!("f[2] = 0; {}", each("f[2] += v[4 - k] * v[4 - k]")), "f[2] = dot(v, v)".into()],
        [
            format!("uint4 m = ~0u; {}; b.Store(32, m)", each("m &= WaveMatch(v[k])")),
            "b.Store(32, WaveMatch(v))".into(),
        ],
    ] {
        let found = verdict(&scratch, &rays("X;"), spellings.each_ref().map(String::as_str));
        assert_eq!(found, Verdict::Same, "{spellings:?}");
    }
}

#[test]
fn what_a_hit_object_writes_outlasts_a_loop() {
    let scratch = Scratch::new("evaluated-hit-loops");
    let payload = "struct [raypayload] P { float x : read(caller, miss) : write(caller, miss); };";
    for step in [
        "HitObject::TraceRay(scene, 0, 1, 0, 1, 0, ray, p)",
        "HitObject::Invoke(HitObject::MakeMiss(0, k, ray), p)",
        "HitObject::MakeMiss(0, k, ray).GetAttributes(a)",
    ] {
        let looped = format!("[loop] for (uint k = 0; k <= (b.Load(32) & 3); k++) {step};");
        let body = format!("P p = {{ 1 }}; A a = {{ 2, 3 }}; {looped} f[2] = p.x; f[3] = a.y;");
        let job = Job::new(&scratch.write("shader.hlsl", format!("{payload} {}", rays(&body))), ["-T", "lib_6_9"]);
        let [own, reference] = [ours::compile(&job).unwrap(), dxc::compile(Version::V1_9, &job).unwrap()];
        assert_eq!(compare(&own, &reference, RUNS).verdict, Verdict::Same, "{step}");
    }
}
