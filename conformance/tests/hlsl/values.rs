//! Shaders that check their own results. DXC's output must pass too, which keeps the expected values honest.

use dixel_conformance::{Scratch, dxref, dxrun, in_parallel};

use crate::{Case, compile_with_dxc};

#[test]
fn shaders_compute_what_they_expect() {
    let (scratch, cases) = (Scratch::new("hlsl-values"), Case::all_in("conformance/tests/hlsl/values"));
    let ours: Vec<_> = cases.iter().map(|case| case.compile(&scratch)).collect();
    dxref::assert_valid(&ours);
    let pairs: Vec<_> = ours.into_iter().zip(compile_with_dxc(&scratch, &cases)).collect();
    let faults = in_parallel(&pairs, |(ours, theirs)| {
        let [own, reference] =
            [ours, theirs.as_ref().expect("DXC compiles it")].map(|it| dxrun::self_checks(it).unwrap());
        let is_right = own == reference && own.0 > 0 && own.1.is_empty();
        (!is_right).then(|| format!("{}: (checks, failing lines) are {own:?}; with DXC, {reference:?}", ours.display()))
    });
    assert_eq!(faults.into_iter().flatten().collect::<Vec<_>>(), [""; 0]);
}
