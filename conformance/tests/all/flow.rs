//! The control flow and variables that the IR has and WGSL does not. Each of eight threads has its number in `%i`.

use dixel_conformance::{Scratch, dxref, dxrun, target};

/// Statements are separated by `; `. The body leaves its answer in the variable `%v`.
fn run(name: &str, declarations: &str, body: &str) -> Vec<u32> {
    let text = format!(
        "dix 1; resource @in: raw_buffer = binding(register: 0); resource @out: raw_buffer(writable) = binding(register: 0)
        fn @push(%v: pointer(u32, local), %digit: u32); %old = load %v; %new = mad %old, 10, %digit; store %v, %new; end
        {declarations}
        fn @main(); %i = thread_index_in_group; %v: pointer(u32, local) = variable; store %v, 0
        {body}
        %answer = load %v; %at = mul %i, 4; buffer_store @out, %at, %answer; end
        entry @main = compute(threads: [8, 1, 1])"
    );
    let shader = Scratch::new(name).compile(name, &text.replace("; ", "\n").parse().unwrap(), target("cs_6_0"));
    dxref::assert_valid(std::slice::from_ref(&shader));
    dxrun::map_words(&shader, &[0], 8)
}

#[test]
fn cases_fall_through() {
    let switch = |selector: &str| {
        format!(
            "switch {selector}; case 1, 6; call @push, %v, 1; default; call @push, %v, 2; case 2; case 3; call @push, %v, 3
            %is_two = equal %i, 2; if %is_two; break; end; case 4; call @push, %v, 4; break; case 5; call @push, %v, 5; end"
        )
    };
    // The software GPU cannot run a computed switch that falls both into and out of its default, not even DXC's.
    let out_of_default = switch("%i").replace("default;", "break; default;");
    assert_eq!(run("fall-from-default", "", &out_of_default), [234, 1, 3, 34, 4, 5, 1, 234]);
    let into_default = switch("%i").replace("case 2;", "break; case 2;");
    assert_eq!(run("fall-into-default", "", &into_default), [2, 12, 3, 34, 4, 5, 12, 2]);
    assert_eq!(run("fall-through-known", "", &switch("6")), [1234, 1234, 123, 1234, 1234, 1234, 1234, 1234]);
}

#[test]
fn a_return_and_a_continue_pass_through_switches_and_loops() {
    let walk = "fn @walk(%v: pointer(u32, local), %i: u32); %n: pointer(u32, local) = variable; store %n, 0
        loop; %k = load %n; %sum = add %k, %i; switch %sum; case 1; continue; case 4; loop; return; end; case 7; break; end
        call @push, %v, %sum; continuing; %next = add %k, 1; store %n, %next; %is_done = equal %next, 3; if %is_done; break; end; end
        call @push, %v, 0; end";
    assert_eq!(run("exits", walk, "call @walk, %v, %i"), [20, 230, 23, 3, 0, 5670, 6780, 7890]);
}

#[test]
fn computed_indices_reach_values_of_any_length() {
    let body = "%twice = add %i, %i; %row: array(u32, 6) = construct 9, 8, %twice, 6, 5, 4; %k = rem %i, 6
        %changed = insert %row, %k, 1; %next = add %k, 1; %m = rem %next, 6
        %own = extract %changed, %k; %neighbour = extract %changed, %m; call @push, %v, %own; call @push, %v, %neighbour
        %flags: array(bool, 5) = construct true, false, false, true, true; %f = rem %i, 5; %flag = extract %flags, %f
        %digit: u32 = convert %flag; call @push, %v, %digit";
    assert_eq!(run("indices", "", body), [181, 120, 160, 151, 141, 191, 180, 240]);
}

#[test]
fn what_folding_makes_invalid_is_mended() {
    let body = "%zero = sub %i, %i; %past = add %zero, 20; %never = greater %i, 100
        if %never; %p = access @tile, %past; %q = div %i, %zero; store %p, %q; end; call @push, %v, %i";
    assert_eq!(run("mended", "shared @tile: array(u32, 8)", body), [0, 1, 2, 3, 4, 5, 6, 7]);
}

/// Each hint, and none, must give the same values.
fn run_with_hints(name: &str, declarations: &str, body: &str) -> Vec<u32> {
    let [plain, unrolled, rolled] = ["", "unroll", "loop"].map(|hint| {
        let opener = if hint.is_empty() { "loop;".to_owned() } else { format!("loop hint: {hint};") };
        run(&format!("{name}-{hint}"), &declarations.replace("loop;", &opener), &body.replace("loop;", &opener))
    });
    assert!(plain == unrolled && plain == rolled, "{plain:?}, {unrolled:?}, {rolled:?}");
    plain
}

#[test]
fn unrolling_keeps_computed_breaks_continues_and_returns() {
    let walk = "fn @walk(%v: pointer(u32, local), %i: u32); %n: pointer(u32, local) = variable; store %n, 1
        loop; %k = load %n; %is_done = greater %k, 4; if %is_done; break; end
        %skips = equal %i, %k; if %skips; continue; end; %sum = add %i, %k; %stops = equal %sum, 8; if %stops; break; end
        %leaves = equal %sum, 3; if %leaves; return; end; call @push, %v, %k
        continuing; %next = add %k, 1; store %n, %next; end; call @push, %v, 9; end";
    assert_eq!(run_with_hints("unrolled-exits", walk, "call @walk, %v, %i"), [12, 0, 0, 1249, 1239, 129, 19, 9]);
}

#[test]
fn a_loop_that_constants_do_not_end_stays_a_loop() {
    let count = |bound: &str| {
        format!(
            "loop; %k = load %v; %is_done = greater_equal %k, {bound}; if %is_done; break; end
            %next = add %k, 1; store %v, %next; end"
        )
    };
    assert_eq!(run_with_hints("computed-bound", "", &count("%i")), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(run_with_hints("long-bound", "", &count("3000")), [3000; 8]);
}

#[test]
fn a_resource_number_survives_a_loop_that_writes_beside_it() {
    let body = "%pair: pointer(u32x2, local) = variable; %number = access %pair, 0; %count = access %pair, 1
        store %number, 0; store %count, 0
        loop; %k = load %count; %is_done = equal %k, %i; if %is_done; break; end
        %n = load %number; %buffer: raw_buffer = numbered_resource %n, 0, false; %size = size %buffer; call @push, %v, %size
        %next = add %k, 1; store %count, %next; end";
    assert_eq!(run_with_hints("numbered", "", body), [0, 4, 44, 444, 4444, 44444, 444444, 4444444]);
}

#[test]
fn a_long_chain_of_else_ifs_shares_its_joins() {
    let arm =
        |k| format!("%c{k} = equal %n, {k}; if %c{k}, hint: branch; call @push, %v, {k}; else; call @push, %v, 1; ");
    let arms: String = (0..40).map(arm).collect();
    let body = format!("%n = mul %i, 6; {arms}store %v, 7{}", "; end".repeat(40));
    let expected = |n: u32| (0..n).fold(0u32, |v, _| v.wrapping_mul(10) + 1).wrapping_mul(10).wrapping_add(n);
    let expected: Vec<_> = (0..8).map(|i| if i < 7 { expected(6 * i) } else { 7 }).collect();
    assert_eq!(run("else-ifs", "", &body), expected);
}

#[test]
fn a_branch_is_kept_if_only_a_later_iteration_needs_it() {
    // Each flag is set under the one before it, an iteration later, and only the last is used.
    let flags: String =
        (0..7).map(|k| format!("%f{k}: pointer(bool, local) = variable; store %f{k}, false; ")).collect();
    let step = |k: u32| format!("%c{k} = load %f{}; if %c{k}, hint: branch; store %f{k}, true; end; ", k - 1);
    let steps: String = (1..7).rev().map(step).collect();
    let body = format!(
        "{flags}%n: pointer(u32, local) = variable; store %n, 0; loop hint: loop; %last = load %f6
        if %last, hint: branch; call @push, %v, 1; end; {steps}store %f0, true
        %k = load %n; %next = add %k, 1; store %n, %next; %end = add %i, 4; %is_done = equal %k, %end; if %is_done; break; end; end"
    );
    assert_eq!(run("late-branches", "", &body), [0, 0, 0, 1, 11, 111, 1111, 11111]);
}

#[test]
fn a_loop_forgets_only_the_arrays_that_it_writes() {
    let bump = "fn @bump(%p: pointer(array(u32, 8), local), %k: u32); %e = access %p, %k; %x = load %e; %y = add %x, 1; store %e, %y; end";
    let body = "%ones: array(u32, 8) = construct 1, 1, 1, 1, 1, 1, 1, 1
        %a: pointer(array(u32, 8), local) = variable; store %a, %ones; %b: pointer(array(u32, 8), local) = variable; store %b, %ones
        call @bump, %b, %i; %a0 = access %a, 0; %b0 = access %b, 0; %first = load %b0; call @push, %v, %first
        loop hint: loop; %x = load %a0; %y = load %b0; call @push, %v, %x; call @push, %v, %y; %is_done = equal %x, 2; if %is_done; break; end
        %zero = shr %i, 8; %n: u32 = buffer_load @in, 0; %k = add %zero, %n; call @bump, %a, %k; end";
    assert_eq!(run("remembered", bump, body), [21222, 11121, 11121, 11121, 11121, 11121, 11121, 11121]);
}
