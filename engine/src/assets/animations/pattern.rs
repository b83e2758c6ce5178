//! Chooses frames by a pattern of names, and puts them in the order in which people count.

use core::cmp::Ordering;

/// Each `*` stands for any text. In a pattern with no `*`, the last `#` stands for a number.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let between = |before: &str, after: &str| name.strip_prefix(before)?.strip_suffix(after);
    if let Some((before, rest)) = pattern.split_once('*') {
        let (middle, after) = rest.rsplit_once('*').unwrap_or(("", rest));
        let skip_past = |text: &'_ str| {
            middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1)).is_some()
        };
        return between(before, after).is_some_and(skip_past);
    }
    let number = pattern.rsplit_once('#').and_then(|(before, after)| between(before, after));
    number.is_some_and(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Compares runs of digits by their value, so `2` comes before `10`.
pub(super) fn counting_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Each number as its length and digits without leading zeros, and each other byte by itself.
fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| match piece[0] {
        b'0'..=b'9' => {
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        }
        byte => (byte, 0, piece),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_text_and_a_hash_is_a_number() {
        for (pattern, name, expected) in [
            ("run_*.png", "run_left_1.png", true),
            ("run_#.png", "run_left_1.png", false),
            ("run_#.png", "run_012.png", true),
            ("run_#.png", "run_.png", false),
            ("*/run*", "hero/run 1", true),
            ("a*b*c*d", "acbd", false),
            ("ab*ba", "aba", false),
            ("hero #run *", "hero #run 3", true),
            ("run", "run 1", false),
        ] {
            assert_eq!(matches(pattern, name), expected, "{pattern} and {name}");
        }
    }

    #[test]
    fn numbers_sort_by_value_however_long_they_are() {
        let sorted = ["a", "a01", "a1", "a2", "a2b9", "a2b10", "a10", "a123456789012345678901234", "b0"];
        let mut names = sorted;
        names.reverse();
        names.sort_unstable_by(|a, b| counting_order(a, b));
        assert_eq!(names, sorted);
    }
}
