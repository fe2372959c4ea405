//! Reflection data, as Direct3D's interface reads it and as `dixel::reflect` does.

use std::path::PathBuf;

use dixel::reflection::Variable;
use dixel_conformance::{Scratch, dxref::dxref, in_repository};

use crate::compile_both;

/// Our container and DXC's of `buffers.hlsl`, under several flags.
fn containers(scratch: &str) -> Vec<[PathBuf; 2]> {
    let source = in_repository("conformance/tests/command/buffers.hlsl");
    let flags = ["-T cs_6_0", "-T cs_6_6 -Zpr", "-T cs_6_2 -enable-16bit-types", "-T lib_6_3 -auto-binding-space 0"];
    let both = compile_both(&Scratch::new(scratch), &flags.map(|flags| (source.clone(), flags.to_owned())));
    both.into_iter().map(|(ours, theirs)| [ours.unwrap_or_else(|error| panic!("{error}")), theirs.unwrap()]).collect()
}

fn as_direct3d_reads(container: &PathBuf) -> Vec<String> {
    let lines: Vec<_> = dxref("reflect", &[container]).lines().skip(1).map(str::to_owned).collect();
    assert!(lines.len() > 50, "{}: {lines:?}", container.display());
    lines
}

#[test]
fn direct3d_reads_the_same_from_our_containers_as_from_dxcs() {
    for pair in containers("reflection-interface") {
        let [ours, theirs] = pair.each_ref().map(as_direct3d_reads);
        let differences: Vec<_> = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs).collect();
        assert!(ours == theirs, "{}: {differences:#?}", pair[0].display());
    }
}

/// The words that `dxref reflect` prints for these variables, less those that we do not report.
fn words(variables: &[Variable], is_outermost: bool, all: &mut Vec<String>) {
    for it in variables {
        all.extend([it.name.clone(), format!("offset={}", it.offset)]);
        all.extend(is_outermost.then(|| format!("used={}", u8::from(it.is_used.unwrap()))));
        all.push(if it.type_name == "uint" { "dword".to_owned() } else { it.type_name.clone() });
        all.extend(it.is_row_major.then(|| "class=2".to_owned()));
        all.push(format!("elements={}", if it.dimensions.is_empty() { 0 } else { it.dimensions.iter().product() }));
        words(&it.members, false, all);
    }
}

#[test]
fn we_read_what_direct3d_reads() {
    for container in containers("reflection-ours").iter().flatten() {
        let lines = as_direct3d_reads(container);
        let shader = dixel::reflect(&std::fs::read(container).unwrap()).unwrap();
        let resources = lines.iter().filter_map(|line| line.strip_prefix("resource\t"));
        assert_eq!(resources.clone().count(), shader.resources.len());
        for it in &shader.resources {
            let (name, space, register) = (it.name.as_ref().unwrap(), it.binding.space(), it.binding.register());
            let start = format!("{name}\tspace={space} register={register} ");
            assert!(resources.clone().any(|line| line.starts_with(&start)), "{}: {start}", container.display());
        }

        assert_eq!(shader.constant_buffers.len(), 6);
        for buffer in &shader.constant_buffers {
            let heading = format!("buffer\t{}\t", buffer.name);
            let mut from_heading = lines.iter().skip_while(|line| !line.starts_with(&heading));
            assert!(from_heading.next().unwrap().ends_with(&format!(" size={}", buffer.bytes)), "{heading}");
            let theirs =
                from_heading.take_while(|line| line.starts_with(' ')).flat_map(|line| line.split_whitespace().skip(1));
            let is_reported = |word: &&str| {
                *word == "class=2"
                    || !["size=", "class=", "type=", "rows=", "columns="].iter().any(|key| word.starts_with(key))
            };
            let mut ours = Vec::new();
            words(&buffer.variables, true, &mut ours);
            let mut theirs: Vec<_> = theirs.filter(is_reported).collect();
            // Direct3D shows the contents of an array of constant buffers as an array of one.
            if buffer.name == "lamps" {
                *theirs.iter_mut().find(|word| **word == "elements=1").unwrap() = "elements=0";
            }
            assert_eq!(ours, theirs, "{}", container.display());
        }
    }
}
