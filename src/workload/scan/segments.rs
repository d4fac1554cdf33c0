//! The serial scan of a run of elements, which starts again at each head.

use super::operator;
use crate::model::axes::Work;
use crate::model::axes::values::Scan;

/// What lies either side of a run, as far as the nearest heads.
#[derive(Clone, Copy)]
pub struct Around {
    pub before: u64,
    pub after: u64,
}

impl Around {
    pub fn nothing(work: &Work) -> Self {
        let identity = operator::identity(work.op, work.ty);
        Self {
            before: identity,
            after: identity,
        }
    }
}

/// Returns the total of the segment that each head ends, and then that of the last. With no `heads`, the run
/// is one segment.
pub fn scan(work: &Work, values: &mut [u64], heads: &[bool], around: Around) -> Vec<u64> {
    let Work { op, ty, scan, .. } = *work;
    let identity = operator::identity(op, ty);
    let ends = (0..heads.len()).filter(|&at| heads[at]);
    let (mut start, mut before) = (0, around.before);
    let mut totals = Vec::new();
    for end in ends {
        totals.push(operator::scan_from(
            op,
            ty,
            scan,
            &mut values[start..end],
            before,
        ));
        (start, before) = (end, identity);
    }
    let last = &mut values[start..];
    let so_far = operator::scan_from(op, ty, scan, last, before);
    let total = operator::join(op, ty, so_far, around.after);
    if scan == Scan::Reduce {
        last.fill(total);
    }
    totals.push(total);
    totals
}
