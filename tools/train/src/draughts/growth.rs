//! Makes a trained network wider, or gives it more phases or patterns, without changing its values.

use damka_engine::training::{BLOCK, Parameters, opponents_input};

/// Puts `old` into `net`, which is larger and random.
pub(super) fn grow(old: &Parameters<f32>, mut net: Parameters<f32>) -> Parameters<f32> {
    let (from, shape) = (*old.shape(), *net.shape());
    for row in 0..shape.rows() {
        let (phase, input) = (
            row / shape.inputs * from.phases / shape.phases,
            row % shape.inputs,
        );
        let old_row = |input| phase * from.inputs + input;
        let [own, opponents] = [input, opponents_input(input, shape.inputs)]
            .map(|input| &old[from.wide][old_row(input) * from.width..][..from.width]);
        widen(
            &mut net[shape.wide][row * shape.width..][..shape.width],
            own,
            opponents,
        );
        net[shape.direct][row] = old[from.direct][old_row(input)];
    }
    widen(
        &mut net[shape.wide_bias],
        &old[from.wide_bias],
        &old[from.wide_bias],
    );
    for (head, earlier) in shape.heads.into_iter().zip(from.heads) {
        // The new units lead nowhere yet.
        net[head.middle].fill(0.0);
        let rows = net[head.middle].chunks_mut(shape.width / 2);
        for (row, source) in rows.zip(old[earlier.middle].chunks(from.width / 2)) {
            row[..source.len()].copy_from_slice(source);
        }
        for (target, source) in [
            (head.middle_bias, earlier.middle_bias),
            (head.top, earlier.top),
            (head.top_bias, earlier.top_bias),
            (head.out, earlier.out),
            (head.out_bias, earlier.out_bias),
            (head.spread, earlier.spread),
            (head.spread_bias, earlier.spread_bias),
        ] {
            net[target].copy_from_slice(&old[source]);
        }
    }
    let patterns = &old[from.pattern];
    net[shape.pattern][..patterns.len()].copy_from_slice(patterns);
    net
}

/// The first new block starts as the last old one, seen from the opponent's side. The shapes that
/// it knows matter for both players, so it is useful sooner than a random one.
fn widen(row: &mut [f32], own: &[f32], opponents: &[f32]) {
    let (kept, added) = row.split_at_mut(own.len());
    kept.copy_from_slice(own);
    if let Some(block) = added.get_mut(..BLOCK) {
        block.copy_from_slice(&opponents[own.len() - BLOCK..]);
    }
}
