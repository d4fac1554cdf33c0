//! Holds the source to the shape that docs/architecture.md describes.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each module of the crate, and the others that it may use. All may use [`BASE`].
const LAYERS: [(&str, &[&str]); 16] = [
    ("console", &[]),
    ("child", &[]),
    ("gpu", &[]),
    ("measure", &[]),
    ("exec", &["child", "gpu"]),
    ("shader", &["child"]),
    ("simulate", &["shader"]),
    ("workload", &["shader"]),
    ("plan", &["workload"]),
    ("report", &["measure"]),
    ("capture", &["gpu", "report"]),
    ("output", &["report", "shader"]),
    ("export", &["output", "report", "shader", "workload"]),
    ("repro", &["output", "report", "shader", "workload"]),
    (
        "run",
        &[
            "exec", "measure", "output", "plan", "report", "repro", "shader", "simulate",
            "workload",
        ],
    ),
    (
        "window",
        &[
            "capture", "child", "console", "exec", "export", "gpu", "measure", "plan", "report",
            "run", "shader",
        ],
    ),
];
const BASE: [&str; 4] = ["error", "files", "model", "stop"];

/// The code of each file under `src`, without its comments and tests.
fn sources() -> BTreeMap<PathBuf, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut folders) = (BTreeMap::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            if ["tests", "testing", "fake"].contains(&stem) {
                continue;
            }
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code = text
                    .lines()
                    .take_while(|line| *line != "mod tests {")
                    .filter(|line| !line.trim().starts_with("//"));
                let name = path.strip_prefix(&root).unwrap().with_extension("");
                sources.insert(name, code.collect::<Vec<_>>().join("\n"));
            }
        }
    }
    sources
}

fn module_of(file: &Path) -> &str {
    file.iter().next().unwrap().to_str().unwrap()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// The names that follow `prefix` in paths such as `crate::gpu` and `crate::{gpu, run}`.
fn named_after<'a>(prefix: &str, code: &'a str) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        let list = match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        names.extend(list.iter().filter_map(|path| words(path.trim()).next()));
    }
    names
}

#[test]
fn no_import_runs_upward() {
    let layers = BTreeMap::from(LAYERS);
    for (file, code) in sources() {
        let module = module_of(&file);
        let allowed = match module {
            "main" | "cli" => continue,
            _ if BASE.contains(&module) => &[],
            _ => layers[module],
        };
        for used in named_after("crate::", &code) {
            let is_allowed = used == module || BASE.contains(&used) || allowed.contains(&used);
            assert!(is_allowed, "{} uses {used}", file.display());
        }
    }
}

#[test]
fn gpu_knows_nothing_of_scans() {
    for (file, code) in sources().iter().filter(|(file, _)| file.starts_with("gpu")) {
        let used = named_after("model::", code);
        for scans in [
            "axes", "case", "form", "settings", "trial", "values", "work",
        ] {
            assert!(!used.contains(scans), "{} uses {scans}", file.display());
        }
    }
}

#[test]
fn the_files_of_gpu_import_in_no_circle() {
    let mut imports = BTreeMap::new();
    for (file, code) in sources().iter().filter(|(file, _)| file.starts_with("gpu")) {
        let folder = file.parent().unwrap();
        let mut used = Vec::new();
        for name in named_after("super::", code) {
            // A name with a capital is an item of the folder's own file.
            let is_item = name.starts_with(char::is_uppercase);
            match file.ends_with("mod") {
                true => used.push(folder.with_file_name(name)),
                false => used.push(folder.join(if is_item { "mod" } else { name })),
            }
        }
        let from_root = named_after("crate::gpu::", code).into_iter();
        used.extend(from_root.map(|name| Path::new("gpu").join(name)));
        if file.ends_with("mod") {
            used.extend(
                named_after("mod ", code)
                    .iter()
                    .map(|name| folder.join(name)),
            );
        }
        for file in &mut used {
            if file.ends_with("mod") {
                file.pop();
            }
        }
        let name = if file.ends_with("mod") { folder } else { file };
        imports.insert(name.to_owned(), used);
    }
    assert!(imports.len() > 10);
    // Files that import nothing that is left can't be in a circle.
    while let Some(leaf) = find_leaf(&imports) {
        imports.remove(&leaf);
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

fn find_leaf(imports: &BTreeMap<PathBuf, Vec<PathBuf>>) -> Option<PathBuf> {
    let mut files = imports.iter();
    let (leaf, _) = files.find(|(_, used)| used.iter().all(|file| !imports.contains_key(file)))?;
    Some(leaf.clone())
}

#[test]
fn only_the_console_prints() {
    for (file, code) in sources() {
        let printers = ["println", "eprintln", "eprint", "dbg", "anstream"];
        // The bare word is also the name of the console's own function.
        let prints = code.contains("print!") || words(&code).any(|word| printers.contains(&word));
        assert!(
            !prints || file == Path::new("console"),
            "{}",
            file.display()
        );
    }
}
