//! Storage in memory, against a simple model.

use brimful_engine::platform::{MemoryStorage, Storage};
use brimful_testkit::heap_calls_in;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

const CAPACITY: usize = 150;

/// What a file takes besides its name and its text.
const OVERHEAD: usize = 8;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn it_holds_what_fits_and_a_write_that_does_not_changes_nothing(
        steps in prop::collection::vec(("[ab]{1,2}", prop::option::weighted(0.8, "[a-z]{0,50}")), 1..30),
    ) {
        let (mut storage, mut model) = (MemoryStorage::fixed(CAPACITY), BTreeMap::<String, String>::new());
        for (name, text) in steps {
            let size = |(name, text): (&String, &String)| OVERHEAD + name.len() + text.len();
            if let Some(text) = text {
                let (needed, mut result) = (model.iter().chain([(&name, &text)]).map(size).sum::<usize>(), Ok(()));
                assert_eq!(heap_calls_in(|| result = storage.write(&name, &mut |out| out.write_str(&text))), 0);
                match needed {
                    ..=CAPACITY => _ = model.insert(name, result.map(|()| text).unwrap()),
                    _ => assert!(result.unwrap_err().to_string().contains(&format!("needs {needed} of {CAPACITY}"))),
                }
            } else {
                assert_eq!(storage.remove(&name).is_ok(), model.remove(&name).is_some());
            }
            let mut names = Vec::new();
            storage.list(&mut |name| names.push(name.to_owned()));
            assert!(names.iter().eq(model.keys()));
            for (name, text) in &model {
                let mut bytes = vec![0; storage.size(name).unwrap() as usize];
                storage.read(name, 0, &mut bytes).unwrap();
                assert_eq!(bytes, text.as_bytes());
            }
        }
    }
}

#[test]
fn one_that_grows_takes_more_than_was_reserved() {
    let mut storage = MemoryStorage::growing(4);
    storage.write("a", &mut |out| write!(out, "{:1000}", "")).unwrap();
    assert_eq!(storage.size("a"), Ok(1000));
}
