//! Graph files: DIMACS (`p edge N M`, `e U V`), or a plain list with a line `U V` for each edge.

use crate::error::{SpecError, excerpt};
use crate::parameters::{Parameters, TextFile};

const MAX_VERTICES: usize = 1_000_000;

/// Its vertices are numbered from 0, in the order of their names.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) names: Vec<u32>,
    pub(crate) edges: Vec<[u32; 2]>,
}

impl Graph {
    pub(crate) fn read(file: &TextFile) -> Result<Self, SpecError> {
        let (mut declared, mut names, mut edges) = (None, Vec::new(), Vec::new());
        for (line, text) in file.lines() {
            let refuse = |cause: String| file.refuse(Some(line), cause);
            let number = |word: &str| {
                (word.parse::<u32>())
                    .map_err(|_| refuse(format!("expected a number at '{}'", excerpt(word))))
            };
            let vertex = |word| match (number(word)?, declared) {
                (name, Some((count, _, _))) if !(1..=count).contains(&name) => Err(refuse(
                    format!("vertex {name} is not between 1 and {count}"),
                )),
                (name, _) => Ok(name),
            };
            match Vec::from_iter(text.split_whitespace())[..] {
                ["c" | "%", ..] => {}
                ["p", _, vertices, count] if declared.is_none() && names.is_empty() => {
                    let vertices = number(vertices)?;
                    if vertices as usize > MAX_VERTICES {
                        return Err(refuse(format!("the limit is {MAX_VERTICES} vertices")));
                    }
                    declared = Some((vertices, number(count)? as usize, line));
                    names.extend(1..=vertices);
                }
                ["e" | "a", from, to] | [from, to] => edges.push([vertex(from)?, vertex(to)?]),
                [alone] => names.push(vertex(alone)?),
                _ => {
                    return Err(refuse(format!(
                        "expected 'e U V' or 'U V' at '{}'",
                        excerpt(text)
                    )));
                }
            }
            if declared.is_none() {
                names.extend(edges.last().into_iter().flatten());
            }
        }
        // Some writers count each edge of an undirected graph twice, or list it twice.
        if let Some((_, count, line)) = declared
            && ![count, 2 * count].contains(&edges.len())
            && 2 * edges.len() != count
        {
            let cause = format!("{count} edges are announced, and {} follow", edges.len());
            return Err(file.refuse(Some(line), cause));
        }
        names.sort_unstable();
        names.dedup();
        if !(1..=MAX_VERTICES).contains(&names.len()) {
            return Err(file.refuse(
                None,
                format_args!("a graph has 1 to {MAX_VERTICES} vertices"),
            ));
        }
        for end in edges.iter_mut().flatten() {
            *end = names.partition_point(|name| name < end) as u32;
        }
        Ok(Self { names, edges })
    }

    /// The vertices 1 to `length` in a row.
    pub(crate) fn path(length: u32) -> Self {
        Self {
            names: (1..=length).collect(),
            edges: (1..length).map(|to| [to - 1, to]).collect(),
        }
    }

    pub(crate) fn vertex(&self, name: &str) -> Option<u32> {
        Some(self.names.binary_search(&name.trim().parse().ok()?).ok()? as u32)
    }

    /// The vertex that the parameter `key` names.
    pub(crate) fn parameter(
        &self,
        parameters: &mut Parameters<'_>,
        key: &'static str,
        default: usize,
    ) -> Result<u32, SpecError> {
        let vertex = parameters.take(key, default as u32, "a vertex of the graph", |it| {
            self.vertex(it)
        })?;
        parameters.echo(key, self.names[vertex as usize]);
        Ok(vertex)
    }

    /// By vertex: where its edges lead, ascending and each once.
    pub(crate) fn adjacency(&self, is_directed: bool) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); self.names.len()];
        for &[from, to] in &self.edges {
            lists[from as usize].push(to);
            lists[to as usize].extend((!is_directed).then_some(from));
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        lists
    }
}
