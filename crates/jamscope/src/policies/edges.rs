//! The edges of jammed blocks that one slot has and another lacks.

use jamscope_core::ChannelSet;

/// The most edges of a kind that are kept. It bounds the work of matching two slots.
const MAX_EDGES: usize = 16;

/// The lowest and the highest channels of blocks, taking the band as a ring.
#[derive(Debug, Default)]
pub(super) struct Edges {
    pub lower: Widest,
    pub upper: Widest,
}

impl Edges {
    /// The edges that `jammed` has and `other` does not. A carrier's edges are in both.
    pub(super) fn only_in(jammed: &ChannelSet, other: &ChannelSet) -> Self {
        let channels = jammed.band();
        let mut edges = Self::default();
        for block in jammed.blocks() {
            let below = block.start.checked_sub(1).unwrap_or(channels - 1);
            let above = if block.end == channels { 0 } else { block.end };
            let sides =
                [(&mut edges.lower, block.start, below), (&mut edges.upper, block.end - 1, above)];
            for (list, channel, outside) in sides {
                let is_edge = |set: &ChannelSet| set.contains(channel) && !set.contains(outside);
                if is_edge(jammed) && !is_edge(other) {
                    list.push(Edge { channel: channel as u16, width: block.len() as u16 });
                }
            }
        }
        edges
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Edge {
    channel: u16,
    /// The width of its block.
    width: u16,
}

/// The edges of the widest blocks, since false alarms and packets are mostly narrow.
#[derive(Debug, Default)]
pub(super) struct Widest {
    edges: [Edge; MAX_EDGES],
    len: usize,
}

impl Widest {
    fn push(&mut self, edge: Edge) {
        if self.len < MAX_EDGES {
            self.edges[self.len] = edge;
            self.len += 1;
        } else if let Some(narrowest) = self.edges.iter_mut().min_by_key(|kept| kept.width)
            && narrowest.width < edge.width
        {
            *narrowest = edge;
        }
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = usize> {
        self.edges[..self.len].iter().map(|edge| usize::from(edge.channel))
    }
}
