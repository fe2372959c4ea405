//! Defines and overrides, the axes that their lists make, and the permutations that are excluded.

use std::collections::HashSet;

use dixel::Result;
use toml::de::DeValue;

use super::{
    super::permutation::{Axis, Choice, Exclusion, Setting, Shader},
    values::{Value, ensure, expected, fault, one_or_list, table},
};

/// A list makes an axis; a single value is set for every permutation.
pub fn add(shader: &mut Shader, name: &str, value: &Value, choice: fn(&Value) -> Result<Choice>) -> Result<()> {
    let DeValue::Array(values) = value.get_ref() else {
        shader.options = choice(value)?.setting.apply(name, shader.options.clone());
        return Ok(());
    };
    ensure(!values.is_empty(), value, "an empty list would leave no permutation")?;
    ensure(shader.axes.iter().all(|axis| axis.name != name), value, "another axis has this name")?;
    let choices = values.iter().map(choice).collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    for (choice, value) in choices.iter().zip(values.iter()) {
        ensure(seen.insert(&choice.label), value, "this value is listed twice")?;
    }
    shader.axes.push(Axis { name: name.to_owned(), choices });
    Ok(())
}

/// Reads one table of `exclude`. Each name and value must be one that some shader of the block has.
pub fn exclusion(rule: &Value, block: &[Shader]) -> Result<Exclusion> {
    let mut conditions = Vec::new();
    for (key, values) in table(rule)? {
        let name = key.get_ref().to_string();
        let axes = Vec::from_iter(block.iter().flat_map(|shader| &shader.axes).filter(|axis| axis.name == name));
        if axes.is_empty() {
            return Err(fault(key.span(), format_args!("this shader has no list of values for `{name}`")));
        }
        let mut labels = Vec::new();
        for value in one_or_list(values) {
            let label = label(value)?;
            let is_listed = axes.iter().flat_map(|axis| &axis.choices).any(|choice| choice.label == label);
            ensure(is_listed, value, &format!("this is none of the values of `{name}`"))?;
            labels.push(label);
        }
        conditions.push((name, labels));
    }
    Ok(Exclusion(conditions))
}

fn label(value: &Value) -> Result<String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map(|number| number.to_string())
            .map_err(|error| fault(value.span(), error)),
        _ => Err(expected("a string, a number, true or false", value)),
    }
}

pub fn macro_choice(value: &Value) -> Result<Choice> {
    let label = label(value)?;
    let text = value.get_ref().as_bool().map_or(label.clone(), |truth| u8::from(truth).to_string());
    Ok(Choice { label, setting: Setting::Macro(text) })
}

pub fn override_choice(value: &Value) -> Result<Choice> {
    let label = label(value)?;
    let number = value.get_ref().as_bool().map(f64::from).or(label.parse().ok());
    Ok(Choice { label, setting: Setting::Override(number.ok_or_else(|| expected("a number, true or false", value))?) })
}
