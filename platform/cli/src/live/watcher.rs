//! Tells when a game's folder is worth looking at again. What has changed is then found by looking, so it does not
//! matter how an editor saves, or whether an event was lost.

use brimful_host::GameFiles;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A save is often several writes, or several files. It is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(25);

/// A folder that is never quiet is looked at this often.
const PATIENCE: Duration = Duration::from_millis(150);

pub struct Watcher {
    notifier: RecommendedWatcher,
    /// The first and the last event since the last look.
    stirred: Arc<Mutex<Option<[Instant; 2]>>>,
    /// Copies the files that the game has not read yet.
    keeping: JoinHandle<()>,
}

impl Watcher {
    pub fn start(files: &GameFiles) -> anyhow::Result<Self> {
        // The first look finds what has changed since the game read it.
        let stirred = Arc::new(Mutex::new(Some([Instant::now(); 2])));
        let (shared, kept) = (stirred.clone(), files.clone());
        let note = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| is_about_hidden_files(&event))
                && let Ok(mut stirred) = shared.lock()
            {
                stirred.get_or_insert([Instant::now(); 2])[1] = Instant::now();
            }
        };
        // Reading a file is an event too, unless it is left out.
        let notifier =
            RecommendedWatcher::new(note, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let keeping =
            std::thread::Builder::new().name("keeping files".into()).spawn(move || kept.keep_all())?;
        Ok(Self { notifier, stirred, keeping })
    }

    /// Whether it is time to look. It says so once for each save, and makes no heap call.
    pub fn is_due(&mut self) -> bool {
        let is_over =
            |[first, last]: &mut [Instant; 2]| last.elapsed() >= QUIET || first.elapsed() >= PATIENCE;
        self.keeping.is_finished()
            && self.stirred.lock().is_ok_and(|mut stirred| stirred.take_if(is_over).is_some())
    }

    /// Watches every folder that matters to `files`, such as one that has just been made or made again.
    pub fn cover(&mut self, files: &GameFiles) {
        for folder in files.folders() {
            if let Err(error) = self.notifier.watch(&folder, RecursiveMode::NonRecursive)
                && folder.exists()
            {
                return log::warn!("changes in {} will not be seen: {error}", folder.display());
            }
        }
    }
}

/// Such as an editor's swap file, or a trace or a replay that this very run is writing.
fn is_about_hidden_files(event: &notify::Event) -> bool {
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    !event.paths.is_empty() && event.paths.iter().all(|path| path.file_name().is_some_and(is_hidden))
}
