//! The instructions of GLSL.std.450.

use std::f64::consts::PI;

use dixel_ir::{Builder, Building, PackedFormat, Result, Scalar, Type, Value, bail, op::Op as Ir};
use spirv::GlslStd450Op::{self, *};

use super::{arithmetic::Reading, doubles};
use crate::{binary::Inst, interface::Interpolant, pointers::Home, reader::Reader};

const FIRST_OPERAND: usize = 4;

/// Those that are one operation of the IR.
fn plain(op: GlslStd450Op) -> Option<(Ir, Reading)> {
    let of_floats = match op {
        SAbs => return Some((Ir::Abs, Reading::Signed)),
        SSign => return Some((Ir::Sign, Reading::Signed)),
        SMin => return Some((Ir::Min, Reading::Signed)),
        SMax => return Some((Ir::Max, Reading::Signed)),
        SClamp => return Some((Ir::Clamp, Reading::Signed)),
        UMin => return Some((Ir::Min, Reading::Unsigned)),
        UMax => return Some((Ir::Max, Reading::Unsigned)),
        UClamp => return Some((Ir::Clamp, Reading::Unsigned)),
        Round | RoundEven => Ir::Round,
        Trunc => Ir::Trunc,
        FAbs => Ir::Abs,
        FSign => Ir::Sign,
        Floor => Ir::Floor,
        Ceil => Ir::Ceil,
        Fract => Ir::Fract,
        Determinant => Ir::Determinant,
        MatrixInverse => Ir::Inverse,
        FMin | NMin => Ir::Min,
        FMax | NMax => Ir::Max,
        FClamp | NClamp => Ir::Clamp,
        FMix => Ir::Lerp,
        Step => Ir::Step,
        SmoothStep => Ir::SmoothStep,
        Cross => Ir::Cross,
        Reflect => Ir::Reflect,
        _ => return None,
    };
    Some((of_floats, Reading::AsTyped))
}

/// Those that DXIL has for floats of up to 32 bits only.
fn narrow(b: &mut Builder, op: GlslStd450Op, [x, y, z]: [Value; 3]) -> Option<Result<Value>> {
    Some(match op {
        Sin => b.sin(x),
        Cos => b.cos(x),
        Tan => b.tan(x),
        Asin => b.asin(x),
        Acos => b.acos(x),
        Atan => b.atan(x),
        Sinh => b.sinh(x),
        Cosh => b.cosh(x),
        Tanh => b.tanh(x),
        Asinh => b.asinh(x),
        Acosh => b.acosh(x),
        Atanh => b.atanh(x),
        Atan2 => b.atan2(x, y),
        Pow => b.pow(x, y),
        Exp => b.exp(x),
        Log => b.log(x),
        Exp2 => b.exp2(x),
        Log2 => b.log2(x),
        Sqrt => b.sqrt(x),
        InverseSqrt => b.rsqrt(x),
        Length => b.length(x),
        Distance => b.sub(x, y).and_then(|between| b.length(between)),
        Normalize => b.normalize(x),
        Refract => b.refract(x, y, z),
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn glsl(&mut self, inst: &Inst) -> Result<Value> {
        let (op, result) = (inst.choice(3, GlslStd450Op::from_u32)?, inst.id(0)?);
        let value = match (op, plain(op)) {
            (_, Some((op, reading))) => self.apply(inst, FIRST_OPERAND, op, reading)?,
            (ModfStruct | FrexpStruct | Modf | Frexp, _) => return self.split(inst, op),
            (InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, _) => self.interpolate(inst, op)?,
            (Ldexp, _) => self.ldexp(inst)?,
            (FindILsb | FindUMsb | FindSMsb, _) => {
                let x = self.integer(inst.id(FIRST_OPERAND)?, op == FindSMsb)?;
                self.b.bit_position(x, if op == FindILsb { Builder::first_bit_low } else { Builder::first_bit_high })?
            }
            _ => {
                let mut operands = [self.operand(inst, FIRST_OPERAND)?; 3];
                for (operand, id) in operands.iter_mut().zip(inst.ids(FIRST_OPERAND)).skip(1) {
                    *operand = self.value(id)?;
                }
                formula(self.b, op, operands)?
            }
        };
        self.fitted(value, self.module.number(result)?)
    }

    /// The second result goes through a pointer, or into a struct with the first.
    fn split(&mut self, inst: &Inst, op: GlslStd450Op) -> Result<Value> {
        let x = self.operand(inst, FIRST_OPERAND)?;
        let [first, second] = match op {
            Modf | ModfStruct => self.b.trunc(x).and_then(|whole| Ok([self.b.sub(x, whole)?, whole]))?,
            _ => self.b.frexp(x)?,
        };
        if matches!(op, Modf | Frexp) {
            let pointer = self.pointer(inst.id(FIRST_OPERAND + 1)?)?;
            let second = self.fitted(second, self.module.number(pointer.pointee)?)?;
            return self.write(&pointer, second).map(|()| first);
        }
        let second = self.fitted(second, self.module.number(self.module.part(inst.id(0)?, Some(1))?)?)?;
        self.ty(inst.id(0)?).and_then(|ty| self.b.construct(ty, &[first, second]))
    }

    fn ldexp(&mut self, inst: &Inst) -> Result<Value> {
        let (x, mut exponent) = (self.operand(inst, FIRST_OPERAND)?, self.integer(inst.id(FIRST_OPERAND + 1)?, true)?);
        // However far below the least it is, it must not wrap.
        if self.b.shape(exponent)?.scalar == Scalar::I64 {
            exponent = self.b.like(exponent, i32::MIN).and_then(|least| self.b.max(exponent, least))?;
        }
        self.b.ldexp(x, exponent)
    }

    fn interpolate(&mut self, inst: &Inst, op: GlslStd450Op) -> Result<Value> {
        let pointer = self.pointer(inst.id(FIRST_OPERAND)?)?;
        let Home::Port(variable) = self.home(&pointer)? else { bail!("only an input is interpolated") };
        let at = match op {
            InterpolateAtCentroid => Interpolant::Centroid,
            InterpolateAtSample => Interpolant::Sample(self.word(inst.id(FIRST_OPERAND + 1)?)?),
            _ => {
                let sixteenths =
                    self.operand(inst, FIRST_OPERAND + 1).and_then(|offset| self.b.scaled(offset, 16.0))?;
                let whole = self.b.floor(sixteenths).and_then(|whole| self.b.cast(whole, Scalar::I32))?;
                Interpolant::Offset(self.b.clamp(whole, -8, 7)?)
            }
        };
        self.read_port(variable, &pointer, Some(at))
    }
}

/// Operands that the instruction does not have repeat the first.
fn formula(b: &mut Builder, op: GlslStd450Op, [x, y, z]: [Value; 3]) -> Result<Value> {
    let is_double = b.shape(x)?.scalar == Scalar::F64;
    let unpacked = |b: &mut Builder, count, scalar| b.unpack(x, count, scalar).and_then(|parts| b.normalized(parts));
    match op {
        Radians => b.scaled(x, PI / 180.0),
        Degrees => b.scaled(x, 180.0 / PI),
        Fma if is_double => b.fma(x, y, z),
        Fma => b.mad(x, y, z),
        FaceForward => b.face_forward(x, y, z),
        PackSnorm4x8 | PackSnorm2x16 => b.pack(x, PackedFormat::Snorm),
        PackUnorm4x8 | PackUnorm2x16 => b.pack(x, PackedFormat::Unorm),
        PackHalf2x16 => b.pack(x, PackedFormat::Half),
        PackDouble2x32 => b.bitcast(Type::F64, x),
        UnpackSnorm4x8 => unpacked(b, 4, Scalar::I32),
        UnpackUnorm4x8 => unpacked(b, 4, Scalar::U32),
        UnpackSnorm2x16 => unpacked(b, 2, Scalar::I32),
        UnpackUnorm2x16 => unpacked(b, 2, Scalar::U32),
        UnpackHalf2x16 => b.unpack(x, 2, Scalar::U32).and_then(|parts| b.from_half_bits(parts)),
        UnpackDouble2x32 => b.bitcast(Type::U32.vector(2), x),
        _ if is_double && let Some(value) = doubles::with_root(b, op, [x, y, z]) => value,
        _ => {
            // SPIR-V has the others only for floats. As from DXC, a double gets the precision and range of one.
            let scalar = if is_double { Scalar::F32 } else { b.shape(x)?.scalar };
            let operands = [b.cast(x, scalar)?, b.cast(y, scalar)?, b.cast(z, scalar)?];
            let Some(value) = narrow(b.builder(), op, operands) else { bail!(Unsupported, "{op:?} is not supported") };
            value
        }
    }
}
