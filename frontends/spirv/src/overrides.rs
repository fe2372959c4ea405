//! The values that the application gives to specialisation constants.

use dixel_ir::{Result, bail};

#[derive(Clone)]
struct Override<'a> {
    /// An id or a name.
    key: &'a str,
    value: f64,
    /// A name stands for its constant's id, which other constants and the workgroup's size may share.
    id: Option<u32>,
    is_used: bool,
}

#[derive(Clone, Default)]
pub struct Overrides<'a>(Vec<Override<'a>>);

impl<'a> Overrides<'a> {
    pub fn new(given: &'a [(String, f64)]) -> Self {
        let id_in = |key: &str| key.parse().ok().filter(|id: &u32| id.to_string() == key);
        let unused = |(key, value): &'a (String, f64)| Override { key, value: *value, id: id_in(key), is_used: false };
        Self(given.iter().map(unused).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note_id(&mut self, name: &str, id: u32) {
        self.0.iter_mut().filter(|it| it.key == name).for_each(|it| it.id = Some(id));
    }

    /// The key and value of the last that is for this constant.
    pub fn take(&mut self, id: Option<u32>, name: Option<&str>) -> Option<(&'a str, f64)> {
        let mut last = None;
        for own in self.0.iter_mut().filter(|it| (id.is_some() && it.id == id) || Some(it.key) == name) {
            own.is_used = true;
            last = Some((own.key, own.value));
        }
        last
    }

    pub fn check_all_used(&self) -> Result<()> {
        match self.0.iter().find(|it| !it.is_used) {
            Some(Override { key, .. }) => bail!(Usage, "the shader has no specialisation constant `{key}`"),
            None => Ok(()),
        }
    }
}
