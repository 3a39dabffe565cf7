//! That the search is really best first: no search at the frontier takes much of the budget.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{settings, with_job};
use crate::game::{DrawRules, Game, MoveId, Play};
use crate::games::draughts::evaluation::Evaluation;
use crate::games::draughts::{Draughts, Style, Variant, family};
use crate::network::{FORMAT, Network};
use crate::search::alphabeta::{Explorable, Explorer, Shared, Subject, ThreadData, Window};
use crate::search::bestfirst::{Penalty, search};
use crate::search::tree::Leaf;
use crate::search::value::Value;
use crate::search::{Job, Limits, Report, TreeMemory};

/// Notes the most nodes that one call has made.
struct Watched<'a> {
    inner: Box<dyn Explorer + 'a>,
    most_nodes: &'a AtomicU64,
}

struct Watching<'a>(&'a dyn Explorable, AtomicU64);

impl Explorable for Watching<'_> {
    fn root_moves(&self) -> usize {
        self.0.root_moves()
    }

    fn explorer<'a>(
        &'a self,
        shared: &'a Shared<'a>,
        data: &'a mut ThreadData,
    ) -> Box<dyn Explorer + 'a> {
        Box::new(Watched {
            inner: self.0.explorer(shared, data),
            most_nodes: &self.1,
        })
    }
}

impl Watched<'_> {
    fn watch<R>(&mut self, call: impl FnOnce(&mut dyn Explorer) -> R) -> R {
        let before = self.inner.nodes();
        let result = call(&mut *self.inner);
        self.most_nodes
            .fetch_max(self.inner.nodes() - before, Relaxed);
        result
    }
}

macro_rules! pass_on {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&mut self, $($argument: $kind),*) -> $result {
            self.watch(|inner| inner.$name($($argument),*))
        })*
    };
    (& $($name:ident -> $result:ty;)*) => {
        $(fn $name(&self) -> $result {
            self.inner.$name()
        })*
    };
}

impl Explorer for Watched<'_> {
    pass_on! {
        go_to(path: &[usize]) -> ();
        count_moves() -> usize;
        evaluate() -> Value;
        first_value(place: usize) -> Value;
        search_move(place: usize, window: Window, tried: usize) -> Value;
        leaf(place: usize, most_nodes: u64) -> Leaf;
        test(bar: Value, depth: u8, most_nodes: u64) -> Option<Value>;
        publish() -> (u64, u64);
    }
    pass_on! { &
        replies -> Vec<MoveId>;
        hash_move -> Option<usize>;
        is_aborted -> bool;
        is_out_of_time -> bool;
        nodes -> u64;
        deepest_ply -> usize;
    }

    fn line_key(&self, place: Option<usize>) -> u64 {
        self.inner.line_key(place)
    }
}

/// The report, the most nodes of one search at the frontier, and the bytes of the graph.
fn search_start(nodes: u64, tree_bytes: usize, analyse: bool) -> (Report, u64, usize) {
    let variant = &Variant::all()[0];
    let play = &Play::new(Draughts::<family::Flying>::new(
        variant,
        DrawRules::Federation,
    ));
    let bytes = damka_weights::packed(variant.name).unwrap();
    let (_, contents) = FORMAT.unpack(bytes).unwrap();
    let network =
        Network::decode(&variant.patterns(), FORMAT.version_of(bytes), &contents).unwrap();
    let evaluator = Evaluation::new(&play.game, Some(&network), Style::None, true);
    let subject = Subject {
        play,
        evaluator,
        prober: None,
    };
    let limits = Limits {
        nodes: Some(nodes),
        analyse,
        ..Limits::default()
    };
    let mut trees = TreeMemory::of(tree_bytes);
    let watching = Watching(&subject, AtomicU64::new(0));
    let report = with_job(&limits, &settings(true, 1), &mut trees, |job| {
        search(&watching, Penalty::tuned(), job)
    });
    (report, watching.1.into_inner(), trees.graph.bytes())
}

#[test]
fn no_search_at_the_frontier_takes_more_than_its_share_of_the_budget() {
    for budget in [3_200, 20_000, 300_000] {
        let in_play = search_start(budget, 1 << 20, false).1;
        assert!((budget / 100..=budget / 4).contains(&in_play), "{in_play}");
        let (report, most_nodes, _) = search_start(budget, 1 << 20, true);
        assert!((budget - 50..=budget).contains(&report.nodes));
        assert!((1..=budget / 100).contains(&most_nodes), "{most_nodes}");
    }
}

#[test]
fn with_its_memory_full_it_goes_on_deepening() {
    let (roomy, _, size) = search_start(200_000, 1 << 20, true);
    let (cramped, most_nodes, cramped_size) = search_start(200_000, 2_000, true);
    assert!(cramped_size <= 2_000 && size > 5 * cramped_size, "{size}");
    assert!(cramped.nodes > 199_900 && most_nodes <= 2_000);
    assert!(cramped.depth + 3 >= roomy.depth, "{cramped:?} {roomy:?}");
}

/// Threads come and go in a graph that has room for a few nodes, and the root keeps changing.
#[test]
fn a_tiny_graph_stays_within_its_memory_whatever_the_threads_do() {
    let variant = Variant::named("russian").unwrap();
    let mut play = Play::new(Draughts::<family::Flying>::new(
        variant,
        DrawRules::Federation,
    ));
    let (mut random, mut trees) = (ChaCha8Rng::seed_from_u64(4), TreeMemory::of(6_000));
    for _ in 0..300 {
        if play.outcome().is_some() {
            play.restart(play.game.initial());
        }
        let subject = Subject {
            play: &play,
            evaluator: Evaluation::new(&play.game, None, Style::None, true),
            prober: None,
        };
        let limits = Limits {
            nodes: Some(random.random_range(1..20_000)),
            analyse: true,
            ..Limits::default()
        };
        let mut threads = vec![ThreadData::default(); random.random_range(1..=5)];
        let report = with_job(&limits, &settings(true, 2), &mut trees, |job| {
            let mut progress = |_: &Report| {};
            search(
                &subject,
                Penalty::guessed(3, 40.0),
                Job {
                    threads: &mut threads,
                    progress: &mut progress,
                    ..job
                },
            )
        });
        assert!(trees.graph.bytes() <= 6_000 && trees.graph.is_idle());
        assert_eq!(
            play.line_names(&report.lines[0].moves).len(),
            report.lines[0].moves.len()
        );
        play.advance(MoveId(random.random_range(0..play.legal.len())));
    }
}
