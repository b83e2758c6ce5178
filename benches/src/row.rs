//! What a benchmark is made of, and how contenders are timed against each other.

use std::time::{Duration, Instant};

/// One way of doing a job.
pub struct Contender {
    /// What the table calls it.
    pub name: &'static str,
    /// Does the job once, and returns the time that counts.
    pub run: Box<dyn FnMut() -> Duration>,
}

impl Contender {
    /// Times the whole of `job`, which should take ten microseconds or more.
    pub fn new<T>(name: &'static str, mut job: impl FnMut() -> T + 'static) -> Self {
        let run = move || {
            let start = Instant::now();
            std::hint::black_box(job());
            start.elapsed()
        };
        Self { name, run: Box::new(run) }
    }
}

/// Brimful and its peers, ready to do the same job.
pub struct Race {
    /// Brimful.
    pub ours: Contender,
    /// At least one other.
    pub peers: Vec<Contender>,
}

impl Race {
    /// Brimful first, then the peers.
    pub fn into_contenders(self) -> Vec<Contender> {
        [self.ours].into_iter().chain(self.peers).collect()
    }
}

/// One line of the table.
pub struct Row {
    /// Written `group/job`, so that a filter can pick either.
    pub name: String,
    /// The least that the fastest peer's time divided by ours should be.
    pub target: f64,
    /// Sets the job up, and panics if the contenders' results differ. Only called for rows that are run.
    pub prepare: Box<dyn Fn() -> Race>,
}

impl Row {
    /// A row from its three parts.
    pub fn new(name: impl Into<String>, target: f64, prepare: impl Fn() -> Race + 'static) -> Self {
        Self { name: name.into(), target, prepare: Box::new(prepare) }
    }
}

/// Each contender's fastest run. They take turns for about `total`, so that a busy spell on the machine
/// slows them all. A turn is at least two runs, so that each also runs with its own data in the cache.
pub fn fastest_times(contenders: &mut [Contender], total: Duration) -> Vec<Duration> {
    const TURN: Duration = Duration::from_millis(15);
    const LEAST_ROUNDS: usize = 3;
    let mut fastest = vec![Duration::MAX; contenders.len()];
    let start = Instant::now();
    for _ in (0..).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < total) {
        for (contender, fastest) in contenders.iter_mut().zip(&mut fastest) {
            let turn = Instant::now();
            for _ in (0..).take_while(|&runs| runs < 2 || turn.elapsed() < TURN) {
                *fastest = (contender.run)().min(*fastest);
            }
        }
    }
    fastest
}
