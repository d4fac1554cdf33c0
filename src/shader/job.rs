//! What to build: the input of the front end, and of the stages after it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sources::{BUILT_IN, Sources};
use super::user::UserKernel;
use crate::model::axes::Work;
use crate::model::case::Code;
use crate::model::values::{Compiler, Input, Op, Optimize, Scan, Scope, Type};

pub type Defines = Vec<(String, String)>;

/// All that a front end reads. Equal sources give equal output, which is why it can be shared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub compiler: Compiler,
    pub entry: String,
    pub defines: Defines,
    pub debug_info: bool,
    pub sources: Arc<Sources>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Finish {
    pub optimize: bool,
    pub debug_info: bool,
    /// Replaces the module's workgroup size.
    pub workgroup: Option<u32>,
    /// Makes every subgroup scan in the module one of this kind.
    pub pin: Option<Scan>,
}

/// What a finished module must and must not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Nothing,
    Native { op: Op, ty: Type, kind: Scan },
    ShufflesOnly,
}

#[derive(Clone, Debug)]
pub struct Job {
    /// For traces and messages.
    pub label: String,
    pub source: Source,
    pub finish: Finish,
    pub promise: Promise,
    /// Grows with the time that the job takes.
    pub weight: u32,
}

fn define(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

/// `SCAN_PLUS` from `SCAN` and `plus`.
fn constant(prefix: &str, value: impl ToString) -> String {
    format!("{prefix}_{}", value.to_string().to_uppercase())
}

/// The defines that select a scan from the library, as an engine would set them.
pub fn library_defines(work: &Work, code: Code, shuffle_up: bool) -> Defines {
    let mut defines = vec![
        define("SCAN_OP", constant("SCAN", work.op)),
        define("SCAN_KIND", constant("SCAN", work.scan)),
        define("SCAN_TYPE", constant("SCAN", work.ty)),
        define("ITEMS", work.items),
        define("SUBGROUP_SIZE", work.subgroup),
    ];
    if work.scope == Scope::Workgroup || code.variant().is_none() {
        defines.push(define("WORKGROUP_SIZE", work.workgroup));
    }
    defines.extend(
        code.variant()
            .map(|variant| define("SCAN_VARIANT", constant("SCAN", variant))),
    );
    if let Code::Tuned(form) = code {
        let parameter = |name, value: String| define(name, constant(name, value));
        defines.push(parameter("SCAN_LANES", form.lanes.to_string()));
        defines.extend(
            form.order
                .map(|order| parameter("SCAN_ORDER", order.to_string())),
        );
        defines.extend(
            form.across
                .map(|across| parameter("SCAN_ACROSS", across.to_string())),
        );
    }
    if !shuffle_up {
        defines.push(define("SCAN_SHUFFLE_UP", 0));
    }
    defines
}

/// The kind of scan that runs across lanes; `SCAN_CARRY` in scan_items.hlsli.
fn carry_kind(work: &Work) -> Scan {
    if work.scan == Scan::Inclusive && work.items > 1 {
        Scan::Exclusive
    } else {
        work.scan
    }
}

/// What the scan kernels of one run have in common.
pub struct Recipe<'a> {
    pub kernels: &'a [UserKernel],
    pub shuffle_up: bool,
    pub debug_info: bool,
}

impl Recipe<'_> {
    pub fn job(&self, work: &Work, code: Code, label: String) -> Job {
        let user = match code {
            Code::Custom(index) => self.kernels.get(index),
            _ => None,
        };
        let mut defines = library_defines(work, code, self.shuffle_up);
        defines.extend([
            define("BENCH_LAYOUT", constant("BENCH", work.layout)),
            define("BENCH_INLINE", u8::from(work.input == Input::Inline)),
            define(
                "BENCH_WORKGROUP_SCOPE",
                u8::from(work.scope == Scope::Workgroup),
            ),
            define("BENCH_CUSTOM", u8::from(user.is_some())),
            define("BENCH_UNROLL", work.unroll()),
            define("BENCH_UNROLLED", constant("SCAN_TIMES", work.unroll())),
        ]);
        let kind = carry_kind(work);
        let pin = user
            .is_none()
            .then(|| super::front_end::of(work.compiler).pin_scans(kind, &mut defines))
            .flatten();
        Job {
            label,
            source: Source {
                compiler: work.compiler,
                entry: "bench.hlsl".into(),
                defines,
                debug_info: self.debug_info,
                sources: Arc::clone(user.map_or(&BUILT_IN, |kernel| &kernel.sources)),
            },
            finish: Finish {
                optimize: work.optimize == Optimize::On,
                debug_info: self.debug_info,
                workgroup: Some(work.workgroup),
                pin,
            },
            promise: match code {
                Code::Native => Promise::Native {
                    op: work.op,
                    ty: work.ty,
                    kind,
                },
                Code::Emulated => Promise::ShufflesOnly,
                Code::Tuned(_) | Code::Custom(_) => Promise::Nothing,
            },
            weight: work.items,
        }
    }
}

impl Job {
    /// One of the harness's own kernels, by the stem of its file.
    pub fn helper(compiler: Compiler, name: &str, defines: &[(&str, String)]) -> Self {
        Self {
            label: name.to_owned(),
            source: Source {
                compiler,
                entry: format!("{name}.hlsl"),
                defines: defines
                    .iter()
                    .map(|(name, value)| define(name, value))
                    .collect(),
                debug_info: false,
                sources: Arc::clone(&BUILT_IN),
            },
            finish: Finish {
                optimize: true,
                ..Finish::default()
            },
            promise: Promise::Nothing,
            weight: 0,
        }
    }

    pub fn fill(compiler: Compiler, op: Op, ty: Type) -> Self {
        let defines = [
            ("SCAN_OP", constant("SCAN", op)),
            ("SCAN_TYPE", constant("SCAN", ty)),
            // The library insists on one. The kernel takes the real size at run time.
            ("SUBGROUP_SIZE", "4".into()),
        ];
        Self::helper(compiler, "fill", &defines)
    }
}
