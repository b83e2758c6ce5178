//! What Brimful needs from an operating system, short of a window: game folders, decoders, packing, the headless
//! target and the heap guard.

mod atomic;
mod boot;
mod console;
mod content;
mod faults;
mod files;
mod headless;
mod heap;
mod logger;
mod pack;
mod picture;
mod profiler;
mod reload;
mod save_folder;
mod software;
mod sound;
pub mod spans;
mod storage;

pub use atomic::{AtomicFile, write_atomically};
pub use boot::{read_config, reserve, roomier_budget, roomy_budget, shortfalls, with_enough_memory};
pub use console::Console;
pub use content::{asset_paths, content_hash, replay_paths};
pub use faults::{FaultList, gather_faults};
pub use files::GameFiles;
pub use headless::Headless;
pub use heap::{HeapGuard, heap_bytes, heap_calls};
pub use logger::{log_to_stderr, recent_log};
pub use pack::{Progress, pack, pack_folder};
pub use picture::{encode_png, hash_pixels};
pub use profiler::{Profiler, Span};
pub use reload::Reload;
pub use software::SoftwareRenderer;
pub use sound::{WavFile, user_cache};
pub use storage::{PlayerData, TextStream};
