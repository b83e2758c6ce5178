use brimful_engine::app::Pacer;
use std::time::Duration;

fn ticks_per_frame(frames: impl Iterator<Item = Duration>) -> Vec<u32> {
    let mut pacer = Pacer::new(Duration::ZERO);
    frames.map(|now| pacer.advance(now)).collect()
}

#[test]
fn ten_seconds_are_600_ticks_on_any_display() {
    for hertz in [24, 30, 50, 60, 75, 144, 240] {
        let ticks = ticks_per_frame((1..=10 * hertz).map(|frame| Duration::from_secs(frame.into()) / hertz));
        assert_eq!(ticks.iter().sum::<u32>(), 600, "{hertz} Hz");
    }
}

#[test]
fn a_jittery_60_hz_display_gets_one_tick_every_frame() {
    let frames =
        (1..600u64).map(|frame| Duration::from_secs(frame) / 60 + Duration::from_micros(frame * 7919 % 3000));
    assert!(ticks_per_frame(frames).iter().all(|&ticks| ticks == 1));
}

#[test]
fn drawn_time_moves_evenly_at_144_hz() {
    let (mut pacer, mut ticks) = (Pacer::new(Duration::ZERO), 0);
    let drawn = (1..200).map(|frame| {
        ticks += pacer.advance(Duration::from_secs(frame) / 144);
        ticks as f32 + pacer.blend()
    });
    assert!(drawn.collect::<Vec<_>>().windows(2).all(|pair| (pair[1] - pair[0] - 60.0 / 144.0).abs() < 1e-3));
}

#[test]
fn a_stall_is_not_made_up_for() {
    let stalled = Duration::from_secs(3600);
    assert_eq!(ticks_per_frame((0..3).map(|frame| stalled + Duration::from_secs(frame) / 60)), [5, 1, 1]);
}
