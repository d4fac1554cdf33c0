//! The parts of a run that its seed draws.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::products;
use crate::model::axes::{Axes, Work};
use crate::model::case::Case;
use crate::model::program::readback::hash;
use crate::model::settings::Settings;

/// The points of the products that `--always`, `--others` and `--sample` leave, in order. `count` is how many
/// there are.
pub fn works(
    settings: &Settings,
    products: &[Axes],
    count: usize,
    can_run: impl Fn(&Work) -> bool,
) -> Vec<Work> {
    let nth = |index| products::nth(products, index, settings.elements.unwrap_or(1));
    let Some(others) = settings.others() else {
        return indices(settings, count)
            .into_iter()
            .filter_map(nth)
            .collect();
    };
    let all: Vec<_> = (0..count).filter_map(nth).collect();
    let is_named = |at: &usize| settings.always.iter().any(|it| it.admits(&all[*at]));
    let (mut kept, mut rest): (Vec<_>, Vec<_>) = (0..all.len()).partition(is_named);
    Rng::with_seed(settings.seed()).shuffle(&mut rest);
    let runnable = rest.into_iter().filter(|&at| can_run(&all[at]));
    kept.extend(runnable.take(others as usize));
    kept.sort_unstable();
    let drawn = indices(settings, kept.len()).into_iter();
    drawn.map(|at| all[kept[at]]).collect()
}

/// The comparisons that `--sample` draws, or all of them. This is Floyd's algorithm, which
/// never lists a product that may be huge.
pub fn indices(settings: &Settings, comparisons: usize) -> BTreeSet<usize> {
    let wanted = settings.sample.map_or(comparisons, |count| count as usize);
    let mut rng = Rng::with_seed(settings.seed());
    let mut chosen = BTreeSet::new();
    for last in comparisons.saturating_sub(wanted)..comparisons {
        if !chosen.insert(rng.usize(..=last)) {
            chosen.insert(last);
        }
    }
    chosen
}

/// Leaves each case the forms that `--forms` draws. Each piece of work has a draw of its own.
pub fn forms(settings: &Settings, work: &Work, cases: &mut [Case]) {
    let Some(most) = settings.forms else {
        return;
    };
    for case in cases {
        let own = hash(work.id(&case.name).as_bytes()) as u64;
        Rng::with_seed(settings.seed() ^ own).shuffle(&mut case.codes);
        case.codes.truncate(most as usize);
        case.early = case.codes.len();
    }
}
