//! Mutations that keep a file well formed, so that most inputs get past the syntax and into the loaders.

use brimful_engine::world::Random;
use serde_json::Value;

const NUMBERS: &str = "0 1 -1 2 3 7 16 0.5 -0.5 1e-30 1e-45 127 255 256 8192 32767 -32768 65535 65536 16777216 1e9 \
    2147483647 -2147483648 4294967295 4294967296 1e19 18446744073709551615 3e38 -3e38";

/// For `fuzz_mutator!`: changes a few numbers or one JSON value, or else leaves it to libFuzzer.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (mut random, input) = (Random::new(seed.into()), &data[..size]);
    let changed = match random.below(4) {
        0 => None,
        1 => graft(input, &mut random),
        _ => (0..=random.below(3)).try_fold(input.to_vec(), |bytes, _| renumber(&bytes, &mut random)),
    };
    match changed.filter(|changed| changed.len() <= max_size) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn pick<T>(items: impl IntoIterator<Item = T>, random: &mut Random) -> Option<T> {
    let mut items = Vec::from_iter(items);
    (!items.is_empty()).then(|| items.swap_remove(random.below(items.len() as u32) as usize))
}

fn renumber(input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let in_number = |byte: &&u8| b"-.e0123456789".contains(byte);
    let starts = |&at: &usize| b" :=,[\n".contains(&input[at - 1]) && matches!(input[at], b'-' | b'0'..=b'9');
    let start = pick((1..input.len()).filter(starts), random)?;
    let end = start + input[start..].iter().take_while(in_number).count();
    Some([&input[..start], pick(NUMBERS.split(' '), random)?.as_bytes(), &input[end..]].concat())
}

/// Drops, repeats or flips one value, or copies another over it.
fn graft(input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut top: Value = serde_json::from_slice(input).ok()?;
    let other = wander(&mut top, random).clone();
    match (wander(&mut top, random), random.below(3)) {
        (Value::Bool(flag), _) => *flag ^= true,
        (Value::Array(items), 0) => items.extend(pick(items.clone(), random)),
        (Value::Array(items), 1) => _ = items.remove(pick(0..items.len(), random)?),
        (Value::Object(members), 0) => members.extend(pick(other.as_object()?.clone(), random)),
        (Value::Object(members), 1) => _ = members.shift_remove(&pick(members.keys().cloned(), random)?),
        (value, _) => *value = other,
    }
    serde_json::to_vec(&top).ok()
}

fn wander<'v>(value: &'v mut Value, random: &mut Random) -> &'v mut Value {
    let count = value.as_array().map_or(0, Vec::len) + value.as_object().map_or(0, |members| members.len());
    let index = pick(0..count, random).filter(|_| random.below(6) > 0);
    match (value, index) {
        (Value::Array(items), Some(index)) => wander(&mut items[index], random),
        (Value::Object(members), Some(index)) => wander(members.values_mut().nth(index).unwrap(), random),
        (value, _) => value,
    }
}
