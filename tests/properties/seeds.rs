//! Runs seeded cases, and alters text for them.

use std::{
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{RecvTimeoutError, channel},
    time::Duration,
};

use fastrand::Rng;

/// Far longer than any case takes on a busy machine: this finds what never ends, not what is slow.
const PATIENCE: Duration = Duration::from_secs(300);

/// Runs a case for each seed, and gives their count. A panic or a hang names its seed.
pub fn for_each_seed(quick: u64, mut case: impl FnMut(u64)) -> u64 {
    let count = std::env::var("DIXEL_CASES").map_or(quick, |cases| cases.parse().expect("DIXEL_CASES is a number"));
    let (progress, watch) = channel();
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::thread::spawn(move || {
        for seed in 0.. {
            match watch.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    // The test harness would hold back `eprintln!`.
                    let _ = writeln!(std::io::stderr(), "{test}: seed {seed} hangs");
                    std::process::exit(1);
                }
            }
        }
    });
    for seed in 0..count {
        assert!(catch_unwind(AssertUnwindSafe(|| case(seed))).is_ok(), "seed {seed} failed");
        progress.send(()).unwrap();
    }
    count
}

/// Runs of letters and digits, and other characters alone, each with the spaces after it.
fn words(text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_%@".contains(letter);
    let (mut words, mut start, mut last) = (Vec::new(), 0, ' ');
    for (at, letter) in text.char_indices() {
        if at > 0 && letter != ' ' && !(is_in_word(last) && is_in_word(letter)) {
            words.push(&text[std::mem::replace(&mut start, at)..at]);
        }
        last = letter;
    }
    words.push(&text[start..]);
    words
}

/// Cuts a text short, or drops, repeats, moves or replaces some of it, perhaps with one of `strangers`.
pub fn alter(text: &str, strangers: &[&str], rng: &mut Rng) -> String {
    let mut words = if rng.u32(..4) == 0 { text.split_inclusive('\n').collect() } else { words(text) };
    let Some((at, other)) = rng.choice(0..words.len()).zip(rng.choice(0..words.len())) else { return String::new() };
    // A name for a name or a number for a number mostly gets past the parser.
    let class = |word: &str| word.chars().next().map(|first| (first.is_alphabetic(), first.is_numeric()));
    let alike = words[other..].iter().copied().find(|word| class(word) == class(words[at]));
    match rng.u32(..10) {
        0 => words.truncate(at),
        1 => drop(words.remove(at)),
        2 => words.swap(at, other),
        3 => words.insert(at, words[other]),
        4 => words.insert(at, rng.choice(strangers).unwrap()),
        5 => words[at] = rng.choice(strangers).unwrap(),
        _ => words[at] = alike.unwrap_or(words[other]),
    }
    words.concat()
}
