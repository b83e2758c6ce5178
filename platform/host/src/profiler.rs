//! Times the engine's and the game's [profiling scopes](brimful_engine::profile).

use brimful_engine::debug::Listener;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::time::Instant;

static LISTENER: Listener = Listener { begin, end };

thread_local! {
    static RING: RefCell<Option<Ring>> = const { RefCell::new(None) };
}

/// One run of one scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The scope's.
    pub name: &'static str,
    /// Since this thread began to listen.
    pub start_nanos: u64,
    /// How long it took.
    pub nanos: u64,
    /// How many scopes it was inside.
    pub depth: u32,
}

struct Ring {
    began: Instant,
    spans: VecDeque<Span>,
    /// How many there have ever been.
    count: u64,
    depth: u32,
    listeners: usize,
}

/// Listens to the scopes of this thread for as long as it lasts. Listening makes no heap call.
pub struct Profiler {
    taken: u64,
    on_this_thread: PhantomData<*const ()>,
}

impl Profiler {
    /// How many spans wait to be taken, at most. A newer one pushes out the oldest.
    pub const MAX_SPANS: usize = 1 << 16;

    /// Starts listening.
    pub fn start() -> Self {
        LISTENER.install();
        RING.with_borrow_mut(|ring| {
            let ring = ring.get_or_insert_with(|| Ring {
                began: Instant::now(),
                spans: VecDeque::with_capacity(Self::MAX_SPANS),
                count: 0,
                depth: 0,
                listeners: 0,
            });
            ring.listeners += 1;
            Self { taken: ring.count, on_this_thread: PhantomData }
        })
    }

    /// Gives `each` the spans that have ended since the last call, in that order, and says how many were lost.
    pub fn take(&mut self, mut each: impl FnMut(Span)) -> u64 {
        let (count, held) = with_ring(|ring| (ring.count, ring.spans.len() as u64)).unwrap_or_default();
        let (wanted, first) = (std::mem::replace(&mut self.taken, count), count - held);
        // One at a time, so that `each` may have scopes of its own.
        let span = |number: u64| {
            with_ring(|ring| {
                ring.spans.get(number.checked_sub(ring.count - ring.spans.len() as u64)? as usize).copied()
            })?
        };
        (wanted.max(first)..count).filter_map(span).for_each(&mut each);
        first.saturating_sub(wanted)
    }

    /// The time now, as a span gives it.
    pub fn now_nanos(&self) -> u64 {
        with_ring(|ring| ring.now()).unwrap_or_default()
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        with_ring(|ring| ring.listeners -= 1);
        RING.with_borrow_mut(|ring| ring.take_if(|ring| ring.listeners == 0));
    }
}

impl Ring {
    fn now(&self) -> u64 {
        self.began.elapsed().as_nanos() as u64
    }
}

fn with_ring<T>(work: impl FnOnce(&mut Ring) -> T) -> Option<T> {
    RING.with_borrow_mut(|ring| ring.as_mut().map(work))
}

fn begin() -> Option<u64> {
    with_ring(|ring| {
        ring.depth += 1;
        ring.now()
    })
}

fn end(name: &'static str, start_nanos: u64) {
    with_ring(|ring| {
        let nanos = ring.now().saturating_sub(start_nanos);
        if ring.spans.len() == Profiler::MAX_SPANS {
            ring.spans.pop_front();
        }
        (ring.depth, ring.count) = (ring.depth.saturating_sub(1), ring.count + 1);
        ring.spans.push_back(Span { name, start_nanos, nanos, depth: ring.depth });
    });
}
