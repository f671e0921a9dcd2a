//! Ctrl-C and SIGTERM. SIGHUP is left alone, so that `nohup` can ignore it.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use nqueens::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The last signal, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// A signal has stopped the command.
#[derive(Debug, thiserror::Error)]
#[error("{}{details}", if *.signal == SIGINT as usize { "interrupted" } else { "terminated" })]
pub struct Interrupted {
    signal: usize,
    /// The rest of the message.
    details: String,
}

impl Interrupted {
    pub fn exit_status(&self) -> u8 {
        128 + self.signal as u8
    }

    /// Continues the message, as with `at 12% of n = 23`.
    pub fn saying(self, details: &str) -> Self {
        Interrupted { details: format!(" {details}"), ..self }
    }
}

/// Makes either signal end the process at once, with the status 128 + the signal.
pub fn install() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&EXIT_AT_ONCE))?;
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
        flag::register(signal, Arc::clone(&CANCELLED))?;
    }
    // A limit on file size should be an error to report, as a full disk is.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// From now on a signal only makes [`check`] fail, so that the command can save and report.
pub fn defer() {
    EXIT_AT_ONCE.store(false, SeqCst);
}

/// Does work that may wait for ever, during which a signal ends the process at once.
pub fn without_deferring<T>(work: impl FnOnce() -> T) -> T {
    let before = EXIT_AT_ONCE.swap(true, SeqCst);
    let result = work();
    EXIT_AT_ONCE.store(before, SeqCst);
    result
}

/// A [`Cancel`] that a signal sets off.
pub fn cancel() -> Cancel {
    Arc::clone(&CANCELLED).into()
}

/// Fails if a signal has come.
pub fn check() -> Result<(), Interrupted> {
    match CAUGHT.load(SeqCst) {
        0 => Ok(()),
        signal => Err(Interrupted { signal, details: String::new() }),
    }
}
