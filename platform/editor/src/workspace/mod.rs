//! A game that is open for editing, with no window: every edit that the interface offers is a method here.
//!
//! An edit changes the [`Document`], and the engine loads the scene again from that.

mod archetypes;
mod arranging;
mod entities;
mod fields;
mod schema;
mod storage;

pub(crate) use arranging::Movers;
pub use fields::{Inspection, Part};
pub use schema::Schema;
pub use storage::Keep;

use crate::document::{Bookmark, Document, Edit, Journal, Scene, Splice, Step};
use crate::stage::{Register, Stage, Thing, Thumbnails, Trial, Verdict};
use brimful_engine::assets::AssetKind;
use brimful_host::{FaultList, GameFiles, asset_paths};
use std::collections::BTreeSet;

/// An edit that was not made, with the reason for the user. It has changed nothing.
pub type Outcome = Result<(), String>;

/// A game, the scene of it that is shown, and what is selected there.
pub struct Workspace<'a> {
    /// By their number among the [`Workspace::things`]. Edits pass over the objects of maps, which Tiled owns.
    pub selection: BTreeSet<usize>,
    pub(crate) stage: Stage<'a>,
    pub(crate) thumbnails: Thumbnails<'a>,
    pub(crate) schema: Schema,
    /// Rises with each load.
    pub(crate) revision: u64,
    /// What the user has not been told yet: a deed, or a failure.
    pub(crate) news: Option<Result<String, String>>,
    document: Document,
    journal: Option<Journal>,
    scene_id: String,
    scene: Option<Scene>,
    /// Of every asset.
    paths: Vec<String>,
}

impl<'a> Workspace<'a> {
    /// Opens a game at `scene`, or else at its first. Only a fault in `game.json` stops it.
    pub fn open(files: GameFiles, register: Register<'a>, scene: Option<&str>) -> Result<Self, FaultList> {
        let mut stage = Stage::new(register, files.clone())?;
        let mut workspace = Self {
            selection: BTreeSet::new(),
            schema: Schema::of_components(stage.engine.context()),
            scene_id: scene.unwrap_or(&stage.engine.config().start).into(),
            stage,
            thumbnails: Thumbnails::new(register, files.clone()),
            revision: 0,
            news: None,
            document: Document::new(files),
            journal: None,
            scene: None,
            paths: Vec::new(),
        };
        workspace.load(true);
        Ok(workspace)
    }

    /// The files, and their history.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The id of the scene that is shown.
    pub fn scene_id(&self) -> &str {
        &self.scene_id
    }

    /// The scene that is shown, unless its file is missing or is not well-formed.
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    /// The scene's entities in the order of its file, and then the objects of its maps.
    pub fn things(&self) -> &[Thing] {
        &self.stage.things
    }

    /// The id of each asset of a kind, in order.
    pub fn ids(&self, kind: AssetKind) -> impl Iterator<Item = &str> {
        self.paths.iter().filter_map(move |path| kind.id_of(path))
    }

    /// That of a `components` object in this game.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// What an id of this kind could be. A frame or a clip is one of the asset `within`, which must be loaded.
    pub fn choices(&self, kind: AssetKind, within: &str) -> Vec<String> {
        let assets = self.stage.engine.assets();
        let choices: Vec<&str> = match kind {
            AssetKind::Frame => assets.frame_names(within.into()).collect(),
            AssetKind::Clip => {
                assets.clips(within.into()).iter().filter_map(|&clip| assets.text(clip)).collect()
            }
            AssetKind::Name => self.things().iter().filter_map(|thing| assets.text(thing.name)).collect(),
            // A sheet's tags serve as animations.
            AssetKind::Animations => {
                BTreeSet::from_iter(self.ids(kind).chain(self.ids(AssetKind::Sheet))).into_iter().collect()
            }
            _ => self.ids(kind).collect(),
        };
        choices.into_iter().map(String::from).collect()
    }

    /// Shows another scene. Unsaved work in this one stays.
    pub fn switch_scene(&mut self, id: &str) {
        self.go_to(Bookmark { scene: id.into(), ..Bookmark::default() }, false);
    }

    /// Undoes the last edit, in whichever scene it was made, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.travel("Undone", |document| document.undo().map(|step| (step, &step.before)))
    }

    /// Makes the last undone edit again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.travel("Redone", |document| document.redo().map(|step| (step, &step.after)))
    }

    /// Starts the scene as the game would, unsaved changes included.
    pub fn check(&self) -> Verdict {
        self.trial().verdict
    }

    pub(crate) fn trial(&self) -> Trial {
        Trial::run(self.stage.register, self.document.files(), &self.scene_id)
    }

    pub(crate) fn scene_path(&self) -> String {
        path_of(AssetKind::Scene, &self.scene_id)
    }

    /// How many entities the file lists.
    pub(crate) fn listed(&self) -> usize {
        self.scene().map_or(0, |scene| scene.headings().len())
    }

    /// The selected entities that can be edited.
    pub(crate) fn chosen(&self) -> BTreeSet<usize> {
        self.selection.range(..self.listed()).copied().collect()
    }

    /// Drops whatever was previewed.
    pub(crate) fn reload(&mut self) {
        self.load(false);
    }

    fn editable(&self) -> Result<&Scene, String> {
        self.scene()
            .ok_or_else(|| format!("{} cannot be edited until it is well-formed JSON", self.scene_path()))
    }

    fn bookmark(&self) -> Bookmark {
        Bookmark { scene: self.scene_id.clone(), selection: self.selection.clone() }
    }

    /// Changes the scene's file, and selects `selection`.
    fn splice(&mut self, label: String, splices: Vec<Splice>, selection: BTreeSet<usize>) {
        self.commit(
            label,
            vec![Edit::new(self.scene_path(), splices)],
            Bookmark { selection, ..self.bookmark() },
        );
    }

    /// Takes one step of the history, unless it changes nothing.
    fn commit(&mut self, label: String, edits: Vec<Edit>, after: Bookmark) {
        let others_changed = edits.iter().any(|edit| edit.path != self.scene_path());
        let step = Step { label: label.clone(), edits, before: self.bookmark(), after: after.clone() };
        if self.document.take(step) {
            self.news = Some(Ok(format!("Done: {label}")));
            self.write_journal();
        }
        self.go_to(after, others_changed);
    }

    fn travel(&mut self, deed: &str, go: fn(&mut Document) -> Option<(&Step, &Bookmark)>) -> bool {
        let path = self.scene_path();
        let Some((step, bookmark)) = go(&mut self.document) else { return false };
        let (bookmark, others_changed) = (bookmark.clone(), step.edits.iter().any(|edit| edit.path != path));
        self.news = Some(Ok(format!("{deed}: {}", step.label)));
        self.write_journal();
        self.go_to(bookmark, others_changed);
        true
    }

    fn go_to(&mut self, Bookmark { scene, selection }: Bookmark, others_changed: bool) {
        let switched = std::mem::replace(&mut self.scene_id, scene) != self.scene_id;
        self.selection = selection;
        self.load(others_changed || switched);
    }

    /// Unless it is `afresh`, assets stay loaded.
    fn load(&mut self, afresh: bool) {
        self.scene = self.document.text(&self.scene_path()).and_then(Scene::parse);
        let files = self.document.files();
        if afresh {
            self.paths = asset_paths(&files);
            self.paths.retain(|path| !self.document.lacks(path));
            self.stage.reset(files.clone());
            self.thumbnails.reset(files.clone());
        }
        self.stage.show(files, &self.scene_id, self.listed());
        if self.scene.is_none() {
            // What could be read is drawn, but there is no text to go with it.
            self.stage.things.clear();
        }
        self.selection.split_off(&self.listed().max(self.stage.things.len()));
        self.revision += 1;
    }
}

fn path_of(kind: AssetKind, id: &str) -> String {
    format!("{}/{id}.json", kind.folder_and_endings().0)
}

/// Such as `3 entities`.
pub(crate) fn counted(count: usize) -> String {
    if count == 1 { "1 entity".into() } else { format!("{count} entities") }
}
