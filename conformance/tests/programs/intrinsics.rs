//! Calls of the intrinsics that compute a value.

use crate::{
    expr::{Expr, listed},
    facts::{Facts, Known},
    generator::Generator,
    types::{Scalar, Scalar::*, Shape, Shape::*, Type},
};

/// What an argument must keep to.
#[derive(Clone, Copy)]
enum Need {
    Any,
    Positive,
    /// At most this far from zero.
    Within(f64),
    Integer,
}

use Need::*;

const COMPONENTWISE: &[(&str, &[Need])] = &[
    ("abs", &[Any]),
    ("acos", &[Within(0.75)]),
    ("asin", &[Within(0.75)]),
    ("atan", &[Any]),
    ("atan2", &[Within(16.0), Within(16.0)]),
    ("ceil", &[Any]),
    ("clamp", &[Any, Any, Any]),
    ("cos", &[Within(16.0)]),
    ("cosh", &[Within(4.0)]),
    ("countbits", &[Integer]),
    ("degrees", &[Any]),
    ("exp", &[Within(4.0)]),
    ("exp2", &[Within(10.0)]),
    ("firstbithigh", &[Integer]),
    ("firstbitlow", &[Integer]),
    ("floor", &[Any]),
    ("fmod", &[Any, Positive]),
    ("frac", &[Any]),
    ("isfinite", &[Any]),
    ("isinf", &[Any]),
    ("isnan", &[Any]),
    ("ldexp", &[Any, Within(4.0)]),
    ("lerp", &[Any, Any, Any]),
    ("log", &[Positive]),
    ("log10", &[Positive]),
    ("log2", &[Positive]),
    ("mad", &[Any, Any, Any]),
    ("max", &[Any, Any]),
    ("min", &[Any, Any]),
    ("pow", &[Positive, Within(4.0)]),
    ("pow", &[Any, Within(4.0)]),
    ("radians", &[Any]),
    ("rcp", &[Positive]),
    ("reversebits", &[Integer]),
    ("round", &[Any]),
    ("rsqrt", &[Positive]),
    ("saturate", &[Any]),
    ("sign", &[Any]),
    ("sin", &[Within(16.0)]),
    ("sinh", &[Within(4.0)]),
    ("smoothstep", &[Within(0.25), Positive, Any]),
    ("sqrt", &[Positive]),
    ("step", &[Any, Any]),
    ("tan", &[Within(1.0)]),
    ("tanh", &[Within(4.0)]),
    ("trunc", &[Any]),
];

/// Those that DXC folds as it generates code.
const FOLDED_EARLY: &str = "acos asin atan atan2 ceil clamp cos cosh exp exp2 floor frac log log10 log2 max min pow \
                            rcp round rsqrt sin sinh sqrt tan tanh trunc";

/// Those whose last bit depends on the C library that DXC runs with.
const OF_THE_HOST: &str = "acos asin atan atan2 cos cosh exp log log10 sin sinh tan tanh";

/// The type in which an intrinsic works, for arguments that combine to `given`.
fn working_type(name: &str, given: Scalar, has_native_16_bits: bool) -> Scalar {
    match name {
        "abs" | "clamp" | "dot" | "mad" | "max" | "min" | "mul" | "sign" if given != Bool => given,
        "countbits" | "firstbithigh" | "firstbitlow" | "reversebits" => {
            if given == Bool || (given.bits() == 16 && !has_native_16_bits) { Int } else { given }
        }
        "rcp" | "saturate" if given == Double => Double,
        _ if matches!(given, Half | LiteralFloat) => given,
        _ => Float,
    }
}

/// The facts of a result that has the working type. `terms` is how many products a sum of them has.
fn result(name: &str, scalar: Scalar, operands: &[Facts], terms: usize) -> Option<Facts> {
    let is_immediate = operands.iter().all(|operand| operand.known == Known::Immediately) && scalar != Half;
    let symmetric = |end: f64| Facts::rounded(-end, end);
    let products = |a: Facts, b: Facts| a.times(b).summed(terms).computed_in(scalar);
    let length = |x: Facts| Some(Facts::rounded(0.0, products(x, x)?.magnitude().sqrt()));
    let facts = match (name, operands) {
        ("abs", &[x]) => x.absolute(),
        ("acos" | "asin" | "atan" | "cos" | "sin" | "tan" | "tanh", _) => symmetric(3.2),
        ("atan2", &[y, x]) if is_immediate || (x.is_far_from_zero() && y.is_reproducible()) => symmetric(3.2),
        ("ceil" | "floor" | "round" | "trunc", &[x]) => x.cut()?,
        ("clamp", &[x, low, high]) if is_immediate && low.high > high.low => x.or(low).or(high),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("cosh" | "sinh", &[x]) => symmetric(x.magnitude().cosh()),
        ("cross", &[a, b]) => products(a, b)?.either_sign(),
        ("degrees", &[x]) => x.through(f64::to_degrees),
        ("determinant", &[x]) => (1..terms).try_fold(x, |minor, _| products(minor.either_sign(), x))?,
        ("distance", &[a, b]) => length(a.minus(b))?,
        ("dot" | "mul", &[a, b]) => products(a, b)?,
        ("dst", &[a, b]) => a.times(b).or(a).or(b).or(Facts::literal(1.0)),
        ("exp", &[x]) => x.through(f64::exp),
        ("exp2", &[x]) => x.through(f64::exp2),
        ("faceforward", &[normal, a, b]) if products(a, b)?.is_reproducible() => normal.either_sign(),
        ("fmod", &[x, y]) if x.is_reproducible() && y.low == y.high && y.low.log2().fract() == 0.0 => {
            x.times(y.reciprocal()?).computed_in(scalar).map(|_| symmetric(y.high))?
        }
        ("fmod", &[x, y]) if is_immediate && x.magnitude() < 1e4 => symmetric(y.high),
        // DXC's optimiser folds that of a negative number wrongly.
        ("frac", &[x]) if is_immediate || x.low >= 0.0 => Facts { low: 0.0, high: 1.0, ..x.cut().map(|_| x)? },
        ("ldexp", &[x, exponent]) => x.times(exponent.through(f64::exp2)),
        ("length", &[x]) => length(x)?,
        ("lerp", &[a, b, t]) => b.minus(a).computed_in(scalar)?.times(t).computed_in(scalar)?.plus(a),
        ("lit", &[diffuse, specular, power]) if diffuse.is_reproducible() => {
            self::result("pow", scalar, &[specular, power], 1)?.or(diffuse).or(Facts::whole(0.0, 1.0))
        }
        ("log" | "log10" | "log2", &[x]) => symmetric(x.through(f64::log2).magnitude()),
        ("mad", &[a, b, c]) => a.times(b).computed_in(scalar)?.plus(c),
        ("max", &[a, b]) => a.max(b),
        ("min", &[a, b]) => a.min(b),
        ("normalize", &[x]) => length(x).map(|_| symmetric(1.0))?,
        ("pow", &[x, y]) if x.is_far_from_zero() => {
            let is_whole = is_immediate && y.fraction_bits == Some(0);
            let end = x.absolute().through(f64::log2).times(y).magnitude().exp2();
            (x.low > 0.0 || is_whole).then(|| Facts::rounded(if x.low > 0.0 { 0.0 } else { -end }, end))?
        }
        ("radians", &[x]) => x.through(f64::to_radians),
        ("rcp", &[x]) => x.reciprocal()?,
        ("reflect", &[ray, normal]) => ray.minus(products(ray, normal)?.summed(2).computed_in(scalar)?.times(normal)),
        ("refract", _) => symmetric(4.0),
        ("reversebits", _) => return Some(Facts::any(scalar)),
        ("rsqrt", &[x]) => x.through(|x| x.sqrt().recip()),
        ("saturate", &[x]) => x.max(Facts::literal(0.0)).min(Facts::literal(1.0)),
        ("smoothstep", &[low, high, x]) => {
            x.minus(low).times(high.minus(low).reciprocal()?).computed_in(scalar).map(|_| Facts::rounded(0.0, 1.0))?
        }
        ("sqrt", &[x]) => x.through(f64::sqrt),
        ("step", &[edge, x]) if edge.is_reproducible() && x.is_reproducible() => Facts::whole(0.0, 1.0),
        _ => return None,
    };
    facts.computed_in(scalar)
}

impl Generator {
    pub fn intrinsic(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        match self.random.usize(..10) {
            0..7 => {
                let (name, needs) = self.pick(COMPONENTWISE);
                let arguments = self.arguments(needs, shape, depth)?;
                self.apply(name, &arguments)
            }
            7 => self.on_bits(shape, depth),
            _ => self.algebra(shape, depth),
        }
    }

    /// The first has the shape, and the others may be scalars.
    fn arguments(&mut self, needs: &[Need], shape: Shape, depth: usize) -> Option<Vec<Expr>> {
        let argument = |(position, &need): (usize, &Need)| {
            let is_single = position > 0 && self.one_in(3);
            self.argument(need, if is_single { Single } else { shape }, depth)
        };
        needs.iter().enumerate().map(argument).collect()
    }

    fn argument(&mut self, need: Need, shape: Shape, depth: usize) -> Option<Expr> {
        let depth = self.random.usize(..=depth);
        let value = if matches!(need, Integer) { self.integer(shape, depth)? } else { self.expression(shape, depth) };
        match need {
            Positive => self.positive(value),
            Within(end) if value.facts.magnitude() > end => {
                let low = if value.ty.scalar.is_unsigned() { 0.0 } else { -end };
                let clamped = self.apply("clamp", &[value, self.number(low), self.number(end)])?;
                (clamped.facts.magnitude() <= end * 1.02).then_some(clamped)
            }
            _ => Some(value),
        }
    }

    /// A call that works on each component.
    pub fn apply(&mut self, name: &str, arguments: &[Expr]) -> Option<Expr> {
        let shape = arguments.iter().map(|argument| argument.ty.shape).reduce(Shape::combined)?;
        self.generic_call(name, arguments, shape, 1)
    }

    fn generic_call(&mut self, name: &str, arguments: &[Expr], shape: Shape, terms: usize) -> Option<Expr> {
        let given = arguments.iter().map(|argument| argument.ty.scalar).reduce(Scalar::combined)?;
        let scalar = working_type(name, given, self.has_native_16_bits);
        let operands = arguments.iter().map(|argument| argument.facts_as(scalar)).collect::<Option<Vec<_>>>()?;
        let known = operands.iter().map(|operand| operand.known).max()?;
        let is_early = FOLDED_EARLY.split(' ').any(|early| early == name) && scalar != Half;
        let is_early = is_early && !(name == "clamp" && scalar.is_unsigned());
        let is_early = is_early && !OF_THE_HOST.split(' ').any(|inexact| inexact == name);
        let known = if is_early { known } else { known.max(Known::Eventually) };

        // A call on literals that stays in DXC's output is one on doubles, which few operations take.
        let stays = known == Known::Perhaps || (known == Known::Eventually && !self.is_optimised);
        let takes_doubles = matches!(name, "abs" | "clamp" | "lerp" | "mad" | "max" | "min" | "saturate" | "sign");
        if scalar.is_literal() && (matches!(shape, Matrix(..)) || (scalar.is_float() && stays && !takes_doubles)) {
            return None;
        }
        let (scalar, facts) = match name {
            "countbits" => (Uint, Facts::whole(0.0, 64.0)),
            "firstbithigh" | "firstbitlow" => (Uint, Facts::any(Uint)),
            // DXC's output for these is invalid in minimum precision.
            "isfinite" | "isinf" | "isnan" if scalar == Half && !self.has_native_16_bits => return None,
            "isfinite" | "isinf" | "isnan" => (Bool, Facts::any(Bool)),
            "sign" => (Int, operands[0].cut().map(|_| Facts::whole(-1.0, 1.0))?),
            _ => (scalar, result(name, scalar, &operands, terms)?),
        };
        Some(Expr::new(format!("{name}({})", listed(arguments)), Type::new(scalar, shape), Facts { known, ..facts }))
    }

    /// A call in which components affect each other.
    fn algebra(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let terms = self.random.usize(2..=3);
        let (name, parameters) = match (shape, self.random.usize(..6)) {
            (Single, 0) => ("length", vec![(Any, Vector(terms))]),
            (Single, 1) => ("determinant", vec![(Within(4.0), Matrix(terms, terms))]),
            (Single, 2) => return self.vote(depth),
            (Single, _) => (self.pick(&["dot", "dot", "distance", "mul"]), vec![(Any, Vector(terms)); 2]),
            (Vector(length), 0) => ("mul", vec![(Any, Matrix(length, terms)), (Any, Vector(terms))]),
            (Vector(length), 1) => ("mul", vec![(Any, Vector(terms)), (Any, Matrix(terms, length))]),
            (Vector(3), 2) => ("cross", vec![(Any, shape); 2]),
            (Vector(4), 2) => ("dst", vec![(Any, shape); 2]),
            (Vector(4), 3) => ("lit", vec![(Any, Single), (Positive, Single), (Within(4.0), Single)]),
            (Vector(_), _) => self.pick(&[
                ("normalize", vec![(Positive, shape)]),
                ("reflect", vec![(Any, shape); 2]),
                ("refract", vec![(Within(0.25), shape), (Within(0.25), shape), (Within(0.75), Single)]),
                ("faceforward", vec![(Any, shape); 3]),
            ]),
            (Matrix(rows, columns), 0 | 1) => {
                let value = self.expression(Matrix(columns, rows), depth);
                let ty = Type::new(value.ty.scalar, shape);
                return Some(Expr::new(format!("transpose({})", value.text), ty, value.facts));
            }
            (Matrix(..), 2) => ("mul", vec![(Any, Single), (Any, shape)]),
            (Matrix(rows, columns), _) => ("mul", vec![(Any, Matrix(rows, terms)), (Any, Matrix(terms, columns))]),
        };
        let arguments = parameters.iter().map(|&(need, shape)| self.argument(need, shape, depth));
        let arguments = arguments.collect::<Option<Vec<_>>>()?;
        let given = arguments.iter().map(|argument| argument.ty.scalar).reduce(Scalar::combined)?;
        // DXC has no instruction for a product of vectors of doubles, and takes `dst` for a function of floats.
        let is_refused =
            given.is_literal() || (given == Double && name != "cross") || (name == "dst" && !given.is_float());
        let terms = if matches!(name, "mul" | "determinant") { terms } else { 4 };
        (!is_refused).then(|| self.generic_call(name, &arguments, shape, terms))?
    }

    fn vote(&mut self, depth: usize) -> Option<Expr> {
        let (name, shape) = (self.pick(&["all", "any"]), self.shape());
        let value = if self.random.bool() { self.test(shape, depth)? } else { self.expression(shape, depth) };
        let facts = value.facts_as(Bool)?.no_sooner_than(Known::Eventually);
        Some(Expr::new(format!("{name}({})", value.text), Type::single(Bool), facts))
    }

    /// A call whose parameters have types of their own.
    fn on_bits(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let (words, bytes) = (Facts::any(Uint), Facts::whole(-128.0, 255.0));
        let mut word = |shape| self.integer(shape, depth);
        let (first, second, third) = (word(shape)?, word(Single)?, word(Vector(4))?);
        let (name, arguments, scalar, facts) = match (self.random.usize(..10), shape) {
            (0 | 1, _) => return self.bit_cast(shape, depth),
            (2, _) => {
                let finite = first.binary("&", &self.number(f64::from(0x3bff)))?;
                ("f16tof32", vec![finite], Float, Facts::rounded(0.0, 1.0))
            }
            (3, _) => {
                let value = self.argument(Positive, shape, depth)?;
                value.facts_as(Half)?.fraction_bits?;
                ("f32tof16", vec![value], Uint, Facts::whole(0.0, 65535.0))
            }
            (4, _) => {
                let high = first.binary("&", &self.number(255.0))?.binary("|", &self.number(f64::from(0x4000_0000)))?;
                ("asdouble", vec![self.integer(shape, depth)?, high], Double, Facts::rounded(2.0, 3.0))
            }
            (5, _) if self.version >= 2021 => {
                let tests = vec![self.test(shape, depth)?, self.test(shape, depth)?];
                (self.pick(&["and", "or"]), tests, Bool, Facts::any(Bool))
            }
            (6, _) => {
                let operands = self.arguments(&[Any; 3], shape, depth)?;
                let operands = operands.into_iter().map(|it| self.exactly(Double, it)).collect::<Option<Vec<_>>>()?;
                let facts = self.apply("mad", &operands)?.facts;
                ("fma", operands, Double, facts)
            }
            (7, Single) => {
                let (name, scalar) = self.pick(&[("dot4add_u8packed", Uint), ("dot4add_i8packed", Int)]);
                (name, vec![first, second, self.below(100)], scalar, Facts::any(scalar))
            }
            (8, Single) if self.has_native_16_bits => {
                let operands = self.arguments(&[Within(4.0); 2], Vector(2), depth)?;
                ("dot2add", [operands, vec![self.below(9)]].concat(), Float, Facts::rounded(-50.0, 50.0))
            }
            (_, Single) => {
                let name = self.pick(&["(uint)pack_u8", "(uint)pack_s8", "(uint)pack_clamp_u8", "(uint)pack_clamp_s8"]);
                let text = format!("({name}({}))", self.exactly(Int, third)?.text);
                return Some(Expr::new(text, Type::single(Uint), words));
            }
            (7, Vector(4)) => ("msad4", vec![second, self.integer(Vector(2), depth)?, self.below(100)], Uint, words),
            (8, Vector(4)) => {
                let color = self.argument(Within(1.0), shape, depth)?;
                color.facts.fraction_bits?;
                ("D3DCOLORtoUBYTE4", vec![color], Int, Facts::whole(-256.0, 256.0))
            }
            (9, Vector(4)) => {
                let (name, scalar) = match self.has_native_16_bits && self.random.bool() {
                    true => self.pick(&[("unpack_s8s16", Short), ("unpack_u8u16", Ushort)]),
                    false => self.pick(&[("unpack_s8s32", Int), ("unpack_u8u32", Uint)]),
                };
                (name, vec![self.exactly(Uint, second)?], scalar, bytes.wrapped(scalar))
            }
            (_, Vector(2)) => ("AddUint64", vec![first, self.integer(shape, depth)?], Uint, words),
            _ => return None,
        };
        let text = format!("{name}({})", listed(&arguments));
        Some(Expr::new(text, Type::new(scalar, shape), Facts { known: Known::Perhaps, ..facts }))
    }

    fn bit_cast(&mut self, shape: Shape, depth: usize) -> Option<Expr> {
        let value = self.expression(shape, depth);
        // The sign of a zero is not kept.
        let has_sure_bits =
            value.facts.is_reproducible() && (value.facts.is_far_from_zero() || !value.ty.scalar.is_float());
        let is_vector_of_literals = value.ty.scalar.is_literal() && shape != Single;
        let (name, scalar) = match value.ty.scalar {
            _ if !has_sure_bits || is_vector_of_literals => return None,
            Short | Ushort | Half if self.has_native_16_bits => self.pick(&[("asuint16", Ushort), ("asint16", Short)]),
            Float if self.one_in(3) => {
                return Some(Expr::new(
                    format!("asfloat(asint({}))", value.text),
                    value.ty,
                    value.facts.no_sooner_than(Known::Eventually),
                ));
            }
            Int | Uint | Float | LiteralInt | LiteralFloat => self.pick(&[("asuint", Uint), ("asint", Int)]),
            _ => return None,
        };
        Some(Expr::new(format!("{name}({})", value.text), value.ty.of(scalar), Facts::any(scalar)))
    }
}
