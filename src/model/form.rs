//! The forms of the tuned scan. shaders/scan/scan_config.hlsli describes the parameters.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Lanes {
    Predicated,
    Masked,
    Select,
    Native,
    Ballots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    ScanFirst,
    TotalFirst,
    Balanced,
    Pairs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Across {
    Tree,
    Native,
    Rake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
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
        let parts: Vec<_> = [Some(self.lanes.to_string()), order, across]
            .into_iter()
            .flatten()
            .collect();
        parts.join(".")
    }

    /// Its name as a case of its own.
    pub fn variant_name(&self) -> String {
        format!("tuned.{}", self.name())
    }
}
