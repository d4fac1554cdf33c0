//! Holds the source to the shape that docs/architecture.md describes.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each module of the crate, and the others that it may use. All may use [`BASE`].
const LAYERS: [(&str, &str); 24] = [
    ("console", ""),
    ("child", ""),
    ("gpu", ""),
    ("measure", ""),
    ("exec", "child gpu"),
    ("shader", "child"),
    ("simulate", "shader"),
    ("job", "shader simulate"),
    ("library", "shader"),
    ("workload", "library shader"),
    ("plan", "shader workload"),
    ("context", "exec plan shader workload"),
    ("contest", "context measure workload"),
    (
        "check",
        "contest context job measure plan results shader simulate workload",
    ),
    ("timing", "check contest context measure shader workload"),
    ("tune", "contest context measure timing workload"),
    ("results", "measure workload"),
    ("view", "measure results"),
    ("capture", "gpu view"),
    ("output", "results shader view"),
    ("export", "library output results shader view"),
    ("repro", "check output plan results shader view workload"),
    (
        "run",
        "check contest context exec job measure output plan repro results shader timing tune view workload",
    ),
    (
        "window",
        "capture child console exec export gpu job measure output plan results run shader view workload",
    ),
];
const BASE: [&str; 5] = ["error", "files", "model", "stop", "text"];

/// The code of each module under `src`, without its comments and tests.
fn sources() -> BTreeMap<PathBuf, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut folders) = (BTreeMap::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            if ["tests", "testing", "fake", "local"].contains(&stem) {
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
                let mut name = path.strip_prefix(&root).unwrap().with_extension("");
                if name.ends_with("mod") {
                    name.pop();
                }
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

/// Each path of a `use` tree such as `crate::{gpu, run::Runner}`.
fn paths_in(tree: &str) -> Vec<String> {
    let (mut paths, mut stems, mut path) = (Vec::new(), Vec::new(), String::new());
    for letter in tree.chars().chain([',']).filter(|it| !it.is_whitespace()) {
        match letter {
            '{' => stems.push(path.clone()),
            ',' | '}' => {
                paths.extend((!path.ends_with("::")).then(|| path.clone()));
                if letter == '}' {
                    stems.pop();
                }
                path = stems.last().cloned().unwrap_or("::".into());
            }
            _ => path.push(letter),
        }
    }
    paths
}

/// Each module, and the modules that its code names.
fn imports() -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let sources = sources();
    let mut imports = BTreeMap::new();
    for (module, code) in &sources {
        let trees = code.split("use ").skip(1);
        let mut paths: Vec<_> = trees
            .flat_map(|it| paths_in(it.split(';').next().unwrap()))
            .collect();
        let code = code.replace("pub(in crate::", "pub(");
        let inline = code.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
        paths.extend(
            inline
                .filter(|it| it.contains("::") && !it.ends_with(':'))
                .map(String::from),
        );
        let mut used = BTreeSet::new();
        for path in paths {
            let mut found = module.clone();
            for name in path.split("::") {
                match name {
                    "crate" => found.clear(),
                    "super" => _ = found.pop(),
                    _ if sources.contains_key(&found.join(name)) => found.push(name),
                    _ => break,
                }
            }
            used.insert(found);
        }
        used.retain(|it| it != module && it != Path::new(""));
        imports.insert(module.clone(), used);
    }
    imports
}

#[test]
fn no_import_runs_upward() {
    let layers = BTreeMap::from(LAYERS);
    let mut upward = Vec::new();
    for (file, used) in imports() {
        let module = module_of(&file);
        let allowed = match module {
            "main" | "cli" => continue,
            _ if BASE.contains(&module) => "",
            _ => layers[module],
        };
        for used in used.iter().map(|it| module_of(it)) {
            if used != module && !BASE.contains(&used) && !words(allowed).any(|it| it == used) {
                upward.push(format!("{} uses {used}", file.display()));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn gpu_knows_nothing_of_scans() {
    for (file, used) in imports().iter().filter(|(file, _)| file.starts_with("gpu")) {
        for scans in ["model/axes", "model/case", "model/settings", "model/trial"] {
            let knows = used.iter().any(|it| it.starts_with(scans));
            assert!(!knows, "{} uses {scans}", file.display());
        }
    }
}

/// Within a folder, a file and a subfolder each count as one, and so does its mod.rs.
#[test]
fn no_folder_has_a_circle_of_imports() {
    let mut edges = BTreeSet::new();
    for (file, used) in imports() {
        for other in used {
            let shared = file.iter().zip(&other).take_while(|(a, b)| a == b).count();
            let member = |path: &Path| PathBuf::from_iter(path.join("mod").iter().take(shared + 1));
            edges.insert((member(&file), member(&other)));
        }
    }
    assert!(edges.len() > 500);
    // An import is in no circle if nothing leads to its start, or on from its end.
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| ends.contains(from) && starts.contains(to));
        if edges.len() == before {
            break;
        }
    }
    assert!(edges.is_empty(), "{edges:#?}");
}

#[test]
fn the_trait_is_the_only_way_to_a_workload() {
    for (file, used) in imports()
        .iter()
        .filter(|(file, _)| *file != Path::new("workload"))
    {
        for workload in ["workload/tile", "workload/device", "workload/sort"] {
            let is_reached = used.iter().any(|it| it.starts_with(workload));
            assert!(
                !is_reached || file.starts_with(workload),
                "{} uses {workload}",
                file.display()
            );
        }
    }
}

/// An export is of the library's own scans, whose text differs by scope. The simulator's scopes are SPIR-V's.
#[test]
fn only_the_workloads_and_the_library_test_for_device_scope() {
    for (file, code) in sources() {
        if !["workload", "library", "export", "simulate"].contains(&module_of(&file)) {
            assert!(!code.contains("Scope::Device"), "{}", file.display());
        }
    }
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
