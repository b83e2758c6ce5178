//! Runs controllers and rules, for a game whose `game.json` asks for them.

use crate::app::{Config, Context, Game, Phase};
use crate::graphics::Sprite;
use crate::graphics::animation::Animator;
use crate::json::{Failed, Faults, Position};
use crate::logic::{self, Controller, Counter, Logic, Readout, Rule, Then};
use crate::physics::{Body, Collider};
use crate::world::{Entity, LOGIC_COMPONENTS};

/// They are optional so that other games pay no memory for them, and keep these common names for themselves.
pub(in crate::app) fn register(game: &mut Game, faults: &Faults<'_>) -> Result<(), Failed> {
    if let Some(name) = game.registry.component_names().find(|name| LOGIC_COMPONENTS.contains(name)) {
        let message =
            format_args!("`logic` adds the component {name:?}, and the game's code has one of that name");
        return Err(faults.report(Config::FILE, Position::START, message));
    }
    game.component::<Controller>("controller").system_in(Phase::Decide, "controllers", |cx| steer(cx));
    game.component::<Counter>("counter")
        .component::<Readout>("readout")
        .paint_entities(logic::paint_readouts);
    game.component::<Logic>("logic").system_in(Phase::React, "rules", |cx| run_rules(cx));
    Ok(())
}

fn steer(cx: &Context) {
    for (controller, body, sprite, animator) in
        &mut cx.query::<(&mut Controller, Option<&mut Body>, Option<&mut Sprite>, Option<&mut Animator>)>()
    {
        let Some(body) = body else {
            cx.warnings.once("controller", |f| f.write_str("a `controller` moves nothing without a `body`"));
            continue;
        };
        let steered = controller.steer(body, cx.input());
        if steered.jumped && !controller.jump_sound.is_none() {
            cx.play_sound(controller.jump_sound);
        }
        if let Some(sprite) = sprite.filter(|_| controller.flip && steered.way.x != 0.0) {
            sprite.flip_x = steered.way.x < 0.0;
        }
        if let Some(animator) = animator {
            let mut clips = steered.clips.iter().map(|&clip| clip.into());
            let clip = clips.find(|&clip| cx.assets.clip(animator.animations, clip).is_some());
            animator.play = clip.unwrap_or(animator.play);
        }
    }
}

fn run_rules(cx: &Context) {
    logic::note_touches(cx);
    for (entity, Logic { rules, age_ticks }) in &mut cx.query::<(Entity, &mut Logic)>() {
        for rule in rules.iter_mut() {
            for done in 0..rule.tick(*age_ticks, |rule| holds(cx, entity, rule)) {
                // Acting for one touch may have used up what the next would need.
                if done == 0 || holds(cx, entity, rule) {
                    act(cx, entity, &rule.then);
                }
            }
        }
        *age_ticks = age_ticks.saturating_add(1);
    }
}

/// The conditions that a rule cannot answer by itself.
fn holds(cx: &Context, entity: Entity, rule @ Rule { when, .. }: &Rule) -> bool {
    let is_pressed =
        |action| if rule.repeats() { cx.input().held(action) } else { cx.input().pressed(action) };
    let is_in_range = || {
        let owner = logic::find_counter(cx, (&cx.assets, &cx.warnings), entity, when.counter);
        let range = when.at_least.unwrap_or(i32::MIN)..=when.at_most.unwrap_or(i32::MAX);
        owner.and_then(|owner| cx.get::<Counter>(owner)).is_some_and(|counter| range.contains(&counter.value))
    };
    let is_cleared = || cx.query::<&Collider>().iter().all(|collider| collider.layer != when.none_left);
    cx.contains(entity)
        && (when.press.is_none() || cx.assets.text(when.press).is_some_and(is_pressed))
        && (when.none_left.is_none() || is_cleared())
        && (when.at_least.or(when.at_most).is_none() || is_in_range())
}

fn act(cx: &Context, entity: Entity, then: &Then) {
    if then.add != 0
        && let Some(owner) = logic::find_counter(cx, (&cx.assets, &cx.warnings), entity, then.counter)
        && let Some(mut counter) = cx.get_mut::<Counter>(owner)
    {
        counter.add(then.add);
    }
    if !then.sound.is_none() {
        cx.play_sound(then.sound);
    }
    if !then.spawn.is_none() {
        // A spawn that is not scattered leaves the random numbers alone, so that adding an effect changes no play.
        let scatter = |size| if size == 0.0 { 0.0 } else { cx.random().between(-0.5..0.5) * size };
        let offset = then.scatter.map(scatter);
        // A spawn that fails is logged.
        _ = cx.spawn_at(then.spawn, cx.position(entity).unwrap_or_default() + offset);
    }
    if !then.signal.is_none() {
        cx.signal(entity, then.signal);
    }
    if !then.move_to.is_none() {
        let of_entity = cx.find(then.move_to).and_then(|goal| cx.position(goal));
        match of_entity.or_else(|| Some(cx.terrain().object(then.move_to)?.position())) {
            Some(position) => cx.teleport(entity, position),
            None => cx.warnings.once(("move_to", then.move_to.hash()), |f| {
                let name = cx.assets.text(then.move_to).unwrap_or_default();
                write!(f, "a rule cannot `move_to` {name:?}: no entity or object has that name")
            }),
        }
    }
    then.scene.into_iter().for_each(|action| cx.perform(action));
    if then.despawn {
        cx.despawn(entity);
    }
}
