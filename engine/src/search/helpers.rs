//! The threads that search beside the calling one. They live from move to move.

use crate::base::threads::Work;

#[derive(Debug, Default)]
pub(crate) struct Helpers {
    #[cfg(not(target_family = "wasm"))]
    pool: Option<pool::Pool>,
}

impl Helpers {
    /// Keeps so many threads ready. If the system refuses them, the calling one works alone.
    #[cfg_attr(target_family = "wasm", expect(unused_variables))]
    pub(crate) fn resize(&mut self, threads: usize) {
        #[cfg(not(target_family = "wasm"))]
        if self.pool.as_ref().map_or(0, pool::Pool::threads) != threads {
            self.pool = None;
            self.pool = (threads > 0).then(|| pool::Pool::new(threads)).flatten();
        }
    }

    /// Gives each piece of `work` to a thread, runs `lead` in this one, and waits for them all.
    #[cfg_attr(target_family = "wasm", expect(unused_variables))]
    pub(crate) fn run(&self, work: Vec<Work<'_>>, lead: &mut dyn FnMut()) {
        #[cfg(not(target_family = "wasm"))]
        if let Some(pool) = self.pool.as_ref().filter(|it| it.threads() > 0) {
            return pool.run(work, lead);
        }
        lead();
    }
}

#[cfg(not(target_family = "wasm"))]
mod pool {
    use std::thread::{self, JoinHandle};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use super::Work;

    #[derive(Debug)]
    pub(super) struct Pool {
        /// It is taken only to be dropped.
        pool: Option<ThreadPool>,
        handles: Vec<JoinHandle<()>>,
        process: u32,
    }

    impl Pool {
        pub(super) fn new(threads: usize) -> Option<Self> {
            let mut handles = Vec::new();
            let builder = ThreadPoolBuilder::new().num_threads(threads);
            let builder = builder.spawn_handler(|work| {
                handles.push(thread::Builder::new().spawn(|| work.run())?);
                Ok(())
            });
            Some(Self {
                pool: Some(builder.build().ok()?),
                handles,
                process: std::process::id(),
            })
        }

        /// A process that was forked, as by Python's `multiprocessing`, has none of them.
        pub(super) fn threads(&self) -> usize {
            self.handles.len() * usize::from(self.process == std::process::id())
        }

        pub(super) fn run(&self, work: Vec<Work<'_>>, lead: &mut dyn FnMut()) {
            let pool = self.pool.as_ref().expect("it has not been dropped");
            pool.in_place_scope(|scope| {
                work.into_iter().for_each(|it| scope.spawn(|_| it()));
                lead();
            });
        }
    }

    /// It waits for the threads, since a library may be unloaded as soon as its engine is gone.
    impl Drop for Pool {
        fn drop(&mut self) {
            if self.threads() == 0 {
                return std::mem::forget((self.pool.take(), std::mem::take(&mut self.handles)));
            }
            self.pool = None;
            for handle in self.handles.drain(..) {
                let _ = handle.join();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;
    use std::thread;

    use parking_lot::Mutex;

    use super::*;

    #[test]
    fn the_same_threads_work_side_by_side_on_every_move() {
        let (mut helpers, seen) = (Helpers::default(), &Mutex::new(HashSet::new()));
        let everybody = &Barrier::new(4);
        let mut meet = || {
            everybody.wait();
            seen.lock().insert(thread::current().id());
        };
        for _ in 0..20 {
            helpers.resize(3);
            let work = (0..3).map(|_| -> Work<'_> { Box::new(meet) });
            helpers.run(work.collect(), &mut meet);
        }
        assert_eq!(seen.lock().len(), 4);
    }
}
