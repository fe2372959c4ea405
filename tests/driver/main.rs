//! The typed driver.

use dixel::{Code, Compiler, Options, Source};

#[test]
fn an_error_is_data() {
    let source = Source::memory("a.hlsl", "\nfloat main() : SV_Target { return nowhere; }");
    let error = Compiler::new().compile_source(source, &Options::new("ps_6_0".parse().unwrap())).unwrap_err();
    assert_eq!(error.code(), Code::Undeclared);
    assert_eq!(error.diagnostics()[0].to_string(), "a.hlsl:2:35: error: `nowhere` is not declared");
}
