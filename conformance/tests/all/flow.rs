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
    assert_eq!(run("fall-through", "", &switch("%i")), [234, 1234, 3, 34, 4, 5, 1234, 234]);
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
