//! The graph as bytes. docs/methods.md gives the format.
//!
//! Keys are not stored, since they may differ between machines and releases. The reader finds them
//! by playing the moves, and that checks those too.

use std::collections::HashSet;

use nom::Parser;
use nom::multi::count;
use nom::number::complete::{le_i16, le_i32, le_u8, le_u16, le_u32, le_u64};

use super::graph::{Edge, Graph, Node, PROVEN, Steering};
use super::trail::Trail;
use crate::base::envelope::ContainerError;
use crate::search::value::{self, WIN};

const IS_FINAL: u8 = 1;
/// The node behind the edge is stored after this one, and was not stored before.
const LEADS_ON: u8 = 2;

const MALFORMED: ContainerError = ContainerError::Damaged("a node is malformed");

impl Graph {
    /// Appends the nodes behind `root`, depth first. False if there are none.
    pub(crate) fn write(&self, root: u64, out: &mut Vec<u8>) -> bool {
        out.push(self.steering as u8);
        out.extend(self.effort.to_le_bytes());
        let is_fit = |node: &&Node| node.is_whole || self.steering == Steering::Priors;
        let mut pending = Vec::from_iter(self.get(root).filter(is_fit));
        let (has_root, mut seen) = (!pending.is_empty(), HashSet::from([root]));
        while let Some(node) = pending.pop() {
            out.extend((node.edges.len() as u16).to_le_bytes());
            out.extend(
                [node.estimate, node.spread]
                    .map(i16::to_le_bytes)
                    .as_flattened(),
            );
            out.extend([u8::from(node.is_whole), node.scrutinies]);
            for edge in &node.edges {
                let child = self.child(edge).filter(|_| seen.insert(edge.key));
                pending.extend(child);
                out.extend(
                    [edge.place, edge.prior]
                        .map(u16::to_le_bytes)
                        .as_flattened(),
                );
                out.extend(
                    [edge.value, edge.estimate]
                        .map(i16::to_le_bytes)
                        .as_flattened(),
                );
                out.extend(edge.costs.map(i32::to_le_bytes).as_flattened());
                out.extend(edge.work.to_le_bytes());
                out.push(IS_FINAL * u8::from(edge.is_final) + LEADS_ON * u8::from(child.is_some()));
            }
        }
        has_root
    }

    /// Reads what [`Self::write`] gave for the position where `trail` starts.
    pub(crate) fn read(bytes: &[u8], trail: &mut dyn Trail) -> Result<Self, ContainerError> {
        let (mut rest, (steering, effort)) =
            (le_u8::<_, ()>, le_u64).parse(bytes).or(Err(MALFORMED))?;
        let steering = [Steering::Costs, Steering::Priors].get(usize::from(steering));
        let mut graph = Self::default();
        graph.begin(*steering.ok_or(MALFORMED)?, usize::MAX);
        (graph.root, graph.effort) = (trail.key(), effort.min(u64::MAX / 2));
        // The nodes to come: the ply of each one's parent, and the move from there.
        let (mut pending, mut ply) = (vec![None], 0);
        while let Some(next) = pending.pop() {
            if let Some((above, place)) = next {
                (above..ply).for_each(|_| trail.pop());
                trail.push(place);
                ply = above + 1;
            }
            let (node, onward) = read_node(&mut rest, trail, graph.steering)?;
            pending.extend(onward.into_iter().map(|place| Some((ply, place))));
            graph.clock += 1;
            graph.insert(trail.key(), node);
        }
        rest.is_empty().then_some(graph).ok_or(MALFORMED)
    }
}

/// Gives the node at the end of the trail, and the places of the moves whose nodes follow.
fn read_node(
    rest: &mut &[u8],
    trail: &dyn Trail,
    steering: Steering,
) -> Result<(Node, Vec<usize>), ContainerError> {
    let mut head = (le_u16::<_, ()>, le_i16, le_i16, le_u8, le_u8);
    let (after, (length, estimate, spread, is_whole, scrutinies)) =
        head.parse(*rest).or(Err(MALFORMED))?;
    let edge = (
        le_u16::<_, ()>,
        le_u16,
        le_i16,
        le_i16,
        le_i32,
        le_i32,
        le_u32,
        le_u8,
    );
    let (after, records) = count(edge, length.into()).parse(after).or(Err(MALFORMED))?;
    *rest = after;
    let (mut edges, mut onward) = (Vec::new(), Vec::new());
    let mut is_listed = vec![false; trail.count_moves()];
    for (place, prior, value, estimate, up, down, work, flags) in records {
        if is_listed
            .get_mut(usize::from(place))
            .is_none_or(|it| std::mem::replace(it, true))
        {
            return Err(ContainerError::Damaged(
                "a move is not legal in its position",
            ));
        }
        let edge = Edge {
            key: trail.key_after(place.into()),
            costs: [up, down],
            work,
            place,
            prior,
            value,
            estimate,
            busy: 0,
            is_final: flags & IS_FINAL != 0,
        };
        let is_sound = edge.costs.iter().all(|cost| (0..=PROVEN).contains(cost))
            && [value, estimate]
                .iter()
                .all(|&it| i32::from(it).abs() <= WIN)
            && (edge.is_proven() || !edge.is_final)
            && (edge.is_proven()
                || steering == Steering::Costs
                || !value::is_decisive(edge.value()));
        // A search would go on from a move that ends the game, unless it is marked so.
        if !is_sound || (!edge.is_proven() && trail.ends_after(place.into())) {
            return Err(MALFORMED);
        }
        edges.push(edge);
        onward.extend((flags & LEADS_ON != 0).then_some(usize::from(place)));
    }
    let is_whole = is_whole != 0;
    let lacks_moves = steering == Steering::Costs && (!is_whole || is_listed.contains(&false));
    if edges.is_empty() || lacks_moves || value::is_decisive(estimate.into()) || spread < 0 {
        return Err(MALFORMED);
    }
    let node = Node {
        edges: edges.into(),
        estimate,
        spread,
        is_whole,
        scrutinies,
        ..Node::default()
    };
    Ok((node, onward))
}
