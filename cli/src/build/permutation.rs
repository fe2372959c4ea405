//! A shader of a manifest, and the permutations that its lists multiply into.

use std::{fmt, path::PathBuf};

use dixel::Options;

pub struct Shader {
    pub name: String,
    pub file: PathBuf,
    pub pdb_folder: Option<PathBuf>,
    /// What all its permutations share.
    pub options: Options,
    /// Sorted by name.
    pub axes: Vec<Axis>,
    pub exclusions: Vec<Exclusion>,
}

/// Names of axes, each with some labels. It leaves out a permutation that has one of those on each.
#[derive(Clone)]
pub struct Exclusion(pub Vec<(String, Vec<String>)>);

impl Exclusion {
    fn applies_to(&self, permutation: Permutation) -> bool {
        self.0.iter().all(|(axis, labels)| {
            permutation.values().any(|(name, label)| name == axis && labels.iter().any(|listed| listed == label))
        })
    }
}

/// A define or override with a list of values.
pub struct Axis {
    pub name: String,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    /// The value as packs and file names give it.
    pub label: String,
    pub setting: Setting,
}

pub enum Setting {
    Macro(String),
    Override(f64),
    /// The shader's options have it already.
    Profile,
}

impl Setting {
    pub fn apply(&self, name: &str, options: Options) -> Options {
        match *self {
            Self::Macro(ref text) => options.with_define(name, text),
            Self::Override(number) => options.with_override(name, number),
            Self::Profile => options,
        }
    }
}

impl Shader {
    /// Its permutations, and those that are excluded.
    pub fn combination_count(&self) -> usize {
        self.axes.iter().fold(1, |count, axis| count.saturating_mul(axis.choices.len()))
    }

    pub fn permutations(&self) -> impl Iterator<Item = Permutation<'_>> {
        let all = (0..self.combination_count()).map(|number| Permutation { shader: self, number });
        all.filter(|&permutation| !self.exclusions.iter().any(|exclusion| exclusion.applies_to(permutation)))
    }
}

#[derive(Clone, Copy)]
pub struct Permutation<'a> {
    pub shader: &'a Shader,
    /// Its digits choose a value on each axis, with the last axis changing fastest.
    number: usize,
}

impl<'a> Permutation<'a> {
    fn choices(self) -> impl Iterator<Item = (&'a str, &'a Choice)> {
        let mut weight = self.shader.combination_count();
        self.shader.axes.iter().map(move |axis| {
            weight /= axis.choices.len();
            (axis.name.as_str(), &axis.choices[self.number / weight % axis.choices.len()])
        })
    }

    pub fn values(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.choices().map(|(name, choice)| (name, choice.label.as_str()))
    }

    pub fn options(self) -> Options {
        self.choices().fold(self.shader.options.clone(), |options, (name, choice)| choice.setting.apply(name, options))
    }

    /// Such as `blur.RADIUS=2.dxil`. Whatever could leave the folder or offend a file system is written as `%XX`.
    pub fn file_name(self) -> String {
        let escaped = |text: &str| -> String {
            let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
            text.bytes()
                .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
                .collect()
        };
        let values = self.values().map(|(name, value)| format!(".{}={}", escaped(name), escaped(value)));
        let extension = if self.shader.options.target().vulkan().is_some() { "spv" } else { "dxil" };
        format!("{}{}.{extension}", escaped(&self.shader.name), values.collect::<String>())
    }
}

impl fmt::Display for Permutation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shader.name)?;
        self.values().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}
