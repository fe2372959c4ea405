//! JSON as an indented outline, for people.

use serde_json::Value;

/// A value on one line, unless it holds objects.
fn inline(value: &Value) -> Option<String> {
    match value {
        Value::Object(_) => None,
        Value::Array(items) => Some(items.iter().map(inline).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::String(text) => Some(text.escape_debug().to_string()),
        Value::Null => Some(String::new()),
        other => Some(other.to_string()),
    }
}

/// A field to a line, and a line to each object of a list. Empty fields are left out.
pub fn outline(object: &Value, depth: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    for (key, value) in object.as_object().into_iter().flatten() {
        let key = key.escape_debug();
        if let Some(text) = inline(value) {
            lines.extend((!text.is_empty()).then(|| format!("{indent}{key}: {text}")));
            continue;
        }
        if value.as_object().is_some_and(|fields| fields.is_empty()) {
            continue;
        }
        lines.push(format!("{indent}{key}:"));
        outline(value, depth + 1, lines);
        for item in value.as_array().into_iter().flatten().filter_map(Value::as_object) {
            let fields = item.iter().filter_map(|(key, value)| {
                inline(value).filter(|text| !text.is_empty()).map(|text| format!("{key} {text}"))
            });
            lines.push(format!("{indent}  - {}", fields.collect::<Vec<_>>().join("; ")));
            outline(&item.clone().into_iter().filter(|(_, value)| inline(value).is_none()).collect(), depth + 2, lines);
        }
    }
}
