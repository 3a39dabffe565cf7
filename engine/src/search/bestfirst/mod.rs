//! Method II repaired: it always works on the leaf that is most likely to change the decision.
//!
//! All threads grow one graph, which is kept from search to search. There are two ways to pick the
//! leaf, and the game's evaluation decides between them.
//!
//! | File | Job |
//! |---|---|
//! | `graph` | The nodes, their memory, and its recycling |
//! | `crew` | The threads, their limits and their reports |
//! | `costs`, `growth` | Picking by cost, for quick evaluations. Leaves get short alpha-beta searches |
//! | `priors` | Picking by a learned prior, for an evaluation that takes as long as such a search |
//! | `file`, `trail`, `unfold` | The graph as bytes, and as a tree for traces |

mod costs;
mod crew;
mod file;
mod graph;
mod growth;
mod priors;
mod trail;
mod unfold;

pub(crate) use costs::Penalty;
pub(crate) use graph::{CERTAIN, Edge, Graph, Steering};
pub(crate) use growth::search;
pub(crate) use priors::{Advice, Adviser, Scrutiny, follow_advice};
pub(crate) use trail::{Trail, trail_from};
