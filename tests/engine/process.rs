//! A running `damka`, with a deadline on every wait.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, unbounded};

/// Only a hang takes this long, however busy the machine is.
pub(super) const DEADLINE: Duration = Duration::from_secs(120);

/// The executable with all streams piped, and none of the developer's own settings.
pub(super) fn damka(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_damka"));
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("DAMKA_") {
            command.env_remove(name);
        }
    }
    command.args(arguments).stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub(super) struct Engine {
    pub(super) child: Child,
    lines: Option<Receiver<String>>,
}

impl Engine {
    pub(super) fn start(arguments: &[&str]) -> Self {
        Self::spawn(&mut damka(arguments))
    }

    /// Nothing is read from the engine until the first line is asked for.
    pub(super) fn spawn(command: &mut Command) -> Self {
        let child = command.spawn().unwrap();
        Self { child, lines: None }
    }

    /// Sends one or more lines.
    pub(super) fn send(&mut self, text: impl AsRef<[u8]>) {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The next line, or `None` at the end of output.
    pub(super) fn line(&mut self) -> Option<String> {
        let lines = self.lines.get_or_insert_with(|| {
            let output = BufReader::new(self.child.stdout.take().unwrap());
            let (sender, lines) = unbounded();
            thread::spawn(move || {
                output
                    .lines()
                    .all(|line| sender.send(line.unwrap()).is_ok())
            });
            lines
        });
        match lines.recv_timeout(DEADLINE) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
        }
    }

    /// All lines up to and including the next that starts with `prefix`.
    pub(super) fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines = Vec::new();
        while let Some(line) = self.line() {
            let found = line.starts_with(prefix);
            lines.push(line);
            if found {
                return lines;
            }
        }
        panic!("no `{prefix}` after {lines:#?}\n{}", self.stderr());
    }

    /// Sends `text`, and gives the next line that starts with `prefix`.
    pub(super) fn ask(&mut self, text: impl AsRef<[u8]>, prefix: &str) -> String {
        self.send(text);
        self.until(prefix).pop().unwrap()
    }

    /// Closes the input, and gives the remaining output of an engine that then ends cleanly.
    pub(super) fn finish(mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        let lines = std::iter::from_fn(|| self.line()).collect();
        self.assert_exits_quietly();
        lines
    }

    pub(super) fn assert_exits_quietly(&mut self) {
        assert_eq!(self.exit(), (Some(0), String::new()));
    }

    /// Waits for the exit status and stderr.
    pub(super) fn exit(&mut self) -> (Option<i32>, String) {
        let started = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return (status.code(), self.stderr());
            }
            assert!(started.elapsed() < DEADLINE, "the engine does not exit");
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn stderr(&mut self) -> String {
        io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines that start with `prefix`, without it.
pub(super) fn after<'a>(prefix: &str, lines: &'a [String]) -> Vec<&'a str> {
    let rests = lines.iter().filter_map(|line| line.strip_prefix(prefix));
    rests.collect()
}
