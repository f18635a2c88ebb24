//! Jammers to put on top of an ordinary band.

use jamscope::sim::Rng;
use jamscope::{ChannelSet, class};
use rand::RngExt;

/// A kind of jammer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attack {
    /// One block, all the time.
    Spot,
    /// One block, in one slot out of every 3 to 6.
    Pulsed,
    /// The whole band.
    Barrage,
    /// A block that moves by one to two times its width in each slot.
    Sweep,
    /// A block that goes through a list of 5 to 12 places.
    HopList,
    /// A block that is somewhere new in each slot.
    Random,
    /// A spot and a sweep together.
    SpotAndSweep,
}

impl Attack {
    /// Every kind.
    pub const ALL: [Self; 7] = [
        Self::Spot,
        Self::Pulsed,
        Self::Barrage,
        Self::Sweep,
        Self::HopList,
        Self::Random,
        Self::SpotAndSweep,
    ];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["spot", "pulsed spot", "barrage", "sweep", "hop list", "random", "spot and sweep"]
            [self as usize]
    }

    /// The policies that it should be reported as, in alphabetical order.
    pub fn policies(self) -> &'static [&'static str] {
        match self {
            Self::Spot | Self::Pulsed | Self::Barrage => &[class::COMBAT],
            Self::Sweep => &[class::SWEEPING],
            Self::HopList => &[class::HOPPING],
            Self::Random => &[class::RANDOM],
            Self::SpotAndSweep => &[class::COMBAT, class::SWEEPING],
        }
    }

    /// Draws one such jammer, and gives its cells in each of so many slots. A block is from a
    /// sixtieth to a twentieth of the band wide, and at least one channel.
    pub fn draw(self, channels: usize, slots: usize, rng: &mut Rng) -> Vec<ChannelSet> {
        let width = (channels / rng.random_range(20..=60)).max(1);
        let step =
            width as f64 * rng.random_range(1.0..2.0) * if rng.random() { 1.0 } else { -1.0 };
        let period = rng.random_range(3..=6);
        let places = rng.random_range(5..=12);
        let mut place = || rng.random_range(0..=channels - width);
        let spot = place();
        let origin = place() as f64;
        let list: Vec<_> = (0..places).map(|_| place()).collect();
        let slot = |time: usize| {
            let sweep = (origin + step * time as f64).rem_euclid(channels as f64) as usize;
            let starts = match self {
                Self::Barrage => return ChannelSet::full(channels),
                Self::Spot => vec![spot],
                Self::Pulsed => Vec::from_iter(time.is_multiple_of(period).then_some(spot)),
                Self::Sweep => vec![sweep],
                Self::HopList => vec![list[time % places]],
                Self::Random => vec![place()],
                Self::SpotAndSweep => vec![spot, sweep],
            };
            ChannelSet::of(
                channels,
                starts.into_iter().flat_map(|start| start..start + width).map(|c| c % channels),
            )
        };
        (0..slots).map(slot).collect()
    }
}
