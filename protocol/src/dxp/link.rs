//! A connection that delivers messages on a channel and spaces out the ones it sends.

use std::io::{self, BufReader};
use std::net::{Shutdown, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, bounded};

use super::message::Message;
use super::wire::{self, BadMessage};

/// A peer that has taken no byte for this long is not coming back.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Link {
    stream: TcpStream,
    /// Disconnects when the peer does.
    incoming: Receiver<Result<Message, BadMessage>>,
    pause: Duration,
    /// When the last message went out, unless the peer has spoken since.
    unanswered_since: Option<Instant>,
}

impl Link {
    pub(super) fn open(stream: TcpStream, pause: Duration) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let mut input = BufReader::new(stream.try_clone()?);
        let (sender, incoming) = bounded(4);
        thread::Builder::new().name("input".into()).spawn(move || {
            while let Ok(Some(message)) = wire::read(&mut input)
                && sender.send(message).is_ok()
            {}
        })?;
        Ok(Self {
            stream,
            incoming,
            pause,
            unanswered_since: None,
        })
    }

    /// It is disconnected once the peer is gone. Each message has to go to [`note`](Self::note).
    pub(super) fn incoming(&self) -> &Receiver<Result<Message, BadMessage>> {
        &self.incoming
    }

    pub(super) fn note(&mut self, message: &Result<Message, BadMessage>) {
        if let Ok(message) = message {
            log::debug!("< {}", wire::encode(message));
        }
        self.unanswered_since = None;
    }

    /// Sends a message. That the peer is gone is left for [`incoming`](Self::incoming) to tell.
    pub(super) fn send(&mut self, message: &Message) -> io::Result<()> {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};

        if let Some(sent) = self.unanswered_since {
            thread::sleep(self.pause.saturating_sub(sent.elapsed()));
        }
        log::debug!("> {}", wire::encode(message));
        let result = wire::write(&mut self.stream, message);
        self.unanswered_since = Some(Instant::now());
        result.or_else(|error| match error.kind() {
            BrokenPipe | ConnectionAborted | ConnectionReset => Ok(()),
            _ => Err(error),
        })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // This ends the reading thread. It fails only if the connection is closed already.
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
