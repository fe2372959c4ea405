//! Every check that needs an outside judge. `conformance/run` runs them.

mod differential;
