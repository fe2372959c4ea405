//! `dixel build`: every permutation of a manifest, on every core.

mod cache;
mod delivery;
mod manifest;
mod outcome;
mod permutation;
mod report;
mod sources;
mod store;
mod threads;

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use cache::{Cache, Key};
use dixel::Compiler;
use indicatif::{ProgressBar, ProgressStyle};
use manifest::Manifest;
use outcome::{Message, Outcome, Parts};
use permutation::Permutation;
use rayon::prelude::*;
use sources::{Observation, Sources};

use crate::{Failure, STACK_BYTES, commands::Build, print, tell};

/// How often `--watch` looks at the files.
const POLL: Duration = Duration::from_millis(100);

struct Built<'a> {
    permutation: Permutation<'a>,
    /// Only if the outcome is to be kept.
    key: Option<Key>,
    outcome: Outcome,
    is_reused: bool,
}

/// For each thread.
const HEADER_BYTES: usize = 64 << 20;

/// What the builds of a `--watch` hand on.
#[derive(Default)]
struct Earlier {
    outcomes: HashMap<Key, Outcome>,
    /// Those that are not in use.
    compilers: Mutex<Vec<Compiler>>,
}

impl Earlier {
    fn with_compiler<T>(&self, work: impl FnOnce(&mut Compiler) -> T) -> T {
        let idle = lock(&self.compilers).pop();
        let mut compiler = idle.unwrap_or_else(|| Compiler::new().with_kept_headers(HEADER_BYTES));
        let outcome = work(&mut compiler);
        lock(&self.compilers).push(compiler);
        outcome
    }
}

pub fn run(options: &Build) -> Result<(), Failure> {
    let mut earlier = Earlier::default();
    loop {
        let sources = Sources::default();
        let outcome = build(options, &sources, &mut earlier);
        if !options.watch {
            return outcome;
        }
        tell(outcome.as_ref().err().map_or("", Failure::text));
        tell("Waiting for a change.\n");
        while !sources.have_changed() {
            std::thread::sleep(POLL);
        }
        // An editor may save in several steps.
        std::thread::sleep(POLL / 2);
    }
}

fn build(options: &Build, sources: &Sources, earlier: &mut Earlier) -> Result<(), Failure> {
    let seen = RefCell::new(Vec::new());
    let manifest = match Manifest::read(&options.manifest, &|path| sources.read(path, &mut seen.borrow_mut())) {
        Ok(manifest) => manifest,
        Err(error) => {
            let messages = Vec::from_iter(error.diagnostics().iter().map(Message::of));
            let failure = Failure::Input(report::rendered(&messages));
            if options.json {
                print(report::json(None, &[], &[], Some(&failure), &messages))?;
            }
            return Err(failure);
        }
    };
    let open = |folder: &Path| Cache::open(folder).map_err(|error| Failure::in_file(folder, error));
    let cache = options.cache.as_deref().map(open).transpose()?;
    let built = compile(&manifest, options, sources, cache.as_ref(), earlier)?;
    if let Some((cache, folder)) = cache.zip(options.cache.as_ref())
        && let Err(error) = cache.close(options.cache_size.saturating_mul(1 << 20))
    {
        tell(&format!("warning: the cache {} cannot be kept up: {error}\n", folder.display()));
    }
    if options.watch {
        let compiled = built.iter().filter(|it| it.outcome.container.is_some());
        earlier.outcomes = compiled.filter_map(|it| Some((it.key?, it.outcome.clone()))).collect();
    }

    let inputs = inputs(&seen.borrow(), &built);
    let output = options.output.as_ref().unwrap_or(&manifest.output);
    let outcome = conclude(&built, options, output, &inputs);
    if options.json {
        print(report::json(Some(output), &built, &inputs, outcome.as_ref().err(), &[]))?;
    } else {
        tell(&report::messages(&built));
    }
    outcome
}

fn conclude(built: &[Built], options: &Build, output: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    let (count, failed) = (built.len(), built.iter().filter(|it| it.outcome.container.is_none()).count());
    if failed > 0 && !options.keep_going {
        return Err(Failure::input(format_args!("{failed} of {count} permutations failed, so nothing was written")));
    }
    delivery::write(built, output, options.depfile.as_deref(), inputs)?;
    if failed > 0 {
        return Err(Failure::input(format_args!("{failed} of {count} permutations failed; the others were written")));
    }
    Ok(())
}

/// Every file that the outputs depend on, in order.
fn inputs(of_manifest: &[Observation], built: &[Built]) -> Vec<PathBuf> {
    let mut met = HashSet::new();
    let lists = built.iter().map(|it| &it.outcome.observations).filter(|list| met.insert(Arc::as_ptr(list)));
    let all = of_manifest.iter().chain(lists.flat_map(|list| &**list));
    BTreeSet::from_iter(all.filter_map(Observation::file)).into_iter().map(Path::to_owned).collect()
}

fn compile<'a>(
    manifest: &'a Manifest,
    options: &Build,
    sources: &Sources,
    cache: Option<&Cache>,
    earlier: &Earlier,
) -> Result<Vec<Built<'a>>, Failure> {
    let permutations: Vec<_> = manifest.shaders.iter().flat_map(|shader| shader.permutations()).collect();
    let threads = threads::count(options.jobs).min(permutations.len().max(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| Failure::input(format_args!("cannot start {threads} threads: {error}")))?;

    // It is drawn only on a terminal.
    let progress = ProgressBar::new(permutations.len() as u64);
    let style = ProgressStyle::with_template("{pos}/{len} [{wide_bar}] {eta} left");
    progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
    let parts = Parts::default();
    let reuse = |key| {
        let is_current = |outcome: &&Outcome| outcome.observations.iter().all(|it| sources.still_holds(it));
        earlier.outcomes.get(&key).filter(is_current).cloned().or_else(|| cache?.get(key, sources))
    };
    let build = |permutation: Permutation<'a>| {
        let key = (options.watch || cache.is_some()).then(|| Key::of(permutation));
        let reused = key.and_then(reuse);
        let is_reused = reused.is_some();
        let compile = |compiler: &mut Compiler| outcome::compile(compiler, permutation, sources, &parts);
        let outcome = reused.unwrap_or_else(|| earlier.with_compiler(compile));
        if let Some((cache, key)) = cache.zip(key).filter(|_| !is_reused) {
            cache.put(key, &outcome);
        }
        progress.inc(1);
        Built { permutation, key, outcome, is_reused }
    };
    // Shaders differ a hundredfold in cost, so threads must be able to take over small runs.
    let built = pool.install(|| permutations.into_par_iter().with_max_len(32).map(build).collect());
    progress.finish_and_clear();
    Ok(built)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
