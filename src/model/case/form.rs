//! The forms of the tuned scan. shaders/scan/sgb_base.h describes the parameters.

use super::schedule::Schedule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Lanes {
    Predicated,
    Masked,
    Select,
    Native,
    Ballots,
    Sparse,
    /// With `Ballots`, the ways that a sort ranks its keys.
    Atomics,
    Partition,
}

impl Lanes {
    pub fn needs_every_lane(self) -> bool {
        matches!(self, Self::Predicated | Self::Masked | Self::Select)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    ScanFirst,
    TotalFirst,
    Balanced,
    Pairs,
    Packed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Across {
    Tree,
    Native,
    Rake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    /// None below device scope.
    pub schedule: Option<Schedule>,
    pub lanes: Lanes,
    /// None where both orders are the same code.
    pub order: Option<Order>,
    /// None at subgroup scope.
    pub across: Option<Across>,
}

impl Form {
    pub fn name(&self) -> String {
        let order = self.order.map(|order| order.to_string());
        let across = self.across.map(|across| across.to_string());
        let schedule = self.schedule.map(|schedule| schedule.name());
        let parts: Vec<_> = [schedule, Some(self.lanes.to_string()), order, across]
            .into_iter()
            .flatten()
            .collect();
        parts.join(".")
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let (schedule, rest) = Schedule::split_from(name).unzip();
        let mut parts = rest.unwrap_or(name).split('.');
        let form = Self {
            schedule,
            lanes: parts.next()?.parse().ok()?,
            order: parts.clone().find_map(|part| part.parse().ok()),
            across: parts.find_map(|part| part.parse().ok()),
        };
        (form.name() == name).then_some(form)
    }

    /// The form that the library builds for this one. sgb_gather.h says why they can differ.
    pub fn as_built(self) -> Self {
        let across = match (self.lanes, self.across) {
            (Lanes::Predicated, Some(Across::Native)) => Some(Across::Tree),
            (_, across) => across,
        };
        Self { across, ..self }
    }

    /// Lower for a form with less code and fewer tricks in it.
    pub fn intricacy(&self) -> impl Ord + use<> {
        let lanes = match self.lanes {
            Lanes::Native | Lanes::Partition => 0,
            Lanes::Ballots => 1,
            Lanes::Select => 2,
            Lanes::Masked | Lanes::Predicated => 3,
            Lanes::Sparse | Lanes::Atomics => 4,
        };
        let steers_adds = matches!(
            self.order,
            Some(Order::Balanced | Order::Pairs | Order::Packed)
        );
        (lanes, steers_adds, self.across != Some(Across::Native))
    }

    /// Its name as a case of its own.
    pub fn variant_name(&self) -> String {
        format!("tuned.{}", self.name())
    }
}
