//! A live input that can be given up while it is silent.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use crate::interrupt;

/// The capacity of a pipe on Linux.
const CHUNK_BYTES: usize = 1 << 16;
/// Enough to keep both threads at work. The bound keeps a fast writer from filling the memory.
const CHUNKS_AHEAD: usize = 4;
/// How often a silent input is checked for a signal. A person does not notice this delay.
const PATIENCE: Duration = Duration::from_millis(100);

/// Reads a pipe on a thread of its own, since a signal does not end a read that is blocked.
///
/// After a signal, reading fails. A plain end would pass a half-written line off as a whole one.
pub(crate) struct Feed {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Feed {
    /// `open` runs on that thread too, since opening a FIFO waits for its writer.
    pub(crate) fn new<R: Read>(
        open: impl FnOnce() -> io::Result<R> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        thread::Builder::new().spawn(move || {
            if let Err(error) = open().and_then(|input| pump(input, &sender)) {
                // If nobody is reading any more, nobody needs the error.
                sender.send(Err(error)).ok();
            }
        })?;
        Ok(Self { chunks, chunk: Cursor::default() })
    }

    /// Waits for the next chunk, which is empty at the end of the input.
    fn next_chunk(&self) -> io::Result<Vec<u8>> {
        loop {
            let has_ended = match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => return chunk,
                Err(cause) => cause == RecvTimeoutError::Disconnected,
            };
            if has_ended && self.is_within_line() {
                // Ctrl-C also kills the writer, and its end may be noticed before the signal is.
                thread::sleep(PATIENCE);
            }
            if interrupt::has_come() {
                return Err(io::Error::other(interrupt::TOO_EARLY));
            }
            if has_ended {
                return Ok(Vec::new());
            }
        }
    }

    fn is_within_line(&self) -> bool {
        self.chunk.get_ref().last().is_some_and(|&byte| byte != b'\n')
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk = Cursor::new(self.next_chunk()?);
        }
        self.chunk.read(buffer)
    }
}

/// Passes the input on until it ends, a signal comes, or nobody reads any more.
fn pump(mut input: impl Read, chunks: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    while !interrupt::has_come() {
        let len = match input.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            other => other?,
        };
        if len == 0 || chunks.send(Ok(buffer[..len].to_vec())).is_err() {
            break;
        }
    }
    Ok(())
}
