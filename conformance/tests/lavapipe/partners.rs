//! The first and last stages of a draw, written to fit those that are judged.

use std::fmt::Write;

use serde_json::Value;

use crate::seeding::{number, text};

/// The render targets of a draw.
const TARGETS: usize = 8;

fn is_float(varying: &Value) -> bool {
    text(&varying["type"]).starts_with('f')
}

fn type_of(varying: &Value) -> String {
    let (scalar, prefix) = match &text(&varying["type"])[..1] {
        "f" => ("float", ""),
        "i" => ("int", "i"),
        _ => ("uint", "u"),
    };
    match number(&varying["channels"]) {
        1 => scalar.into(),
        channels => format!("{prefix}vec{channels}"),
    }
}

fn declare(varyings: &[Value], direction: &str) -> String {
    let mut source = "#version 460\n".to_owned();
    if varyings.iter().any(|varying| varying["is_per_primitive"] == true) {
        source += "#extension GL_EXT_mesh_shader : require\n";
    }
    for varying in varyings {
        let flat = if varying["is_flat"] == true || !is_float(varying) { "flat " } else { "" };
        let rate = if varying["is_per_primitive"] == true { "perprimitiveEXT " } else { "" };
        let location = &varying["location"];
        writeln!(source, "layout(location = {location}) {rate}{flat}{direction} {} v{location};", type_of(varying))
            .unwrap();
    }
    source
}

/// Passes on a position, and an attribute of four floats for each of the next stage's inputs.
pub fn vertex(inputs: &[Value]) -> String {
    let (mut source, mut body) = (declare(inputs, "out"), String::new());
    for (index, input) in (1..).zip(inputs) {
        writeln!(source, "layout(location = {index}) in vec4 a{index};").unwrap();
        let value = if is_float(input) { format!("a{index}") } else { format!("abs(a{index})") };
        writeln!(body, "v{} = {}({value});", input["location"], type_of(input)).unwrap();
    }
    source
        + &format!(
            "layout(location = 0) in vec4 a0;\nvoid main() {{\n{body}gl_Position = vec4(2.0 * a0.xy - 0.5, abs(a0.z) / 2.0, 1.0 + abs(a0.w));\n}}\n"
        )
}

/// Writes the position, the side that is seen, and each output of the stage before to a target. Those that are too many are added in.
pub fn fragment(outputs: &[Value]) -> String {
    let count = TARGETS.min(outputs.len() + 1);
    let mut source = declare(outputs, "in");
    let mut sums = vec!["vec4(0)".to_owned(); count];
    sums[0] = "gl_FragCoord + float(gl_FrontFacing)".into();
    for (index, output) in (1..).zip(outputs) {
        let padding = ", 1".repeat(4 - number(&output["channels"]));
        write!(sums[index % count], " + vec4(v{}{padding})", output["location"]).unwrap();
    }
    let mut body = String::new();
    for (index, sum) in sums.iter().enumerate() {
        writeln!(source, "layout(location = {index}) out vec4 target{index};").unwrap();
        writeln!(body, "target{index} = {sum};").unwrap();
    }
    source + &format!("void main() {{\n{body}}}\n")
}
