//! That the search is really best first: no search at the frontier takes much of the budget.

use super::costs::Penalty;
use super::*;
use crate::games::draughts::{Draughts, family};
use crate::search::alphabeta::Memory;
use crate::search::table::Table;
use crate::{Control, DrawRules, GameSpec, Limits, Settings};

/// Notes the most nodes that one call has made.
struct Watched<'a> {
    inner: &'a mut dyn Frontier,
    most_nodes: u64,
}

impl Watched<'_> {
    fn watch<R>(&mut self, call: impl FnOnce(&mut dyn Frontier) -> R) -> R {
        let before = self.inner.nodes();
        let result = call(self.inner);
        self.most_nodes = self.most_nodes.max(self.inner.nodes() - before);
        result
    }
}

impl Frontier for Watched<'_> {
    fn go_to(&mut self, path: &[usize]) {
        self.inner.go_to(path);
    }

    fn count_moves(&mut self) -> usize {
        self.inner.count_moves()
    }

    fn evaluate(&mut self) -> Value {
        self.inner.evaluate()
    }

    fn leaf(&mut self, place: usize, most_nodes: u64) -> Leaf {
        self.watch(|inner| inner.leaf(place, most_nodes))
    }

    fn test(&mut self, bar: Value, depth: u8, most_nodes: u64) -> Option<Value> {
        self.watch(|inner| inner.test(bar, depth, most_nodes))
    }

    fn table_hits(&mut self) -> u64 {
        self.inner.table_hits()
    }

    fn nodes(&self) -> u64 {
        self.inner.nodes()
    }
}

/// The report, the most nodes of one search at the frontier, and the size of the tree.
fn search_start(nodes: u64, arena_bytes: usize) -> (Report, u64, usize) {
    let spec = GameSpec::default();
    let game = Draughts::<family::Flying>::new(spec.variant().unwrap(), DrawRules::Federation);
    let (settings, mut table) = (Settings::default(), Table::tiny());
    let evaluator = game.evaluator(&settings);
    let job = Job {
        limits: &Limits {
            nodes: Some(nodes),
            ..Limits::default()
        },
        settings: &settings,
        handicap: None,
        tables: None,
        control: &Control::new(),
        table: table.begin_search(),
        memories: &mut [Memory::default()],
        progress: &mut |_| {},
    };
    let mut arena = Arena::of(arena_bytes);
    let (report, most_nodes) =
        with_frontier(&Play::new(spec, game), evaluator, job, |inner, job| {
            let mut watched = Watched {
                inner,
                most_nodes: 0,
            };
            let report = growth::grow(&mut watched, job, &mut arena, Penalty::new(3, 40.0));
            (report, watched.most_nodes)
        });
    (report, most_nodes, arena.tree().unwrap().walk().count())
}

#[test]
fn no_search_at_the_frontier_takes_more_than_a_hundredth_of_the_budget() {
    for budget in [3_200, 20_000, 300_000] {
        let (report, most_nodes, _) = search_start(budget, 1 << 20);
        assert!((budget - 50..=budget).contains(&report.nodes));
        assert!((1..=budget / 100).contains(&most_nodes), "{most_nodes}");
    }
}

#[test]
fn with_a_full_arena_it_goes_on_deepening() {
    let (roomy, _, size) = search_start(200_000, 1 << 20);
    let (cramped, most_nodes, cramped_size) = search_start(200_000, 4_000);
    assert!(cramped_size <= 4_000 / 32 && size > 10 * cramped_size);
    assert!(cramped.nodes > 199_900 && most_nodes <= 2_000);
    assert!(cramped.depth + 3 >= roomy.depth, "{cramped:?} {roomy:?}");
}
