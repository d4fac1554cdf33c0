//! Sets of lanes.

/// It iterates over its lanes, from the lowest.
#[derive(Clone, Copy, Default, Hash, PartialEq)]
pub struct Lanes(u128);

impl Lanes {
    pub fn first(count: u32) -> Self {
        Self(u128::MAX.unbounded_shr(128 - count))
    }

    pub fn only(lane: u32) -> Self {
        Self(1 << lane)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, lane: u32) -> bool {
        self.0 >> lane & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn lowest(self) -> u32 {
        self.0.trailing_zeros()
    }

    pub fn of_ballot(words: [u64; 4]) -> Self {
        let high_first = words.into_iter().rev();
        Self(high_first.fold(0, |lanes, word| lanes << 32 | u128::from(word)))
    }

    /// One of the four words of a ballot.
    pub fn word(self, index: u32) -> u32 {
        self.0.unbounded_shr(32 * index) as u32
    }
}

impl Iterator for Lanes {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let lane = (!self.is_empty()).then(|| self.lowest())?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

impl FromIterator<u32> for Lanes {
    fn from_iter<I: IntoIterator<Item = u32>>(lanes: I) -> Self {
        let lanes = lanes.into_iter().map(Self::only);
        lanes.fold(Self::default(), Self::with)
    }
}
