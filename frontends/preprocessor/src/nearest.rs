//! Finding the name that a misspelt one may stand for.

/// Longer names get no suggestion, which bounds the work.
const LONGEST: usize = 64;

/// The candidate that the fewest edits lead to, if those change at most a third of the name. Letter case is free.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let most = name.len() / 3;
    let is_plausible = |candidate: &&str| *candidate != name && candidate.len().abs_diff(name.len()) <= most;
    let ranked = candidates.into_iter().filter(is_plausible).map(|candidate| (distance(name, candidate), candidate));
    ranked.filter(|&(edits, _)| edits <= most).min().map(|(_, candidate)| candidate)
}

/// The optimal string alignment distance: insertions, deletions, substitutions and swaps of neighbours.
fn distance(first: &str, second: &str) -> usize {
    let [a, b] = [first, second].map(|text| text.to_ascii_lowercase().into_bytes());
    let mut rows = vec![(0..=b.len()).collect::<Vec<_>>()];
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let substituted = rows[i][j] + usize::from(a[i] != b[j]);
            let mut best = substituted.min(rows[i][j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(rows[i - 1][j - 1] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}

/// The name in lower case, and all that one edit makes of it. They serve where names can be tested but not listed.
pub fn neighbours(name: &str) -> Vec<String> {
    let mut all = vec![name.to_ascii_lowercase()];
    if name.len() > LONGEST || !name.is_ascii() {
        return all;
    }
    for at in 0..=name.len() {
        let (before, rest) = name.split_at(at);
        let after = rest.get(1..).unwrap_or("");
        all.push(format!("{before}{after}"));
        if let [first, second, ..] = *rest.as_bytes() {
            all.push(format!("{before}{}{}{}", char::from(second), char::from(first), &rest[2..]));
        }
        for letter in ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(['_']) {
            all.push(format!("{before}{letter}{rest}"));
            all.push(format!("{before}{letter}{after}"));
        }
    }
    all
}
