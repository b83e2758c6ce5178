//! Whole files: making them, saving them, and what happens when they change on disk or the editor is killed.

use super::{Outcome, Workspace, path_of};
use crate::document::{Bookmark, Journal, json};
use brimful_engine::app::Config;
use brimful_engine::assets::{AssetKind, MAX_ID_BYTES};
use brimful_engine::memory::{Limit, Shortfall};
use brimful_host::spans;
use serde_json::{Value, json};
use std::path::Path;

const EMPTY_SCENE: &str = "{\n  \"entities\": []\n}\n";

/// Which side of a conflict to go on with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The editor's, which replaces the file at the next save.
    Mine,
    /// The disk's. Undo brings the editor's back.
    Theirs,
}

impl Workspace<'_> {
    /// Keeps a copy of unsaved work below `folder` from now on, and brings back any that an earlier editor left
    /// there, as one step to undo.
    pub fn keep_journal(&mut self, folder: &Path) -> Outcome {
        let game = self
            .document
            .root()
            .map_or(self.stage.engine.config().title.as_str().into(), Path::to_string_lossy);
        let journal = Journal::open(folder, &game);
        let journal =
            journal.map_err(|error| format!("cannot keep unsaved work in {}: {error}", folder.display()))?;
        let edits = journal.recover(&mut self.document);
        // One that cannot be read is not written over.
        let edits = edits.map_err(|error| format!("cannot recover {}: {error}", journal.path().display()))?;
        self.journal = Some(journal);
        if !edits.is_empty() {
            let mut scenes = edits.iter().filter_map(|edit| AssetKind::Scene.id_of(&edit.path));
            let scene =
                scenes.clone().find(|&id| id == self.scene_id).or(scenes.next()).unwrap_or(&self.scene_id);
            let after = Bookmark { scene: scene.into(), ..Bookmark::default() };
            self.commit("Recover unsaved work".into(), edits, after);
            self.news = Some(Ok(
                "Recovered the work that was unsaved when the editor last ended. Undo drops it".into(),
            ));
        }
        self.write_journal();
        Ok(())
    }

    /// Whether the unsaved work would outlast the editor.
    pub(crate) fn is_journalled(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.write(&self.document).is_ok())
    }

    /// Forgets the journal's copy of the unsaved work, for an editor that is about to close.
    pub fn discard(&mut self) {
        if let Some(Err(error)) = self.journal.take().map(|journal| journal.clear()) {
            log::warn!("cannot remove the copy of the unsaved work: {error}");
        }
    }

    /// Writes every file that has changed. One that has also changed on disk is left, and is in conflict.
    pub fn save(&mut self) -> Outcome {
        let paths = Vec::from_iter(self.document.unsaved()).join(", ");
        let saved = self.document.save();
        self.news =
            Some(Ok(if paths.is_empty() { "Nothing has changed".into() } else { format!("Saved {paths}") }));
        self.write_journal();
        saved
    }

    /// Copies the whole game to an empty or new folder, and saves there from now on.
    pub fn save_in(&mut self, folder: &Path) -> Outcome {
        self.document
            .move_to(folder)
            .map_err(|error| format!("cannot save in {}: {error}", folder.display()))?;
        self.save()?;
        self.journal.take().map_or(Ok(()), |journal| self.keep_journal(&journal.folder))
    }

    /// Takes in whatever has changed on disk. A file with unsaved changes is left, and is in conflict.
    pub fn notice_disk(&mut self) {
        let (edits, before) = (self.document.compare_with_disk(), self.scene.take());
        let paths = Vec::from_iter(edits.iter().map(|edit| edit.path.as_str())).join(", ");
        if !edits.is_empty() {
            self.commit(format!("Load {paths} from disk"), edits, self.bookmark());
        }
        self.load(true);
        // A number may mean another entity now.
        let headings = |scene: &crate::Scene| scene.headings().len();
        if before.as_ref().map(headings) != self.scene().map(headings) {
            self.selection.clear();
        }
    }

    /// Ends the conflict over a file.
    pub fn settle(&mut self, path: &str, keep: Keep) -> Outcome {
        let theirs = self.document.settle(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        if keep == Keep::Theirs {
            let after = Bookmark { scene: self.scene_id.clone(), ..Bookmark::default() };
            self.commit(format!("Load {path} from disk"), vec![theirs], after);
        }
        self.write_journal();
        Ok(())
    }

    /// Makes a scene that is empty, or a copy of this one, and shows it.
    pub fn new_scene(&mut self, id: &str, copy: bool) -> Outcome {
        let path = self.new_path(AssetKind::Scene, id)?;
        let newline = self.scene().map_or("\n", |scene| spans::layout(scene.text()).0);
        let text = if copy { self.editable()?.text().to_owned() } else { EMPTY_SCENE.replace('\n', newline) };
        let edit = self.document.rewriting(&path, Some(text.as_bytes()));
        self.commit(
            format!("Make the scene {id}"),
            vec![edit],
            Bookmark { scene: id.into(), ..Bookmark::default() },
        );
        Ok(())
    }

    /// Raises these numbers in `game.json` to a quarter more than is needed.
    pub fn raise_budget(&mut self, shortfalls: &[Shortfall]) -> Outcome {
        let mut text = self.document.object_text(Config::FILE).ok_or("game.json is not well-formed JSON")?;
        for &Shortfall { limit, needed, .. } in shortfalls {
            let amount = needed + (needed / 4).max(4);
            let amount = if let Limit::Region(_) = limit {
                json!(format!("{} KiB", amount.div_ceil(1024)))
            } else {
                json!(amount)
            };
            json::set(&mut text, &Vec::from_iter(limit.to_string().splitn(3, '.')), &amount, &Value::Null);
        }
        let edit = self.document.rewriting(Config::FILE, Some(text.as_bytes()));
        self.commit("Raise the budget".into(), vec![edit], self.bookmark());
        Ok(())
    }

    /// The path for a new asset, if its id is free and would serve as a file's name on any system.
    pub(super) fn new_path(&self, kind: AssetKind, id: &str) -> Result<String, String> {
        let is_odd = |letter: char| letter.is_control() || "\\:*?\"<>|".contains(letter);
        let is_plain = |part: &str| {
            !part.is_empty() && part == part.trim() && !part.starts_with('.') && !part.ends_with('.')
        };
        if let Some(letter) = id.chars().find(|&letter| is_odd(letter)) {
            Err(format!("a name cannot have {letter:?} in it"))
        } else if !id.split('/').all(is_plain) {
            Err("a name cannot be empty, or start or end with a dot or a space".into())
        } else if id.len() + ".json".len() > MAX_ID_BYTES {
            Err("this name is too long".into())
        } else if let Some(other) = self.ids(kind).find(|other| other.to_lowercase() == id.to_lowercase()) {
            Err(format!("the {} {other:?} exists already", kind.name()))
        } else if self.document.files().contents(&path_of(kind, id)).is_ok()
            && !self.document.lacks(&path_of(kind, id))
        {
            Err(format!("the {} {id:?} exists already", kind.name()))
        } else {
            Ok(path_of(kind, id))
        }
    }

    pub(super) fn write_journal(&mut self) {
        if let Some(Err(error)) = self.journal.as_ref().map(|journal| journal.write(&self.document)) {
            self.news = Some(Err(format!("cannot keep a copy of the unsaved work: {error}")));
        }
    }
}
