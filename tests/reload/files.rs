//! Which files have changed on disk, and what a game reads meanwhile.

use crate::*;
use brimful_host::{GameFiles, Reload, heap_bytes};
use std::fs;
use std::path::Path;

fn kept(folder: &Path) -> GameFiles {
    let files = GameFiles::folder(folder).unwrap().with_cache(None).kept().unwrap();
    files.keep_all();
    files
}

fn changed(files: &GameFiles) -> Vec<String> {
    files.newer().map_or(Vec::new(), |(_, changed)| changed)
}

#[test]
fn a_change_is_found_however_it_was_saved_and_backups_are_not() {
    let folder = dots(1).folder();
    let (files, path) = (kept(folder.path()), |path: &str| folder.path().join(path));
    for backup in
        ["R.json~", ".R.json.swp", "#R.json#", ".#R.json", "R.json.tmp", "R.json___jb_old___", "4913"]
    {
        fs::write(path("archetypes").join(backup), "{").unwrap();
    }
    fs::write(path("archetypes/G.json"), fs::read(path("archetypes/G.json")).unwrap()).unwrap();
    fs::write(path("notes.json"), "{").unwrap();
    assert_eq!(changed(&files), [""; 0]);

    let before = fs::read(path("archetypes/R.json")).unwrap();
    fs::rename(path("archetypes/R.json.tmp"), path("archetypes/R.json")).unwrap();
    fs::remove_file(path("sprites/B.png")).unwrap();
    fs::create_dir_all(path("materials/new")).unwrap();
    fs::write(path("materials/new/glow.json"), "{}").unwrap();
    assert_eq!(changed(&files), ["archetypes/R.json", "materials/new/glow.json", "sprites/B.png"]);
    assert_eq!(files.contents("archetypes/R.json").unwrap(), before);
    assert!(
        files.contents("sprites/B.png").is_ok() && files.paths("sprites").contains(&"sprites/B.png".into())
    );
    assert!(files.folders().contains(&path("materials/new").canonicalize().unwrap()));

    let (newer, _) = files.newer().unwrap();
    assert_eq!((newer.contents("archetypes/R.json").unwrap(), changed(&newer)), (b"{".to_vec(), Vec::new()));
    assert!(newer.contents("sprites/B.png").is_err());
}

#[test]
fn a_file_outside_the_asset_folders_counts_once_the_game_has_read_it() {
    let folder = dots(1).picture("art/tiles.png", &["R"]).picture("art/other.png", &["R"]).folder();
    let files = kept(folder.path());
    files.contents("art/tiles.png").unwrap();
    ["tiles", "other"]
        .into_iter()
        .for_each(|id| fs::write(folder.path().join(format!("art/{id}.png")), "").unwrap());
    assert_eq!(changed(&files), ["art/tiles.png"]);
    assert!(files.folders().iter().any(|folder| folder.ends_with("art")));
}

#[test]
fn the_next_scene_loads_from_the_last_good_files_and_its_faults_are_found_now() {
    let game = dots(1).json("scenes/next.json", json!({"entities": [at("B", 0)]}));
    let folder = game.file("scenes/unfinished.json", "{").folder();
    let (files, path) = (kept(folder.path()), |path: &str| folder.path().join(path));
    let mut console = Console::boot(files.clone(), register).unwrap();
    let mut faults = || {
        let ((newer, changed), config) = (files.newer().unwrap(), console.engine.config().clone());
        let checked =
            Reload::of(&mut console.engine, &files, &register).unwrap().check(&newer, &config, &changed);
        checked.err().unwrap_or_default().to_string()
    };
    fs::remove_file(path("archetypes/G.json")).unwrap();
    assert_eq!(faults(), "");
    fs::remove_file(path("sprites/B.png")).unwrap();
    assert!(faults().starts_with("archetypes/B.json:1:") && !faults().contains("unfinished"), "{}", faults());
    fs::write(path("scenes/next.json"), "{\"entities\": [").unwrap();
    assert!(faults().starts_with("scenes/next.json:1:15"), "{}", faults());

    console.context().replace_scene("next");
    console.change_scene().unwrap();
    assert_eq!(row(&mut console), "B");
}

#[test]
fn a_thousand_reloads_hold_no_more_memory_than_one() {
    let small = json!({"entities": 8, "sprites": 4096, "sound": 0, "scratch": "16 KiB", "scene": "8 KiB", "frame": "8 KiB", "text": 0});
    let scene = |count: usize| {
        let list = (0..1 + count % 2)
            .map(|x| at("R", x as i32))
            .chain([json!({"components": {"sound": {"music": "tune"}}})]);
        format!("{:<400}", json!({"entities": Vec::from_iter(list)}).to_string())
    };
    let tune = |count: usize| {
        let mut tune = kinds::wav(0.1 + count as f32 / 1e4)[..444].to_vec();
        tune[4..8].copy_from_slice(&436u32.to_le_bytes());
        tune[40..44].copy_from_slice(&400u32.to_le_bytes());
        tune
    };
    let folder = dots(2)
        .config("memory", small)
        .file("sounds/tune.wav", tune(0))
        .file("scenes/main.json", scene(0))
        .folder();
    let mut files = kept(folder.path());
    let mut console = Console::boot(files.clone(), register).unwrap();
    let mut held = Vec::with_capacity(1001);
    for count in 1..=1001 {
        fs::write(folder.path().join("scenes/main.json"), scene(count)).unwrap();
        fs::write(folder.path().join("sounds/tune.wav"), tune(count)).unwrap();
        files = files.newer().unwrap().0;
        console.reload(files.clone(), register).unwrap();
        console.run(1);
        held.push(heap_bytes());
    }
    assert_eq!(row(&mut console), "RR");
    assert!(
        held[0] > 0 && held[1000] <= held[0],
        "{} bytes after one, and {} after a thousand",
        held[0],
        held[1000]
    );
}
