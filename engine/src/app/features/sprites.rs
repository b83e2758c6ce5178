//! How a game reaches sprites and their animation, and loads and releases them in play.

use crate::app::{Context, Game, Phase};
use crate::assets::{AssetKind, ClipName, MAX_ID_BYTES, Name, Named, Origin};
use crate::graphics::animation::{self, Animator, ClipEvent};
use crate::graphics::{self, Sprite};
use crate::json::{Failed, Faults, Position};
use crate::platform::Files;
use crate::scene::Loader;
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

/// For a scene that needs more pictures than fit at once. What is loaded this way is not part of the state, so
/// a game that restores a save asks for it again.
impl Context {
    /// Loads a picture, a sheet or some animations when this tick ends, by a path such as `sprites/boss.png`.
    /// Asking again does nothing, and a file that fails to load is logged. It says whether the request was taken.
    pub fn load_sprites(&mut self, path: &str) -> bool {
        use AssetKind::{Animations, Image, Sheet};
        let named = AssetKind::of_path(path).filter(|(_, id)| (1..=MAX_ID_BYTES).contains(&id.len()));
        let Some((kind @ (Image | Sheet | Animations), id)) = named else {
            self.warnings.once(path, |f| {
                write!(f, "cannot load {path:?}: expected a path such as \"sprites/boss.png\", or one in animations/")
            });
            return false;
        };
        let wished = self.assets.wish_for(kind, id, Origin { file: path, position: Position::START });
        wished.map_err(|short| self.warnings.shortfall(short, format_args!("asking for {path:?}"))).is_ok()
    }

    /// Marks what is loaded now, or has been asked for, as the point that [`Context::release_sprites`] goes
    /// back to. Marks nest, and end with their scene. It says whether there was room for the mark.
    pub fn mark_sprites(&mut self, mark: &str) -> bool {
        let marked = self.assets.set_mark(Name::new(mark), self.scenes.scenes().len());
        marked
            .map_err(|short| self.warnings.shortfall(short, format_args!("setting the mark {mark:?}")))
            .is_ok()
    }

    /// Releases a mark of the top scene, and all that was loaded or made since. A sprite that still names any of
    /// that draws nothing, and is logged. It says whether there was such a mark, and logs once if not.
    pub fn release_sprites(&mut self, mark: &str) -> bool {
        let released = self.assets.release_to(Name::new(mark), self.scenes.scenes().len());
        if !released {
            self.warnings
                .once(("mark", mark), |f| write!(f, "cannot release {mark:?}: this scene has no such mark"));
        }
        released
    }

    /// Carries out [`Context::load_sprites`]. If any file fails, none is loaded.
    #[inline]
    pub(in crate::app) fn grant_wishes(
        &mut self,
        files: &mut dyn Files,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        if !self.assets.has_wishes() {
            return Ok(());
        }
        self.scratch.reset();
        let mut loader = Loader::new(&mut self.world, &mut self.assets, &mut self.scratch, files, faults);
        let (marks, requested) = loader.loading.request_wishes();
        let loaded = requested.and_then(|()| loader.load_requested());
        loaded.inspect_err(|Failed| self.assets.rewind(marks))
    }
}
