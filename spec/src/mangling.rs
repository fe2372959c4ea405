//! The pieces of a symbol that links with DXC's libraries. They follow Microsoft's scheme for C++.

/// 1 to 10 are the digits; other numbers are hexadecimal, with `A` to `P` for digits.
pub fn number(value: u32) -> String {
    if (1..=10).contains(&value) {
        return (value - 1).to_string();
    }
    let letter = |digit: char| Some(char::from(b'A' + digit.to_digit(16)? as u8));
    format!("{value:x}").chars().filter_map(letter).chain(['@']).collect()
}

/// The names or parameter types that were spelled out. One of the first ten is a digit when it comes again.
pub struct Spelled<T>(Vec<T>);

impl<T> Default for Spelled<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Spelled<T> {
    pub fn digit(&self, is_it: impl FnMut(&T) -> bool) -> Option<String> {
        self.0.iter().take(10).position(is_it).map(|position| position.to_string())
    }

    /// A digit is no shorter than one letter, so that is not counted.
    pub fn add(&mut self, item: T, spelling: &str) {
        self.0.extend((spelling.len() > 1).then_some(item));
    }
}

impl Spelled<String> {
    pub fn name(&mut self, name: &str) -> String {
        self.digit(|known| known == name).unwrap_or_else(|| {
            self.0.push(name.to_owned());
            format!("{name}@")
        })
    }
}
