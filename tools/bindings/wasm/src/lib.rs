//! damka for browsers and Node.js. `package/host.js` is the other side of these imports and exports.

#![cfg(target_family = "wasm")]
#![expect(
    unsafe_code,
    reason = "a module's imports and exports are unsafe to declare"
)]

use std::cell::RefCell;
use std::time::Duration;

use damka_engine::{Control, Host};
use damka_protocol::{Conversation, Options};

const STOP: u32 = 1;
const PONDER_HIT: u32 = 2;

// SAFETY: these match host.js, which touches memory only within the spans that it is given.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn random() -> f64;
    /// The signals that the client has raised. A ponder hit is looked for only if it would matter.
    safe fn signals(is_pondering: bool) -> u32;
    safe fn write(line: *const u8, length: usize);
    safe fn refuse(message: *const u8, length: usize);
    /// Fetches a shipped file, and gives its length, or 0.
    safe fn fetch(name: *const u8, length: usize) -> usize;
    /// Copies what the host holds ready: the client's text, or that file.
    fn take(buffer: *mut u8, length: usize);
}

thread_local! {
    static ENGINE: RefCell<Option<Conversation>> = const { RefCell::new(None) };
}

fn taken(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the buffer has this length.
    unsafe { take(bytes.as_mut_ptr(), length) };
    bytes
}

fn load(name: &str) -> Option<&'static [u8]> {
    let length = fetch(name.as_ptr(), name.len());
    (length > 0).then(|| &*taken(length).leak())
}

fn watch(control: &Control) {
    let raised = signals(control.is_pondering());
    if raised & PONDER_HIT != 0 {
        control.ponder_hit();
    }
    if raised & STOP != 0 {
        control.stop();
    }
}

fn report(result: Result<(), impl ToString>) {
    if let Err(message) = result.map_err(|it| it.to_string()) {
        refuse(message.as_ptr(), message.len());
    }
}

/// Takes the names and values of options, each ended by a zero byte, and makes the engine.
#[unsafe(no_mangle)]
extern "C" fn start(length: usize) {
    damka_engine::install(Host {
        clock: || Duration::from_secs_f64(milliseconds() / 1e3),
        seed: || random().to_bits(),
        load,
    });
    let text = String::from_utf8_lossy(&taken(length)).into_owned();
    let (words, mut options) = (Vec::from_iter(text.split('\0')), Options::default());
    let set = (words.as_chunks().0.iter()).try_for_each(|[name, value]| options.set(name, value));
    report(set.and_then(|()| options.check()));
    ENGINE.set(Some(Conversation::new(
        options,
        |line| write(line.as_ptr(), line.len()),
        watch,
    )));
}

/// Takes some lines, and carries them out.
#[unsafe(no_mangle)]
extern "C" fn send(length: usize) {
    ENGINE.with_borrow_mut(|engine| {
        report(engine.as_mut().map_or(Ok(()), |it| it.send(&taken(length))))
    });
}
