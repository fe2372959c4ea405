//! `dixel validate`, `dump` and `sign`.

use std::path::{Path, PathBuf};

use dixel::{pack::Pack, validation};

use crate::{
    Failure,
    files::{self, Outputs},
    print, tell,
};

/// Checks every file, whatever becomes of the ones before it.
pub fn validate(paths: &[PathBuf], dxv_folder: Option<&Path>) -> Result<(), Failure> {
    let failures = paths.iter().filter_map(|path| validate_file(path, dxv_folder).err());
    let failed = failures.inspect(|failure| tell(failure.text())).count();
    if failed == 0 { Ok(()) } else { Err(Failure::Input(String::new())) }
}

fn validate_file(path: &Path, dxv_folder: Option<&Path>) -> Result<(), Failure> {
    let check = |name: &str, container: &[u8]| {
        let own = validation::validate(container).map_err(|faults| invalid(name, &faults));
        all([own, dxv_folder.map_or(Ok(()), |folder| ask_dxv(folder, name, container))])
    };
    let (bytes, name) = (files::read_compiled(path)?, path.to_string_lossy());
    if !Pack::is_one(&bytes) {
        return check(&name, &bytes);
    }
    let pack = Pack::read(&bytes).map_err(|error| Failure::in_file(path, error))?;
    let mut valid = std::collections::HashSet::new();
    all(pack.entries().map(|entry| {
        let container = entry.container().map_err(|error| Failure::in_file(path, error))?;
        if !valid.contains(&container.as_ptr_range()) {
            check(&format!("{name}: {entry}"), container)?;
            valid.insert(container.as_ptr_range());
        }
        Ok(())
    }))
}

/// Every failure, as one.
fn all(outcomes: impl IntoIterator<Item = Result<(), Failure>>) -> Result<(), Failure> {
    let text: String = outcomes.into_iter().filter_map(Result::err).map(|failure| failure.text().to_owned()).collect();
    if text.is_empty() { Ok(()) } else { Err(Failure::Input(text)) }
}

fn invalid(name: &str, faults: &validation::Faults) -> Failure {
    Failure::Input(faults.iter().map(|fault| format!("error: {name}: {fault}\n")).collect())
}

pub fn dump(path: &Path) -> Result<(), Failure> {
    print(validation::disassemble(&files::read_compiled(path)?).map_err(|error| Failure::in_file(path, error))?)
}

pub fn sign(path: &Path, output: Option<&Path>) -> Result<(), Failure> {
    let mut container = files::read_compiled(path)?;
    validation::sign(&mut container).map_err(|faults| invalid(&path.to_string_lossy(), &faults))?;
    let mut outputs = Outputs::default();
    outputs.add(output.unwrap_or(path), &container)?;
    outputs.commit()
}

/// Passes on the verdict and messages of Microsoft's validator.
fn ask_dxv(folder: &Path, name: &str, container: &[u8]) -> Result<(), Failure> {
    let verdict = validation::run_dxv(folder, container).map_err(Failure::input)?;
    if !verdict.is_valid() {
        return Err(Failure::input(format_args!("{name}: dxv refuses it:\n{}", verdict.messages())));
    }
    verdict.messages().lines().for_each(|line| tell(&format!("{name}: dxv: {line}\n")));
    Ok(())
}
