//! How far the network's own signal spills into other channels.

use jamscope_core::ChannelSet;

/// The farthest spill that is looked for, in channels.
const MAX_REACH: usize = 16;

/// Learns the reach of the spill from how often power is high at each distance from a used channel.
#[derive(Debug, Clone, Default)]
pub(crate) struct Leakage {
    /// By distance; the last entry takes in all that are farther.
    tallies: [Tally; MAX_REACH + 2],
    /// Each channel's distance from the nearest used one, in the slot last measured.
    distances: Vec<usize>,
    reach: usize,
}

/// Counts of readings.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    high: f64,
    all: f64,
}

impl Leakage {
    pub(crate) fn measure(&mut self, users: &ChannelSet) {
        self.distances.clear();
        self.distances.resize(users.band(), MAX_REACH + 1);
        for user in users.iter() {
            for channel in user.saturating_sub(MAX_REACH)..users.band().min(user + MAX_REACH + 1) {
                self.distances[channel] = self.distances[channel].min(channel.abs_diff(user));
            }
        }
    }

    /// Whether a channel may hold the network's own energy, in the slot last measured.
    pub(crate) fn reaches(&self, channel: usize) -> bool {
        self.distances[channel] <= self.reach
    }

    pub(crate) fn tally(&mut self, channel: usize, high: bool) {
        let tally = &mut self.tallies[self.distances[channel]];
        tally.high += f64::from(high);
        tally.all += 1.0;
    }

    /// The spill reaches as far as power is high more often than beyond, by four standard errors.
    pub(crate) fn revise(&mut self) {
        let stands_out = |&distance: &usize| {
            let near = self.tallies[distance];
            let beyond = &self.tallies[distance + 1..];
            let far = Tally {
                high: beyond.iter().map(|tally| tally.high).sum(),
                all: beyond.iter().map(|tally| tally.all).sum(),
            };
            let pooled = (near.high + far.high) / (near.all + far.all);
            let error = (pooled * (1.0 - pooled) * (1.0 / near.all + 1.0 / far.all)).sqrt();
            near.high / near.all - far.high / far.all > 4.0 * error
        };
        self.reach = (1..=MAX_REACH).take_while(stands_out).count();
    }
}
