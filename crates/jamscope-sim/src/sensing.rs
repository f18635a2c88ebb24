//! What goes wrong between the jammer and the trace.

use rand::RngExt;
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};

use crate::{ChannelSet, Error, Rng, Slot};

/// Which channels the network's own signal hides from its sensor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blind {
    /// None.
    #[default]
    Nowhere,
    /// Those in use.
    Used,
    /// The neighbours of those in use; on the used ones, acknowledgements stand in.
    Beside,
    /// Those in use and their neighbours.
    Around,
}

/// Sensing errors, each an independent probability. The default is perfect sensing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensing {
    /// A free channel reads as jammed.
    pub false_alarm: f64,
    /// A jammed channel reads as free.
    pub miss: f64,
    /// A neighbour of a jammed channel reads as jammed.
    pub leakage: f64,
    /// A channel in use reads as jammed, because its packet was lost for another reason.
    pub packet_loss: f64,
    /// A channel is not observed in a slot.
    pub unobserved: f64,
    /// No channel is observed in a slot.
    pub lost: f64,
    /// Channels that are never observed while the network transmits.
    pub blind: Blind,
}

impl Sensing {
    /// False alarms and misses alone.
    pub fn noisy(false_alarm: f64, miss: f64) -> Self {
        Self { false_alarm, miss, ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        [
            ("false_alarm", self.false_alarm),
            ("miss", self.miss),
            ("leakage", self.leakage),
            ("packet_loss", self.packet_loss),
            ("unobserved", self.unobserved),
            ("lost", self.lost),
        ]
        .iter()
        .try_for_each(|(name, value)| Error::check(name, value, 0.0..=1.0))
    }

    /// Fills in what `slot` sensed, given the truth.
    pub(crate) fn sense(
        &self,
        active: &ChannelSet,
        jammed: &ChannelSet,
        rng: &mut Rng,
        slot: &mut Slot,
    ) {
        let band = jammed.band();
        let neighbours = |channel: usize| {
            [channel.wrapping_sub(1), channel + 1].into_iter().filter(move |&c| c < band)
        };
        let happens =
            |probability, rng: &mut Rng| probability > 0.0 && rng.random_bool(probability);

        slot.jammed.clear();
        slot.jammed.extend(scattered(band, self.false_alarm, rng));
        for channel in jammed.iter() {
            slot.jammed.set(channel, !happens(self.miss, rng));
        }
        if self.leakage > 0.0 {
            let beside = jammed.iter().flat_map(neighbours).filter(|&c| !jammed.contains(c));
            slot.jammed.extend(beside.filter(|_| rng.random_bool(self.leakage)));
        }
        slot.jammed.extend(active.iter().filter(|_| happens(self.packet_loss, rng)));

        slot.observed.fill();
        for channel in scattered(band, self.unobserved, rng) {
            slot.observed.set(channel, false);
        }
        if matches!(self.blind, Blind::Beside | Blind::Around) {
            for channel in active.iter().flat_map(neighbours).filter(|&c| !active.contains(c)) {
                slot.observed.set(channel, false);
            }
        }
        if matches!(self.blind, Blind::Used | Blind::Around) {
            slot.observed -= active;
        }
        if happens(self.lost, rng) {
            slot.observed.clear();
        }
        slot.jammed &= &slot.observed;
    }
}

/// Each of `0..band` with a probability. It draws the gaps, so rare events cost little on a wide band.
pub(crate) fn scattered(
    band: usize,
    probability: f64,
    rng: &mut Rng,
) -> impl Iterator<Item = usize> {
    let rate = if probability > 0.0 { -(-probability).ln_1p() } else { 0.0 };
    let mut next = 0_usize;
    std::iter::from_fn(move || {
        let gap = (rate > 0.0).then(|| rng.sample::<f64, _>(Exp1) / rate)?;
        let channel = Some(next.saturating_add(gap as usize)).filter(|&channel| channel < band)?;
        next = channel + 1;
        Some(channel)
    })
}
