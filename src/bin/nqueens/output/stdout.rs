//! Standard output.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::signals;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Leaves standard output to a picture or a record. The results, which would damage that, go to
/// standard error from now on.
pub fn leave_to_file() {
    IS_TAKEN.store(true, Relaxed);
}

/// Buffered standard output, whose errors say where they come from.
pub struct Stdout(BufWriter<Unbuffered>);

impl Stdout {
    pub fn new() -> Self {
        Stdout(BufWriter::with_capacity(1 << 16, Unbuffered))
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)?;
        self.flush()
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct Unbuffered;

impl Write for Unbuffered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        let mut write = || stdout.write_all(bytes).and_then(|()| stdout.flush());
        let written = if IS_TAKEN.load(Relaxed) {
            io::stderr().write_all(bytes)
        } else if is_terminal {
            // A trace must live to restore the terminal.
            write()
        } else {
            // A pipe that nobody empties would hold up a signal for ever.
            signals::without_deferring(write)
        };
        written.map(|()| bytes.len()).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether the reader of standard output has merely seen enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
