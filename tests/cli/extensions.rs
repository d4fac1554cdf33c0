//! Kernels that declare SPIR-V extensions.

use crate::failures::reproduce;
use crate::support::*;

const FLAGS: &str = "--validate --kernel mine.comp --variant native --validation-layer \
                     --json run.json";

/// A right scan, which `last` may then spoil.
fn with_kernel(extension: &str, last: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let source = format!(
        "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\n\
         #extension {extension} : require\n\
         void custom_scan(inout Element items[ITEMS], uint lane) {{\n\
         items[1] += items[0];\nElement before = subgroupExclusiveAdd(items[1]);\n\
         items[0] += before;\nitems[1] += before;\n{last}\n}}\n"
    );
    sandbox.write("mine.comp", source);
    sandbox
}

fn with_amd_kernel() -> Sandbox {
    let last = "items[0] = min3(items[0], items[0] | lane, items[0] | items[1]);";
    with_kernel("GL_AMD_shader_trinary_minmax", last)
}

#[test]
fn an_extension_that_the_device_has_is_enabled() {
    let last = "if (anyInvocationARB(lane > 200)) items[0] = 0;";
    let sandbox = with_kernel("GL_ARB_shader_group_vote", last).with_current_layer();
    let ran = sandbox.run(&format!("{FLAGS} {ONE}"));
    ran.exits(0).says("2 passed");
}

#[test]
fn a_reproducer_enables_it_too() {
    let last = "if (anyInvocationARB(lane == 3)) items[0] = 0;";
    let sandbox = with_kernel("GL_ARB_shader_group_vote", last);
    sandbox.run(&format!("{FLAGS} {ONE} --repro r")).exits(1);
    let id = text(&sandbox.cases("run.json")[1], "id").to_owned();
    reproduce(&sandbox, &format!("r/{id}")).exits(1);
}

#[test]
fn an_extension_that_the_device_lacks_is_a_skip_that_names_it() {
    with_amd_kernel()
        .run(&format!("{FLAGS} {ONE}"))
        .exits(3)
        .says("needs SPV_AMD_shader_trinary_minmax")
        .says("the device has no VK_AMD_shader_trinary_minmax");
}

#[test]
fn the_simulator_takes_no_other_sets_functions_for_the_standard_ones() {
    let simulate = format!("simulate --kernel mine.comp {ONE} --subgroup 8");
    with_amd_kernel().run(&simulate).exits(0);
    with_kernel(
        "GL_AMD_gcn_shader",
        "if (cubeFaceIndexAMD(vec3(lane)) > 9.0) items[0] = 0;",
    )
    .run(&simulate)
    .exits(3)
    .says("the simulator doesn't know function 1 of SPV_AMD_gcn_shader")
    .says("--no-simulate");
}
