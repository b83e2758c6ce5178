//! Timing by a thread's processor time, for jobs too long to escape a busy machine's interruptions.

use crate::Contender;
use rustix::time::{ClockId, clock_gettime};
use std::time::Duration;

/// How long this thread spends running `job`.
pub fn processor_time<T>(job: impl FnOnce() -> T) -> Duration {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).expect("a time after the start");
    let start = now();
    std::hint::black_box(job());
    now() - start
}

impl Contender {
    /// As [`Contender::new`], by processor time. All of `job` must run on the calling thread.
    pub fn long<T>(name: &'static str, mut job: impl FnMut() -> T + 'static) -> Self {
        Self { name, run: Box::new(move || processor_time(&mut job)) }
    }
}
