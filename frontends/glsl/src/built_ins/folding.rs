//! The built-in functions that a constant expression may call, such as the length of an array. Any other is folded
//! later, as code.

use crate::constants::{Atom, dot, floats};

/// The scalars of the result, before they are brought into its type.
pub fn call(name: &str, arguments: &[&[Atom]]) -> Option<Vec<Atom>> {
    if let Some(result) = of_vectors(name, &Vec::from_iter(arguments.iter().map(|atoms| floats(atoms)))) {
        return Some(result.into_iter().map(Atom::Float).collect());
    }
    let components = |index| arguments.iter().map(|it| it.get(index).copied()).collect::<Option<Vec<_>>>();
    (0..arguments.first()?.len()).map(|index| of_components(name, &components(index)?)).collect()
}

fn length(x: &[f64]) -> f64 {
    libm::sqrt(dot(x, x))
}

fn scaled(x: &[f64], factor: f64) -> Vec<f64> {
    x.iter().map(|x| x * factor).collect()
}

fn difference(x: &[f64], y: &[f64]) -> Vec<f64> {
    x.iter().zip(y).map(|(x, y)| x - y).collect()
}

fn refract(incident: &[f64], normal: &[f64], ratio: f64) -> Vec<f64> {
    let cosine = dot(normal, incident);
    let radicand = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if radicand < 0.0 {
        return vec![0.0; incident.len()];
    }
    difference(&scaled(incident, ratio), &scaled(normal, ratio * cosine + libm::sqrt(radicand)))
}

fn of_vectors(name: &str, arguments: &[Vec<f64>]) -> Option<Vec<f64>> {
    Some(match (name, arguments) {
        ("any", [x]) => vec![x.contains(&1.0).into()],
        ("all", [x]) => vec![(!x.contains(&0.0)).into()],
        ("dot", [x, y]) => vec![dot(x, y)],
        ("length", [x]) => vec![length(x)],
        ("distance", [x, y]) => vec![length(&difference(x, y))],
        ("normalize", [x]) => x.iter().map(|component| component / length(x)).collect(),
        ("cross", [x, y]) if x.len() == 3 => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| x[i] * y[j] - x[j] * y[i]).into(),
        ("faceforward", [normal, incident, reference]) => {
            scaled(normal, if dot(reference, incident) < 0.0 { 1.0 } else { -1.0 })
        }
        ("reflect", [incident, normal]) => difference(incident, &scaled(normal, 2.0 * dot(normal, incident))),
        ("refract", [incident, normal, ratio]) => refract(incident, normal, ratio[0]),
        ("outerProduct", [column, row]) => row.iter().flat_map(|&factor| scaled(column, factor)).collect(),
        _ => return None,
    })
}

fn of_components(name: &str, arguments: &[Atom]) -> Option<Atom> {
    use Atom::{Float, Integer};
    let least = |a: Atom, b: Atom| if b < a { b } else { a };
    let greatest = |a: Atom, b: Atom| if b > a { b } else { a };
    Some(match (name, arguments) {
        ("min", &[a, b]) => least(a, b),
        ("max", &[a, b]) => greatest(a, b),
        ("clamp", &[x, low, high]) => least(greatest(x, low), high),
        ("abs", &[Integer(x)]) => Integer(x.abs()),
        ("sign", &[x]) => Integer(i128::from(x.float() > 0.0) - i128::from(x.float() < 0.0)),
        ("not", &[Integer(x)]) => Integer(1 - x),
        ("mix", &[x, _, Integer(0)]) | ("mix", &[_, x, Integer(1)]) => x,
        // A NaN would lose its bits on the way through a double.
        ("floatBitsToInt" | "floatBitsToUint", &[Float(x)]) if !x.is_nan() => Integer((x as f32).to_bits().into()),
        ("intBitsToFloat" | "uintBitsToFloat", &[Integer(bits)]) if !f32::from_bits(bits as u32).is_nan() => {
            Float(f32::from_bits(bits as u32).into())
        }
        _ => Float(of_floats(name, &floats(arguments))?),
    })
}

fn of_floats(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", &[x]) => x.abs(),
        ("floor", &[x]) => libm::floor(x),
        ("ceil", &[x]) => libm::ceil(x),
        ("trunc", &[x]) => libm::trunc(x),
        ("round" | "roundEven", &[x]) => libm::rint(x),
        ("fract", &[x]) => x - libm::floor(x),
        ("mod", &[x, y]) => x - y * libm::floor(x / y),
        ("mix", &[x, y, weight]) => x * (1.0 - weight) + y * weight,
        ("step", &[edge, x]) => (x >= edge).into(),
        ("smoothstep", &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        ("isnan", &[x]) => x.is_nan().into(),
        ("isinf", &[x]) => x.is_infinite().into(),
        ("sqrt", &[x]) => libm::sqrt(x),
        ("inversesqrt", &[x]) => 1.0 / libm::sqrt(x),
        ("pow", &[x, y]) => libm::pow(x, y),
        ("exp", &[x]) => libm::exp(x),
        ("exp2", &[x]) => libm::exp2(x),
        ("log", &[x]) => libm::log(x),
        ("log2", &[x]) => libm::log2(x),
        ("radians", &[x]) => x.to_radians(),
        ("degrees", &[x]) => x.to_degrees(),
        ("sin", &[x]) => libm::sin(x),
        ("cos", &[x]) => libm::cos(x),
        ("tan", &[x]) => libm::tan(x),
        ("asin", &[x]) => libm::asin(x),
        ("acos", &[x]) => libm::acos(x),
        ("atan", &[x]) => libm::atan(x),
        ("atan", &[y, x]) => libm::atan2(y, x),
        ("sinh", &[x]) => libm::sinh(x),
        ("cosh", &[x]) => libm::cosh(x),
        ("tanh", &[x]) => libm::tanh(x),
        ("asinh", &[x]) => libm::asinh(x),
        ("acosh", &[x]) => libm::acosh(x),
        ("atanh", &[x]) => libm::atanh(x),
        _ => return None,
    })
}
