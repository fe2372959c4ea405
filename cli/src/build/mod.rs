//! `dixel build`: every permutation of a manifest, on every core.

mod manifest;
mod permutation;
mod report;
mod threads;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    hash::Hash,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use dixel::{Compiler, Diagnostic, Source, arguments::make_rule, pack};
use indicatif::{ProgressBar, ProgressStyle};
use manifest::Manifest;
use permutation::Permutation;
use rayon::prelude::*;

use crate::{
    Failure, STACK_BYTES,
    commands::Build,
    files::{self, Outputs},
    print, tell,
};

/// What became of one permutation.
struct Built<'a> {
    permutation: Permutation<'a>,
    /// Nothing, if it failed.
    container: Option<Arc<[u8]>>,
    /// With its path.
    pdb: Option<(PathBuf, Vec<u8>)>,
    diagnostics: Arc<[Diagnostic]>,
}

pub fn run(options: &Build) -> Result<(), Failure> {
    let manifest = match Manifest::read(&options.manifest) {
        Ok(manifest) => manifest,
        Err(error) => {
            let failure = Failure::Input(report::rendered(&error.diagnostics()));
            if options.json {
                print(report::json(None, &[], &[], Some(&failure), &error.diagnostics()))?;
            }
            return Err(failure);
        }
    };
    let sources = Sources::default();
    let built = compile(&manifest, &sources, options)?;

    let mut inputs = BTreeSet::from([options.manifest.clone()]);
    inputs.extend(manifest.shaders.iter().flat_map(|shader| shader.response_files.iter().cloned()));
    inputs.extend(lock(&sources.0).keys().cloned());
    let inputs = Vec::from_iter(inputs);
    let output = options.output.as_ref().unwrap_or(&manifest.output);
    let outcome = match built.iter().filter(|it| it.container.is_none()).count() {
        0 => write(&built, output, options.depfile.as_deref(), &inputs),
        failed => {
            Err(Failure::input(format_args!("{failed} of {} permutations failed, so nothing was written", built.len())))
        }
    };
    match options.json {
        true => print(report::json(Some(output), &built, &inputs, outcome.as_ref().err(), &[]))?,
        false => tell(&report::messages(&built)),
    }
    outcome
}

fn compile<'a>(manifest: &'a Manifest, sources: &Sources, options: &Build) -> Result<Vec<Built<'a>>, Failure> {
    let permutations: Vec<_> = manifest.shaders.iter().flat_map(|shader| shader.permutations()).collect();
    let threads = threads::count(options.jobs);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(permutations.len())).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|error| Failure::input(format_args!("cannot start {threads} threads: {error}")))?;

    // It is drawn only on a terminal.
    let progress = ProgressBar::new(permutations.len() as u64);
    let style = ProgressStyle::with_template("{pos}/{len} [{wide_bar}] {eta} left");
    progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
    let (containers, reports) = (Mutex::default(), Mutex::default());
    let build = |compiler: &mut Compiler, permutation: Permutation<'a>| {
        let source =
            Source::file(&permutation.shader.file).with_file_system("").with_callback(|path| sources.read(path));
        let (diagnostics, pdb, container) = match compiler.compile_source(source, &permutation.options()) {
            Ok(compiled) => {
                let path = permutation.shader.pdb_folder.as_ref().zip(compiled.pdb_name());
                let pdb = path.and_then(|(folder, name)| Some((folder.join(name), compiled.pdb()?)));
                (compiled.diagnostics().into(), pdb, Some(shared(&containers, compiled.output.into())))
            }
            Err(error) => (error.diagnostics().into(), None, None),
        };
        progress.inc(1);
        Built { permutation, container, pdb, diagnostics: shared(&reports, diagnostics) }
    };
    // Shaders differ a hundredfold in cost, so threads must be able to take over small runs.
    let built = pool.install(|| permutations.into_par_iter().with_max_len(32).map_init(Compiler::new, build).collect());
    progress.finish_and_clear();
    Ok(built)
}

fn write(built: &[Built], output: &Path, depfile: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let is_pack = files::is_pack_name(output);
    let folder = if is_pack { output.parent().unwrap_or(output) } else { output };
    std::fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))?;
    let mut outputs = Outputs::sparing(inputs);
    if let Some(path) = depfile {
        outputs.add(path, &make_rule(output, inputs).map_err(Failure::input)?)?;
    }
    // Permutations with the same code have the same hash, and the first one's PDB stands for all.
    let mut written = HashSet::new();
    for (path, pdb) in built.iter().filter_map(|it| it.pdb.as_ref()).filter(|(path, _)| written.insert(path)) {
        outputs.add_with_folder(path, pdb)?;
    }
    let mut containers = built.iter().filter_map(|it| Some((it.permutation, it.container.as_deref()?)));
    if is_pack {
        let mut pack = pack::Writer::default();
        let added =
            containers.try_for_each(|(it, bytes)| pack.add(&it.shader.name, &Vec::from_iter(it.values()), bytes));
        outputs.add(output, &added.and_then(|()| pack.finish()).map_err(|error| Failure::in_file(output, error))?)?;
        return outputs.commit();
    }
    let mut owners = HashMap::new();
    for (permutation, container) in containers {
        let name = permutation.file_name();
        if let Some(other) = owners.insert(name.to_ascii_lowercase(), permutation) {
            return Err(Failure::input(format_args!("`{other}` and `{permutation}` would be one file on Windows")));
        }
        outputs.add(&output.join(name), container)?;
    }
    outputs.commit()
}

/// The files read so far. Each is read once, so that all permutations see the same text even if it is being edited.
#[derive(Default)]
struct Sources(Mutex<BTreeMap<PathBuf, Arc<[u8]>>>);

impl Sources {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let known = lock(&self.0).get(path).cloned();
        let bytes = match known {
            Some(bytes) => bytes,
            None => {
                let bytes = files::read(path)?.into();
                lock(&self.0).entry(path.to_owned()).or_insert(bytes).clone()
            }
        };
        Ok(bytes.to_vec())
    }
}

/// An equal value that is held already, or else this one.
fn shared<T: Eq + Hash + ?Sized>(all: &Mutex<HashSet<Arc<T>>>, value: Arc<T>) -> Arc<T> {
    let mut all = lock(all);
    all.get(&value).cloned().unwrap_or_else(|| {
        all.insert(value.clone());
        value
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
