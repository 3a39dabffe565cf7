//! Threads that work beside the calling one.

/// The work of one thread. It is boxed so that starting threads is compiled once, not for each game.
pub(crate) type Work<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs each helper in a thread of its own and `lead` in this one, and waits for them all.
pub(crate) fn with_helpers(helpers: Vec<Work<'_>>, stack_bytes: usize, lead: &mut dyn FnMut()) {
    let ended = crossbeam::scope(|scope| {
        for helper in helpers {
            let builder = scope.builder().stack_size(stack_bytes);
            // If the system refuses a thread, the others do the work.
            let _ = builder.spawn(|_| helper());
        }
        lead();
    });
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}
