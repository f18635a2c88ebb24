//! How far the network's own signal spills into other channels.

use jamscope_sim::ChannelSet;

/// The farthest spill that is looked for, in channels.
const MAX_REACH: usize = 16;

/// Learns the reach of the spill from how often power is high at each distance from a used channel.
#[derive(Debug, Default)]
pub(super) struct Leakage {
    /// High readings and all readings by distance; the last entry takes in all that are farther.
    tallies: [(f64, f64); MAX_REACH + 2],
    /// Each channel's distance from the nearest used one, in the slot last measured.
    distances: Vec<usize>,
    reach: usize,
}

impl Leakage {
    pub(super) fn measure(&mut self, users: &ChannelSet) {
        self.distances.clear();
        self.distances.resize(users.band(), MAX_REACH + 1);
        for user in users.iter() {
            for channel in user.saturating_sub(MAX_REACH)..users.band().min(user + MAX_REACH + 1) {
                self.distances[channel] = self.distances[channel].min(channel.abs_diff(user));
            }
        }
    }

    /// Whether a channel may hold the network's own energy, in the slot last measured.
    pub(super) fn reaches(&self, channel: usize) -> bool {
        self.distances[channel] <= self.reach
    }

    pub(super) fn tally(&mut self, channel: usize, high: bool) {
        let (highs, all) = &mut self.tallies[self.distances[channel]];
        (*highs, *all) = (*highs + f64::from(high), *all + 1.0);
    }

    /// The spill reaches as far as power is high more often than beyond, by four standard errors.
    pub(super) fn revise(&mut self) {
        let stands_out = |&distance: &usize| {
            let (highs, all) = self.tallies[distance];
            let (far_highs, far) = self.tallies[distance + 1..]
                .iter()
                .fold((0.0, 0.0), |sum, t| (sum.0 + t.0, sum.1 + t.1));
            let pooled = (highs + far_highs) / (all + far);
            highs / all - far_highs / far
                > 4.0 * (pooled * (1.0 - pooled) * (1.0 / all + 1.0 / far)).sqrt()
        };
        self.reach = (1..=MAX_REACH).take_while(stands_out).count();
    }
}
