//! A slow, plain move generator on a grid. It shares no code and no table with the real one.

use std::collections::BTreeMap;

/// Column and row, from the bottom left of the diagram.
pub type Point = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub white: bool,
    pub king: bool,
}

pub type Grid = BTreeMap<Point, Piece>;

/// One way to make a move.
#[derive(Clone, Debug)]
pub struct Route {
    /// The start, and every square that the piece stops on.
    pub path: Vec<Point>,
    pub victims: Vec<(Point, Piece)>,
    pub by_king: bool,
    pub after: Grid,
}

const DIAGONAL: [Point; 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
const STRAIGHT: [Point; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

pub struct Rules(pub &'static str);

impl Rules {
    fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.0)
    }

    pub fn size(&self) -> i32 {
        match self.0 {
            "canadian" => 12,
            "international" | "killer" | "breakthrough" | "antidraughts" | "frisian" | "frysk" => {
                10
            }
            _ => 8,
        }
    }

    pub fn is_played(&self, (x, y): Point) -> bool {
        let on_board = (0..self.size()).contains(&x) && (0..self.size()).contains(&y);
        let parity = i32::from(self.is(&["italian", "spanish"]));
        on_board && (self.0 == "turkish" || (x + y) % 2 == parity)
    }

    fn forward(&self, white: bool) -> i32 {
        if white != (self.0 == "thai") { 1 } else { -1 }
    }

    pub fn crowns(&self, white: bool, (_, y): Point) -> bool {
        y == if self.forward(white) == 1 {
            self.size() - 1
        } else {
            0
        }
    }

    fn directions(&self, piece: Piece, capturing: bool) -> Vec<Point> {
        let mut all = if self.0 == "turkish" {
            STRAIGHT
        } else {
            DIAGONAL
        }
        .to_vec();
        if capturing && self.is(&["frisian", "frysk"]) {
            all.extend(STRAIGHT.map(|(x, y)| (2 * x, 2 * y)));
        }
        let forward_only = self.is(&["english", "italian", "spanish", "czech", "thai", "turkish"]);
        if !piece.king && (!capturing || forward_only) {
            all.retain(|&(_, y)| y != -self.forward(piece.white));
        }
        all
    }

    fn flies(&self, piece: Piece) -> bool {
        piece.king && !self.is(&["english", "italian"])
    }

    /// The empty squares in a row from `from`, and the square after them.
    fn walk(&self, grid: &Grid, from: Point, (dx, dy): Point) -> (Vec<Point>, Point) {
        let mut empty = Vec::new();
        let mut at = (from.0 + dx, from.1 + dy);
        while self.is_played(at) && !grid.contains_key(&at) {
            empty.push(at);
            at = (at.0 + dx, at.1 + dy);
        }
        (empty, at)
    }

    /// Every legal route of the side to move.
    pub fn routes(&self, grid: &Grid, white: bool) -> Vec<Route> {
        if self.0 == "breakthrough" && grid.values().any(|piece| piece.king) {
            return Vec::new();
        }
        let (mut captures, mut plain) = (Vec::new(), Vec::new());
        for (&from, &piece) in grid.iter().filter(|(_, piece)| piece.white == white) {
            let mut after = grid.clone();
            after.remove(&from);
            let start = Route {
                path: vec![from],
                victims: Vec::new(),
                by_king: piece.king,
                after,
            };
            captures.extend(self.captures(&start, piece, (0, 0)));
            for direction in self.directions(piece, false) {
                let range = if self.flies(piece) { usize::MAX } else { 1 };
                for to in self.walk(grid, from, direction).0.into_iter().take(range) {
                    plain.push(self.finish(
                        Route {
                            path: vec![from, to],
                            ..start.clone()
                        },
                        piece,
                    ));
                }
            }
        }
        let best = captures.iter().map(|route| self.priority(route)).max();
        captures.retain(|route| Some(self.priority(route)) == best);
        if captures.is_empty() { plain } else { captures }
    }

    /// The finished captures that go on from `so_far` with at least one more jump.
    fn captures(&self, so_far: &Route, piece: Piece, last: Point) -> Vec<Route> {
        let mut found = Vec::new();
        for direction in self.directions(piece, true) {
            let (gap, target) = self.walk(&so_far.after, *so_far.path.last().unwrap(), direction);
            let Some(&victim) = so_far.after.get(&target) else {
                continue;
            };
            if victim.white == piece.white
                || so_far.victims.contains(&(target, victim))
                || (!gap.is_empty() && !self.flies(piece))
                || (self.0 == "italian" && victim.king && !piece.king)
                || (self.0 == "turkish" && direction == (-last.0, -last.1))
            {
                continue;
            }
            let mut landings = self.walk(&so_far.after, target, direction).0;
            if !self.flies(piece) || self.0 == "thai" {
                landings.truncate(1);
            }
            let (mut longer, mut stopping) = (Vec::new(), Vec::new());
            for landing in landings {
                let mut route = so_far.clone();
                route.path.push(landing);
                route.victims.push((target, victim));
                if self.is(&["thai", "turkish"]) {
                    route.after.remove(&target);
                }
                let crowned =
                    self.is(&["russian", "russian-giveaway"]) && self.crowns(piece.white, landing);
                let piece = Piece {
                    king: piece.king || crowned,
                    ..piece
                };
                longer.extend(self.captures(&route, piece, direction));
                stopping.push(self.finish(route, piece));
            }
            if self.0 == "killer" && victim.king {
                stopping.truncate(1);
            }
            found.extend(if longer.is_empty() { stopping } else { longer });
        }
        found
    }

    fn finish(&self, mut route: Route, piece: Piece) -> Route {
        for (point, _) in &route.victims {
            route.after.remove(point);
        }
        let end = *route.path.last().unwrap();
        route.after.insert(
            end,
            Piece {
                king: piece.king || self.crowns(piece.white, end),
                ..piece
            },
        );
        route
    }

    /// Higher is better, compared item by item.
    fn priority(&self, route: &Route) -> Vec<usize> {
        let order: Vec<usize> = route
            .victims
            .iter()
            .map(|(_, victim)| victim.king.into())
            .collect();
        let (pieces, kings, by_king) = (order.len(), order.iter().sum(), route.by_king.into());
        match self.0 {
            "english" | "russian" | "russian-giveaway" | "pool" | "thai" => vec![],
            "czech" => vec![by_king],
            "spanish" => vec![pieces, kings],
            "italian" => [vec![pieces, by_king, kings], order].concat(),
            // In men, a king counts two, and then each king counts a little against.
            "frisian" | "frysk" => vec![pieces + kings, 100 - kings, by_king],
            _ => vec![pieces],
        }
    }
}
