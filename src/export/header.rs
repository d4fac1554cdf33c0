//! The file that makes one scan: what the run showed of it, and its settings.

use super::{Name, Picked, notes, recipe};
use crate::model::axes::Work;
use crate::model::values::{Language, Scope};
use crate::report::results::Results;
use crate::report::text::{Width, optional};
use crate::workload;

/// Leaves room for `// `.
const COMMENT: Width = Width(97);
const LABEL: usize = 9;

pub fn file_name(name: &Name, language: Language) -> String {
    match language {
        Language::Hlsl => format!("{name}.hlsli"),
        Language::Glsl | Language::Slang => format!("{name}.{language}"),
    }
}

pub fn text(results: &Results, picked: &Picked, name: &Name, language: Language) -> String {
    let work = &picked.work;
    let mut text = String::new();
    let schedule = picked.code.schedule();
    let mut paragraphs = notes::of(results, picked, language);
    paragraphs.extend(
        schedule
            .iter()
            .flat_map(|&schedule| recipe::of(picked, schedule, name)),
    );
    for (label, paragraph) in paragraphs {
        // A backslash at the end of a line would join the next one to it.
        let paragraph = paragraph.replace('\\', "/");
        let wrapped = COMMENT.wrap(&format!("{label:<LABEL$}"), LABEL, &paragraph);
        text.extend(wrapped.lines().map(|line| format!("// {line}\n")));
    }
    text += &usage(work, name);
    let Work {
        items, workgroup, ..
    } = work.scheduled(schedule);
    let sizes = optional(schedule.map(|schedule| recipe::defines(picked, schedule, name)));
    text += &format!(
        "#ifndef SGB_EXPORTED_{name}\n#define SGB_EXPORTED_{name}\n\n\
         #define {name}_ITEMS {items}\n\
         #define {name}_SUBGROUP_SIZE {}\n\
         #define {name}_WORKGROUP_SIZE {workgroup}\n\
         {sizes}\n\
         #define SGB_NAME {name}\n",
        work.subgroup
    );
    let settings = workload::of(work).settings(work, picked.code, picked.has_shuffle_up());
    for (setting, value) in settings {
        text += &format!("#define {setting} {value}\n");
    }
    text + "#include \"sgb_scan.h\"\n\n#endif\n"
}

fn usage(work: &Work, name: &Name) -> String {
    let (scope, element) = (work.scope, work.ty.in_shaders());
    let (lane, options) = match scope {
        Scope::Subgroup => ("sgb_lane(lane_index, one)", ""),
        Scope::Device => {
            return format!(
                "//\n\
                 //   {name}_device_scan(count, group, groups, phase, lane);\n\
                 //\n\
                 // Define the macros for your buffers before the include, as the example does; see sgb_device.h.\n"
            );
        }
        Scope::Workgroup => (
            "sgb_workgroup_lane(lane_index, one, group_index)",
            "// Define SGB_SHARED(word) there to lend it your shared memory; see sgb_shared.h.\n",
        ),
    };
    format!(
        "//\n\
         //   SgbLane lane = {lane}; // `one` is a push constant that holds 1\n\
         //   {element} items[{name}_ITEMS];\n\
         //   {name}_{scope}_scan(items, lane);\n\
         //   {name}_{scope}_scan_from(items, prefix, total, lane); // gives the total too\n\
         //\n\
         // For loads and stores in memory order, define SGB_READ and SGB_WRITE before the include, as the\n\
         // example does.\n{options}"
    )
}
