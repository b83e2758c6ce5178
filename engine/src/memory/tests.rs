//! The containers that only the engine uses, each against a simple model.

extern crate std;

use super::{Arena, Columns, Record, Region, Table};
use bytemuck::{Pod, Zeroable};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::vec;
use std::vec::Vec;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Odd([u8; 3]);

impl Record for Odd {
    const TAG: [u8; 4] = *b"odd ";
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Flag(u64);

impl Record for Flag {
    const TAG: [u8; 4] = *b"flag";
}

/// Few keys, so that they repeat. Some share a bucket, and some differ only in their high half.
fn keys() -> impl Iterator<Item = u64> {
    [0, 1, 2, 16, 32, 1 << 32, u64::MAX].into_iter()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_table_finds_the_newest_record_below_its_top(
        capacity in 0usize..900,
        steps in prop::collection::vec((0u8..7, prop::sample::select(Vec::from_iter(keys())), any::<[u8; 3]>()), 0..70),
    ) {
        let mut table = Table::new(Region::Scene, capacity).unwrap();
        let (mut odds, mut flags, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for (step, key, value) in steps {
            let top = table.stack.mark();
            match step {
                0 | 1 => match table.insert(key, Odd(value)) {
                    Ok(_) => odds.push((key, value)),
                    Err(shortfall) => prop_assert!(shortfall.needed > capacity && table.stack.mark() == top),
                },
                2 => flags.extend(table.insert(key, Flag(key)).ok().map(|_| key)),
                3 => _ = table.stack.push_slice(&value),
                4 => if let Some(record) = table.get_mut::<Odd>(key) {
                    record.0 = value;
                    odds.iter_mut().rfind(|odd| odd.0 == key).unwrap().1 = value;
                },
                5 => marks.push((top, odds.len(), flags.len())),
                _ => if let Some((mark, odd_count, flag_count)) = marks.pop() {
                    table.rewind(mark);
                    odds.truncate(odd_count);
                    flags.truncate(flag_count);
                },
            }
            for key in keys() {
                prop_assert_eq!(table.get::<Odd>(key).map(|odd| (key, odd.0)), odds.iter().copied().rfind(|odd| odd.0 == key));
                prop_assert_eq!(table.get::<Flag>(key).map(|flag| flag.0), flags.contains(&key).then_some(key));
            }
            let mut all = [Vec::from_iter(table.iter::<Odd>().map(|(key, odd)| (key, odd.0))), odds.clone()];
            all.iter_mut().for_each(|records| records.sort());
            prop_assert_eq!(&all[0], &all[1]);
        }
    }

    #[test]
    fn columns_keep_the_rows_that_fit_and_name_a_size_for_all(
        capacity in 0usize..600,
        earlier_bytes in 0usize..40,
        rows in prop::collection::vec(any::<([u16; 3], [u8; 5])>(), 0..50),
    ) {
        let fill = |capacity| {
            let arena = Arena::new(Region::Frame, capacity).unwrap();
            let earlier = arena.alloc_slice(earlier_bytes, 7u8).unwrap();
            let mut columns = Columns::new(&arena);
            let room = columns.room();
            rows.iter().for_each(|&(first, second)| columns.push(first, second));
            assert_eq!((columns.len(), columns.room()), (rows.len().min(room), room.saturating_sub(rows.len())));
            let (first, second, fitted) = columns.finish();
            assert!(first.iter().copied().zip(second.iter().copied()).eq(rows.iter().copied().take(room)));
            assert_eq!(earlier, vec![7; earlier_bytes]);
            assert!(fitted.is_err() || rows.len() <= room);
            fitted.map(|()| arena.usage().used).map_err(|shortfall| shortfall.needed)
        };
        let (Ok(needed) | Err(needed)) = fill(earlier_bytes + capacity);
        prop_assert_eq!(fill(needed), Ok(needed));
        if needed > earlier_bytes {
            prop_assert_eq!(fill(needed - 1), Err(needed));
        }
    }
}
