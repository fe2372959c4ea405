//! What costs a GPU most, counted in listings.

/// Each count's name, with what the lines of its instructions hold.
const KINDS: [(&str, &[&str]); 3] = [
    ("memory loads", &[" = load ", "@dx.op.bufferLoad", "@dx.op.rawBufferLoad", "@dx.op.cbufferLoad"]),
    (
        "texture operations",
        &[
            "@dx.op.sample.",
            "@dx.op.sampleBias",
            "@dx.op.sampleLevel",
            "@dx.op.sampleGrad",
            "@dx.op.sampleCmp",
            "@dx.op.texture",
        ],
    ),
    ("local arrays", &[" = alloca ["]),
];

/// Ours and DXC's, for each kind.
#[derive(Default)]
pub struct Costs([[usize; 2]; KINDS.len()]);

impl Costs {
    pub fn add(&mut self, containers: [&[u8]; 2]) {
        for (side, container) in containers.into_iter().enumerate() {
            let listing = dixel::validation::disassemble(container).unwrap();
            for line in listing.lines().filter(|line| line.starts_with("  ")) {
                let kind = KINDS.iter().position(|(_, marks)| marks.iter().any(|mark| line.contains(mark)));
                kind.into_iter().for_each(|kind| self.0[kind][side] += 1);
            }
        }
    }

    pub fn report(&self) {
        for ((name, _), [ours, theirs]) in KINDS.iter().zip(self.0) {
            println!("    {name}: {ours}, and {theirs} from DXC");
        }
    }
}
