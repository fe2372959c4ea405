//! Holds the public API against `api.txt`. After a deliberate change, run this with `DIXEL_BLESS=1` and read the diff:
//! a line that goes away or changes breaks users.
//!
//! The listing is read from rustdoc's pages, since its JSON is not stable.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

/// Each piece of `text` between a start and the next end.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

/// The text of some HTML, on one line.
fn plain(html: &str) -> String {
    let html = html.replace("<div class=\"where\">", " ");
    let text: String = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&#39;", "'"), ("&quot;", "\""), ("&amp;", "&"), (" ⓘ", "")];
    let text = entities.iter().fold(text, |text, (entity, character)| text.replace(entity, character));
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(").replace(", )", ")")
}

/// An item's declaration, with a line to each variant or field, and then its methods and traits.
fn facts(page: &str) -> Vec<String> {
    let declaration = between(page, "<pre class=\"rust item-decl\">", "</pre>").next().unwrap();
    let unfolded = between(declaration, "<summary", "</summary>")
        .fold(declaration.to_owned(), |all, toggle| all.replace(&format!("<summary{toggle}</summary>"), ""));
    let mut facts: Vec<_> = match unfolded.split_once('{') {
        Some((head, body)) => {
            let (mut depth, body) = (0, plain(body));
            let members = body.strip_suffix('}').unwrap_or(&body).split(|character| {
                depth += i32::from("{(<[".contains(character)) - i32::from("})>]".contains(character));
                character == ',' && depth == 0
            });
            members.map(|member| member.trim().to_owned()).chain([plain(head)]).collect()
        }
        None => vec![plain(&unfolded)],
    };
    let section = |id: &str| {
        page.split_once(&format!("<h2 id=\"{id}\"")).map_or("", |(_, rest)| rest.split("<h2 id=").next().unwrap())
    };
    facts.extend(between(section("implementations"), "<h4 class=\"code-header\">", "</h4>").map(plain));
    for id in ["trait-implementations", "synthetic-implementations"] {
        let headers = between(section(id), "<h3 class=\"code-header\">", "</h3>").map(plain);
        let is_promised = |header: &String| match id {
            "synthetic-implementations" => header.contains("Send for") || header.contains("Sync for"),
            _ => !header.contains("StructuralPartialEq"),
        };
        facts.extend(headers.filter(is_promised));
    }
    facts.retain(|fact| !fact.is_empty() && !fact.starts_with("/*"));
    facts
}

/// The members of an item that no text follows. `missing_docs` does not look into the crates that `dixel` re-exports.
fn undocumented(page: &str) -> Vec<&str> {
    let own = page.split("<h2 id=").filter(|section| !section.split('>').next().unwrap().contains("-implementations"));
    let members = own.flat_map(|section| section.split(" id=\"").skip(1)).filter_map(|rest| rest.split_once('"'));
    let is_member = |id: &str| {
        let kinds = ["associatedconstant.", "method.", "structfield.", "variant."];
        kinds.iter().any(|kind| id.starts_with(kind)) && !id.ends_with(".fields")
    };
    let bare = members.filter(|(id, rest)| is_member(id) && !rest.contains("class=\"docblock\""));
    bare.map(|(id, _)| id).chain((!page.contains("top-doc")).then_some("itself")).collect()
}

#[test]
fn the_public_api_is_documented_and_as_listed() {
    let (root, target) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    let documenting = Command::new(env!("CARGO"))
        .args(["doc", "--offline", "--no-deps", "--all-features", "--package", "dixel", "--target-dir"])
        .arg(target)
        .env("RUSTDOCFLAGS", "-D warnings")
        .current_dir(root)
        .output()
        .unwrap();
    assert!(documenting.status.success(), "{}", String::from_utf8_lossy(&documenting.stderr));

    let pages = target.join("doc/dixel");
    let index = fs::read_to_string(pages.join("all.html")).unwrap();
    let items = between(&index, "<li><a href=\"", "</a>").filter_map(|link| link.split_once(".html\">"));
    let (mut listing, mut bare) = (BTreeSet::new(), Vec::new());
    for (file, item) in items.filter(|(_, item)| !item.contains('<')) {
        let page = fs::read_to_string(pages.join(format!("{file}.html"))).unwrap();
        listing.extend(facts(&page).into_iter().map(|fact| format!("{item}: {fact}")));
        bare.extend(undocumented(&page).into_iter().map(|member| format!("{item}: {member}")));
    }

    let path = root.join("tests/surface/api.txt");
    if std::env::var_os("DIXEL_BLESS").is_some() {
        fs::write(&path, listing.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    }
    let listed: BTreeSet<_> = fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    let (gone, new) = (Vec::from_iter(listed.difference(&listing)), Vec::from_iter(listing.difference(&listed)));
    assert!(gone.is_empty() && new.is_empty(), "gone: {gone:#?}\nnew: {new:#?}");
    assert!(bare.is_empty(), "these lack rustdoc: {bare:#?}");
}
