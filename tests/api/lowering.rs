//! Programs that lowering should make alike must give containers of one size. Their values are checked in
//! `conformance/`.

use crate::compile;

fn container(declarations: &str, body: &str) -> Vec<u8> {
    let start = "dix 1\nresource @out: raw_buffer(writable) = binding(register: 0)";
    let body = format!("%i = thread_index_in_group; {body}; buffer_store @out, 0, %r").replace("; ", "\n");
    let text = format!(
        "{start}\n{}\nfn @main()\n{body}\nend\nentry @main = compute(threads: [8, 1, 1])",
        declarations.replace("; ", "\n")
    );
    compile(&text, "cs_6_0").unwrap_or_else(|error| panic!("{}", error.render("it", &text)))
}

#[test]
fn simplifications_leave_no_trace_in_the_code() {
    let plain = container("", "%r = mul %i, 6").len();
    for (declarations, body) in [
        ("", "%six = add 2, 4; %r = mul %six, %i"),
        ("", "%a = mul %i, 2; %b = add %a, 0; %r = mul %b, 3"),
        ("", "%a = mul %i, 6; %b = mul %i, 6; %r = and %a, %b"),
        ("", "%a = mul %i, 6; %odd = add %a, 1; %is_four = equal %odd, 4; %r = select %is_four, %i, %a"),
        (
            "",
            "%v: pointer(u32, local) = variable; store %v, 1; if true; store %v, 6; else; store %v, %i; end; %x = load %v; %r = mul %i, %x",
        ),
        (
            "",
            "%v: pointer(u32, local) = variable; switch 2; case 1; store %v, 1; case 2; store %v, 5; default; store %v, 6; end; %x = load %v; %r = mul %i, %x",
        ),
        (
            "fn @at(%p: pointer(array(u32, 9), local), %k: u32) -> u32; %e = access %p, %k; %x = load %e; return %x; end",
            "%v: pointer(array(u32, 9), local) = variable; %e = access %v, 7; store %e, 6; %x = call @at, %v, 7; %r = mul %i, %x",
        ),
        (
            "",
            "%v: pointer(u32, local) = variable; store %v, 0; loop; %k = load %v; %is_done = equal %k, 6; if %is_done; break; end; %next = add %k, 2; store %v, %next; end; %x = load %v; %r = mul %i, %x",
        ),
    ] {
        assert_eq!(container(declarations, body).len(), plain, "{body}");
    }
    assert!(container("", "%a = mul %i, 6; %b = mul %a, %i; %c = xor %b, %a; %r = sub %c, %i").len() > plain);
}

#[test]
fn a_compiler_keeps_nothing_but_memory_between_modules() {
    let mut reused = dixel::Compiler::new();
    for file in crate::shader_files().iter().chain(crate::shader_files().iter().rev()) {
        let module: dixel::ir::Module = std::fs::read_to_string(file).unwrap().parse().unwrap();
        for (name, stage) in module.entry_points() {
            let target = dixel::Target::new(stage, dixel::ShaderModel::V6_8).unwrap();
            assert!(reused.compile(&module, Some("no such entry"), target).is_err());
            assert!(
                reused.compile(&module, Some(name), target).unwrap()
                    == dixel::Compiler::new().compile(&module, Some(name), target).unwrap()
            );
        }
    }
}

#[test]
fn precision_changes_the_code() {
    let body = |write: &str| format!("%f: f32 = convert %i; %r = {write}add %f, 0.0");
    assert!(container("", &body("precise ")) != container("", &body("")));
}

#[test]
fn a_precise_store_reaches_back_to_what_it_stores() {
    let body = |square: &str, store: &str| {
        format!(
            "%v: pointer(f32, local) = variable; %f: f32 = convert %i; %x = {square}mul %f, %f; {store}store %v, %x; %r = load %v"
        )
    };
    assert!(container("", &body("", "precise ")) == container("", &body("precise ", "")));
    assert!(container("", &body("", "precise ")) != container("", &body("", "")));
}

#[test]
fn an_output_is_not_written_from_a_variable_that_never_was() {
    let with = |body: &str| {
        let text = format!(
            "dix 1; output @o: f32x2 = semantic(\"A\"); fn @main(); {body}; end; entry @main = vertex(varyings: [@o])"
        );
        compile(&text.replace("; ", "\n"), "vs_6_0").unwrap()
    };
    let variable =
        |store: &str| with(&format!("%v: pointer(f32x2, local) = variable; {store}; %x = load %v; write @o, %x"));
    assert!(variable("").len() < variable("%z: f32x2 = zero; store %v, %z").len());
}

#[test]
fn a_branch_that_decides_nothing_goes_with_its_condition() {
    let resources = |result: &str| {
        let body = format!(
            "%v: pointer(u32, local) = variable; store %v, 1; %n: u32 = buffer_load @in, 0; %c = equal %n, %i; \
             if %c, hint: branch; store %v, 2; end; %r = {result}"
        );
        dixel::reflect(&container("resource @in: raw_buffer = binding(register: 0)", &body)).unwrap().resources.len()
    };
    assert_eq!([resources("load %v"), resources("mul %i, 6")], [2, 1]);
}

#[test]
fn pointers_may_outnumber_values() {
    let atomic = "%at: pointer(u32, resource) = atomic_pointer @out, 4; %r = atomic_add %at, %i";
    let variables: String = (0..40).map(|n| format!("%v{n}: pointer(u32, local) = variable; ")).collect();
    assert_eq!(container("", &(variables + atomic)), container("", atomic));
}
