//! Files as people save them, and input that is wrong.

use std::process::Stdio;

use crate::own_kernels::kernel;
use crate::support::*;

const SAVED: &str = include_str!("../data/format-1.json");

/// The same text with a byte-order mark, with CRLF, and as PowerShell's UTF-16.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

#[test]
fn messy_config_and_kernel_files_give_the_same_run_as_clean_ones() {
    let sandbox = Sandbox::new();
    let outcome = |config: &[u8], source: &[u8]| {
        sandbox.write("mes réglages/run.toml", config);
        sandbox.write("mes réglages/é k.hlsl", source);
        sandbox
            .run("compile --config mes%20réglages/run.toml --out out --json run.json")
            .exits(0);
        let hashes: Vec<_> = sandbox
            .cases("run.json")
            .iter()
            .map(|case| case["spirv_sha256"].clone())
            .collect();
        (sandbox.json("run.json")["settings"].clone(), hashes)
    };
    let source = kernel("", "");
    let clean = "op = [\"plus\"]\nscan = [\"reduce\"]\nvariant = [\"native\", \"tuned\"]\nitems = [2]\nsubgroup = [8]\nelements = 16777216\nkernel = [\"é k.hlsl\"]\nno-reuse = true\n";
    let expected = outcome(clean.as_bytes(), source.as_bytes());
    assert_eq!(expected.1.len(), 3);
    let messy = "OP = 'Plus'\nscan = \"REDUCE\"\nvariant = \"Native, tuned\"\nitems = 2\nsubgroup = 8\nelements = COUNT # many\nkernel = 'é k.hlsl'\nno_reuse = true\n";
    for (index, count) in ["2^24", "\"16M\"", "16_777_216"].into_iter().enumerate() {
        assert_eq!(
            outcome(
                &encodings(&messy.replace("COUNT", count))[index],
                &encodings(&source)[index]
            ),
            expected,
            "{count}"
        );
    }
}

#[test]
fn flags_win_over_the_file_and_every_preset_is_built_in() {
    let sandbox = Sandbox::new();
    for preset in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/config"))
        .unwrap()
        .flatten()
    {
        let name = preset.file_name().into_string().unwrap();
        sandbox
            .run(&format!(
                "compile --config config/{name} --out out --subgroup 8 --op plus --values none --items 2 --sample 1 --json run.json"
            ))
            .exits(0);
        assert_eq!(
            sandbox.json("run.json")["settings"]["items"],
            serde_json::json!([2]),
            "{name}"
        );
    }
}

#[test]
fn a_mistake_in_a_config_is_named_with_its_line_and_the_nearest_choice() {
    let sandbox = Sandbox::new();
    let mistakes = [
        (
            "itms = 4",
            "line 2: unknown key `itms`; the nearest is `items`",
        ),
        (
            "op = [\"plus\", \"balot\"]",
            "line 2: `op`: unknown value `balot`; the nearest is `ballot`",
        ),
        (
            "items = 65",
            "line 2: `items`: bad value `65`: must be from 1 to 64",
        ),
        ("loops = [1, 2]", "takes one value"),
        ("items = []", "the list is empty"),
        ("[axes]\nitems = 4", "keys belong at the top level"),
        ("items = [1,", "bad.toml, line"),
        (
            &format!("items = {}", "[".repeat(100_000)),
            "bad.toml, line 2",
        ),
    ];
    for (line, message) in mistakes {
        sandbox.write("bad.toml", format!("# A mistake\n{line}\n"));
        sandbox
            .run("--headless --config bad.toml")
            .exits(2)
            .says(message);
    }
    sandbox
        .run("--headless --config nabal")
        .exits(2)
        .says("the presets are default, device, full");
    sandbox
        .run("--headless --op pluss")
        .exits(2)
        .says("similar value exists: 'plus'");
}

#[test]
fn past_a_limit_the_refusal_needs_no_device_and_little_memory() {
    let sandbox = Sandbox::new()
        .with("VK_ICD_FILENAMES", "none")
        .with("VK_DRIVER_FILES", "none");
    std::fs::File::create(sandbox.path("huge"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let numbers = |last: u32| {
        (1..=last)
            .map(|n| n.to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let refusals = [
        ("--headless --config huge".to_owned(), "limit of 1 MiB"),
        ("--headless --kernel /dev/zero".into(), "limit of 4 MiB"),
        ("compare huge huge".into(), "limit of 512 MiB"),
        (
            "--headless --elements 2^31".into(),
            "must be from 1 to 1073741824",
        ),
        (
            format!(
                "--headless --items {} --workgroup {}",
                numbers(64),
                numbers(4096)
            ),
            "the limit is 100000",
        ),
        (
            "--headless --json missing/run.json".into(),
            "there is no folder missing",
        ),
        ("--headless --csv .".into(), "it names a folder"),
        ("--headless --json a --trace ./a".into(), "named twice"),
        (
            "--validate --dump huge/dump".into(),
            "can't write in huge/dump",
        ),
        ("--headless --dump dump".into(), "--dump needs --validate"),
    ];
    for (flags, message) in refusals {
        let capped = sandbox.capped(300_000, &flags);
        sandbox.finish(sandbox.spawn(capped)).exits(2).says(message);
    }
}

#[test]
fn compare_and_report_read_saved_runs_in_any_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", SAVED);
    for bytes in encodings(SAVED) {
        sandbox.write("née run.json", bytes);
        sandbox
            .run("compare old.json née%20run.json")
            .exits(0)
            .says("12 the same");
    }
    sandbox
        .run("report old.json née%20run.json --out page.html")
        .exits(0);
    assert!(sandbox.read("page.html").contains("née run.json"));
    sandbox
        .run("report old.json --out old.json")
        .exits(2)
        .says("would overwrite");
    sandbox.write("cut.json", &SAVED[..2000]);
    sandbox
        .run("compare old.json cut.json")
        .exits(2)
        .says("cut.json: not what --json writes");
    sandbox.write("other.json", SAVED.replace("-dxc-", "-shaderc-"));
    sandbox
        .run("compare old.json other.json")
        .exits(2)
        .says("no case in common");
    sandbox.write("skipped.json", SAVED.replace("\"pass\"", "\"skipped\""));
    sandbox
        .run("compare old.json skipped.json")
        .exits(1)
        .says("pass -> skipped");
}

#[test]
fn compare_gates_on_a_slowdown_past_its_threshold_or_a_new_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", SAVED);
    let mut run = sandbox.json("old.json");
    for ns in run["cases"][0]["samples_ns"].as_array_mut().unwrap() {
        *ns = (ns.as_u64().unwrap() * 103 / 100).into();
    }
    sandbox.write("slow.json", run.to_string());
    sandbox
        .run("compare old.json slow.json --markdown")
        .exits(1)
        .says("1 slower")
        .says("| slower");
    sandbox
        .run("compare old.json slow.json --threshold 5%")
        .exits(0);
    sandbox
        .run("compare slow.json old.json")
        .exits(0)
        .says("1 faster");
    sandbox.write("wrong.json", SAVED.replacen("\"pass\"", "\"fail\"", 1));
    sandbox
        .run("compare old.json wrong.json")
        .exits(1)
        .says("1 newly failing");
    sandbox.run("compare wrong.json wrong.json").exits(0);
}

#[test]
fn json_sent_to_a_redirected_standard_output_replaces_nothing() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/proc/self/fd/1", sandbox.path("stdout")).unwrap();
    let ran = sandbox
        .run(&format!("--validate {ONE} --json stdout"))
        .exits(0)
        .says("\"partial\": false")
        .says("3 passed");
    assert!(ran.out.starts_with('{') && sandbox.path("stdout").is_symlink());
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let sandbox = Sandbox::new();
    for flags in ["completions bash", "--help", &format!("--validate {ONE}")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox
            .command(flags)
            .stdout(writer.try_clone().unwrap())
            .stderr(Stdio::from(writer))
            .status();
        assert_eq!(status.unwrap().code(), Some(0), "{flags}");
    }
}

#[test]
fn help_version_and_completions_agree_with_the_reference_page() {
    let sandbox = Sandbox::new();
    sandbox
        .run("--version")
        .exits(0)
        .says(env!("CARGO_PKG_VERSION"));
    sandbox.run("completions zsh").exits(0).says("--no-reuse");
    let help = sandbox.run("--help").exits(0).says("Examples:").out;
    let reference = include_str!("../../docs/reference.md");
    for flag in help
        .split([' ', ',', ';', '\n'])
        .filter(|word| word.starts_with("--"))
    {
        assert!(
            reference.contains(flag.trim_end_matches(']')),
            "docs/reference.md lacks {flag}"
        );
    }
}
