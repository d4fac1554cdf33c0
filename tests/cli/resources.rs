//! Kernels that declare what the harness or the device doesn't have.

use crate::own_kernels::kernel;
use crate::support::*;

#[test]
fn every_kind_of_foreign_resource_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let buffer = "RWStructuredBuffer<uint> extra;";
    let kinds = [
        (format!("[[vk::binding(0, 1)]] {buffer}"), "extra[0] = 1;"),
        // Inline input leaves the input's own binding free.
        (format!("[[vk::binding(0)]] {buffer}"), "extra[0] = 1;"),
        (format!("[[vk::binding(1)]] {buffer}"), "extra[0] = 1;"),
        (buffer.to_owned(), "extra[0] = 1;"),
        (
            "[[vk::binding(0)]] Texture1D<uint> extra;".into(),
            "items[0] += extra[0];",
        ),
        ("uint extra;".into(), "items[0] += extra;"),
    ];
    for compiler in compilers().split(',') {
        for (declaration, usage) in &kinds {
            sandbox.write("mine.hlsl", format!("{declaration}\n{}", kernel(usage, "")));
            let flags = format!("--variant native --input inline --compiler {compiler}");
            sandbox
                .run(&format!("--validate {ONE} {flags} --kernel mine.hlsl"))
                .exits(2)
                .says("it declares `extra`");
        }
    }
}

#[test]
fn a_resource_is_not_the_harnesss_for_having_its_name() {
    if !have("DXC", dxc().exists()) {
        return;
    }
    let sandbox = Sandbox::new();
    for (name, place) in [
        ("bench_output", "1, 1"),
        ("bench_output", "2"),
        ("bench", "3"),
    ] {
        let buffer = format!("[[vk::binding({place})]] RWStructuredBuffer<uint> {name};");
        let usage = kernel(&format!("my::{name}[0] = 1;"), "");
        sandbox.write("mine.hlsl", format!("namespace my {{ {buffer} }}\n{usage}"));
        sandbox
            .run(&format!(
                "--validate {ONE} --variant native --kernel mine.hlsl"
            ))
            .exits(2)
            .says(&format!("it declares `{name}`"));
    }
}

#[test]
fn shared_memory_is_added_up_and_held_to_the_devices_limit() {
    let sandbox = Sandbox::new();
    let flags = format!(
        "--validate {ONE} --variant native --kernel mine.hlsl --compiler {}",
        compilers()
    );
    // Lavapipe has 32 KiB. The vectors take half, and the harness may take one word.
    for (pairs, status) in [(2047, 0), (2049, 3)] {
        let declarations = format!(
            "struct Pair {{ uint a; float b; }};\n\
             groupshared Pair pairs[{pairs}];\n\
             groupshared uint4 vectors[4][256];\n"
        );
        let usage = "pairs[lane].a = 0; vectors[1][lane] = 0;\n\
                     GroupMemoryBarrierWithGroupSync();\n\
                     items[0] += pairs[lane * bench.one].a + vectors[bench.one][lane].x;";
        sandbox.write("mine.hlsl", declarations + &kernel(usage, ""));
        let ran = sandbox.run(&flags).exits(status);
        if status == 3 {
            ran.says("needs 32776 bytes of shared memory, and the device has 32768");
        }
    }
}
