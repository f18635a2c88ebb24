//! Whether a jammer's own past foretells where it goes, as a hop list's or a Markov chain's does.

use jamscope_core::ChannelSet;

/// Fewer forecasts than this could come right by luck.
const FEWEST_TRIES: f32 = 8.0;
/// The share of the way from chance to certainty that the forecasts must come. Traffic that hides or
/// joins the jammer's cells spoils the rest.
const FORETOLD: f32 = 0.4;
/// The share of its record that is kept at each forecast.
const RETENTION: f32 = 0.995;

/// Forecasts that the jammer goes where it went the last time that it was where it is now.
#[derive(Debug, Clone)]
pub(super) struct Foresight {
    /// By the lowest channel of a slot, the channels that followed it.
    successors: Vec<Option<ChannelSet>>,
    last: Option<usize>,
    tries: f32,
    /// How far beyond chance the forecasts were right, and how far they could have been.
    gained: f32,
    possible: f32,
}

impl Foresight {
    pub(super) fn new(channels: usize) -> Self {
        Self {
            successors: vec![None; channels],
            last: None,
            tries: 0.0,
            gained: 0.0,
            possible: 0.0,
        }
    }

    /// Takes the jammer's cells in the next slot.
    pub(super) fn push(&mut self, own: &ChannelSet) {
        let Some(last) = std::mem::replace(&mut self.last, own.iter().next()) else { return };
        match &mut self.successors[last] {
            _ if own.is_empty() => {}
            Some(forecast) => {
                let chance = own.len() as f32 / own.band() as f32;
                let right = forecast.overlap(own) as f32 / forecast.len() as f32;
                self.tries += 1.0;
                self.gained = RETENTION * self.gained + right - chance;
                self.possible = RETENTION * self.possible + 1.0 - chance;
                forecast.clone_from(own);
            }
            unknown => *unknown = Some(own.clone()),
        }
    }

    /// The share of the way from chance to certainty that it has come, if that makes it `hopping`.
    pub(super) fn skill(&self) -> Option<f32> {
        Some(self.gained / self.possible)
            .filter(|&skill| self.tries >= FEWEST_TRIES && skill >= FORETOLD)
    }
}
