//! Whether another program is using the device.

use anyhow::Result;

use super::bench::Bench;
use super::watch::Watch;
use crate::measure::neighbour::{self, Gaps};
use crate::model::device::Kind;
use crate::model::outcome::notice::Notice;

#[derive(Default)]
pub struct Sharing {
    /// What gets between the turns of a neighbour, if the last look found one.
    pub gaps: Option<Gaps>,
    /// The longest sample since the last look.
    pub longest_ns: f64,
    has_looked: bool,
    has_told: bool,
}

/// A CPU's other work shows in its clock, and no dispatch on it is short.
pub fn can_be_seen(bench: &Bench) -> bool {
    bench.limits.kind != Kind::Cpu && bench.reference.clock.is_some()
}

/// Before a comparison. On a calm device, the look after the last one serves.
pub fn look_first(bench: &mut Bench) -> Result<()> {
    if !bench.sharing.has_looked || bench.sharing.gaps.is_some() {
        look(bench)?;
    }
    Ok(())
}

/// After some timing: whether that was done as if alone, and wasn't.
pub fn has_arrived(bench: &mut Bench) -> Result<bool> {
    Ok(bench.sharing.gaps.is_none() && look(bench)?)
}

fn look(bench: &mut Bench) -> Result<bool> {
    if !can_be_seen(bench) {
        return Ok(false);
    }
    let longest_ns = std::mem::take(&mut bench.sharing.longest_ns);
    let found = neighbour::is_present(&mut Watch::for_reference(bench), longest_ns);
    let is_present = found.or_else(|error| error.outcome().map(|_| false))?;
    bench.sharing.gaps = is_present.then(Gaps::default);
    bench.sharing.has_looked = true;
    if is_present && !std::mem::replace(&mut bench.sharing.has_told, true) {
        bench.dispatcher.notices.send(Notice::Neighbour);
    }
    Ok(is_present)
}
