//! The loader as an editor uses it: on a scene that may have faults, and on one entity that is not in any file.

use super::{Scene, SceneStack};
use crate::assets::{AssetId, AssetKind, Assets, Name, Origin, SceneRef};
use crate::json::{Document, Failed};
use crate::scene::Loader;
use crate::scene::archetype::Archetypes;
use crate::world::Erased;

impl SceneStack {
    /// Makes `id` the only scene, as far as it can be loaded. Nothing is released, so a second time is quick.
    pub fn sketch(
        &mut self,
        id: &str,
        loader: &mut Loader<'_>,
        make_textures: &dyn Fn(SceneRef, &mut Assets),
    ) {
        let (scene, below) = (SceneRef::new(id), loader.loading.assets.marks());
        loader.world.clear(&[]);
        loader.world.set_top(0);
        // Each failure has been reported, and what follows it can still be shown.
        let _ = loader.loading.assets.label(scene.into(), id, Origin::GAME);
        let look = loader.read_scene(scene.into()).unwrap_or_default();
        loader.scratch.reset();
        make_textures(scene, loader.loading.assets);
        loader.request_reachable();
        let _ = loader.load_requested();
        let _ = loader.populate_maps(scene.into());
        self.0 = [Scene { id: scene, entry: Name::NONE, look, below }].into();
    }
}

impl Loader<'_> {
    /// Gives `each` the components of an entity with this archetype, which may be none, and `components` object.
    pub(crate) fn resolve(
        &mut self,
        archetype: &str,
        components: &[u8],
        each: &mut dyn FnMut(Erased<'_>, &Assets),
    ) -> Result<(), Failed> {
        let (loading, asset) = (&mut self.loading, AssetId::new(AssetKind::Archetype, archetype));
        let document = Document::new("", components, self.scratch, loading.faults)?;
        let mut archetypes =
            Archetypes::new(self.world, self.scratch).map_err(|short| loading.shortfall(asset, short))?;
        if !archetype.is_empty() && loading.note_id(&document, asset.kind, archetype, 0).is_ok() {
            archetypes.start_from(loading, asset);
        }
        let merged = document.read(|value| archetypes.merge_components(loading, value));
        archetypes.draft.components().for_each(|value| each(value, loading.assets));
        merged
    }
}
