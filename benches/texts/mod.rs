//! Source text of any size, in shapes that each stress another table of a front end or of a library.

pub type Text = fn(u32) -> String;

pub struct Shape {
    pub name: &'static str,
    /// The file's name, which tells its language, and the profile.
    pub arguments: [&'static str; 2],
    /// The smallest of three sizes. A hundred times this is still within dixel's limits.
    pub size: u32,
    pub text: Text,
}

const HLSL: [&str; 2] = ["a.hlsl", "-Tcs_6_2"];
const LIBRARY: [&str; 2] = ["a.hlsl", "-Tlib_6_3"];

pub const SHAPES: [Shape; 12] = [
    Shape { name: "hlsl/statements", arguments: HLSL, size: 500, text: statements },
    Shape { name: "hlsl/macros", arguments: HLSL, size: 500, text: macros },
    Shape { name: "hlsl/structs", arguments: HLSL, size: 300, text: structs },
    Shape { name: "hlsl/statics", arguments: HLSL, size: 300, text: statics },
    Shape { name: "hlsl/overloads", arguments: HLSL, size: 100, text: overloads },
    Shape { name: "hlsl/templates", arguments: HLSL, size: 200, text: templates },
    Shape { name: "library/exports", arguments: LIBRARY, size: 300, text: exports },
    Shape { name: "library/imports", arguments: LIBRARY, size: 300, text: imports },
    Shape { name: "library/shaders", arguments: LIBRARY, size: 200, text: ray_shaders },
    Shape { name: "library/subobjects", arguments: LIBRARY, size: 300, text: subobjects },
    Shape { name: "dix/functions", arguments: ["a.dix", "-Tcs_6_2"], size: 500, text: dix_functions },
    Shape { name: "dix/exports", arguments: ["a.dix", "-Tlib_6_3"], size: 500, text: dix_exports },
];

/// Compute shaders, of which naga reads the text and dixel compiles the module.
pub const WGSL_SHAPES: [(&str, Text); 2] = [("functions", wgsl_functions), ("statements", wgsl_statements)];

/// A line for each number from 1 to `count`.
fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// A compute shader whose body changes `x`.
fn hlsl(declarations: String, body: String) -> String {
    format!("{declarations} RWBuffer<uint> o; [numthreads(1, 1, 1)] void main() {{ uint x = o[0];\n{body} o[0] = x; }}")
}

fn statements(count: u32) -> String {
    hlsl(String::new(), lines(count, |n| format!("uint v{n} = x * x + {n}; if (v{n} > 9) x ^= v{n};")))
}

fn macros(count: u32) -> String {
    hlsl(lines(count, |n| format!("#define M{n}(a) a = a * a + {n}")), lines(count, |n| format!("M{n}(x);")))
}

fn structs(count: u32) -> String {
    let declarations = lines(count, |n| format!("struct S{n} {{ uint a; uint get() {{ return a * a + {n}; }} }};"));
    hlsl(declarations, lines(count, |n| format!("S{n} s{n} = {{x}}; x = s{n}.get();")))
}

/// Each function changes a static of its own and calls the one before. A loop calls the last.
fn statics(count: u32) -> String {
    let chain = lines(count, |n| format!("static uint s{n}; uint f{n}(uint a) {{ return f{}(s{n} += a); }}", n - 1));
    hlsl(format!("uint f0(uint a) {{ return a; }}\n{chain}"), format!("[loop] while (x < 9) x = f{count}(x);"))
}

/// `count` calls of a tenth as many overloads.
fn overloads(count: u32) -> String {
    let overload = |n| format!("struct S{n} {{ uint a; }}; uint f(S{n} s) {{ return s.a * s.a + {n}; }}");
    hlsl(lines(count / 10, overload), lines(count, |n| format!("x = f((S{})x);", n % (count / 10) + 1)))
}

/// `count` calls of a tenth as many instances.
fn templates(count: u32) -> String {
    let template = "template <uint N> uint f(uint a) { return a * a + N; }".to_owned();
    hlsl(template, lines(count, |n| format!("x = f<{}>(x);", n % (count / 10))))
}

fn exports(count: u32) -> String {
    lines(count, |n| format!("static const float c{n} = {n}; export float f{n}(float a) {{ return a * a + c{n}; }}"))
}

fn imports(count: u32) -> String {
    lines(count, |n| format!("float g{n}(float a); export float f{n}(float a) {{ return g{n}(a); }}"))
}

/// Each has a resource and a static of its own.
fn ray_shaders(count: u32) -> String {
    lines(count, |n| {
        format!(
            "RWBuffer<uint> o{n}; static uint s{n};
             [shader(\"raygeneration\")] void f{n}() {{ s{n} += o{n}[0]; o{n}[1] = s{n}; }}"
        )
    })
}

fn subobjects(count: u32) -> String {
    lines(count, |n| format!("TriangleHitGroup group{n} = {{\"any{n}\", \"closest{n}\"}};"))
}

fn dix_functions(count: u32) -> String {
    let function =
        |n| format!("fn @f{n}(%a: u32) -> u32\n%b = call @f{}, %a\n%c = mad %b, %a, {n}\nreturn %c\nend", n - 1);
    format!(
        "dix 1\nresource @o: raw_buffer(writable) = binding(register: 0)\nfn @f0(%a: u32) -> u32\nreturn %a\nend\n{}\
         fn @main()\n%x: u32 = buffer_load @o, 0\n%y = call @f{count}, %x\nbuffer_store @o, 0, %y\nend\n\
         entry @main = compute(threads: [1, 1, 1])",
        lines(count, function)
    )
}

fn dix_exports(count: u32) -> String {
    let export = |n| format!("fn @f{n}(%a: u32) -> u32\n%b = mad %a, %a, {n}\nreturn %b\nend\nexport @f{n}");
    format!("dix 1\n{}", lines(count, export))
}

fn wgsl(declarations: String, body: String) -> String {
    format!(
        "{declarations} @group(0) @binding(0) var<storage, read_write> o: u32;
         @compute @workgroup_size(1) fn main() {{ var x = o;\n{body} o = x; }}"
    )
}

fn wgsl_functions(count: u32) -> String {
    let chain = lines(count, |n| format!("fn f{n}(a: u32) -> u32 {{ return f{}(a) * a + {n}; }}", n - 1));
    wgsl(format!("fn f0(a: u32) -> u32 {{ return a; }}\n{chain}"), format!("x = f{count}(x);"))
}

fn wgsl_statements(count: u32) -> String {
    wgsl(String::new(), lines(count, |n| format!("x = x * x + {n};")))
}
