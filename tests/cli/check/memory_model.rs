//! What puts two accesses to a buffer in order, within a workgroup and between two.

use super::{finds, glsl, is_clean};

const STATE: &str = "layout(binding = 2) buffer Flag { uint flag; }; \
    layout(binding = 3) coherent buffer Mail { uint mail[]; };";

#[test]
fn within_a_workgroup_it_takes_a_barrier_on_buffers() {
    let source = |barrier: &str| {
        glsl(
            STATE,
            &format!("mail[id] = id + 1u;\n{barrier}\nresults[id] = mail[id ^ 64u];"),
        )
    };
    is_clean(&source("groupMemoryBarrier(); barrier();"), "");
    is_clean(
        &source(
            "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);",
        ),
        "",
    );
    finds("race", &source("memoryBarrierBuffer();"), "")
        .0
        .says("with no barrier between them");
    finds("race", &source("barrier();"), "")
        .0
        .says("doesn't release buffers")
        .says("memoryBarrierBuffer() ahead");
    finds(
        "race",
        &source("subgroupMemoryBarrierBuffer(); barrier();"),
        "",
    )
    .0
    .says("at a scope that covers both");
}

/// The workgroup that comes second reads what the first wrote.
fn hand_over(buffer: &str, release: &str, atomic: &str, acquire: &str) -> String {
    let body = format!(
        "if (own != 0u) return;\n{buffer}[8u + gl_WorkGroupID.x] = 7u;\n{release}\n\
         if ({atomic} == 0u) return;\n{acquire}\nresults[0] = {buffer}[9u - gl_WorkGroupID.x];"
    );
    glsl(STATE, &body)
}

#[test]
fn between_workgroups_it_takes_a_release_an_atomic_an_acquire_and_coherence() {
    let (fence, narrow) = ("memoryBarrierBuffer();", "groupMemoryBarrier();");
    let atomic = |scope: &str, semantics: &str| {
        format!(
            "atomicAdd(flag, 1u, gl_Scope{scope}, gl_StorageSemanticsBuffer, gl_Semantics{semantics})"
        )
    };
    let (relaxed, both) = (
        &atomic("Device", "Relaxed"),
        &atomic("Device", "AcquireRelease"),
    );
    for source in [
        hand_over("mail", fence, relaxed, fence),
        hand_over("mail", "", both, ""),
    ] {
        is_clean(&source, "--groups 2");
        // Under Vulkan's own memory model, coherence is an operand of each access.
        is_clean(
            &source.replacen('\n', "\n#pragma use_vulkan_memory_model\n", 1),
            "--groups 2",
        );
    }
    for (source, text) in [
        (
            hand_over("mail", "", relaxed, fence),
            "nothing puts their workgroups in order",
        ),
        (
            hand_over("mail", narrow, relaxed, fence),
            "nothing puts their workgroups in order",
        ),
        (
            hand_over("mail", fence, relaxed, ""),
            "has no acquire of buffers",
        ),
        (
            hand_over("mail", fence, relaxed, narrow),
            "has no acquire of buffers",
        ),
        (
            hand_over("mail", "", &atomic("Device", "Release"), ""),
            "has no acquire of buffers",
        ),
        (
            hand_over("mail", fence, &atomic("Workgroup", "Relaxed"), fence),
            "the scope of an atomic doesn't cover both",
        ),
        (
            hand_over("results", fence, relaxed, fence),
            "the buffer isn't coherent",
        ),
    ] {
        let (ran, finding) = finds("race", &source, "--groups 2");
        ran.says(text);
        assert_ne!(
            finding["sides"][0]["workgroup"],
            finding["sides"][1]["workgroup"]
        );
    }
}

#[test]
fn order_passes_along_a_chain_of_workgroups() {
    let body = |fence: &str| {
        format!(
            "if (own != 0u) return;\nconst uint group = gl_WorkGroupID.x;\n\
         if (group > 0u) {{ while (atomicAdd(turns[group - 1u], 0u) == 0u) {{}} }}\nmemoryBarrierBuffer();\n\
         mail[group] = (group > 0u ? mail[0] + mail[group - 1u] : 0u) + 1u;\n{fence}\natomicExchange(turns[group], 1u);"
        )
    };
    let state = format!("{STATE} layout(binding = 4) buffer Turns {{ uint turns[]; }};");
    let flags = "--groups 300 --subgroup 32 --assume forward-progress";
    is_clean(&glsl(&state, &body("memoryBarrierBuffer();")), flags);
    finds(
        "race",
        &glsl(&state, &body("if (group != 250u) memoryBarrierBuffer();")),
        flags,
    )
    .0
    .says("`mail[250]`");
}

/// The workgroup that finishes last has seen all the others release, and then does this.
fn finish_last(before: &str, last: &str) -> String {
    let body = format!(
        "if (own != 0u) return;\n{before}\nmemoryBarrierBuffer();\n\
         if (atomicAdd(flag, 1u) != gl_NumWorkGroups.x - 1u) return;\nmemoryBarrierBuffer();\n{last}"
    );
    glsl(STATE, &body)
}

#[test]
fn the_last_workgroup_may_clear_its_counter_and_what_all_have_released() {
    let reads = "results[id] = mail[0];";
    is_clean(
        &finish_last(reads, "flag = 0u;\nmail[0] = 5u;"),
        "--groups 64",
    );
    let one_is_late = finish_last(
        &format!("{reads}\nif (gl_WorkGroupID.x == 20u) {{ atomicAdd(flag, 1u); return; }}"),
        "mail[0] = 5u;",
    );
    finds("race", &one_is_late, "--groups 64")
        .0
        .says("in workgroup 20 reads it");
    // It takes the last workgroup for the one that finishes last.
    let early = "if (own == 0u) atomicAdd(flag, 1u);\nif (id == 384u) results[0] = flag;";
    finds("race", &glsl(STATE, early), "");
}

#[test]
fn an_atomic_store_passes_on_nothing_of_those_before_it() {
    let source = |middle: &str| {
        let body = format!(
            "if (own != 0u) return;\nconst uint group = gl_WorkGroupID.x;\n\
             if (group == 0u) {{ mail[0] = 7u; memoryBarrierBuffer(); atomicAdd(flag, 1u); return; }}\n\
             if (group == 1u) {{ if (atomicOr(flag, 0u) == 1u) {middle}; return; }}\n\
             if (atomicOr(flag, 0u) == 2u) {{ memoryBarrierBuffer(); results[0] = mail[0]; }}"
        );
        glsl(STATE, &body)
    };
    let flags = "--groups 3 --any-value flag,results";
    is_clean(&source("atomicAdd(flag, 1u)"), flags);
    finds(
        "race",
        &source("atomicStore(flag, 2u, gl_ScopeDevice, 0, 0)"),
        flags,
    );
}

#[test]
fn a_store_that_nothing_could_tell_from_another_is_no_race() {
    is_clean(&glsl("", "if (values[id] > 9u) results[0] = 1u;"), "");
    finds("race", &glsl("", "if (own == 0u) results[0] = id;"), "");
    // A counter that its own dispatch clears.
    finds(
        "race",
        &glsl(
            "",
            "if (id == 0u) results[0] = 0u;\natomicAdd(results[0], 1u);",
        ),
        "",
    );
}

#[test]
fn two_bindings_of_one_buffer_race() {
    let sandbox = crate::support::Sandbox::new();
    sandbox.write("it.comp", glsl("", "results[id] = values[id ^ 128u];"));
    let job = |second: &str| {
        format!(
            "buffers.a = {{ elements = 512, fill = \"index\" }}\n{second}\n[[dispatch]]\nshader = \"it.comp\"\nbind.0 = \"a\"\n"
        )
    };
    sandbox.write("apart.toml", job("buffers.results.elements = 512"));
    sandbox.run("check apart.toml").exits(0);
    sandbox.write("in_place.toml", job("") + "bind.results = \"a\"");
    sandbox
        .run("check in_place.toml")
        .exits(1)
        .says("a race on `values[0]`");
}
