//! Times the stages of a job.

use std::sync::Mutex;
use std::time::Instant;

use brisance_host::job::Stage;

/// When each stage began and, with `None`, when the work paused.
#[derive(Default)]
pub struct Stopwatch(Mutex<Vec<(Option<Stage>, Instant)>>);

impl Stopwatch {
    /// Runs `work`, which tells its argument as each stage begins.
    pub fn time<T>(&self, work: impl FnOnce(&(dyn Fn(Stage) + Sync)) -> T) -> T {
        let mark = |stage| self.0.lock().expect("no holder panics").push((stage, Instant::now()));
        let result = work(&|stage| mark(Some(stage)));
        mark(None);
        result
    }

    pub fn seconds(&self, stage: Stage) -> f64 {
        let marks = self.0.lock().expect("no holder panics");
        let laps = marks.windows(2).filter(|lap| lap[0].0 == Some(stage));
        laps.map(|lap| (lap[1].1 - lap[0].1).as_secs_f64()).sum()
    }
}
