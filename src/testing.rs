//! What the unit tests share.

#[path = "../tests/cli/support/compilers.rs"]
pub mod compilers;

use clap::Parser;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::model::axes::Work;
use crate::model::axes::bits::Bits;
use crate::model::axes::values::{
    Active, Compiler, InPlace, Input, Keys, Layout, Op, Optimize, Payload, Scan, Scope, Type,
};
use crate::model::device::Kind;
use crate::model::device::info::{DeviceId, DeviceInfo};
use crate::model::device::limits::Limits;
use crate::model::outcome::Status;
use crate::model::settings::Settings;
use crate::results::file::Results;

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 128,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn any_of<T: clap::ValueEnum + std::fmt::Debug + 'static>() -> impl Strategy<Value = T> {
    proptest::sample::select(T::value_variants())
}

/// An inclusive plus scan of four items on 32 lanes.
pub fn work() -> Work {
    Work {
        scope: Scope::Subgroup,
        op: Op::Plus,
        scan: Scan::Inclusive,
        ty: Type::U32,
        active: Active::All,
        values: Payload::None,
        bits: Bits::All,
        keys: Keys::Uniform,
        in_place: InPlace::Off,
        segments: 0,
        items: 4,
        workgroup: 256,
        subgroup: 32,
        layout: Layout::Strided,
        input: Input::Buffer,
        compiler: Compiler::Dxc,
        optimize: Optimize::On,
        size: 0,
        elements: 1 << 16,
    }
}

pub fn parse_settings(words: impl IntoIterator<Item = String>) -> Settings {
    #[derive(Parser)]
    #[command(no_binary_name = true, args_override_self = true)]
    struct Flags {
        #[command(flatten)]
        settings: Settings,
    }
    Flags::try_parse_from(words).unwrap().settings
}

/// Settings from flags. An axis that they leave out gets one value, and all three variants run.
pub fn settings(flags: &str) -> Settings {
    let defaults = "op=plus scan=inclusive variant=native,emulated,tuned items=4 layout=strided input=buffer scope=subgroup type=u32 active=all values=none bits=all keys=uniform in-place=off segments=0 optimize=on";
    let unset = |pair: &&str| !flags.contains(&format!("--{} ", pair.split('=').next().unwrap()));
    let defaults = defaults
        .split(' ')
        .filter(unset)
        .map(|pair| format!("--{pair}"));
    parse_settings(flags.split_whitespace().map(str::to_owned).chain(defaults))
}

/// A device of 32 lanes that can run anything.
pub fn device(name: &str, kind: Kind) -> DeviceInfo {
    DeviceInfo {
        id: DeviceId {
            name: name.into(),
            ..DeviceId::default()
        },
        vendor_id: 0,
        device_id: 0,
        driver_version: 0,
        api_version: "1.3.0".into(),
        limits: Limits {
            kind,
            ..Limits::unlimited(&[32])
        },
        full_subgroups: true,
        problem: None,
    }
}

/// A real run on an H100, saved in format 1.
pub fn saved_run() -> Results {
    Results::from_json(&include_bytes!("../tests/data/format-1.json")[..]).unwrap()
}

/// Part of a real run on an H100, with latency, once and the clock.
pub fn situations_run() -> Results {
    Results::from_json(&include_bytes!("../tests/data/situations.json")[..]).unwrap()
}

/// The same, with emulated wrong at one item.
pub fn failing_run() -> Results {
    let mut run = situations_run();
    let case = &mut run.cases[1];
    (case.status, case.samples_ns) = (Status::Fail, Vec::new());
    case.reason = Some("tile 0, lane 3, item 0: expected 1, actual 2".into());
    case.rerun = vec!["--validate".into(), "--variant".into(), "emulated".into()];
    run
}

/// A run as it would be on a GPU of 64 lanes that repeats scans at half the speed.
pub fn on_another_gpu(mut run: Results) -> Results {
    let device = run.about.device.as_mut().unwrap();
    (device.name, device.driver) = ("Other GPU".into(), "Other 1.0".into());
    for case in &mut run.cases {
        case.id = case.id.replace("-s32", "-s64");
        case.point.subgroup = 64;
        case.samples_ns.iter_mut().for_each(|ns| *ns *= 2);
        case.latency.as_mut().unwrap().elements *= 2;
    }
    run
}
