//! The time for which a run has been at work.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

/// A run reads its clock many times a second, so a longer gap may be a pause.
const LONGEST_USUAL_GAP: Duration = Duration::from_millis(500);

/// A clock that stands still while the process is paused, as by Ctrl-Z.
pub struct RunClock {
    elapsed: Duration,
    last_reading: Instant,
    last_processor_time: ProcessTime,
}

impl RunClock {
    pub fn start() -> Self {
        RunClock {
            elapsed: Duration::ZERO,
            last_reading: Instant::now(),
            last_processor_time: ProcessTime::now(),
        }
    }

    /// The time since the start. A long gap between two readings counts only as far as the process
    /// used the processor in it.
    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        let processor_time = ProcessTime::now();
        let mut gap = now - self.last_reading;
        if gap > LONGEST_USUAL_GAP {
            gap = gap.min(processor_time.duration_since(self.last_processor_time));
        }
        self.elapsed += gap;
        self.last_reading = now;
        self.last_processor_time = processor_time;
        self.elapsed
    }
}
