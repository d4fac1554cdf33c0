//! The commands that work from saved runs: `compare`, `report`, `export`, and `--open` with no window.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{Cli, CompareArgs, ExportArgs};
use crate::error::{Exit, bad_input};
use crate::export::{Export, Picked};
use crate::model::outcome::notice::Notices;
use crate::model::settings::{Mode, Settings};
use crate::output::outputs::Outputs;
use crate::output::{self, Kind};
use crate::results::compare::{self, Diff};
use crate::results::file::Results;
use crate::shader::builder::Builder;
use crate::shader::toolchain::Toolchain;
use crate::stop::StopFlag;
use crate::text::{Width, printable};
use crate::view::terminal::build;
use crate::view::{command, html, terminal};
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
    let diff = Diff::new(&old, &new, &options)?;
    let width = Width::of(console::columns());
    console::print(terminal::compare::render(&diff, args.markdown, width))?;
    if diff.regressed() {
        Ok(Exit::Wrong)
    } else if diff.is_meaningful() {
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
    let inputs: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
    output::check(page, Kind::Report, &inputs)?;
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
    let text = html::render(&named.collect::<Vec<_>>());
    let notices = Notices::new(|notice| console::notice(&notice));
    output::write(page, Kind::Report, text.as_bytes(), &notices)?;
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
    if cli.has_chosen_axes {
        console::note("--open prints the whole run; the axes don't narrow it.");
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
    let picked = Picked::from(&results, args.case.as_deref())?.with(args.options)?;
    let export = Export {
        results: &results,
        picked: &picked,
        name: &args.name,
        language: args.lang.unwrap_or(picked.case.language()),
    };
    let builder = || builder_for(args);
    let written = export.write(&args.out, args.host.then_some(&builder))?;
    let written: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
    let mut text = format!("Wrote {}.\n", written.join(", "));
    if args.case.is_none() {
        text += &format!("That is the case {}.\n", printable(&picked.case.id));
    }
    text += "The first says what it needs of the pipeline, and how to compile it.\n";
    if let Some(test) = written.last().filter(|_| args.host) {
        text += &match export.is_wgsl() {
            true => format!("To check it on a device, open {test} in a browser.\n"),
            false => format!(
                "To check it on a device:\n  cc {} -lvulkan && ./a.out\n",
                command::quote(test)
            ),
        };
    }
    console::print(text)?;
    Ok(Exit::Success)
}

fn builder_for(args: &ExportArgs) -> Result<Builder> {
    let settings = Settings {
        dxc: args.dxc.clone(),
        slangc: args.slangc.clone(),
        ..Settings::default()
    };
    let notices = Notices::new(|_| {});
    let toolchain = Toolchain::find(&settings, &StopFlag::default(), &notices)?;
    Builder::new(toolchain, &settings, &notices)
}
