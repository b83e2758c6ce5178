//! The stack of scenes, which changes only between ticks.
//!
//! A failed push changes nothing. A failed replace ends at the mark below the old scene.

#[cfg(feature = "tools")]
mod sketch;

use super::Loader;
use super::file::Look;
use crate::assets::{
    AssetId, AssetKind, Assets, MAX_ID_BYTES, Marks, MaterialRef, Name, Named, Origin, Path, SceneRef,
};
use crate::json::{Failed, Position, suggest};
use crate::memory::Arena;
use crate::platform::clipped;
use crate::tiles::Terrain;
use crate::world::{MAX_SCENES, Transform, With, World};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// Marks an entity that is moved to the entry point when a scene is entered at one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traveler {}

type Id = heapless::String<MAX_ID_BYTES>;

/// A scene to enter. It holds copies of its text, since the scene that named it may be released first.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    scene: SceneRef,
    scene_id: Id,
    entry: Name,
    entry_text: Id,
    file: Path,
    position: Position,
}

impl Destination {
    pub fn new(assets: &Assets, scene: Named<'_, SceneRef>, entry: Named<'_, Name>) -> Self {
        let origin = assets.origin(scene.id).unwrap_or(Origin::GAME);
        Self {
            scene: scene.id,
            scene_id: clipped(scene.text.or(assets.text(scene.id)).unwrap_or_default()),
            entry: entry.id,
            entry_text: clipped(entry.text.or(assets.text(entry.id)).unwrap_or_default()),
            file: clipped(origin.file),
            position: origin.position,
        }
    }

    /// Blames any failure to find the scene on `origin`.
    pub fn named_at(self, origin: Origin<'_>) -> Self {
        Self { file: clipped(origin.file), position: origin.position, ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Push(Destination),
    Replace(Destination),
    /// Ends every scene and every persistent entity first.
    Restart(Destination),
    Pop,
}

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub id: SceneRef,
    pub entry: Name,
    pub look: Look,
    /// The heights before it was loaded.
    pub below: Marks,
}

/// One level of the stack, as a save or a snapshot holds it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Place {
    pub scene: SceneRef,
    pub entry: Name,
}

pub(crate) type Places = heapless::Vec<Place, MAX_SCENES>;

#[derive(Debug, Default)]
pub(crate) struct SceneStack(heapless::Vec<Scene, MAX_SCENES>);

impl SceneStack {
    /// From the bottom.
    pub fn scenes(&self) -> &[Scene] {
        &self.0
    }

    /// The grade of the highest scene that is shown and has one.
    pub fn grade(&self) -> MaterialRef {
        let deciding = self.0.iter().rfind(|scene| !scene.look.grade.is_none() || !scene.look.show_below);
        deciding.map_or(MaterialRef::NONE, |scene| scene.look.grade)
    }

    pub fn places(&self) -> Places {
        self.0.iter().map(|scene| Place { scene: scene.id, entry: scene.entry }).collect()
    }

    /// Makes the stack `places`, for state that is about to be put back. Scenes that are already in place stay
    /// loaded. Loading any other empties the world, but for the states in `spared`.
    pub fn reload(
        &mut self,
        places: &[Place],
        destination: &dyn Fn(usize, &Assets) -> Destination,
        spared: &[&str],
        loader: &mut Loader<'_>,
        make_textures: &dyn Fn(SceneRef, &mut Assets),
    ) -> Result<(), Failed> {
        let shared = self.0.iter().zip(places).take_while(|(scene, place)| scene.id == place.scene).count();
        if let Some(lowest) = self.0.get(shared) {
            loader.loading.assets.rewind(lowest.below);
        }
        self.0.truncate(shared);
        for level in shared..places.len() {
            loader.world.clear(spared);
            let to = destination(level, loader.loading.assets);
            self.enter(&to, loader.loading.assets.marks(), loader, make_textures)?;
        }
        self.0.iter_mut().zip(places).for_each(|(scene, place)| scene.entry = place.entry);
        Ok(())
    }

    /// Carries out `change`. `make_textures` runs for a new scene before the assets that it names are loaded.
    pub fn apply(
        &mut self,
        change: &Change,
        loader: &mut Loader<'_>,
        frame: &mut Arena,
        make_textures: &dyn Fn(SceneRef, &mut Assets),
    ) -> Result<(), Failed> {
        let result = match change {
            Change::Push(destination) => {
                self.enter(destination, loader.loading.assets.marks(), loader, make_textures)
            }
            Change::Replace(destination) => self
                .leave(loader, frame)
                .and_then(|below| self.enter(destination, below, loader, make_textures)),
            Change::Restart(destination) => {
                loader.world.all_entities().for_each(|entity| _ = loader.world.despawn(entity));
                self.0.truncate(1);
                loader.world.set_top(0);
                self.leave(loader, frame)
                    .and_then(|below| self.enter(destination, below, loader, make_textures))
            }
            Change::Pop => self.leave(loader, frame).map(drop),
        };
        loader.world.set_top(self.0.len().saturating_sub(1));
        if !self.0.is_empty()
            && (matches!(change, Change::Pop) || (result.is_err() && !matches!(change, Change::Push(_))))
        {
            // Persistent entities have come down a scene, and need their assets there.
            loader.begin_again();
            loader.request_reachable();
            return loader.load_requested().and(result);
        }
        result
    }

    /// Ends the top scene. Its persistent entities stay, at its level.
    fn leave(&mut self, loader: &mut Loader<'_>, frame: &mut Arena) -> Result<Marks, Failed> {
        if let Some(scene) = self.0.pop() {
            loader.world.clear_top();
            loader.release(scene.below, frame)?;
            return Ok(scene.below);
        }
        Ok(loader.loading.assets.marks())
    }

    fn enter(
        &mut self,
        to: &Destination,
        below: Marks,
        loader: &mut Loader<'_>,
        make_textures: &dyn Fn(SceneRef, &mut Assets),
    ) -> Result<(), Failed> {
        if self.0.is_full() {
            let message = format_args!(
                "cannot push {:?}: the stack is at its limit of {MAX_SCENES} scenes",
                to.scene_id
            );
            return Err(loader.loading.faults.report(&to.file, to.position, message));
        }
        let (marks, creation) = (loader.loading.assets.marks(), loader.world.next_creation());
        loader.world.set_top(self.0.len());
        match loader.load_scene(to, make_textures) {
            Ok(look) => self.0.push(Scene { id: to.scene, entry: to.entry, look, below }).map_err(|_| Failed),
            Err(Failed) => {
                loader.world.unspawn_since(creation);
                loader.loading.assets.rewind(marks);
                Err(Failed)
            }
        }
    }
}

impl Loader<'_> {
    fn load_scene(
        &mut self,
        to: &Destination,
        make_textures: &dyn Fn(SceneRef, &mut Assets),
    ) -> Result<Look, Failed> {
        let scene = AssetId { kind: AssetKind::Scene, hash: to.scene.hash() };
        if !to.scene_id.is_empty() {
            let origin = Origin { file: &to.file, position: to.position };
            self.loading
                .assets
                .label(scene, &to.scene_id, origin)
                .map_err(|short| self.loading.shortfall(scene, short))?;
        }
        let look = self.read_scene(scene);
        self.scratch.reset();
        make_textures(to.scene, self.loading.assets);
        self.request_reachable();
        let look = self.load_requested().and(look)?;
        self.populate_maps(scene)?;
        if !to.entry.is_none() {
            self.arrive(to)?;
        }
        Ok(look)
    }

    fn arrive(&mut self, to: &Destination) -> Result<(), Failed> {
        let world: &World = self.world;
        let in_a_map =
            || Terrain::new(world, self.loading.assets).object(to.entry).map(|object| object.position());
        let Some(position) = world.find(to.entry).and_then(|entry| world.position(entry)).or_else(in_a_map)
        else {
            let mut names = world.query::<&Name>();
            let nearest =
                suggest(&to.entry_text, names.iter().filter_map(|&name| self.loading.assets.text(name)));
            let message = format_args!(
                "the scene {:?} has no entity named {:?} to enter at{nearest}",
                to.scene_id, to.entry_text
            );
            return Err(self.loading.faults.report(&to.file, to.position, message));
        };
        for (transform, ()) in &mut world.query::<(&mut Transform, With<Traveler>)>() {
            transform.position = position;
        }
        Ok(())
    }
}
