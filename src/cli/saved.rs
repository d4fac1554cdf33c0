//! The commands that work from saved runs: `compare`, `report`, `export`, and `--open` with no window.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{Cli, CompareArgs, ExportArgs};
use crate::error::{Exit, bad_input};
use crate::export::{self, Picked};
use crate::model::settings::Mode;
use crate::report::compare::{self, Comparison};
use crate::report::results::Results;
use crate::report::text::Width;
use crate::report::{build, html, terminal};
use crate::run::outputs::Outputs;
use crate::{console, files};

pub fn compare(args: &CompareArgs) -> Result<Exit> {
    let (old, new) = (
        compare::Run::load(&args.old)?,
        compare::Run::load(&args.new)?,
    );
    let options = compare::Options {
        threshold: args.threshold,
        strict: args.strict,
        ignored: args.ignore.clone(),
    };
    let comparison = Comparison::new(&old, &new, &options)?;
    let width = Width::of(console::columns());
    console::print(compare::render(&comparison, args.markdown, width))?;
    if comparison.regressed() {
        Ok(Exit::Wrong)
    } else if comparison.is_meaningful() {
        Ok(Exit::Success)
    } else {
        // A CI gate must not pass on having compared nothing.
        Err(bad_input(format!(
            "{} and {} have no case in common that can be compared; repeat the old run's axes, \
             or name those that differ, as in --ignore compiler",
            args.old.display(),
            args.new.display()
        )))
    }
}

pub fn report(paths: &[PathBuf], page: &Path) -> Result<Exit> {
    files::check_writable(page)?;
    if paths.iter().any(|path| files::is_same(path, page)) {
        return Err(bad_input(format!(
            "--out {} would overwrite one of the runs",
            page.display()
        )));
    }
    let runs = paths
        .iter()
        .map(|path| Results::load(path))
        .collect::<Result<Vec<_>>>()?;
    // A page gets posted, so it names folders only where the files' names are alike.
    let names = paths.iter().map(|path| {
        let alike = paths.iter().filter(|it| it.file_name() == path.file_name());
        match alike.count() {
            1 => files::name_of(path),
            _ => path.display().to_string(),
        }
    });
    let names: Vec<_> = names.collect();
    let named = names.iter().map(|name| Some(name.as_str())).zip(&runs);
    files::write(page, html::render(&named.collect::<Vec<_>>()))?;
    console::note(format_args!("Wrote {}", page.display()));
    Ok(Exit::Success)
}

/// As the run itself was printed.
pub fn print(results: &Results, cli: &Cli) -> Result<Exit> {
    if cli.selection.outputs != Outputs::default() {
        return Err(bad_input(
            "with no window, --open runs nothing, so it has no --json, --csv, --trace or --repro to write",
        ));
    }
    let (width, file) = (Width::of(console::columns()), cli.window.open.as_deref());
    console::print(match results.about.is(Mode::Compile) {
        true => build::render(results, width),
        false => terminal::render(results, width, cli.details, file),
    })?;
    Ok(Exit::Success)
}

pub fn export(args: &ExportArgs) -> Result<Exit> {
    let results = Results::load(&args.run)?;
    let picked = Picked::from(&results, args.case.as_deref())?;
    let language = args.lang.unwrap_or(picked.case.language());
    let [scan, example] = export::write(&results, &picked, &args.name, language, &args.out)?;
    console::print(format_args!(
        "Wrote {}, the library that it includes, and {}.\n\
         Its first lines say what it needs of the pipeline, and how to compile it.\n",
        scan.display(),
        example.display()
    ))?;
    Ok(Exit::Success)
}
