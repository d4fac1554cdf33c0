//! Puts what was found in a job into words.

use std::path::Path;

use super::outputs::{Difference, Written};
use super::rig::{Actor, Way};
use crate::job::Job;
use crate::job::asked::keys::Expect;
use crate::model::outcome::Cause;
use crate::model::program::assumption::Assumption;
use crate::model::program::finding::{self, Gap, Site, Source, Storage};
use crate::results::check::{ANYTHING, Finding, Kind, Side};
use crate::text::{counted, listed_names};

#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Job);

fn unquoted(title: &str) -> Option<String> {
    Some(title.strip_prefix('`')?.strip_suffix('`')?.into())
}

/// slangc gives whole paths.
fn from_here(line: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let shorter = Path::new(line).strip_prefix(here).ok();
    shorter.map_or(line.into(), |it| it.display().to_string())
}

impl Words<'_> {
    fn file(self, dispatch: usize) -> String {
        self.0.dispatches[dispatch]
            .shader
            .path
            .display()
            .to_string()
    }

    fn side(self, dispatch: usize, site: &Site, does: impl std::fmt::Display) -> Side {
        let Site {
            workgroup,
            subgroup,
            lane,
            ..
        } = *site;
        let id = match (self.0.dispatches[dispatch].groups, workgroup) {
            ([_, 1, 1], [x, ..]) => x.to_string(),
            ([_, _, 1], [x, y, _]) => format!("({x}, {y})"),
            (_, [x, y, z]) => format!("({x}, {y}, {z})"),
        };
        let of_dispatch = match self.0.dispatches.len() {
            1 => String::new(),
            _ => format!(" of dispatch {}", dispatch + 1),
        };
        Side {
            location: site
                .line
                .as_deref()
                .map_or_else(|| self.file(dispatch), from_here),
            dispatch: dispatch + 1,
            workgroup,
            subgroup,
            lane,
            text: format!(
                "lane {lane} of subgroup {subgroup} in workgroup {id}{of_dispatch} {does}"
            ),
        }
    }

    pub fn split(self, (dispatch, site): &Actor) -> Side {
        self.side(
            *dispatch,
            site,
            "takes a subgroup operation without the others",
        )
    }

    fn new_finding(
        self,
        kind: Kind,
        width: u32,
        message: String,
        sides: Vec<Side>,
        dispatch: usize,
    ) -> Finding {
        Finding {
            kind,
            cause: match kind {
                Kind::EndlessLoop => Cause::Hung,
                Kind::NeverWritten
                | Kind::Unexpected
                | Kind::Order
                | Kind::Width
                | Kind::Device => Cause::Wrong,
                _ => Cause::Undefined,
            },
            assumption: None,
            message,
            variable: None,
            location: sides
                .first()
                .map_or_else(|| self.file(dispatch), |it| it.location.clone()),
            sides,
            widths: vec![width],
            run: String::new(),
            help: None,
        }
    }

    /// One about a buffer's contents.
    pub fn about(
        self,
        buffer: usize,
        kind: Kind,
        width: u32,
        message: String,
        sides: Vec<Side>,
    ) -> Finding {
        let buffer = &self.0.buffers[buffer];
        Finding {
            variable: Some(buffer.name.clone()),
            ..self.new_finding(
                kind,
                width,
                message,
                sides,
                buffer.used.first_write.unwrap_or(0),
            )
        }
    }

    /// One that has no place in the source.
    pub fn of_device(self, cause: Cause, width: u32, message: String) -> Finding {
        Finding {
            cause,
            ..self.new_finding(Kind::Device, width, message, Vec::new(), 0)
        }
    }

    pub fn found(self, way: &Way, dispatch: usize, found: &finding::Finding) -> Finding {
        use finding::Finding as Found;
        let side = |site: &Site, does: &dyn std::fmt::Display| self.side(dispatch, site, does);
        let (mut name, mut help) = (None, None);
        let (kind, message, sides) = match found {
            Found::Race {
                variable,
                place,
                first,
                second,
                gap,
            } => {
                name = unquoted(variable);
                help = remedy(*gap);
                let sides = vec![
                    side(&first.0, &first.1),
                    side(&second.0, &format_args!("{}, {gap}", second.1)),
                ];
                (Kind::Race, format!("a race on {place}"), sides)
            }
            Found::Overrun {
                variable,
                site,
                index,
                length,
            } => {
                name = unquoted(variable);
                let message = format!(
                    "an access out of bounds of {variable}, which has {}",
                    counted(*length as usize, "element")
                );
                (
                    Kind::Overrun,
                    message,
                    vec![side(site, &format_args!("uses index {index}"))],
                )
            }
            Found::Barrier { waiting, absent } => {
                let sides = vec![
                    side(waiting, &"waits there"),
                    side(
                        &Site {
                            line: waiting.line.clone(),
                            ..absent.clone()
                        },
                        &"never comes",
                    ),
                ];
                (
                    Kind::Barrier,
                    "a barrier that not all invocations reach".into(),
                    sides,
                )
            }
            Found::Undefined {
                effect,
                site,
                source_of_it,
            } => {
                if let Source::Unwritten(variable) | Source::NeverWritten(variable) = source_of_it {
                    name = unquoted(variable);
                }
                let (kind, value) = match source_of_it {
                    Source::NeverWritten(buffer) => {
                        help = Some(CLEARED.into());
                        (
                            Kind::NeverWritten,
                            format!("a value of {buffer} that was never written, and"),
                        )
                    }
                    _ => (Kind::UndefinedValue, "an undefined value that".into()),
                };
                (
                    kind,
                    format!("{value} {effect}"),
                    vec![side(site, source_of_it)],
                )
            }
            Found::Forbidden(site, what) => (
                Kind::UndefinedBehaviour,
                "undefined behaviour".into(),
                vec![side(site, what)],
            ),
            Found::Endless { site, passes } => {
                let sides = vec![side(
                    site,
                    &format_args!("is still in it after {passes} passes"),
                )];
                (Kind::EndlessLoop, "a loop that doesn't end".into(), sides)
            }
            Found::Assumes { .. } => (Kind::UndefinedBehaviour, found.to_string(), Vec::new()),
        };
        Finding {
            variable: name,
            run: way.to_string(),
            help,
            ..self.new_finding(kind, way.width, message, sides, dispatch)
        }
    }

    pub fn never_written(self, way: &Way, place: usize, written: &Written) -> Finding {
        let buffer = &self.0.buffers[place];
        let message = format!(
            "{} is never written; of its buffer's {}, only {} are written whole",
            buffer.title_at(written.first_gap.unwrap_or(0)),
            counted(buffer.elements as usize, "element"),
            written.wholly
        );
        Finding {
            run: way.to_string(),
            help: Some(CLEARED.into()),
            ..self.about(place, Kind::NeverWritten, way.width, message, Vec::new())
        }
    }

    pub fn title(self, difference: &Difference) -> String {
        self.0.buffers[difference.buffer].title_at(difference.byte)
    }

    pub fn unexpected(self, way: &Way, difference: &Difference, writer: Option<Actor>) -> Finding {
        let Difference {
            buffer,
            values: [actual, expected],
            count,
            ..
        } = difference;
        let is = if writer.is_some() {
            "is"
        } else {
            "is never written, and so is"
        };
        let message = format!(
            "{} {is} {actual}, and {} is {expected}; {} wrong",
            self.title(difference),
            expectation(self.0.buffers[*buffer].expect.as_ref()),
            numbers_are(*count)
        );
        let kind = if writer.is_some() {
            Kind::Unexpected
        } else {
            Kind::NeverWritten
        };
        let sides = writer.map(|(dispatch, site)| self.side(dispatch, &site, "writes it"));
        Finding {
            run: way.to_string(),
            ..self.about(*buffer, kind, way.width, message, Vec::from_iter(sides))
        }
    }

    /// Of two runs, and each buffer in which they differ.
    pub fn disagreement(
        self,
        ways: [&Way; 2],
        all: &[Difference],
        writers: [Option<Actor>; 2],
    ) -> Finding {
        let first = &all[0];
        let (kind, what) = match ways[0].width == ways[1].width {
            true => (Kind::Order, "the order of execution"),
            false => (Kind::Width, "the subgroup's width"),
        };
        let runs = ways.map(|way| match kind {
            Kind::Width => format!("at {} lanes", way.width),
            _ => way.to_string(),
        });
        let [one, other] = [0, 1].map(|side| match writers[side] {
            Some(_) => format!("{} {}", first.values[side], runs[side]),
            None => format!("never written {}", runs[side]),
        });
        let names = Vec::from_iter(all.iter().map(|it| self.0.buffers[it.buffer].name.as_str()));
        let others = match &names[1..] {
            [] => String::new(),
            others => format!(", and more in {}", listed_names(others)),
        };
        let message = format!(
            "the result changes with {what}: {} is {one}, and {other}; {} different{others}",
            self.title(first),
            numbers_are(first.count)
        );
        let sides = (writers.iter().zip(&runs)).filter_map(|(writer, run)| {
            let (dispatch, site) = writer.as_ref()?;
            Some(self.side(*dispatch, site, format_args!("writes it {run}")))
        });
        let reordered = Vec::from_iter(
            all.iter()
                .zip(&names)
                .filter(|it| it.0.is_reordered)
                .map(|it| *it.1),
        );
        let help = match (kind, &reordered[..]) {
            (_, [_, ..]) => Some(format!(
                "The two runs have the same elements in other places. If that is meant, as when an atomic \
                 hands the places out, give --any-order {}.",
                reordered.join(",")
            )),
            (Kind::Order, []) => Some(format!(
                "If the shader has atomics, two may lack a barrier between them, as when shared counts are \
                 cleared, added to and read. If any such result is right, give --any-value {}.",
                names.join(",")
            )),
            _ => Some(format!(
                "The others are held to the run at {} lanes, which may itself be the wrong one. A job \
                 with an `expect` tells which widths are right.",
                ways[1].width
            )),
        };
        Finding {
            help,
            ..self.about(first.buffer, kind, ways[0].width, message, sides.collect())
        }
    }
}

const CLEARED: &str =
    "If the host clears that buffer, or it may be partly written, give it fill = \"zero\".";

pub fn numbers_are(count: u64) -> String {
    format!(
        "{} {}",
        counted(count as usize, "number"),
        if count == 1 { "is" } else { "are" }
    )
}

pub fn expectation(expect: Option<&Expect>) -> String {
    match expect {
        None => "the same in every run".into(),
        Some(Expect::Any) => ANYTHING.into(),
        Some(Expect::AnyOrder) => "the same, in any order".into(),
        Some(Expect::File(path)) => format!("the one in {}", path.display()),
        Some(Expect::InclusiveSum(name)) => format!("the inclusive sum of `{name}`"),
        Some(Expect::ExclusiveSum(name)) => format!("the exclusive sum of `{name}`"),
        Some(Expect::Sorted(name)) => format!("the sorted `{name}`"),
    }
}

fn remedy(gap: Gap) -> Option<String> {
    let text = match gap {
        Gap::Release(Storage::Buffers) => {
            "A barrier on shared memory doesn't order buffers. That takes memoryBarrierBuffer() ahead \
             of barrier(), AllMemoryBarrierWithGroupSync() or storageBarrier()."
        }
        Gap::Workgroups | Gap::Acquire(Storage::Buffers) => {
            "One workgroup passes data to another through an atomic at device scope, with a memory \
             barrier on buffers ahead of it in the writer, and after it in the reader. That is memoryBarrierBuffer() in GLSL, \
             and DeviceMemoryBarrier() or AllMemoryBarrierWithGroupSync() in HLSL. A word that other workgroups \
             update atomically is best cleared with an atomic too. Or the two can be separate dispatches."
        }
        Gap::Incoherent => {
            "Declare the buffer `coherent` in GLSL, or `globallycoherent` in HLSL and Slang."
        }
        _ => return None,
    };
    Some(text.into())
}

/// Makes a finding one that shows only where an assumption doesn't hold.
pub fn counts_on(finding: &mut Finding, assumption: Assumption) {
    let what = match finding.kind {
        Kind::Order | Kind::Width => finding
            .message
            .split_once(": ")
            .map_or("", |it| it.1)
            .to_owned(),
        Kind::Unexpected | Kind::NeverWritten if finding.cause == Cause::Wrong => {
            finding.message.clone()
        }
        Kind::EndlessLoop => "this wait doesn't end".into(),
        _ => format!("there is {}", finding.message),
    };
    finding.message = format!(
        "it counts on {assumption}, which Vulkan doesn't promise: {}, {what}",
        assumption.other_way()
    );
    finding.cause = Cause::Undefined;
    finding.assumption = Some(assumption.to_string());
    finding.help = Some(format!(
        "{} Or --assume {assumption} accepts it.",
        assumption.remedy()
    ));
}
