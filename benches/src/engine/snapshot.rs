//! Taking and restoring a snapshot of 10,000 entities, beside copying their live bytes out and back.

use crate::games::Folder;
use crate::{Contender, Race};
use brimful_engine::prelude::*;
use brimful_host::gather_faults;
use serde_json::json;
use std::hint::black_box;

const ENTITIES: usize = 10_000;

/// An entity's components, and the creation number and set of pools that the world keeps for it.
const LIVE_BYTES_EACH: usize =
    size_of::<Transform>() + size_of::<Sprite>() + size_of::<u32>() + size_of::<u64>();

pub fn race() -> Race {
    let mut console = Folder::new([480, 270], json!({"entities": 16384})).boot(|_| {});
    for index in 0..ENTITIES {
        let components = (Transform::at(Vec2::splat(index as f32)), Sprite::default());
        console.context().world.spawn(components).expect("room for them all");
    }
    let mut snapshot = console.engine.new_snapshot().expect("room for a snapshot");
    let ours = Contender::new("Brimful", move || {
        console.engine.snapshot(&mut snapshot);
        gather_faults(|faults| console.engine.restore(&snapshot, &mut console.target, faults))
            .expect("its own snapshot");
    });

    let [mut live, mut copy] = [1, 2].map(|byte| vec![byte; ENTITIES * LIVE_BYTES_EACH]);
    let memcpy = Contender::new("memcpy", move || {
        black_box(&mut copy).copy_from_slice(black_box::<&[u8]>(&live));
        black_box(&mut live).copy_from_slice(black_box(&copy));
    });
    Race { ours, peers: vec![memcpy] }
}
