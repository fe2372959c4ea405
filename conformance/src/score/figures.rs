//! The figures of each set.

use std::collections::BTreeMap;

use super::{Kind, Score};

/// A size above this counts as large.
const LARGE: f64 = 1.25;

/// A Markdown table with a row for each set, and then each set's largest cases. Sizes are of the cases that pass.
pub fn table(scores: &[Score]) -> String {
    let mut sets = BTreeMap::<&str, Vec<&Score>>::new();
    for score in scores {
        sets.entry(&score.case.set).or_default().push(score);
    }
    let mut table = format!(
        "| Set | Cases | Pass | Refused | Size | Worst size | Over {LARGE} | Extra features | More local memory |\n{}|\n",
        "| --- ".repeat(9)
    );
    let mut largest = String::new();
    for (set, scores) in sets {
        let passing: Vec<_> = scores.iter().filter(|score| score.passes()).collect();
        let mut sizes: Vec<_> = passing.iter().filter_map(|score| Some((score.size?, score.case))).collect();
        sizes.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        let mean = (sizes.iter().map(|(size, _)| size.ln()).sum::<f64>() / sizes.len() as f64).exp();
        let large = &sizes[..sizes.partition_point(|&(size, _)| size > LARGE)];
        table += &format!(
            "| `{set}` | {} | {} | {} | {} | {} | {} | {} |\n",
            scores.len(),
            passing.len(),
            scores.iter().filter(|score| score.has(Kind::Refused)).count(),
            sizes.first().map_or("- | -".to_owned(), |(worst, _)| format!("{mean:.2} | {worst:.2}")),
            large.len(),
            passing.iter().filter(|score| score.has(Kind::ExtraFeature)).count(),
            passing.iter().filter(|score| score.has(Kind::MoreLocalMemory)).count(),
        );
        largest.extend(large.iter().take(3).map(|(size, case)| format!("\n{size:6.2} {set} {}", case.label())));
    }
    table + &largest
}
