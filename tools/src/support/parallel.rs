//! Independent pieces of work on a given number of threads.

use indicatif::ProgressBar;
use parking_lot::Mutex;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Threads that each keep a `T`, such as an engine, from one piece of work to the next.
pub(crate) struct Crew<T> {
    pool: ThreadPool,
    tools: Vec<Mutex<T>>,
}

impl<T: Send> Crew<T> {
    /// A thread for each of `tools`.
    pub(crate) fn new(tools: Vec<T>) -> Result<Self, ThreadPoolBuildError> {
        /// Room for the deepest search.
        const STACK_BYTES: usize = 16 << 20;
        let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        Ok(Self {
            pool: builder.num_threads(tools.len()).build()?,
            tools: tools.into_iter().map(Mutex::new).collect(),
        })
    }

    /// The results in the order of `items`. Each one moves `bar` on.
    pub(crate) fn map<I: Send, R: Send>(
        &self,
        items: impl IntoParallelIterator<Item = I> + Send,
        bar: &ProgressBar,
        work: impl Fn(&mut T, I) -> R + Sync,
    ) -> Vec<R> {
        let each = |item| {
            let thread = rayon::current_thread_index().expect("this runs in the pool");
            let result = work(&mut self.tools[thread].lock(), item);
            bar.inc(1);
            result
        };
        self.pool
            .install(|| items.into_par_iter().map(each).collect())
    }
}
