//! HLSL's root signature language. Its words are the same in any case, but a register's letter is small.
//!
//! This is the grammar alone: the IR's verifier holds the rules for a root signature as a whole.

mod words;

use dixel_ir::{Error, Result};
use dixel_spec::{
    resource::{Binding, ResourceClass},
    root_signature::{
        DescriptorFlags, DescriptorRange, RootFlags, RootParameterKind, RootSignature, RootSignatureVersion,
        StaticSampler, Visibility,
    },
};

/// Reads the text of a `RootSignature` attribute or subobject. An error has no place, since the text is often joined
/// from many strings, so it quotes what leads up to the fault.
pub fn parse(text: &str, version: RootSignatureVersion) -> Result<RootSignature> {
    let mut parser = Parser { text, position: 0, last: "", version };
    let mut signature = RootSignature::new(version);
    let mut has_flags = false;
    while !parser.peek().is_empty() {
        match parser.choice(words::ITEMS)? {
            Item::Flags if has_flags => return Err(parser.fault("`RootFlags` is given twice")),
            Item::Flags => {
                has_flags = true;
                parser.expect("(")?;
                signature.flags = parser.flags(words::ROOT_FLAGS, RootFlags::empty())?;
                parser.expect(")")?;
            }
            Item::Constants => signature = parser.constants(signature)?,
            Item::Descriptor(class) => signature = parser.descriptor(class, signature)?,
            Item::Table => signature = parser.table(signature)?,
            Item::StaticSampler => signature = signature.with_sampler(parser.static_sampler()?),
        }
        if !parser.peek().is_empty() {
            parser.expect(",")?;
        }
    }
    Ok(signature)
}

#[derive(Clone, Copy)]
enum Item {
    Flags,
    Constants,
    Descriptor(ResourceClass),
    Table,
    StaticSampler,
}

/// Words, and what each means.
type Words<T> = &'static [(&'static str, T)];

/// Reads the value after `NAME =` into what is being built.
type Setter<T> = fn(&mut Parser, &mut T) -> Result<()>;

struct Parser<'a> {
    text: &'a str,
    position: usize,
    /// The token that was taken last.
    last: &'a str,
    version: RootSignatureVersion,
}

impl<'a> Parser<'a> {
    fn constants(&mut self, signature: RootSignature) -> Result<RootSignature> {
        let mut values = (None, Visibility::All);
        let binding = self.arguments(
            ResourceClass::Cbv,
            &mut values,
            &[
                ("num32BitConstants", |p, it| p.integer().map(|count| it.0 = Some(count))),
                ("visibility", |p, it| p.choice(words::VISIBILITIES).map(|stages| it.1 = stages)),
            ],
        )?;
        let count = values.0.ok_or_else(|| self.fault("`RootConstants` needs `num32BitConstants`"))?;
        Ok(signature.with_parameter(values.1, RootParameterKind::Constants(binding, count)))
    }

    fn descriptor(&mut self, class: ResourceClass, signature: RootSignature) -> Result<RootSignature> {
        let mut values = (DescriptorFlags::empty(), Visibility::All);
        let binding = self.arguments(
            class,
            &mut values,
            &[
                ("flags", |p, it| p.descriptor_flags(words::DATA_FLAGS).map(|flags| it.0 = flags)),
                ("visibility", |p, it| p.choice(words::VISIBILITIES).map(|stages| it.1 = stages)),
            ],
        )?;
        Ok(signature.with_parameter(values.1, RootParameterKind::Descriptor(class, binding, values.0)))
    }

    fn table(&mut self, signature: RootSignature) -> Result<RootSignature> {
        let (mut ranges, mut visibility) = (Vec::new(), None);
        self.list(|p| {
            match p.choice(words::TABLE_ITEMS)? {
                Some(class) => ranges.push(p.range(class)?),
                None if visibility.is_some() => return Err(p.fault("`visibility` is given twice")),
                None => visibility = Some(p.expect("=").and_then(|()| p.choice(words::VISIBILITIES))?),
            }
            Ok(())
        })?;
        Ok(signature.with_parameter(visibility.unwrap_or(Visibility::All), RootParameterKind::Table(ranges)))
    }

    fn range(&mut self, class: ResourceClass) -> Result<DescriptorRange> {
        let mut range = DescriptorRange::new(class, Binding::new(0, 0));
        let first = self.arguments(
            class,
            &mut range,
            &[
                ("numDescriptors", |p, it| {
                    let count = if p.take("unbounded") { Binding::UNBOUNDED } else { p.integer()? };
                    it.binding = it.binding.array(count);
                    Ok(())
                }),
                ("offset", |p, it| {
                    let offset = if p.take("DESCRIPTOR_RANGE_OFFSET_APPEND") { u32::MAX } else { p.integer()? };
                    it.offset = (offset != u32::MAX).then_some(offset);
                    Ok(())
                }),
                ("flags", |p, it| p.descriptor_flags(words::RANGE_FLAGS).map(|flags| it.flags = flags)),
            ],
        )?;
        range.binding = first.array(range.binding.count());
        Ok(range)
    }

    fn static_sampler(&mut self) -> Result<StaticSampler> {
        let mut sampler = StaticSampler::new(Binding::new(0, 0));
        sampler.binding = self.arguments(
            ResourceClass::Sampler,
            &mut sampler,
            &[
                ("filter", |p, it| {
                    let filter = words::filter(p.next());
                    (it.reduction, it.filter) = filter.ok_or_else(|| p.expected(words::FILTER_EXAMPLES))?;
                    Ok(())
                }),
                ("addressU", |p, it| p.choice(words::ADDRESS_MODES).map(|mode| it.address[0] = mode)),
                ("addressV", |p, it| p.choice(words::ADDRESS_MODES).map(|mode| it.address[1] = mode)),
                ("addressW", |p, it| p.choice(words::ADDRESS_MODES).map(|mode| it.address[2] = mode)),
                ("mipLODBias", |p, it| p.float().map(|bias| it.mip_bias = bias)),
                ("maxAnisotropy", |p, it| p.integer().map(|most| it.max_anisotropy = most)),
                ("comparisonFunc", |p, it| p.choice(words::COMPARISONS).map(|test| it.comparison = test)),
                ("borderColor", |p, it| p.choice(words::BORDER_COLORS).map(|color| it.border = color)),
                ("minLOD", |p, it| p.float().map(|level| it.min_level = level)),
                ("maxLOD", |p, it| p.float().map(|level| it.max_level = level)),
                ("visibility", |p, it| p.choice(words::VISIBILITIES).map(|stages| it.visibility = stages)),
            ],
        )?;
        Ok(sampler)
    }

    /// A register, an optional `space` and optional named values, in brackets and in any order.
    fn arguments<T>(&mut self, class: ResourceClass, item: &mut T, named: &[(&str, Setter<T>)]) -> Result<Binding> {
        let (owner, letter) = (self.last, class.register_letter());
        let (mut register, mut space, mut seen) = (None, 0, smallvec::SmallVec::<[_; 16]>::new());
        self.list(|p| {
            let word = p.next();
            if let Some(number) = word.strip_prefix(letter).filter(|rest| rest.starts_with(|c: char| c.is_numeric())) {
                let number = number.parse().map_err(|_| p.expected("a register's number below 2^32"))?;
                return register.replace(number).map_or(Ok(()), |_| Err(p.fault("the register is given twice")));
            }
            let set = named.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            if set.is_none() && !word.eq_ignore_ascii_case("space") {
                let names = one_of(std::iter::once("space").chain(named.iter().map(|(name, _)| *name)));
                return Err(p.expected(format_args!("a register such as `{letter}0`, {names}")));
            }
            if seen.iter().any(|other: &&str| other.eq_ignore_ascii_case(word)) {
                return Err(p.fault(format_args!("`{word}` is given twice")));
            }
            seen.push(word);
            p.expect("=")?;
            match set {
                Some((_, set)) => set(p, item),
                None => p.integer().map(|number| space = number),
            }
        })?;
        let register =
            register.ok_or_else(|| self.fault(format_args!("`{owner}` needs a register, such as `{letter}0`")));
        Ok(Binding::new(space, register?))
    }

    /// One or more items between commas, in brackets.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect("(")?;
        item(self)?;
        while self.choice(&[(",", true), (")", false)])? {
            item(self)?;
        }
        Ok(())
    }

    fn descriptor_flags(&mut self, words: Words<DescriptorFlags>) -> Result<DescriptorFlags> {
        if self.version == RootSignatureVersion::V1_0 {
            return Err(self.fault("`flags` needs root signature 1.1"));
        }
        self.flags(words, DescriptorFlags::empty())
    }

    /// `0`, or words between bars.
    fn flags<T: Copy + std::ops::BitOr<Output = T>>(&mut self, words: Words<T>, none: T) -> Result<T> {
        if self.take("0") {
            return Ok(none);
        }
        let mut flags = self.choice(words)?;
        while self.take("|") {
            flags = flags | self.choice(words)?;
        }
        Ok(flags)
    }

    fn choice<T: Copy>(&mut self, words: Words<T>) -> Result<T> {
        words::find(words, self.next()).ok_or_else(|| self.expected(one_of(words.iter().map(|(word, _)| *word))))
    }

    fn integer(&mut self) -> Result<u32> {
        self.next().parse().map_err(|_| self.expected("a decimal integer from 0 to 4294967295"))
    }

    fn float(&mut self) -> Result<f32> {
        let token = self.next();
        // DXC rounds to a double first, and reads an integer as one, so that `-0` has no sign.
        let integer = token.parse::<i64>().map(|number| number as f64);
        let number = integer.or_else(|_| token.strip_suffix(['f', 'F']).unwrap_or(token).parse());
        let fitting = number.ok().filter(|number| number.abs() <= f64::from(f32::MAX));
        fitting.map(|number| number as f32).ok_or_else(|| self.expected("a number that fits a float"))
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.next() == token { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    fn take(&mut self, word: &str) -> bool {
        self.peek().eq_ignore_ascii_case(word) && !self.next().is_empty()
    }

    /// The next token: a mark, a word or number, or nothing at the end.
    fn peek(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_ascii_start();
        self.position = self.text.len() - rest.len();
        let length = rest.bytes().take_while(|&byte| !ENDS_WORD[usize::from(byte)]).count();
        &rest[..length.max(1).min(rest.len())]
    }

    fn next(&mut self) -> &'a str {
        self.last = self.peek();
        self.position += self.last.len();
        self.last
    }

    fn expected(&self, wanted: impl std::fmt::Display) -> Error {
        let found = if self.last.is_empty() { "its end".to_owned() } else { format!("`{:.60}`", self.last) };
        self.fault(format_args!("expected {wanted}, but found {found}"))
    }

    #[cold]
    fn fault(&self, problem: impl std::fmt::Display) -> Error {
        let start = self.text.floor_char_boundary(self.position.saturating_sub(70));
        let cut = if start == 0 { "" } else { "..." };
        Error::new(format_args!("in the root signature, {problem}"))
            .with_note(format_args!("that is at the end of `{cut}{}`", &self.text[start..self.position]))
    }
}

/// By byte.
static ENDS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b',' | b'=' | b'|');
        byte += 1;
    }
    table
};

fn one_of<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.map(|word| format!("`{word}`")).collect();
    let last = words.pop().unwrap_or_default();
    format!("{} or {last}", words.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "RootFlags(0), cbv(space = 2, b1), RootConstants(b0, num32BitConstants=3), \
        DescriptorTable(SRV(t1, numDescriptors = unbounded, offset = 4), visibility = SHADER_VISIBILITY_PIXEL), \
        StaticSampler(s0, filter = FILTER_COMPARISON_MIN_MAG_MIP_POINT, mipLODBias = -1.5f),";

    #[test]
    fn reads_each_kind_of_item() {
        let mut sampler = StaticSampler::new(Binding::new(0, 0));
        (sampler.reduction, sampler.filter) = words::filter("FILTER_COMPARISON_MIN_MAG_MIP_POINT").unwrap();
        sampler.mip_bias = -1.5;
        let range = DescriptorRange::new(ResourceClass::Srv, Binding::new(0, 1).array(Binding::UNBOUNDED));
        let buffer = RootParameterKind::Descriptor(ResourceClass::Cbv, Binding::new(2, 1), DescriptorFlags::empty());
        let expected = RootSignature::new(RootSignatureVersion::V1_1)
            .with_parameter(Visibility::All, buffer)
            .with_parameter(Visibility::All, RootParameterKind::Constants(Binding::new(0, 0), 3))
            .with_parameter(Visibility::Pixel, RootParameterKind::Table(vec![range.with_offset(4)]))
            .with_sampler(sampler);
        assert_eq!(parse(SAMPLE, RootSignatureVersion::V1_1).unwrap(), expected);
    }

    #[test]
    fn faults_are_named() {
        for (text, message) in [
            ("CBV(t0)", "a register such as `b0`, `space`, `flags` or `visibility`, but found `t0`"),
            ("CBV(space = 1)", "`CBV` needs a register"),
            ("CBV(b0, b1)", "the register is given twice"),
            ("CBV(b4294967296)", "below 2^32"),
            ("CBV(b0, space=1, SPACE=2)", "`SPACE` is given twice"),
            ("CBV(b0) SRV(t0)", "expected `,`, but found `SRV`"),
            ("CBV(b0", "but found its end"),
            ("UAV(u0, flags = 0)", "`flags` needs root signature 1.1"),
            ("RootConstants(b0)", "needs `num32BitConstants`"),
            ("RootFlags(0), RootFlags(0)", "`RootFlags` is given twice"),
            ("RootFlags(1)", "`ALLOW_STREAM_OUTPUT`"),
            ("StaticSampler(s0, maxLOD = 1e39)", "fits a float"),
            ("StaticSampler(s0, maxLOD = nan)", "fits a float"),
            ("StaticSampler(s0, filter = é)", "but found `é`"),
        ] {
            let error = parse(text, RootSignatureVersion::V1_0).unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }

    #[test]
    fn text_cut_inside_brackets_is_refused() {
        for cut in (0..SAMPLE.len()).map(|end| &SAMPLE[..end]) {
            let is_open = cut.matches('(').count() > cut.matches(')').count();
            assert!(parse(cut, RootSignatureVersion::V1_1).is_err() || !is_open, "{cut}");
        }
    }
}
