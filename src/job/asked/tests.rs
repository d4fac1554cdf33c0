//! The job reader, on damaged text.

use super::file;
use crate::error::Exit;

const JOB: &str = "\
[buffers]
keys = { elements = \"2^10\", type = \"f32\", fill = \"random\", max = 2.5, expect = { sorted = \"keys\" } }
spare = { elements = 1024, fill = { file = \"in\\\\é.bin\" }, expect = \"any-order\" }

[[dispatch]]
shader = \"sort.hlsl\"
entry = \"Sort\"
groups = [4, 2]
set = { count = 1024, light.color = [1, 0.5, 0] }
define = { FAST = true, ITEMS = 4 }
bind = { 1.0 = \"keys\", target = \"spare\" }
";

#[test]
fn it_reads_each_key() {
    let job = file::parse(JOB, "jobs/it.toml".as_ref()).unwrap();
    let (buffers, dispatch) = (job.buffers.unwrap(), &job.dispatches[0]);
    assert_eq!(
        (buffers[0].elements, buffers[0].max),
        (Some(1024), Some(2.5))
    );
    assert_eq!(
        buffers[1].fill,
        Some(super::keys::Fill::File("jobs/in/é.bin".into()))
    );
    assert_eq!(dispatch.groups, [4, 2, 1]);
    assert_eq!(dispatch.define, ["FAST=1", "ITEMS=4"]);
    let pairs = dispatch.set.iter().chain(&dispatch.bind);
    let pairs = Vec::from_iter(pairs.map(|it| format!("{}={}", it.name, it.value)));
    assert_eq!(
        pairs,
        [
            "count=1024",
            "light.color=1,0.5,0",
            "1.0=keys",
            "target=spare"
        ]
    );
}

#[test]
fn damaged_text_is_read_or_refused_as_bad_input() {
    let (mut rng, mut read) = (fastrand::Rng::with_seed(1), 0);
    let whole: Vec<_> = JOB.chars().collect();
    for _ in 0..20_000 {
        let mut letters = whole.clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..letters.len());
            let end = letters.len().min(at + rng.usize(..6));
            let from = rng.usize(..whole.len() - 8);
            letters.splice(at..end, whole[from..][..rng.usize(..8)].iter().copied());
        }
        let text = String::from_iter(letters);
        match file::parse(&text, "it.toml".as_ref()) {
            Ok(_) => read += 1,
            Err(error) => {
                let is_named = error.to_string().starts_with("job it.toml");
                assert!(
                    is_named && Exit::of(&error) == Exit::BadInput,
                    "{text}\n{error}"
                );
            }
        }
    }
    assert!((100..10_000).contains(&read), "{read}");
}
