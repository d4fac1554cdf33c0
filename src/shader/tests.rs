//! Module inspection, on modules that break their promises. Real ones are built in tests/cli.

use rspirv::spirv::{Capability, GroupOperation, Op as Spv};

use super::inspect::{broken_promise, extensions, needs};
use super::job::{Finish, Promise};
use super::spirv::{edit, encode};
use crate::model::axes::values::{Op, Scan, Type};
use crate::model::device::Feature;

fn module(instructions: &[(Spv, &[u32])]) -> Vec<u32> {
    let words = |&(op, operands): &(Spv, &[u32])| encode(op, operands);
    [
        vec![0x0723_0203, 0x1_0300, 0, 100, 0],
        instructions.iter().flat_map(words).collect(),
    ]
    .concat()
}

fn inclusive_add() -> Vec<u32> {
    module(&[
        (Spv::Capability, &[Capability::Shader as u32]),
        (Spv::Capability, &[Capability::GroupNonUniformBallot as u32]),
        (Spv::Capability, &[5297]),
        (
            Spv::GroupNonUniformIAdd,
            &[1, 2, 3, GroupOperation::InclusiveScan as u32, 4],
        ),
    ])
}

#[test]
fn a_module_that_is_not_what_its_name_says_is_caught() {
    let native = |op, kind| {
        broken_promise(
            &inclusive_add(),
            Promise::Native {
                op,
                ty: Type::U32,
                kind,
            },
        )
    };
    assert_eq!(native(Op::Plus, Scan::Inclusive), None);
    assert!(
        native(Op::Plus, Scan::Exclusive)
            .unwrap()
            .contains("OpGroupNonUniformIAdd")
    );
    assert!(
        native(Op::Min, Scan::Inclusive)
            .unwrap()
            .contains("OpGroupNonUniformUMin")
    );
    for promise in [Promise::ShufflesOnly, Promise::ShufflesAndBallots] {
        let how = broken_promise(&inclusive_add(), promise).unwrap();
        assert!(how.contains("Arithmetic"));
    }
}

#[test]
fn editing_declares_just_the_capabilities_in_use() {
    let partitioned = |module: &[u32]| {
        extensions(module)
            .iter()
            .any(|it| it.ends_with("partitioned"))
    };
    assert!(partitioned(&inclusive_add()));
    let edited = edit(&inclusive_add(), &Finish::default());
    assert_eq!(needs(&edited), Ok(vec![Feature::Arithmetic]));
    assert!(!partitioned(&edited));
}
