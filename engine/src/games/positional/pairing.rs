//! Pairing strategies. If every line can be given two vertices of its own, the defender answers
//! each with the other.

use crate::games::set::Set;

/// Looks for a matching in which each line has two vertices, by augmenting paths.
pub(super) fn exists<const N: usize>(lines: impl Iterator<Item = Set<N>> + Clone) -> bool {
    let (count, vertices) = lines.clone().fold((0, Set::EMPTY), |(count, all), line| {
        (count + 1, all | line)
    });
    if 2 * count > vertices.len() {
        return false;
    }
    let (lines, mut holders) = (Vec::from_iter(lines), vec![None; Set::<N>::CAPACITY]);
    (0..2 * count).all(|nth| provide(&lines, nth / 2, &mut holders, &mut { Set::EMPTY }))
}

/// Gives a line one more vertex, and another to the line that it is taken from.
fn provide<const N: usize>(
    lines: &[Set<N>],
    line: usize,
    holders: &mut [Option<usize>],
    seen: &mut Set<N>,
) -> bool {
    while let Some(vertex) = (lines[line] - *seen).first() {
        *seen = seen.with(vertex);
        let holder = holders[vertex];
        if holder.is_none_or(|other| provide(lines, other, holders, seen)) {
            holders[vertex] = Some(line);
            return true;
        }
    }
    false
}
