//! How a game reaches particles, timers, tweens and menus.

use crate::app::{Context, Game, Phase};
use crate::assets::SoundRef;
use crate::effects::{self, Menu, MenuEvent, MenuEventKind, MenuItem, SceneAction};
use crate::effects::{Timer, TimerEnded, Tween, TweenEnded};
use crate::graphics::particles::{self, Emitter};
use crate::world::Entity;

pub(super) fn register(game: &mut Game) {
    game.component::<Timer>("timer").event::<TimerEnded>("timer_ended");
    game.component::<Tween>("tween").event::<TweenEnded>("tween_ended");
    game.component::<Menu>("menu").component::<MenuItem>("menu_item").event::<MenuEvent>("menu");
    game.component::<Emitter>("emitter").paint_last(particles::paint_particles);
    game.system_in(Phase::Decide, "menus", run_menus);
    game.system_in(Phase::Simulate, "timers", |cx| effects::run_timers(cx));
    game.system_in(Phase::Simulate, "tweens", |cx| effects::run_tweens(cx, &cx.history));
    game.system_in(Phase::Present, "effects", |cx| present(cx, 1));
    game.prepare_scenes(|cx| present(cx, 0));
    game.draw(|view, canvas| effects::paint_menu_values(canvas, view.stage, view.assets));
}

fn present(cx: &Context, ticks: u16) {
    effects::start_tweens(cx);
    effects::arrange_menus(cx, &cx.history);
    particles::run_emitters(cx, ticks);
    if cx.debug.shows_effects() {
        effects::outline_effects(cx, cx.projection(), &cx.debug);
    }
}

fn run_menus(cx: &mut Context) {
    for (entity, menu) in &mut cx.query::<(Entity, &mut Menu)>() {
        let Menu { cancel, move_sound, choose_sound, .. } = *menu;
        effects::run_menu(cx, &cx.assets, (cx.input(), cx.projection()), (entity, menu), |event| {
            let (action, sound) = match event.kind {
                MenuEventKind::Chosen => {
                    (cx.get::<MenuItem>(event.item).and_then(|item| item.action), choose_sound)
                }
                MenuEventKind::Cancelled => (cancel, SoundRef::NONE),
                MenuEventKind::Moved | MenuEventKind::Adjusted => (None, move_sound),
            };
            if !sound.is_none() {
                cx.play_sound(sound);
            }
            action.into_iter().for_each(|action| cx.perform(action));
            // A full queue is in the ledger.
            _ = cx.send(event);
        });
    }
}

impl Context {
    /// Changes scene, or quits, when the tick ends.
    pub fn perform(&self, action: SceneAction) {
        match action {
            SceneAction::Replace(scene) => self.replace_scene(scene),
            SceneAction::Push(scene) => self.push_scene(scene),
            SceneAction::Pop => self.pop_scene(),
            SceneAction::Restart(scene) => self.restart(scene),
            SceneAction::Quit => self.quit(),
        }
    }
}
