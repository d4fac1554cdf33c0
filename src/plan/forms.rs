//! What each variant needs, and the forms of the tuned scan that are worth trying.
//! shaders/scan/scan_config.hlsli describes the parameters.

use super::axes::{Compiler, Op, Scan, Scope, Type};
use super::case::{Code, Work};
use super::limits::{Feature, Limits};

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
}

/// Why this code can't be built for this work, or run on this device.
pub fn obstacle(code: Code, work: &Work, limits: &Limits) -> Option<String> {
    let arithmetic = |scan: Scan| {
        if work.compiler == Compiler::Shaderc {
            if work.ty == Type::U64 {
                return Some("shaderc has no 64-bit subgroup arithmetic; use DXC".into());
            }
            if scan != Scan::Reduce && !work.op.adds() && work.op != Op::Mul {
                return Some(format!("shaderc has no native {} scan; use DXC", work.op));
            }
        }
        let wide = (work.ty == Type::U64).then_some(Feature::ExtendedTypes);
        limits
            .lack(&[Feature::Arithmetic])
            .or_else(|| limits.lack(wide.as_slice()))
    };
    let shuffle = || limits.lack(&[Feature::Shuffle]);
    let ballot = || limits.lack(&[Feature::Ballot]);
    match code {
        Code::Native if work.op == Op::Ballot && work.scope == Scope::Subgroup => ballot(),
        Code::Native if work.op == Op::Ballot => ballot().or_else(|| arithmetic(work.scan)),
        Code::Native => arithmetic(work.scan),
        Code::Emulated => shuffle(),
        Code::Tuned(form) => match form.lanes {
            Lanes::Predicated | Lanes::Masked | Lanes::Select => shuffle(),
            Lanes::Native => arithmetic(work.scan),
            Lanes::Ballots => ballot(),
        }
        .or_else(|| match form.across? {
            Across::Tree | Across::Rake => shuffle(),
            Across::Native => arithmetic(Scan::Reduce),
        }),
        // What a user's kernel needs is known once it is compiled.
        Code::Custom(_) => None,
    }
}

/// The forms that can run, with the likeliest winner first.
pub fn candidates(work: &Work, limits: &Limits) -> Vec<Form> {
    let (scans, ballots) = (work.scan != Scan::Reduce, work.op == Op::Ballot);
    let adds_words = work.op.adds() && work.ty.is_integer_word();
    let avoids_selects = scans && (adds_words || work.op.is_idempotent());
    // A lane's count takes one ballot for each of its bits, so few bits beat the shuffles.
    let lanes = useful([
        (Lanes::Ballots, ballots && work.items < 4),
        (Lanes::Native, !scans),
        (Lanes::Predicated, scans && adds_words),
        (Lanes::Masked, avoids_selects),
        (
            Lanes::Select,
            !avoids_selects || work.scope == Scope::Subgroup,
        ),
        (Lanes::Native, scans),
        (Lanes::Ballots, ballots && (4..16).contains(&work.items)),
    ]);
    let ordered = scans && work.items > 1;
    let steered = ordered && adds_words && work.items >= 8;
    let orders = useful([
        (None, !ordered),
        (Some(Order::Balanced), steered),
        (Some(Order::TotalFirst), ordered),
        (Some(Order::ScanFirst), ordered),
        (Some(Order::Pairs), steered && work.items >= 16),
    ]);
    let shared = work.scope == Scope::Workgroup;
    let acrosses = useful([
        (None, !shared),
        (Some(Across::Native), shared),
        (Some(Across::Tree), shared),
        (Some(Across::Rake), shared && work.ty != Type::U64),
    ]);

    let mut forms = Vec::new();
    for lanes in lanes {
        // Steering adds pays only once the lanes are cheap too.
        let pays = |order: &&Option<Order>| {
            matches!(lanes, Lanes::Predicated | Lanes::Masked)
                || !matches!(order, Some(Order::Balanced | Order::Pairs))
        };
        for &order in orders.iter().filter(pays) {
            forms.extend(acrosses.iter().map(|&across| Form {
                lanes,
                order,
                across,
            }));
        }
    }
    forms.retain(|&form| obstacle(Code::Tuned(form), work, limits).is_none());
    forms
}

fn useful<T, const N: usize>(choices: [(T, bool); N]) -> Vec<T> {
    choices
        .into_iter()
        .filter_map(|(choice, useful)| useful.then_some(choice))
        .collect()
}
