//! What the engine takes from its surroundings: a clock, fresh seeds, and the shipped files.
//!
//! WebAssembly has none of these, so there the page that runs the engine supplies them.

#[cfg(target_family = "wasm")]
pub use imp::{Host, install};
pub(crate) use imp::{Instant, fresh_seed, shipped_book, shipped_weights};

/// Whether threads can be started.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Whether the user's files can be read.
pub(crate) const HAS_FILES: bool = !cfg!(target_family = "wasm");

#[cfg(not(target_family = "wasm"))]
mod imp {
    use std::hash::{BuildHasher, RandomState};
    pub(crate) use std::time::Instant;

    pub(crate) use damka_weights::{packed as shipped_weights, packed_book as shipped_book};

    /// A number that cannot be foreseen. The standard library keys this hash by the system's randomness.
    pub(crate) fn fresh_seed() -> u64 {
        RandomState::new().hash_one(())
    }
}

#[cfg(target_family = "wasm")]
mod imp {
    use std::ops::Sub;
    use std::time::Duration;

    use once_cell::sync::OnceCell;

    /// The services of the page.
    pub struct Host {
        /// The time since some fixed moment.
        pub clock: fn() -> Duration,
        /// A random number.
        pub seed: fn() -> u64,
        /// The contents of a file of `damka-weights`, such as `english.book`.
        pub load: fn(&str) -> Option<&'static [u8]>,
    }

    static HOST: OnceCell<Host> = OnceCell::new();

    /// This must precede any other use of the engine. Later calls change nothing.
    pub fn install(host: Host) {
        HOST.get_or_init(|| host);
    }

    fn host() -> &'static Host {
        HOST.get().expect("the binding installs the host first")
    }

    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Instant(Duration);

    impl Instant {
        pub(crate) fn now() -> Self {
            Self((host().clock)())
        }

        pub(crate) fn elapsed(&self) -> Duration {
            Self::now() - *self
        }
    }

    impl Sub for Instant {
        type Output = Duration;

        fn sub(self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }

    pub(crate) fn fresh_seed() -> u64 {
        (host().seed)()
    }

    pub(crate) fn shipped_weights(game: &str) -> Option<&'static [u8]> {
        (host().load)(&format!("{game}.weights"))
    }

    pub(crate) fn shipped_book(game: &str) -> Option<&'static [u8]> {
        damka_weights::BOOKS
            .contains(&game)
            .then(|| (host().load)(&format!("{game}.book")))?
    }
}
