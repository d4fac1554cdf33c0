//! What a failed case leaves: its count, its command, its dump and its reproducer.

use std::fs;

use serde_json::Value;

use crate::own_kernels::kernel;
use crate::support::*;

fn failed(sandbox: &Sandbox) -> Value {
    let mut cases = sandbox.cases("run.json").into_iter();
    cases.find(|case| case["status"] == "fail").unwrap()
}

/// Builds the reproducer in a folder, and runs it there under the validation layer.
pub fn reproduce(sandbox: &Sandbox, folder: &str) -> Ran {
    let run = |program: &str, arguments| {
        let mut command = sandbox.program(program, arguments);
        command.current_dir(sandbox.path(folder));
        command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        sandbox.finish(sandbox.spawn(command))
    };
    run("cc", "-Wall -Wextra -Werror repro.c -lvulkan").exits(0);
    let ran = run(sandbox.path(folder).join("a.out").to_str().unwrap(), "");
    assert!(!ran.out.contains("VUID"), "{}", ran.out);
    ran
}

#[test]
fn a_reproducer_fails_until_its_module_is_the_right_one() {
    let faults = [
        // It takes two elements to show, in a tile far from the first.
        (
            "--type u32 --input inline",
            "if (lane == 5 && items[0] % 64 == 9) items[1] = 0;",
            2,
        ),
        (
            "--type f32 --scope workgroup",
            "items[1] = asfloat(asuint(items[1]) & ~1u);",
            1,
        ),
        ("--type u64", "items[0] += calls++ / 3;", 0),
    ];
    for (axes, fault, needed) in faults {
        let sandbox = Sandbox::new();
        let source = |fault| {
            let source = kernel(fault, "");
            match axes.contains("workgroup") {
                true => {
                    "#define SGB_WORKGROUP_SIZE WORKGROUP_SIZE\n".to_owned()
                        + &source.replace(
                            "mine_subgroup_scan(items, sgb_lane(lane, 1));",
                            "SgbLane place = sgb_lane(lane % SUBGROUP_SIZE, 1);\n\
                     place.subgroup = lane / SUBGROUP_SIZE;\n\
                     place.subgroups = WORKGROUP_SIZE / SUBGROUP_SIZE;\n\
                     mine_workgroup_scan(items, place);",
                        )
                }
                false => format!("static uint calls = 0;\n{source}"),
            }
        };
        sandbox.write("wrong.hlsl", source(fault));
        sandbox.write("right.hlsl", source(""));
        let flags = format!("{ONE} {axes} --workgroup 16 --variant native");
        sandbox
            .run(&format!(
                "--validate {flags} --kernel wrong.hlsl --repro out --json run.json"
            ))
            .exits(1)
            .says("wrote a reproducer");
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
        let id = text(&failed(&sandbox), "id").to_owned();
        let folder = format!("out/{id}");
        let page = sandbox.read(&format!("{folder}/README.md"));
        assert!(
            page.contains("vendor 0x10005") && page.contains("Mesa") && page.contains("linux"),
            "{page}"
        );
        assert!(
            sandbox
                .read(&format!("{folder}/shader.spvasm"))
                .contains("OpEntryPoint")
        );
        let [input, expected, actual] = ["input", "expected", "actual"]
            .map(|name| sandbox.words(&format!("{folder}/{name}.bin")));
        assert_ne!(expected, actual);
        if needed > 0 {
            assert_eq!(
                (input.len(), input.iter().filter(|&&word| word != 0).count()),
                (32, needed)
            );
        } else {
            assert!(page.contains("32 elements, scanned 4 times"), "{page}");
        }
        reproduce(&sandbox, &folder).exits(1).says("WRONG");

        sandbox
            .run(&format!(
                "compile {flags} --kernel right.hlsl --out modules"
            ))
            .exits(0);
        let right = format!("modules/{}.spv", id.replace("wrong", "right"));
        fs::copy(
            sandbox.path(&right),
            sandbox.path(&format!("{folder}/shader.spv")),
        )
        .unwrap();
        reproduce(&sandbox, &folder).exits(0);
    }
}

#[test]
fn a_reproducer_of_a_drivers_fault_passes_on_a_sound_driver() {
    let device =
        "--scope device --op compact --items 4 --workgroup 32 --elements 3000 --variant tuned";
    let tile = format!("{ONE} --variant native");
    for (fault, flags, words) in [
        ("miscompile-one", device, "first fault"),
        ("crash", &tile, "brought the device down"),
    ] {
        let sandbox = Sandbox::new()
            .with_fake_driver(fault)
            .with("FAKE_TARGET", "-i");
        sandbox
            .run(&format!("--validate {flags} --repro out --json run.json"))
            .exits(1);
        let folder = format!("out/{}", text(&failed(&sandbox), "id"));
        let page = sandbox.read(&format!("{folder}/README.md"));
        assert!(
            page.contains(words) || page.contains("not seen to get"),
            "{page}"
        );
        reproduce(&sandbox.with("LD_LIBRARY_PATH", ""), &folder).exits(0);
    }
}

#[test]
fn a_failure_is_counted_dumped_and_rerun_as_it_was() {
    let sandbox = Sandbox::new();
    let fault = "if (items[0] == MARK && lane == 7) items[1] += 1;";
    sandbox.write("my kernel.hlsl", kernel(fault, ""));
    let flags =
        format!("{ONE} --variant tuned --kernel my%20kernel.hlsl --define MARK=~0u --seed 7");
    sandbox
        .run(&format!("--validate {flags} --dump dump --json run.json"))
        .exits(1)
        .says("edge input \"all ones\"; 32 of 512 elements are wrong")
        .says("--kernel 'my kernel.hlsl'");
    let case = failed(&sandbox);
    assert_eq!(case["wrong_elements"], 32);

    let [input, output] = ["input", "output"]
        .map(|part| sandbox.words(&format!("dump/{}.{part}.bin", text(&case, "id"))));
    assert_eq!(input, [u32::MAX; 512]);
    let pairs = plain_scan(&case, &input).into_iter().zip(output);
    assert_eq!(pairs.filter(|(right, actual)| right != actual).count(), 32);

    let words = case["rerun"].as_array().unwrap().iter();
    let words: Vec<_> = words
        .map(|word| word.as_str().unwrap().replace(' ', "%20"))
        .collect();
    sandbox
        .run(&format!("{} --json run.json", words.join(" ")))
        .exits(1);
    let again = failed(&sandbox);
    assert_eq!(
        (&again["id"], &again["reason"]),
        (&case["id"], &case["reason"])
    );
}

#[test]
fn a_failure_after_several_rounds_hints_at_a_barrier() {
    let sandbox = Sandbox::new();
    let source = kernel("items[0] += calls++ / 8;", "");
    sandbox.write("mine.hlsl", format!("static uint calls = 0;\n{source}"));
    sandbox
        .run(&format!(
            "--validate {ONE} --variant native --kernel mine.hlsl"
        ))
        .exits(1)
        .says("after 10 rounds")
        .says("missing barrier");
}
