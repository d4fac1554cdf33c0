//! Sums of floats that round: any order of additions passes, and nothing less exact does.

use crate::failures::reproduce;
use crate::simulator::kernel;
use crate::support::*;

const FLAGS: &str =
    "--validate --op plus --type f32 --scan inclusive --items 1 --elements 4096 --variant native";

#[test]
fn the_least_exact_order_is_within_the_bound() {
    let sandbox = Sandbox::new();
    // From its own term down to the first, with each sum cut short as a device may cut it.
    let body = "float sum = 0.0;\nfor (uint from = SUBGROUP_SIZE; from-- > 0u;) {\n\
                float term = subgroupShuffle(items[0], from);\n\
                double exact = double(sum) + double(from > lane ? 0.0 : term);\nsum = float(exact);\n\
                if (abs(double(sum)) > abs(exact)) sum = uintBitsToFloat(floatBitsToUint(sum) - 1u);\n}\n\
                items[0] = sum;";
    sandbox.write("mine.comp", kernel("", body));
    sandbox.run(&format!("{FLAGS} --kernel mine.comp")).exits(0);
}

#[test]
fn a_sum_that_drops_small_terms_fails_and_its_reproducer_applies_the_bound() {
    let sandbox = Sandbox::new();
    let body = "float most = subgroupMax(abs(items[0]));\n\
                items[0] = subgroupInclusiveAdd(most < 1e15 && abs(items[0]) < most * SHARE ? 0.0 : items[0]);";
    sandbox.write("mine.comp", kernel("", body));
    let flags = format!("{FLAGS} --kernel mine.comp --no-simulate --json run.json");
    sandbox
        .run(&format!("{flags} --define SHARE=1e-8 --repro r"))
        .exits(1)
        .says("further off than rounding explains")
        .says("weights");
    let id = text(&sandbox.cases("run.json")[1], "id").to_owned();
    reproduce(&sandbox, &format!("r/{id}")).exits(1);

    let flags = flags.replace("--validate", "compile --out mended");
    sandbox.run(&format!("{flags} --define SHARE=0.0")).exits(0);
    let mended = std::fs::read(sandbox.path(&format!("mended/{id}.spv"))).unwrap();
    sandbox.write(&format!("r/{id}/shader.spv"), mended);
    reproduce(&sandbox, &format!("r/{id}")).exits(0);
}
