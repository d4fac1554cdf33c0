//! Logs each dispatch of a whole buffer's kernel, as `phase WORD hooks BOOL pipeline SERIAL`.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::script::log;

const SPEC_CONSTANT_FALSE: u32 = 3 << 16 | 49;

/// By the handle of a module or a pipeline: whether it has hooks, and the call that created it.
static KNOWN: Mutex<BTreeMap<u64, (bool, u32)>> = Mutex::new(BTreeMap::new());

pub fn add_module(module: u64, words: &[u32]) {
    let has_hooks = !words.contains(&SPEC_CONSTANT_FALSE);
    KNOWN.lock().unwrap().insert(module, (has_hooks, 0));
}

pub fn add_pipeline(pipeline: u64, module: u64, serial: u32) {
    let mut known = KNOWN.lock().unwrap();
    let (has_hooks, _) = known[&module];
    known.insert(pipeline, (has_hooks, serial));
}

pub fn log_phase(pipeline: u64, constants: &[u32]) {
    let (has_hooks, serial) = KNOWN.lock().unwrap()[&pipeline];
    let phase = constants[2];
    log(&format!(
        "phase {phase} hooks {has_hooks} pipeline {serial}"
    ));
}
