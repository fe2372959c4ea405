//! The values of `--register` and `--push-constants`.

use dixel_ir::{bail, ensure};
use dixel_spec::resource::{Binding, ResourceClass};

use crate::{Error, Result, driver::VulkanOptions};

/// `SET:BINDING=REGISTER`, or `NAME=REGISTER`.
pub fn map(options: &mut VulkanOptions, value: &str) -> Result<()> {
    let Some((resource, to)) = value.rsplit_once('=').filter(|(resource, _)| !resource.is_empty()) else {
        bail!("it must have the form SET:BINDING=REGISTER or NAME=REGISTER, as in `0:1=t4,space2`")
    };
    let (class, to) = register(to)?;
    match resource.split_once(':').filter(|_| resource.starts_with(|first: char| first.is_ascii_digit())) {
        Some((set, binding)) => options.registers.insert((number(set)?, number(binding)?, class), to),
        None => options.registers_by_name.insert((resource.to_owned(), class), to),
    };
    Ok(())
}

pub fn of_constants(value: &str) -> Result<Binding> {
    let (class, to) = register(value)?;
    ensure!(class == ResourceClass::Cbv, "`{value}` is no register of constants, such as `b0`");
    Ok(to)
}

/// As HLSL spells it: `t4`, or `t4,space2`.
fn register(text: &str) -> Result<(ResourceClass, Binding)> {
    let (register, space) = text.split_once(',').unwrap_or((text, "space0"));
    let Some(space) = space.trim_start().strip_prefix("space") else { bail!("`{space}` is no space such as `space1`") };
    let class = class_of(register)?;
    let to = Binding::new(number(space)?, number(&register[1..])?);
    ensure!(!to.is_automatic(), "`{register}` is past the last register");
    Ok((class, to))
}

/// By the letter that a register's name starts with.
pub fn class_of(register: &str) -> Result<ResourceClass> {
    let class = register.chars().next().and_then(ResourceClass::of_register_letter);
    class.ok_or_else(|| Error::new(format_args!("`{register}` is no register such as `t0`")))
}

pub fn number(text: &str) -> Result<u32> {
    text.parse().map_err(|_| Error::new(format_args!("`{text}` is no number from 0 to {}", u32::MAX)))
}
