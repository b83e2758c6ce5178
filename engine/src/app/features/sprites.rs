//! How a game reaches sprites and their animation.

use crate::app::{Context, Game, Phase};
use crate::assets::{ClipName, Named};
use crate::graphics::animation::{self, Animator, ClipEvent};
use crate::graphics::{self, Sprite};
use crate::world::Entity;

pub(super) fn register(game: &mut Game) {
    game.component::<Sprite>("sprite").paint_entities(graphics::paint_sprites);
    game.component::<Animator>("animator").event::<ClipEvent>("clip_event");
    game.system_in(Phase::Present, "animation", |cx| animation::animate(cx, &cx.assets, &cx.warnings, true));
    game.prepare_scenes(|cx| animation::animate(cx, &cx.assets, &cx.warnings, false));
}

impl Context {
    /// Asks an entity's animator for a clip, which is safe to do every tick. It says whether the entity has an
    /// animator with that clip. A missing clip changes nothing, and is also logged, once.
    ///
    /// # Panics
    /// Inside a query of [`Animator`]. There, set [`Animator::play`].
    #[track_caller]
    pub fn animate<'n>(&self, entity: Entity, clip: impl Into<Named<'n, ClipName>>) -> bool {
        let (clip, Some(mut animator)) = (clip.into(), self.get_mut::<Animator>(entity)) else {
            return false;
        };
        let found = self.assets.clip(animator.animations, clip.id).is_some();
        if found {
            animator.request(&self.assets, clip.id);
        } else {
            animation::warn_of_clip(&self.assets, &self.warnings, animator.animations, clip);
        }
        found
    }
}
