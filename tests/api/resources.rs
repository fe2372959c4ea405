//! Automatic registers, numbered resources and descriptions. `conformance/twins` holds them against DXC too.

use dixel::{Compiler, Target, ir::Module};

use crate::{assert_refused, compile};

/// A compute shader that reads each of `used`. Statements are separated by `; `.
fn reading(declarations: &str, used: &str) -> String {
    let reads = used.split(' ').map(|name| {
        format!("%{name}: raw_buffer = numbered_resource {name}, 0, false; %x{name}: u32 = buffer_load %{name}, 0; buffer_store @out, 0, %x{name}; ")
    });
    shader(declarations, &reads.collect::<String>())
}

fn shader(declarations: &str, body: &str) -> String {
    let out = "resource @out: raw_buffer(writable) = binding(register: 0)";
    format!("dix 1; {declarations}; {out}; fn @main(); {body}; end; entry @main = compute(threads: [8, 1, 1])")
        .replace("; ", "\n")
}

fn buffers(bindings: &[&str]) -> String {
    bindings.iter().enumerate().map(|(index, it)| format!("resource @r{index}: raw_buffer = binding({it}); ")).collect()
}

/// The space and first register of each read-only buffer.
fn registers(text: &str, target: Target) -> Vec<(u32, u32)> {
    let container = Compiler::new().compile(&text.parse::<Module>().unwrap(), None, target).unwrap();
    let mut resources = dixel::reflect(&container).unwrap().resources;
    resources.pop();
    resources.iter().map(|resource| (resource.binding.space(), resource.binding.register())).collect()
}

#[test]
fn automatic_registers_fill_the_gaps_that_used_resources_leave() {
    let all = [
        "automatic, count: 2",
        "register: 1",
        "register: 0",
        "automatic",
        "space: 3, automatic",
        "automatic, unbounded",
    ];
    let text = reading(&buffers(&all), "0 1 3 4 5");
    let [shader, library] = ["cs_6_0", "lib_6_3"].map(|profile| profile.parse::<Target>().unwrap());
    assert_eq!(registers(&text, shader), [(0, 2), (0, 1), (0, 0), (3, 0), (0, 4)]);
    for target in [shader, library] {
        assert_eq!(registers(&text, target.with_binding_space(7)), [(7, 0), (0, 1), (7, 2), (3, 0), (7, 3)]);
    }
    assert_eq!(registers(&reading(&buffers(&all), "3 4"), library), [(u32::MAX, u32::MAX), (3, u32::MAX)]);
    let crowded = reading(&buffers(&["automatic, unbounded", "automatic"]), "0 1");
    assert_refused(compile(&crowded, "cs_6_0"), "no free registers for `r1`");
}

#[test]
fn a_resource_number_must_fold_to_a_resource_of_its_type() {
    let declarations = buffers(&["register: 0"]);
    let with = |number: &str, ty: &str| {
        let body = format!(
            "%i = thread_index_in_group; %r: {ty} = numbered_resource {number}, 0, false; %n = size %r; buffer_store @out, 0, %n"
        );
        compile(&shader(&declarations, &body), "cs_6_6")
    };
    assert!(with("0", "raw_buffer").is_ok() && with("0xffffffff", "raw_buffer").is_ok());
    assert_refused(with("%i", "raw_buffer"), "must always hold the same global resource");
    assert_refused(with("9", "raw_buffer"), "no resource has the number 9");
    assert_refused(with("0", "structured_buffer(4)"), "`r0` is a raw_buffer, not a structured_buffer(4)");
}

#[test]
fn a_description_must_fit_its_buffer_and_can_be_left_out() {
    let with = |description: &str| {
        let declarations = format!("resource @c: constant_buffer(32) = binding(register: 0); {description}");
        shader(&declarations, "%x: u32 = buffer_load @c, 0; buffer_store @out, 0, %x")
    };
    let block = |second: &str| {
        with(&format!(r#"describe @c = block([member("a", 0, vector(f32, 2)), member("b", {second})])"#))
    };
    for second in ["4, f32", "20, vector(f32, 4)", "8, array(f32, 1)"] {
        assert_refused(compile(&block(second), "cs_6_0"), "`b` overlaps another member of `c`");
    }
    let (described, bare) = (block("8, f32"), compile(&with(""), "cs_6_0").unwrap());
    let stripped = "cs_6_0".parse::<Target>().unwrap().without_reflection();
    assert!(compile(&described, "cs_6_0").unwrap().len() > bare.len());
    assert!(Compiler::new().compile(&described.parse().unwrap(), None, stripped).unwrap() == bare);
}

#[test]
fn an_offset_that_needs_unrolling_gets_it_unless_the_loop_refuses() {
    let with = |hint: &str| {
        let body = format!(
            "%n: pointer(u32, local) = variable; store %n, 0; loop{hint}; %k = load %n; %is_done = equal %k, 300; if %is_done; break; end
            %offset = and %k, 7; %x = texel_load @t, %k, offset: %offset; buffer_store @out, 0, %x; %next = add %k, 1; store %n, %next; end"
        );
        compile(&shader("resource @t: texture_1d(u32) = binding(automatic)", &body), "cs_6_0")
    };
    assert!(with("").unwrap() == with(" hint: unroll").unwrap());
    assert_refused(with(" hint: loop"), "has a computed offset");
    assert_refused(with(" hint: branch"), "belongs at the start of an `if` or `switch`");
}

#[test]
fn a_numbered_resource_is_uniform_only_if_its_flag_is_known_to_be_false() {
    let with = |handle: &str| {
        let text = format!(
            "dix 1; resource @all: raw_buffer(writable) = binding(register: 0, count: 8); fn @main(); \
             %i = thread_index_in_group; %maybe = equal %i, 3; %r: raw_buffer(writable) = {handle}; buffer_store %r, 0, %i; \
             end; entry @main = compute(threads: [8, 1, 1])"
        );
        compile(&text.replace("; ", "\n"), "cs_6_0").unwrap()
    };
    assert!(with("numbered_resource 0, %i, false") == with("element @all, %i"));
    assert!(with("numbered_resource 0, %i, true") == with("non_uniform_element @all, %i"));
    assert!(with("numbered_resource 0, %i, %maybe") == with("non_uniform_element @all, %i"));
}
