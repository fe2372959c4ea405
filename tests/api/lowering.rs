//! Programs that lowering should make alike, or different. The code itself is checked in `tests/files`.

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
