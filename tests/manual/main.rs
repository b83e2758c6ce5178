//! The manual against the code.

mod components;
mod source;

use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file in or below `folder` with this ending, with its text.
fn files(folder: &str, ending: &str) -> Vec<(PathBuf, String)> {
    let paths = brimful_host::GameFiles::folder(root()).unwrap().paths(folder);
    let paths = paths.iter().filter(|path| path.ends_with(ending)).map(|path| root().join(path));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages = files("docs", ".md");
    pages.push((root().join("README.md"), std::fs::read_to_string(root().join("README.md")).unwrap()));
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for (page, text) in &pages {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let text = std::fs::read_to_string(target).unwrap();
                let mut headings = text
                    .lines()
                    .filter(|line| line.starts_with('#'))
                    .map(|line| anchor(line.trim_start_matches(['#', ' '])));
                assert!(headings.any(|other| other == heading), "{}: {link}", page.display());
            }
        }
    }
}

#[test]
fn a_module_imports_only_from_the_layers_below_it() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split("## Layers").nth(1).and_then(|section| section.split("\n## ").next()).unwrap();
    let cells = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let layers: Vec<Vec<&str>> =
        cells.map(|cell| cell.split(['`', ',', ' ']).filter(|name| !name.is_empty()).collect()).collect();
    let layer_of = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    for (path, text) in files("engine/src", ".rs").iter().filter(|(path, _)| !path.ends_with("lib.rs")) {
        let module =
            path.strip_prefix(root().join("engine/src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let own = layer_of(module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for used in
            code.flat_map(|line| line.split("crate::").skip(1)).filter_map(|rest| rest.split("::").next())
        {
            assert!(
                used == module || layer_of(used).is_none_or(|other| other > own),
                "{} uses `{used}`",
                path.display()
            );
        }
    }
}
