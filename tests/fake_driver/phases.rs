//! Logs each dispatch of a whole buffer's kernel, as `phase WORD count WORD hooks BOOL address NUMBER`.
//! As in NVIDIA's driver, pipelines with the same code share its address while any of them is alive.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::script::log;

const SPEC_CONSTANT_FALSE: u32 = 3 << 16 | 49;

static MODULES: Mutex<BTreeMap<u64, Vec<u32>>> = Mutex::new(BTreeMap::new());
/// Each live pipeline's code and its address.
static PIPELINES: Mutex<BTreeMap<u64, (Vec<u32>, u32)>> = Mutex::new(BTreeMap::new());

pub fn add_module(module: u64, words: &[u32]) {
    MODULES.lock().unwrap().insert(module, words.into());
}

pub fn add_pipeline(pipeline: u64, module: u64, new_address: u32) {
    let words = MODULES.lock().unwrap()[&module].clone();
    let mut pipelines = PIPELINES.lock().unwrap();
    let alike = pipelines.values().find(|(other, _)| *other == words);
    let address = alike.map_or(new_address, |&(_, address)| address);
    pipelines.insert(pipeline, (words, address));
}

pub fn remove_pipeline(pipeline: u64) {
    PIPELINES.lock().unwrap().remove(&pipeline);
}

pub fn log_phase(pipeline: u64, constants: &[u32]) {
    let (words, address) = &PIPELINES.lock().unwrap()[&pipeline];
    let has_hooks = !words.contains(&SPEC_CONSTANT_FALSE);
    let (count, phase) = (constants[0], constants[2]);
    log(&format!(
        "phase {phase} count {count} hooks {has_hooks} address {address}"
    ));
}
