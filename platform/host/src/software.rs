//! The software rasteriser with a screen buffer of its own. A large frame is shared between threads, which
//! take bands of it from a queue, so that a slow or late one holds nobody up.

use brimful_engine::platform::{Color, DrawList, Screen};
use brimful_framebuffer::{Level, Rasteriser};
use std::{num::NonZero, sync::Mutex};

/// A thread is started for every so many pixels of the screen.
const PIXELS_PER_THREAD: usize = 200_000;

/// More would only wait for memory.
const MOST_THREADS: usize = 8;

/// A frame is shared if it takes about as long as clearing this many pixels, which is several times as long
/// as waking a thread.
const LEAST_SHARED_WORK: usize = 2_000_000;

/// Even a small quad takes as long as clearing this many pixels.
const WORK_PER_QUAD: usize = 600;

/// Each thread's room for plain copies of indexed and swapped textures. Only what is used becomes resident.
const CACHE_BYTES: usize = 1 << 20;

/// Vectors are fastest when they start on a cache line.
const CACHE_LINE_BYTES: usize = 64;

/// Draws lists into a buffer that it reserves once. Drawing makes no heap call.
pub struct SoftwareRenderer {
    /// One for each thread.
    rasterisers: Vec<Rasteriser>,
    /// The screen, after enough padding to align it.
    buffer: Vec<Color>,
    padding: usize,
}

impl SoftwareRenderer {
    /// Reserves a buffer for `screen` and, if it is large, starts threads to help the calling one.
    /// They sleep between frames, last as long as the process, and serve every renderer on that thread.
    pub fn new(screen: Screen) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
        let wanted = (usize::from(screen.width) * usize::from(screen.height) / PIXELS_PER_THREAD).min(cores);
        Self::with_threads(screen, Level::new(), if wanted > 1 { join_pool(wanted) } else { 1 })
    }

    /// Draws on the caller's thread alone, with the instructions of `level`.
    pub fn single_threaded(screen: Screen, level: Level) -> Self {
        Self::with_threads(screen, level, 1)
    }

    fn with_threads(screen: Screen, level: Level, threads: usize) -> Self {
        let pixels = usize::from(screen.width) * usize::from(screen.height);
        let mut buffer = vec![Color::BLACK; pixels + CACHE_LINE_BYTES / size_of::<Color>()];
        let padding = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE_BYTES / size_of::<Color>();
        buffer.truncate(padding + pixels);
        let rasteriser =
            |_| Rasteriser::new(level, screen.width, screen.height).with_texture_cache(CACHE_BYTES);
        Self { rasterisers: (0..threads).map(rasteriser).collect(), buffer, padding }
    }

    /// Draws one frame in full.
    pub fn draw(&mut self, list: &DrawList<'_>) {
        let pixels = &mut self.buffer[self.padding..];
        let threads = self.rasterisers.len();
        let work = pixels.len() + list.quads.len() * WORK_PER_QUAD;
        if threads == 1 || work < LEAST_SHARED_WORK || rayon_core::current_thread_index().is_none() {
            return self.rasterisers[0].draw(list, pixels);
        }
        let bands =
            usize::from(list.height.div_ceil(self.rasterisers[0].band_rows())).next_multiple_of(threads);
        let rows = usize::from(list.height).div_ceil(bands);
        let queue = Mutex::new((0..).step_by(rows).zip(pixels.chunks_mut(rows * usize::from(list.width))));
        share(&mut self.rasterisers, &|rasteriser| {
            rasteriser.draw_bands(list, &mut std::iter::from_fn(|| queue.lock().ok()?.next()));
        });
    }

    /// The last frame, in rows from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.buffer[self.padding..]
    }
}

/// Makes the calling thread one of a pool, unless it is already, and returns how many threads it can count on.
/// A job given to a pool from outside goes on the heap; from inside, it stays on the stack.
fn join_pool(threads: usize) -> usize {
    if rayon_core::current_thread_index().is_none() {
        let builder =
            rayon_core::ThreadPoolBuilder::new().thread_name(|number| format!("rasteriser {number}"));
        match builder.num_threads(threads).use_current_thread().build() {
            Ok(pool) => {
                // A thread reserves a little memory the first time that it looks for work: let that be now.
                pool.broadcast(|_| rayon_core::yield_now());
                // The calling thread can never leave the pool, so the pool must never stop.
                std::mem::forget(pool);
            }
            Err(error) => {
                log::warn!("drawing on one thread: {error}");
                return 1;
            }
        }
    }
    threads.min(rayon_core::current_num_threads())
}

/// Calls `job` with each rasteriser, on whichever threads are free.
fn share(rasterisers: &mut [Rasteriser], job: &(impl Fn(&mut Rasteriser) + Sync)) {
    if let [only] = rasterisers {
        return job(only);
    }
    let (some, others) = rasterisers.split_at_mut(rasterisers.len() / 2);
    rayon_core::join(|| share(some, job), || share(others, job));
}
