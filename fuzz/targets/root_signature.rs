//! The text of root signatures: what compiles is valid.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = text.replace(['"', '\\', '\n', '\r'], " ");
    let source = format!("[RootSignature(\"{text}\")] [numthreads(1, 1, 1)] void main() {{}}");
    for version in ["rootsig_1_0", "rootsig_1_1"] {
        let arguments = ["it.hlsl", "-T", "cs_6_0", "-force-rootsig-ver", version, "-Vd"];
        if let Ok(compiled) = dixel::Compiler::new().compile_file(arguments, |_| Ok(source.clone().into())) {
            dixel::validation::validate(&compiled.output).unwrap();
        }
    }
});
