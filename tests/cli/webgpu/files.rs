//! What an export writes, says and refuses.

use super::export;
use crate::support::*;

const SUM: &str = "--op plus --scan exclusive --items 1 --variant native";

#[test]
fn what_wgsl_lacks_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for ty in ["u64", "u16"] {
        export(
            &sandbox,
            "it",
            &format!("{SUM} --type {ty} --compiler glsl"),
            None,
            "",
        )
        .exits(2)
        .says(&format!("WGSL has no {ty}; export a case of --type u32"));
    }
    assert!(!sandbox.path("it.wgsl").exists());
}

#[test]
fn a_sort_over_the_default_limits_says_so_and_its_second_file_fits() {
    let sandbox = Sandbox::new();
    let axes = "--op sort --type u64 --scope device --workgroup 512 --items 11 --compiler glsl --variant native";
    export(&sandbox, "it", axes, None, "").exits(0);
    let first = prose(&sandbox.read("it.wgsl"));
    let asks = "OVER THE DEFAULT LIMITS: ask for maxComputeInvocationsPerWorkgroup and maxComputeWorkgroupSizeX of 512, \
                and maxComputeWorkgroupStorageSize of 46384";
    assert!(first.contains(asks), "{first:.2000}");
    assert!(first.contains("no partition instruction, so ballots stand in"));
    let second = sandbox.read("it_no_subgroups.wgsl");
    assert!(
        prose(&second).contains("With 256 invocations and 14640 bytes of shared memory, it fits"),
        "{second:.2000}"
    );
    assert!(!second.contains("subgroupShuffle") && !second.contains("@diagnostic"));
}

#[test]
fn a_host_is_replaced_only_while_it_is_unedited_and_only_with_the_rest() {
    let sandbox = Sandbox::new();
    let axes = format!("{SUM} --scope device --workgroup 64");
    export(&sandbox, "it", &axes, None, "--host").exits(0);
    let again = "export run.json --name it";
    sandbox.run(&format!("{again} --host")).exits(0);
    sandbox
        .run(again)
        .exits(2)
        .says("it.js is for the export that this one would replace");
    sandbox.write(
        "it.html",
        sandbox.read("it.html").replace("<h1>", "<h1>My "),
    );
    sandbox
        .run(&format!("{again} --host"))
        .exits(2)
        .says("it.html has been edited");
}

#[test]
fn a_name_is_refused_only_where_it_would_clash() {
    let sandbox = Sandbox::new();
    let axes = format!("{SUM} --scope device --workgroup 64");
    export(&sandbox, "atomic_example", &axes, None, "").exits(0);
    let named = |name: &str| sandbox.run(&format!("export run.json --name {name}"));
    named("atomic_example").exits(0);
    named("read").exits(2).says("read_write");
    for name in [
        "atomic",
        "atomic_example_example",
        "atomic_example_no_subgroups",
    ] {
        named(name)
            .exits(2)
            .says("the export named atomic_example has a file");
    }
}

/// `check` runs it in the simulator, at widths that no runtime here has.
#[test]
fn two_exports_share_a_shader_that_is_right_at_every_width() {
    let sandbox = Sandbox::new();
    let shape = "--scope workgroup --workgroup 128 --items 1";
    export(
        &sandbox,
        "sum",
        &format!("--op plus --scan inclusive {shape}"),
        Some("masked.tree"),
        "",
    )
    .exits(0);
    export(
        &sandbox,
        "most",
        &format!("--op max --scan reduce {shape} --variant native"),
        None,
        "",
    )
    .exits(0);
    let both = sandbox.read("sum.wgsl") + &sandbox.read("most.wgsl");
    let shader = include_str!("../../data/export/two_scans.wgsl").to_owned() + &both;
    sandbox.write("both.wgsl", &shader);
    let job = "buffers.inputs = { elements = 128, fill = \"random\" }\n\
               buffers.sums = { elements = 128, expect = { inclusive-sum = \"inputs\" } }\n\
               buffers.gaps = { elements = 128 }\n\
               dispatch = [{ shader = \"both.wgsl\", groups = 1 }]";
    sandbox.write("job.toml", job);
    sandbox
        .run("check job.toml --assume invocation-order")
        .exits(0);
    sandbox.write(
        "both.wgsl",
        shader.replace("if 64u < sgb_sum_most_lanes", "if false"),
    );
    sandbox
        .run("check job.toml --assume invocation-order")
        .exits(1)
        .says("128");
}
