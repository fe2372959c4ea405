//! The spelling of numbers, characters and strings.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer { value: u64, is_unsigned: bool, longs: usize, is_decimal: bool },
    Float { value: f64, suffix: FloatSuffix },
}

/// Reads a number or a character, or says what is wrong with it.
pub fn number(text: &str) -> Result<Number, String> {
    if text.starts_with('\'') {
        return match unquote(text).as_bytes() {
            &[byte] => Ok(Number::Integer { value: byte.into(), is_unsigned: false, longs: 0, is_decimal: true }),
            _ => Err(format!("{text} is not one ASCII character")),
        };
    }
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] if text.contains(['.', 'p', 'P']) => return float(text),
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ if text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => return float(text),
        // As in C, a lone zero is octal, which makes `0l` unsigned.
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'U', 'l', 'L']).len());
    let longs = suffix.trim_matches(['u', 'U']).len();
    match u64::from_str_radix(digits, radix) {
        Ok(value)
            if longs <= 2 && suffix.len() <= longs + 1 && !suffix.trim_matches(['u', 'U']).contains(['u', 'U']) =>
        {
            Ok(Number::Integer { value, is_unsigned: suffix.len() > longs, longs, is_decimal: radix == 10 })
        }
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err(format!("`{text}` does not fit in 64 bits"))
        }
        _ => Err(format!("`{text}` is not a number")),
    }
}

fn float(text: &str) -> Result<Number, String> {
    let suffix = match text.bytes().last() {
        _ if text.ends_with("#INF") => FloatSuffix::None,
        Some(b'h' | b'H') => FloatSuffix::Half,
        Some(b'f' | b'F') => FloatSuffix::Float,
        Some(b'l' | b'L') => FloatSuffix::Double,
        _ => FloatSuffix::None,
    };
    let value = match &text[..text.len() - usize::from(suffix != FloatSuffix::None)] {
        "1.#INF" => Some(f64::INFINITY),
        digits if digits.starts_with("0x") || digits.starts_with("0X") => hexadecimal_float(&digits[2..], suffix),
        // Rounding twice could give another float.
        digits if suffix == FloatSuffix::Float => digits.parse::<f32>().map(f64::from).ok(),
        digits => digits.parse().ok(),
    };
    value.map(|value| Number::Float { value, suffix }).ok_or_else(|| format!("`{text}` is not a number"))
}

/// Reads the likes of `1.8p-3`, and rounds once, to the nearest even value of the suffix's precision.
fn hexadecimal_float(text: &str, suffix: FloatSuffix) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 64 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Further digits can only break a tie.
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let (precision, lowest_exponent) = if suffix == FloatSuffix::Float { (24, -149) } else { (53, -1074) };
    let length = i64::from(u128::BITS - mantissa.leading_zeros());
    let dropped = (length - precision).max(lowest_exponent - exponent).clamp(0, 100);
    if dropped > 0 {
        let is_odd = (mantissa >> dropped) & 1;
        mantissa = (mantissa + (1 << (dropped - 1)) - 1 + is_odd) >> dropped;
    }
    Some(libm::scalbn(mantissa as f64, (exponent + dropped).clamp(-4096, 4096) as i32))
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r"))
}

/// What stands between a token's quotes, with its escapes undone.
pub fn unquote(token: &str) -> Cow<'_, str> {
    let inside = token.get(1..token.len().saturating_sub(1)).unwrap_or("");
    let Some((plain, rest)) = inside.find('\\').map(|escape| inside.split_at(escape)) else { return inside.into() };
    let (mut text, mut characters) = (plain.to_owned(), rest.chars().peekable());
    while let Some(character) = characters.next() {
        let radix = match characters.peek().filter(|_| character == '\\') {
            Some('0'..='7') => 8,
            Some('x') => characters.next().map_or(16, |_| 16),
            Some(&escaped) => {
                characters.next();
                text.push(
                    "n\nr\rt\ta\x07b\x08f\x0cv\x0b"
                        .as_bytes()
                        .chunks(2)
                        .find(|pair| char::from(pair[0]) == escaped)
                        .map_or(escaped, |pair| pair[1].into()),
                );
                continue;
            }
            None => {
                text.push(character);
                continue;
            }
        };
        let digits = std::iter::from_fn(|| characters.next_if(|it| it.is_digit(radix))?.to_digit(radix));
        let code = digits.take(if radix == 8 { 3 } else { 2 }).fold(0, |code, digit| code * radix + digit);
        text.push(char::from(code as u8));
    }
    text.into()
}
