//! Reads a job's file, and puts the command line over it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::keys::{
    BufferKeys, Description, DispatchKeys, Expect, Fill, NumberType, Pair, Place, file_name,
};
use super::request::{self, Request};
use crate::files::{self, MIB};
use crate::model::axes::count;
use crate::model::settings;

pub const MAX_DISPATCHES: usize = 256;
const MAX_BUFFERS: usize = 256;
const USUAL_GROUPS: [u32; 3] = [4, 1, 1];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JobTable {
    #[serde(default)]
    buffers: BTreeMap<Spanned<String>, BufferTable>,
    #[serde(default)]
    dispatch: Vec<DispatchTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of a buffer's keys")]
struct BufferTable {
    elements: Option<Spanned<Value>>,
    r#type: Option<NumberType>,
    fill: Option<Fill>,
    max: Option<Spanned<f64>>,
    expect: Option<Expect>,
}

type Table = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[dispatch]] table")]
struct DispatchTable {
    shader: Spanned<String>,
    entry: Option<String>,
    groups: Option<Spanned<Value>>,
    #[serde(default)]
    set: Table,
    define: Option<Spanned<Value>>,
    #[serde(default)]
    bind: Table,
}

/// The flags go for every dispatch, over its own keys.
pub fn describe(request: &Request, defines: &[String]) -> Result<Description> {
    let mut description = match request.is_job() {
        true => parse(&files::read_text(&request.file, "job", MIB)?, &request.file)?,
        false => Description {
            buffers: None,
            dispatches: vec![DispatchKeys {
                place: Place(format!("shader {}", request.file.display())),
                shader: request.file.clone(),
                groups: USUAL_GROUPS,
                ..DispatchKeys::default()
            }],
        },
    };
    for dispatch in &mut description.dispatches {
        dispatch.groups = request.groups.unwrap_or(dispatch.groups);
        dispatch.entry = request.entry.clone().or(dispatch.entry.take());
        dispatch.define.extend_from_slice(defines);
    }
    Ok(description)
}

pub fn parse(text: &str, path: &Path) -> Result<Description> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let reader = Reader { path, line_ends };
    let job: JobTable = toml::from_str(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        reader.place(at).refuse(reworded(error.message()))
    })?;
    let refuse = |why: String| Place(format!("job {}", path.display())).refuse(why);
    if job.dispatch.is_empty() {
        return Err(refuse("it has no [[dispatch]]".into()));
    }
    if job.dispatch.len() > MAX_DISPATCHES || job.buffers.len() > MAX_BUFFERS {
        return Err(refuse(format!(
            "a job has at most {MAX_DISPATCHES} dispatches and {MAX_BUFFERS} buffers"
        )));
    }
    let mut buffers = Vec::from_iter(job.buffers);
    buffers.sort_by_key(|(name, _)| name.span().start);
    let buffers = buffers
        .into_iter()
        .map(|(name, table)| reader.buffer(&name, table));
    let dispatches = job.dispatch.into_iter().map(|table| reader.dispatch(table));
    Ok(Description {
        buffers: Some(buffers.collect::<Result<_>>()?),
        dispatches: dispatches.collect::<Result<_>>()?,
    })
}

/// In a job's words, in place of serde's.
fn reworded(message: &str) -> String {
    match message {
        "invalid type: map, expected a sequence" => "each dispatch starts with [[dispatch]]".into(),
        "wanted string or table" => {
            "expected a word in quotes, or a table such as { file = \"a.bin\" } or { value = 1 }"
                .into()
        }
        _ => message
            .replace("unknown field", "unknown key")
            .replace("missing field", "missing key")
            .replace("unknown variant", "unknown value"),
    }
}

struct Reader<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

/// As it would be on a command line.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(all) => Vec::from_iter(all.iter().map(text_of)).join(","),
        other => other.to_string(),
    }
}

impl Reader<'_> {
    fn place(&self, byte: usize) -> Place {
        let line = self.line_ends.partition_point(|&end| end < byte) + 1;
        Place(format!("job {}, line {line}", self.path.display()))
    }

    /// A path is from the job's folder, and may have been typed on Windows.
    fn beside(&self, path: &Path) -> PathBuf {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        folder.join(path.to_string_lossy().replace('\\', "/"))
    }

    fn read<T>(
        &self,
        key: &str,
        value: &Spanned<Value>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T> {
        let place = self.place(value.span().start);
        parse(&text_of(value.get_ref())).map_err(|why| place.refuse(format!("`{key}`: {why}")))
    }

    fn buffer(&self, name: &Spanned<String>, mut table: BufferTable) -> Result<BufferKeys> {
        let (place, name) = (self.place(name.span().start), name.get_ref());
        if name.is_empty() || file_name(name) != *name {
            return Err(place.refuse(format!(
                "`{name}`: a buffer's name has only letters, digits, `_`, `-` and `.`"
            )));
        }
        if let Some(max) = &table.max
            && (table.fill.get_or_insert(Fill::Random) != &Fill::Random
                || !(0.0..=1e38).contains(max.get_ref()))
        {
            let place = self.place(max.span().start);
            return Err(
                place.refuse("`max` is a number from 0 up, and goes with fill = \"random\"")
            );
        }
        if let Some(Fill::File(path)) = &mut table.fill {
            *path = self.beside(path);
        }
        if let Some(Expect::File(path)) = &mut table.expect {
            *path = self.beside(path);
        }
        let elements = table.elements.as_ref();
        let elements =
            elements.map(|it| self.read("elements", it, count::within::<1, { u32::MAX }>));
        Ok(BufferKeys {
            name: name.clone(),
            place,
            elements: elements.transpose()?.map(u64::from),
            number_type: table.r#type,
            fill: table.fill,
            max: table.max.map(Spanned::into_inner),
            expect: table.expect,
        })
    }

    fn dispatch(&self, table: DispatchTable) -> Result<DispatchKeys> {
        let groups = table
            .groups
            .as_ref()
            .map(|it| self.read("groups", it, request::groups));
        Ok(DispatchKeys {
            place: self.place(table.shader.span().start),
            shader: self.beside(table.shader.get_ref().as_ref()),
            entry: table.entry,
            groups: groups.transpose()?.unwrap_or(USUAL_GROUPS),
            set: self.pairs(&table.set),
            define: table
                .define
                .map_or(Ok(Vec::new()), |it| self.defines(&it))?,
            bind: self.pairs(&table.bind),
        })
    }

    fn pairs(&self, table: &Table) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (key, value) in table {
            flatten(
                key.get_ref().clone(),
                value,
                &self.place(key.span().start),
                &mut pairs,
            );
        }
        pairs
    }

    /// One, a list of them, or a table of their values.
    fn defines(&self, value: &Spanned<Value>) -> Result<Vec<String>> {
        let in_table = |(name, value): (&String, &Value)| match value {
            Value::Boolean(is_on) => format!("{name}={}", u8::from(*is_on)),
            _ => format!("{name}={}", text_of(value)),
        };
        let all = match value.get_ref() {
            Value::Table(table) => table.iter().map(in_table).collect(),
            Value::Array(list) => list.iter().map(text_of).collect(),
            one => vec![text_of(one)],
        };
        let refuse = |why| {
            self.place(value.span().start)
                .refuse(format!("`define`: {why}"))
        };
        all.iter()
            .map(|it| settings::any_define(it).map_err(refuse))
            .collect()
    }
}

/// TOML takes `light.color = 1` for a table in a table.
fn flatten(name: String, value: &Value, place: &Place, pairs: &mut Vec<Pair>) {
    match value {
        Value::Table(table) => {
            for (key, value) in table {
                flatten(format!("{name}.{key}"), value, place, pairs);
            }
        }
        _ => pairs.push(Pair {
            name,
            value: text_of(value),
            place: place.clone(),
        }),
    }
}
