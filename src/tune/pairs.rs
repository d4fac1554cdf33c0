//! Chooses among schedules by their two times: in the caches, and cold.

use crate::measure::sampler::{TIE, within};
use crate::measure::stats::{self, THRESHOLD};

/// After a short heat, any whose mean is this near the best could still win.
const CLOSE: f64 = 1.025;
/// It must also be this much faster than the leader in one time. Of 326 close heats on an H100, 110 had such a
/// rival, and longer sampling changed no figure of the others by over 1.5%.
const AHEAD: f64 = 1.005;

/// For a buffer too large for the caches, the two are the same.
#[derive(Clone, Copy)]
pub struct Pair {
    pub warm: f64,
    pub cold: f64,
}

fn near_the_best(factor: f64, times: &[Pair]) -> Vec<usize> {
    let mean = |place: usize| stats::weighted(times[place].warm, times[place].cold);
    within(factor, (0..times.len()).collect(), mean)
}

/// The place of the best mean. Two whose means tie can be 10% apart in each time, and runs should agree on one.
/// So a tie goes to the one that is clearly faster in the caches, then cold, and then to the first.
pub fn best(times: &[Pair]) -> usize {
    let tied = near_the_best(TIE, times);
    let tied = within(1.0 + THRESHOLD, tied, |place| times[place].warm);
    let tied = within(TIE, tied, |place| times[place].cold);
    tied.first().copied().unwrap_or(0)
}

/// Those that could still win, if the leader is in doubt.
pub fn run_off(times: &[Pair]) -> Option<Vec<usize>> {
    let leader = times.get(best(times))?;
    let is_ahead =
        |rival: &Pair| rival.warm * AHEAD < leader.warm || rival.cold * AHEAD < leader.cold;
    let close = near_the_best(CLOSE, times);
    let is_in_doubt = close.iter().any(|&place| is_ahead(&times[place]));
    is_in_doubt.then_some(close)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(times: &[[f64; 2]]) -> Vec<Pair> {
        let pair = |&[warm, cold]: &[f64; 2]| Pair { warm, cold };
        times.iter().map(pair).collect()
    }

    #[test]
    fn the_best_mean_wins_and_the_likelier_of_two_that_are_alike() {
        for (times, winner) in [
            ([[7.05, 9.05], [7.0, 9.0]], 0),
            ([[7.15, 9.0], [7.0, 9.0]], 1),
            ([[12.9, 24.1], [14.2, 21.6]], 0),
            ([[12.9, 28.0], [14.2, 21.6]], 1),
        ] {
            assert_eq!(best(&pairs(&times)), winner, "{times:?}");
        }
    }

    /// These are times from an H100 and an H200, whose means are within 1%.
    #[test]
    fn noise_does_not_swap_two_that_tie_in_the_mean_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (winner, loser) in [
            ([13.14, 24.26], [14.02, 21.49]),
            ([13.01, 23.83], [13.92, 21.40]),
            ([7.0, 9.0], [6.96, 9.36]),
        ] {
            for _ in 0..100 {
                let mut noisy = |pair: [f64; 2]| pair.map(|ns| ns * (0.995 + 0.01 * rng.f64()));
                assert_eq!(best(&pairs(&[noisy(winner), noisy(loser)])), 0);
                assert_eq!(best(&pairs(&[noisy(loser), noisy(winner)])), 1);
            }
        }
    }

    #[test]
    fn there_is_a_run_off_only_if_a_close_rival_is_ahead_in_one_time() {
        let (far, direct) = ([15.0, 26.0], [13.01, 23.83]);
        for (rival, close) in [
            ([13.92, 21.40], Some(vec![1, 2])),
            ([12.9, 23.9], Some(vec![1, 2])),
            ([13.01, 24.5], None),
            ([13.05, 23.9], None),
            ([13.92, 23.83], None),
        ] {
            assert_eq!(run_off(&pairs(&[far, direct, rival])), close, "{rival:?}");
        }
    }
}
