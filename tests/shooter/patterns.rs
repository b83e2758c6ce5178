//! Guns and waves do what `docs/shooter.md` says that their JSON does.

use crate::range::Range;
use brimful_engine::prelude::*;
use brimful_shooter::Polarity::{self, Ember, Ice};
use brimful_shooter::{Flight, Foe};
use serde_json::{Value, json};

/// The heading and colour of each bullet that a gun at (80, 300) fires in so many ticks.
fn fired(mut gun: Value, ticks: u64) -> Vec<(i32, Polarity)> {
    gun["volley"]["bullet"] = "bullets/small".into();
    let mut range = Range::with(json!({"components": {"transform": {"position": [80, 300]}, "gun": gun}}));
    range.0.run(ticks);
    range.bullets().into_iter().map(|(flight, polarity)| (flight.heading.round() as i32, polarity)).collect()
}

#[test]
fn a_volley_is_a_fan_on_each_of_its_arms() {
    let gun = json!({"every": 9, "volley": {"arms": 2, "count": 3, "spread": 40, "striped": true}});
    assert_eq!(fired(gun, 5), [(-20, Ice), (0, Ice), (20, Ice), (160, Ember), (180, Ember), (200, Ember)]);
}

#[test]
fn bursts_spin_rest_and_alternate() {
    let gun = json!({"every": 0.1, "burst": 2, "rest": 0.5, "spin": 10, "alternate": true});
    assert_eq!(fired(gun.clone(), 36), [(0, Ice), (10, Ice)]);
    assert_eq!(fired(gun, 43), [(0, Ice), (10, Ice), (20, Ember), (30, Ember)]);
}

#[test]
fn an_aimed_gun_points_at_the_ship_unless_that_is_too_near() {
    // The ship settles at (180, 400).
    assert_eq!(fired(json!({"delay": 2, "every": 9, "aimed": true, "mercy": 130}), 125), [(-45, Ice)]);
    assert_eq!(fired(json!({"delay": 2, "every": 9, "aimed": true, "mercy": 150}), 125), []);
}

#[test]
fn a_mirrored_volley_curves_the_other_way() {
    let flight = json!({"heading": 10, "legs": [{"seconds": 0.5, "turn": 60}]});
    assert_eq!(
        fired(json!({"every": 9, "mirror": true, "volley": {"flight": flight}}), 60),
        [(70, Ice), (-70, Ice)]
    );
}

#[test]
fn a_mirrored_wave_comes_from_the_other_side_and_leaves_by_itself() {
    let wave = json!({"foe": "foes/dart", "colors": ["ember", "ice"], "at": 0.5, "every": 0.5, "from": [20, 50],
                      "step": [30, 0], "mirror": true, "flight": {"legs": [{"seconds": 2}, {"speed": 600}]}});
    let mut range = Range::with(json!({"components": {"wave": wave}}));
    let mut foes_after = |ticks| -> Vec<_> {
        range.0.run(ticks);
        let mut foes = range.0.context().query::<(&Transform, &Polarity, With<Foe>, With<Flight>)>();
        foes.iter().map(|(transform, &polarity, ..)| (transform.position.x, polarity)).collect()
    };
    assert_eq!(foes_after(29), []);
    assert_eq!(foes_after(1), [(340.0, Ember)]);
    assert_eq!(foes_after(30), [(340.0, Ember), (310.0, Ice)]);
    assert_eq!(foes_after(200), []);
}
