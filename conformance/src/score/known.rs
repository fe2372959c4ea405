//! The list of known faults. Each row has a set, a case's label, a kind of fault, and a detail that is not compared.

use std::collections::{BTreeMap, BTreeSet};

use super::Score;

const HEADING: &str = "set\tcase\tfault\tdetail\n";

/// Details by set, label and kind.
type Rows = BTreeMap<[String; 3], String>;

fn found(scores: &[Score]) -> Rows {
    let mut rows = Rows::new();
    for Score { case, faults, .. } in scores {
        for fault in faults {
            rows.insert([case.set.clone(), case.label(), format!("{:?}", fault.kind)], fault.detail.clone());
        }
    }
    rows
}

/// The rows of the cases that were scored, and those of the others.
fn read(list: &str, scores: &[Score]) -> (Rows, Rows) {
    let scored: BTreeSet<_> = scores.iter().map(|score| (score.case.set.clone(), score.case.label())).collect();
    let row = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [set, label, kind, detail] => ([set, label, kind].map(str::to_owned), detail.to_owned()),
        _ => panic!("a known fault has four columns, unlike {line:?}"),
    };
    list.lines().skip(1).map(row).partition(|([set, label, _], _)| scored.contains(&(set.clone(), label.clone())))
}

/// A line for each fault that is not listed, and for each listed one that has gone.
pub fn surprises(list: &str, scores: &[Score]) -> Vec<String> {
    let (listed, _) = read(list, scores);
    let found = found(scores);
    let only = |word: &str, these: &Rows, those: &Rows| -> Vec<_> {
        let rows = these.iter().filter(|(key, _)| !those.contains_key(*key));
        rows.map(|([set, label, kind], detail)| format!("{word}: {set} {label}: {kind}: {detail}")).collect()
    };
    [only("new", &found, &listed), only("gone", &listed, &found)].concat()
}

/// The list, with the rows of the scored cases replaced.
pub fn refreshed(list: &str, scores: &[Score]) -> String {
    let (_, mut rows) = read(list, scores);
    rows.extend(found(scores));
    rows.iter().fold(HEADING.to_owned(), |text, (key, detail)| format!("{text}{}\t{detail}\n", key.join("\t")))
}
