//! Which loops of GLSL, SPIR-V and WGSL get a guard against running for ever.

use dixel::{Options, Target};

use crate::vulkan::compile;

fn listing(name: &str, shader: &str) -> String {
    let target = "cs_6_2".parse::<Target>().and_then(Target::with_native_16bit_types).unwrap();
    let compiled = compile(name, shader, &Options::new(target).with_validation()).unwrap();
    dixel::validation::disassemble(&compiled.output).unwrap()
}

/// How many loops have the guard, whose two words start with all their bits set.
fn guards(listing: &str) -> usize {
    listing.matches("phi i32 [ -1,").count() / 2
}

fn glsl_listing(statements: &str) -> String {
    let shader = format!(
        "#version 450
        layout(binding = 0) buffer Data {{ int first, n; uint unsigned_n; float x; int o[]; }};
        layout(binding = 1) uniform Limits {{ int count; ivec4 each[2]; }} limits;
        bool next(inout int i, int end) {{ if (i >= end) return false; i++; return true; }}
        void main() {{ int i = first, end = n; {statements} }}"
    );
    listing("a.comp", &shader)
}

#[test]
fn a_loop_that_counts_to_an_end_has_no_guard() {
    for statements in [
        "for (; i < n; i++) o[i] = 1;",
        "for (; n > i; i = 1 + i) o[i] = 1;",
        "for (; i >= 0; i--) o[i] = 1;",
        "for (; i < n; i += 3) o[i] = 1;",
        "for (; i < 1000; i += 64) o[i] = 1;",
        "for (; i != end; i++) o[i] = 1;",
        "for (; i != limits.count + 1; i++) o[i] = 1;",
        "for (uint u = unsigned_n; u > 0; u--) o[u] = 1;",
        "for (; i < n; i++) { if (o[i] == 0) continue; if (o[i] == 1) return; o[i] = 1; }",
        "for (; o[i] != 0 && i < n; i++) o[i] = 1;",
        "for (; i < (x > 0 ? n : end); i++) o[i] = 1;",
        "do { o[i] = 1; } while (++i < n);",
        "while (i-- > 0) o[i] = 1;",
        "while (true) { o[i] = 1; if (o[0] == 0 || i >= n) break; i++; }",
        "while (next(i, n)) o[i] = 1;",
        "for (;;) { switch (i < n ? 1 : 0) { case 1: o[i++] = 1; break; default: return; } }",
        "for (ivec2 v = ivec2(i); v.y < n; v += ivec2(2, 1)) o[v.x] = 1;",
        "for (; i < n; i++) for (int j = i; j > 0; j--) o[j] = i;",
    ] {
        assert_eq!(guards(&glsl_listing(statements)), 0, "{statements}");
    }
}

#[test]
fn a_loop_that_may_never_end_has_a_guard() {
    for statements in [
        "for (;;) o[0]++;",
        "for (; i <= n; i++) o[i] = 1;",
        "for (; i < n; i += 2) o[i] = 1;",
        "for (; i < n; i += end) o[i] = 1;",
        "for (; i != n; i++) o[i] = 1;",
        "for (; i != limits.each[i & 1].x; i++) o[i] = 1;",
        "for (; i != end; i++) o[end++] = 1;",
        "for (uint u = unsigned_n; u >= 0; u--) o[u] = 1;",
        "for (; i < n; i++) if (o[i] == 0) i--;",
        "while (i < n) { if (o[i] == 0) continue; o[i++] = 1; }",
        "for (; i < n || x > 0; i++) o[i] = 1;",
        "for (; ; i++) { o[i] = 1; if (x > 0) { if (i >= n) break; } }",
        "for (; ; i++) { if (o[i]++ == 0) continue; if (i >= n) break; }",
        "for (; ; i++) { if (i < n) o[i] = 1; if (x > 0) break; }",
        "for (; ; i++) { switch (o[i]++) { case 0: if (i >= n) return; case 1: o[0] = 1; } }",
        "for (; ; i++) for (int j = 0; j < n; j++) { if (i >= end) return; o[j] = i; }",
        "for (; end < n; i++) o[i] = 1;",
        "for (float f = 0; f < x; f++) o[0]++;",
    ] {
        assert_eq!(guards(&glsl_listing(statements)), 1, "{statements}");
    }
}

/// With 16 bits, every start can be tried.
#[test]
fn a_guard_is_left_out_exactly_if_every_start_comes_to_an_end() {
    type Test = fn(&i32, &i32) -> bool;
    let tests: [(_, Test); 5] = [("<", i32::lt), ("<=", i32::le), (">", i32::gt), (">=", i32::ge), ("!=", i32::ne)];
    for (ty, least) in [("uint16_t", 0), ("int16_t", -0x8000)] {
        let wrapped = |number: i32| least + (number - least).rem_euclid(1 << 16);
        for bound in [0, 1, 3, 4, -5, -4, -2, -1].map(|offset| wrapped(least + offset)) {
            for (step, (operator, holds)) in
                [1, -1, 3, 2, -4, 12].into_iter().flat_map(|it| tests.map(|test| (it, test)))
            {
                let ends = |start| (0..1 << 16).any(|round| !holds(&wrapped(start + round * step), &bound));
                // The other starts lead to one of these.
                let always_ends = (least..least + 12).all(ends);
                let statements =
                    format!("for ({ty} k = {ty}(i); k {operator} {ty}({bound}); k += {ty}({step})) o[0]++;");
                assert_eq!(guards(&glsl_listing(&statements)) == 0, always_ends, "{statements}");
            }
        }
    }
}

#[test]
fn a_guard_adds_no_phi_but_its_own() {
    let listing = glsl_listing("int found; for (;; i += end) { found = o[i]; if (found > 0) break; } n = found + i;");
    assert_eq!((guards(&listing), listing.matches(" = phi ").count()), (1, 3), "{listing}");
}

#[test]
fn wgsl_has_the_same_guards() {
    let shader = "@group(0) @binding(0) var<storage, read_write> o: array<u32>;
        @compute @workgroup_size(1) fn main() {
            for (var k = o[0]; k > 0; k--) { o[k] = k; }
            for (var k = 0u; k <= o[1]; k++) { o[k] = k; }
        }";
    assert_eq!(guards(&listing("a.wgsl", shader)), 1);
}
