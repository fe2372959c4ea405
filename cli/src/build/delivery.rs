//! Writing what a build has made.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use dixel::{arguments::make_rule, pack};

use super::Built;
use crate::{
    Failure,
    files::{self, Outputs},
};

/// Writes the permutations that have compiled. A file that would be the same is left alone.
pub fn write(built: &[Built], output: &Path, depfile: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let is_pack = files::is_pack_name(output);
    let folder = if is_pack { output.parent().unwrap_or(output) } else { output };
    fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))?;
    let mut outputs = Outputs::sparing(inputs).leaving_equal_files();
    if let Some(path) = depfile {
        outputs.add(path, &make_rule(output, inputs).map_err(Failure::input)?)?;
    }
    // Permutations with the same code have the same hash, and the first one's PDB stands for all.
    let mut written = HashSet::new();
    for Built { permutation, outcome, .. } in built {
        if let Some((folder, pdb)) = permutation.shader.pdb_folder.as_ref().zip(outcome.pdb.as_ref())
            && written.insert(folder.join(&pdb.name))
        {
            outputs.add_with_folder(&folder.join(&pdb.name), &pdb.bytes)?;
        }
    }
    if is_pack {
        outputs.add(output, &packed(built).map_err(|error| Failure::in_file(output, error))?)?;
    } else {
        add_loose_files(built, output, &mut outputs)?;
    }
    outputs.commit()?;

    let is_whole = built.iter().all(|it| it.outcome.container.is_some());
    let dated = depfile.map_or(Ok(()), |_| date_for_build_system(output, inputs, is_whole));
    dated.map_err(|error| Failure::in_file(output, error))
}

fn packed(built: &[Built]) -> dixel::Result<Vec<u8>> {
    let mut pack = pack::Writer::default();
    for Built { permutation, outcome, .. } in built {
        if let Some(container) = &outcome.container {
            pack.add(&permutation.shader.name, &Vec::from_iter(permutation.values()), container)?;
        }
    }
    pack.finish()
}

fn add_loose_files(built: &[Built], folder: &Path, outputs: &mut Outputs) -> Result<(), Failure> {
    let mut owners = HashMap::new();
    for Built { permutation, outcome, .. } in built {
        let name = permutation.file_name();
        if let Some(other) = owners.insert(name.to_ascii_lowercase(), permutation) {
            return Err(Failure::input(format_args!("`{other}` and `{permutation}` would be one file on Windows")));
        }
        if let Some(container) = &outcome.container {
            outputs.add(&folder.join(name), container)?;
        }
    }
    Ok(())
}

/// Make and Ninja run a rule for as long as its target is older than an input. So a target that was left alone must
/// still be made newer, and one that lacks permutations older.
fn date_for_build_system(target: &Path, inputs: &[PathBuf], is_whole: bool) -> io::Result<()> {
    let metadata = fs::metadata(target)?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Ok(());
    }
    let program = std::env::current_exe().ok();
    let newest = inputs.iter().chain(&program).filter_map(|input| input.metadata().ok()?.modified().ok()).max();
    if !is_whole {
        open_for_dating(target)?.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1))
    } else if Some(metadata.modified()?) < newest {
        open_for_dating(target)?.set_modified(SystemTime::now())
    } else {
        Ok(())
    }
}

#[cfg(windows)]
fn open_for_dating(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const WRITE_ATTRIBUTES: u32 = 0x100;
    const ALLOW_FOLDERS: u32 = 0x200_0000;
    File::options().access_mode(WRITE_ATTRIBUTES).custom_flags(ALLOW_FOLDERS).open(path)
}

#[cfg(not(windows))]
fn open_for_dating(path: &Path) -> io::Result<File> {
    File::open(path)
}
