//! Libraries that DXC refuses, so that no file test can be scored against it.

use crate::compile;

#[test]
fn a_static_resource_lasts_if_one_function_without_parameters_sets_it() {
    let library = |declarations: &str| {
        let reader = "export float read(uint texel) { return chosen[texel]; }";
        compile("-T lib_6_3", format!("Buffer<float> maps[2]; {declarations} {reader}"))
    };
    let set_once = library("static Buffer<float> chosen = maps[0];").unwrap();
    assert_eq!(set_once.reflection().unwrap().resources[0].name.as_deref(), Some("maps"));
    for changing in [
        "static Buffer<float> chosen = maps[0]; export void change() { chosen = maps[1]; }",
        "static Buffer<float> chosen; export void choose(uint map) { chosen = maps[map]; }",
    ] {
        let error = library(changing).unwrap_err();
        assert!(error.contains("`chosen` holds a resource or object that may change"), "{error}");
    }
}
