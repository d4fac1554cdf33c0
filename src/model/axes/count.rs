//! Counts as people write them: `16777216`, `16_777_216`, `2^24`, `16M` or `0x1000000`.

pub fn parse(text: &str) -> Result<u64, String> {
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    let whole = |digits: &str| digits.trim().parse::<u64>().ok();
    let value = || {
        if let Some(hex) = plain.strip_prefix("0x") {
            return u64::from_str_radix(hex, 16).ok();
        }
        if let Some((base, exponent)) = plain.split_once('^') {
            return whole(base)?.checked_pow(whole(exponent)?.try_into().ok()?);
        }
        let unit = plain.strip_suffix('i').unwrap_or(&plain);
        [('k', 10), ('m', 20), ('g', 30)]
            .into_iter()
            .find_map(|(suffix, shift)| whole(unit.strip_suffix(suffix)?)?.checked_mul(1 << shift))
            .or_else(|| whole(&plain))
    };
    value().ok_or_else(|| {
        "expected a whole number below 2^64, such as 4096, 2^24, 16M or 16_777_216".into()
    })
}

/// A count from `MIN` to `MAX`.
pub fn within<const MIN: u32, const MAX: u32>(text: &str) -> Result<u32, String> {
    let value = parse(text)?;
    u32::try_from(value)
        .ok()
        .filter(|value| (MIN..=MAX).contains(value))
        .ok_or_else(|| format!("must be from {MIN} to {MAX}"))
}

/// One count of a list. The commas of `1,048,576` would make three of it.
pub fn listed<const MIN: u32, const MAX: u32>(text: &str) -> Result<u32, String> {
    match text.trim().as_bytes() {
        [b'0', b'0'..=b'9', b'0'..=b'9'] => {
            Err("a comma separates two values, so write 100,000 as 100000 or 100_000".into())
        }
        _ => within::<MIN, MAX>(text),
    }
}

/// The short form of a count, which `parse` reads back.
pub fn show(count: u64) -> String {
    if count.is_power_of_two() && count >= 1 << 14 {
        format!("2^{}", count.ilog2())
    } else {
        count.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_spelling_gives_the_same_count() {
        for text in [
            "16777216",
            "16_777_216",
            "2^24",
            "4 ^ 12",
            "16M",
            "16m",
            "16Mi",
            " 16384K",
            "0x1000000",
        ] {
            assert_eq!(parse(text), Ok(1 << 24), "{text}");
        }
    }

    #[test]
    fn nonsense_and_overflow_are_refused() {
        for text in [
            "",
            "-1",
            "1.5",
            "2^64",
            "2^",
            "M",
            "4i",
            "99999999999999G",
            "1,000",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
        assert_eq!(within::<1, 64>("65"), Err("must be from 1 to 64".into()));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn shown_counts_read_back(count in any::<u64>(), shift in 0..64u32) {
            prop_assert_eq!(parse(&show(count)), Ok(count));
            prop_assert_eq!(parse(&show(1 << shift)), Ok(1 << shift));
        }

        #[test]
        fn what_is_accepted_holds_a_digit(text in "[0-9kmgix^_ é-]{0,24}") {
            prop_assert!(parse(&text).is_err() || text.contains(|c: char| c.is_ascii_digit()));
        }
    }
}
