//! Tables of shaders that are refused.
//!
//! A row is `SOURCE ==> MESSAGE`, and `==` starts a line of flags for the rows after it. `MAIN` stands for the head of
//! a pixel shader with the input `v` and the output `x`.

pub const WRONG: &str = include_str!("wrong.txt");
pub const UNSUPPORTED: &str = include_str!("unsupported.txt");

pub struct Row<'a> {
    pub flags: &'a str,
    pub source: String,
    pub message: &'a str,
}

pub fn rows(table: &str) -> Vec<Row<'_>> {
    let (mut rows, mut flags) = (Vec::new(), "");
    for line in table.lines().filter(|line| !line.is_empty()) {
        let Some((source, message)) = line.split_once(" ==> ") else {
            flags = line.strip_prefix("== ").expect("a line is a row or flags");
            continue;
        };
        let source = match source.split_once("MAIN {") {
            Some((before, body)) => {
                format!("{before}void main(float4 v : V, out float4 x : SV_Target) {{ x = v; {body}")
            }
            None => source.to_owned(),
        };
        rows.push(Row { flags, source: source.replace("\\n", "\n"), message });
    }
    rows
}
