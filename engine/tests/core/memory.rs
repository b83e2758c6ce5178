use brimful_engine::memory::{Arena, Bytes, Limit, Region, Shortfall, Stack};
use proptest::prelude::*;
use std::alloc::Layout;

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn an_arena_gives_aligned_separate_ranges_up_to_its_capacity(
        capacity in 0usize..3000,
        rounds in prop::collection::vec(prop::collection::vec((0usize..200, 0u32..9), 0..40), 1..4),
    ) {
        let mut arena = Arena::new(Region::Frame, capacity).unwrap();
        let mut peak = 0;
        for requests in rounds {
            let mut ranges: Vec<std::ops::Range<usize>> = Vec::new();
            for (size, shift) in requests {
                let before = arena.usage().used;
                match arena.alloc_layout(Layout::from_size_align(size, 1 << shift).unwrap()) {
                    Ok(start) => {
                        let range = start.addr().get()..start.addr().get() + size;
                        prop_assert_eq!(range.start % (1 << shift), 0);
                        prop_assert!(ranges.iter().all(|other| other.end <= range.start || range.end <= other.start));
                        ranges.extend(Some(range).filter(|range| !range.is_empty()));
                        let span = ranges.iter().map(|range| range.end).max().unwrap_or(0) - ranges.iter().map(|range| range.start).min().unwrap_or(0);
                        prop_assert!(span <= arena.usage().used && arena.usage().used <= capacity);
                    }
                    Err(shortfall) => {
                        prop_assert!(shortfall.needed > capacity && shortfall.needed < before + size.next_multiple_of(1 << shift) + (1 << shift));
                        prop_assert_eq!(arena.usage().used, before);
                    }
                }
            }
            peak = peak.max(arena.usage().used);
            arena.reset();
            prop_assert_eq!((arena.usage().used, arena.usage().peak), (0, peak));
        }
    }

    #[test]
    fn a_stack_keeps_what_is_below_a_mark(steps in prop::collection::vec((0u8..4, 0usize..40), 0..80)) {
        let mut stack = Stack::new(Region::Sprites, 500).unwrap();
        let (mut bytes, mut words, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for (fill, (step, len)) in (1u8..).zip(steps) {
            let top = stack.mark().bytes();
            match step {
                0 => match stack.push_slice(&vec![fill; len]) {
                    Ok(span) => bytes.push((span, vec![fill; len])),
                    Err(shortfall) => prop_assert_eq!((shortfall.needed, stack.mark().bytes()), (top + len, top)),
                },
                1 => match stack.push_zeroed::<u64>(len) {
                    Ok(span) => words.push(span),
                    Err(shortfall) => prop_assert_eq!(shortfall.needed, top.next_multiple_of(8) + len * 8),
                },
                2 => marks.push((stack.mark(), bytes.len(), words.len())),
                _ => if let Some((mark, byte_spans, word_spans)) = marks.pop() {
                    stack.rewind(mark);
                    bytes.truncate(byte_spans);
                    words.truncate(word_spans);
                    prop_assert_eq!(stack.mark(), mark);
                },
            }
            prop_assert!(stack.mark().bytes() <= 500);
            prop_assert!(bytes.iter().all(|(span, expected)| stack.get(*span) == expected));
            prop_assert!(words.iter().all(|&span| stack.get(span).iter().all(|&word| word == 0)));
        }
    }

    #[test]
    fn a_size_copied_from_a_message_is_enough(bytes in 0usize..1 << 30) {
        let Bytes(read) = serde_json::from_value(Bytes(bytes).to_string().into()).unwrap();
        prop_assert!(read >= bytes && read <= bytes + bytes / 99 + 1);
    }
}

#[test]
fn an_arena_holds_exactly_what_was_declared_although_bumpalo_rounds_up() {
    let arena = Arena::new(Region::Frame, 65_536).unwrap();
    assert!(arena.alloc_slice(65_536, 0u8).is_ok());
    assert_eq!(arena.alloc(0u8).unwrap_err().needed, 65_537);
    assert!(arena.alloc_slice(usize::MAX, 0u32).is_err());
}

#[test]
#[should_panic(expected = "out of range")]
fn a_released_span_cannot_be_read() {
    let mut stack = Stack::new(Region::Sprites, 64).unwrap();
    let mark = stack.mark();
    let span = stack.push_slice(&[1u8; 8]).unwrap();
    stack.rewind(mark);
    stack.get(span);
}

#[test]
fn a_shortfall_names_the_key_the_cause_and_the_sizes() {
    let shortfall =
        Shortfall { limit: Limit::Region(Region::Sprites), needed: (2048 + 96) << 10, capacity: 2 << 20 };
    let message = shortfall.during("loading \"boss\"").to_string();
    assert_eq!(message, "`memory.sprites` is 96 KiB short loading \"boss\" (needs 2.1 MiB of 2 MiB)");
}
