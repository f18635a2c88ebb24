//! Where the blocks of jammed channels begin and end.

use jamscope_core::ChannelSet;

/// The most blocks of a slot that are kept. It bounds the work of matching them with the next's.
const MAX_BLOCKS: usize = 16;

/// The lowest and the highest channel of each block in one slot, taking the band as a ring.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Edges {
    pub lower: Channels,
    pub upper: Channels,
}

impl Edges {
    pub(super) fn of(jammed: &ChannelSet) -> Self {
        let top = jammed.band() - 1;
        let mut edges = Self::default();
        for channel in jammed.iter() {
            if !jammed.contains(channel.checked_sub(1).unwrap_or(top)) {
                edges.lower.push(channel);
            }
            if !jammed.contains(if channel == top { 0 } else { channel + 1 }) {
                edges.upper.push(channel);
            }
        }
        edges
    }
}

/// A short list of channels that needs no allocation.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Channels {
    channels: [u16; MAX_BLOCKS],
    len: usize,
}

impl Channels {
    /// Adds a channel, unless the list is full.
    fn push(&mut self, channel: usize) {
        if let Some(place) = self.channels.get_mut(self.len) {
            *place = channel as u16;
            self.len += 1;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Those that the other list does not have.
    pub(super) fn not_in(&self, other: &Self) -> impl Iterator<Item = usize> {
        let others = &other.channels[..other.len];
        let only_here =
            self.channels[..self.len].iter().filter(|channel| !others.contains(channel));
        only_here.map(|&channel| usize::from(channel))
    }
}
