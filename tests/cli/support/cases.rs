//! What a saved case says, and what its scan should give.

use serde_json::Value;

pub fn text<'a>(case: &'a Value, field: &str) -> &'a str {
    case[field].as_str().unwrap_or_default()
}

pub fn number(case: &Value, field: &str) -> usize {
    case[field].as_u64().unwrap() as usize
}

/// A header's comments as one line.
pub fn prose(header: &str) -> String {
    let words = header.split_whitespace().filter(|&word| word != "//");
    words.collect::<Vec<_>>().join(" ")
}

/// The documented scan of one round, for u32 plus and ballot, apart from the program's own.
pub fn plain_scan(case: &Value, input: &[u32]) -> Vec<u32> {
    let (subgroup, items) = (number(case, "subgroup"), number(case, "items"));
    let tile = items * number(case, text(case, "scope"));
    let mut output = vec![0; input.len()];
    for start in (0..input.len()).step_by(tile) {
        let place = |position: usize| match (position / items, position % items) {
            (lane, item) if case["layout"] == "strided" => {
                start + lane / subgroup * subgroup * items + item * subgroup + lane % subgroup
            }
            _ => start + position,
        };
        let mut sum = 0u32;
        for at in (0..tile).map(place) {
            let before = sum;
            sum = sum.wrapping_add(if case["op"] == "ballot" {
                input[at] & 1
            } else {
                input[at]
            });
            output[at] = if case["scan"] == "exclusive" {
                before
            } else {
                sum
            };
        }
        if case["scan"] == "reduce" {
            output[start..start + tile].fill(sum);
        }
    }
    output
}

/// As the manual defines it.
pub fn checksum(words: &[u32]) -> String {
    let terms = (words.iter().zip(0u64..)).map(|(&word, at)| u64::from(word) * (2 * at + 1));
    format!("{:016x}", terms.fold(0, u64::wrapping_add))
}
