//! Neither the editor's work nor anyone else's is lost.

use crate::*;
use brimful_editor::Keep;
use std::fs;
use tempfile::TempDir;

struct Folder {
    game: TempDir,
    journals: TempDir,
}

impl Folder {
    fn new() -> Self {
        Self { game: yard().folder(), journals: TempDir::new().unwrap() }
    }

    fn open(&self) -> Workspace<'static> {
        let mut workspace = open(GameFiles::folder(self.game.path()).unwrap());
        workspace.keep_journal(self.journals.path()).unwrap();
        workspace
    }

    /// With the last crate moved, as in [`mine`].
    fn edited(&self) -> Workspace<'static> {
        let mut workspace = self.open();
        workspace.selection = [2].into();
        workspace.move_by(Vec2::X).unwrap();
        workspace
    }

    fn scene(&self) -> String {
        fs::read_to_string(self.game.path().join(MAIN)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.game.path().join(path), text).unwrap();
    }
}

fn mine() -> String {
    YARD.replace("48", "49")
}

fn theirs() -> String {
    YARD.replace("-8", "-9")
}

#[test]
fn a_change_on_disk_shows_where_nothing_is_unsaved() {
    let folder = Folder::new();
    let mut workspace = folder.edited();
    workspace.save().unwrap();
    folder.write(MAIN, &theirs()[..40]);
    workspace.notice_disk();
    assert!(workspace.scene().is_none());
    folder.write(MAIN, &theirs());
    folder.write("archetypes/prop.json", r#"{"components": {"sprite": {"layer": 9}}}"#);
    workspace.notice_disk();
    assert_eq!((origins(&workspace)[1], workspace.things()[0].layer), ([16.0, 7.0], 9));
    assert_eq!(workspace.document().unsaved().chain(workspace.document().conflicts()).count(), 0);
    while workspace.undo() {}
    assert_eq!(text(&workspace, MAIN), YARD);
}

#[test]
fn a_change_on_disk_is_replaced_only_when_asked_even_if_nobody_noticed_it() {
    let folder = Folder::new();
    let mut workspace = folder.edited();
    folder.write(MAIN, &theirs());
    assert_eq!(workspace.save(), Err("cannot save scenes/main.json: it has changed on disk".into()));
    workspace.notice_disk();
    assert_eq!((folder.scene(), text(&workspace, MAIN)), (theirs(), mine()));
    assert_eq!(Vec::from_iter(workspace.document().conflicts()), [MAIN]);

    workspace.settle(MAIN, Keep::Mine).unwrap();
    workspace.save().unwrap();
    assert_eq!(folder.scene(), mine());
}

#[test]
fn taking_the_disks_side_can_be_undone() {
    let folder = Folder::new();
    let mut workspace = folder.edited();
    folder.write(MAIN, &theirs());
    workspace.notice_disk();
    workspace.settle(MAIN, Keep::Theirs).unwrap();
    assert_eq!((text(&workspace, MAIN), workspace.document().unsaved().count()), (theirs(), 0));
    workspace.undo();
    assert_eq!(text(&workspace, MAIN), mine());
}

#[test]
fn a_scene_that_goes_from_the_disk_stays_in_the_editor() {
    let folder = Folder::new();
    let mut workspace = folder.open();
    fs::remove_file(folder.game.path().join(MAIN)).unwrap();
    workspace.notice_disk();
    assert_eq!(workspace.things().len(), 3);
    workspace.settle(MAIN, Keep::Mine).unwrap();
    workspace.save().unwrap();
    assert_eq!(folder.scene(), YARD);
}

#[test]
fn a_new_file_does_not_replace_one_that_someone_has_made_meanwhile() {
    let folder = Folder::new();
    let mut workspace = folder.open();
    workspace.new_scene("next", false).unwrap();
    folder.write("scenes/next.json", YARD);
    assert!(workspace.save().is_err());
    assert_eq!(fs::read_to_string(folder.game.path().join("scenes/next.json")).unwrap(), YARD);
}

#[test]
fn unsaved_work_outlasts_the_editor_until_it_is_saved_or_discarded() {
    let folder = Folder::new();
    let mut first = folder.edited();
    first.new_scene("next", true).unwrap();
    // An editor that is still running keeps its work to itself.
    assert_eq!(folder.open().document().unsaved().count(), 0);
    drop(first);

    let mut second = folder.open();
    assert_eq!(
        [text(&second, MAIN), text(&second, "scenes/next.json"), folder.scene()],
        [mine(), mine(), YARD.into()]
    );
    second.discard();
    drop(second);
    assert_eq!(folder.open().document().unsaved().count(), 0);

    folder.edited().save().unwrap();
    folder.write(MAIN, YARD);
    assert_eq!(text(&folder.open(), MAIN), YARD);
}

#[test]
fn recovered_work_does_not_replace_what_has_changed_since() {
    let folder = Folder::new();
    drop(folder.edited());
    folder.write(MAIN, &theirs());
    let mut workspace = folder.open();
    assert_eq!(Vec::from_iter(workspace.document().conflicts()), [MAIN]);
    assert!(workspace.save().is_err());
    assert_eq!((folder.scene(), text(&workspace, MAIN)), (theirs(), mine()));
}

#[test]
fn a_built_in_game_is_saved_as_a_copy_in_an_empty_folder() {
    let (folder, mut workspace) = (Folder::new(), selecting([2]));
    workspace.move_by(Vec2::X).unwrap();
    assert!(workspace.save().is_err() && workspace.save_in(folder.game.path()).is_err());
    let copy = folder.journals.path().join("copy");
    workspace.save_in(&copy).unwrap();
    let reopened = open(GameFiles::folder(&copy).unwrap());
    assert_eq!((text(&reopened, MAIN), reopened.check()), (mine(), Default::default()));
}
