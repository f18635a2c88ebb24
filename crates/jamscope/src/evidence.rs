//! Measurements of an episode that a person can check against the recording.

use jamscope_core::{ChannelPlan, ChannelSet};

/// What an episode's slots show. Which kind is given depends on its policy.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Evidence {
    /// These channels were jammed in at least four fifths of the slots.
    Steady(ChannelSet),
    /// Channels were held for a while and then left.
    Holds {
        /// The set that stayed unchanged for longest.
        longest: ChannelSet,
        /// For how many slots it did.
        slots: u64,
    },
    /// These channels were jammed at regular times.
    Pulses {
        /// The channels.
        channels: ChannelSet,
        /// The slots from one pulse to the next.
        period: usize,
    },
    /// The jammer went from place to place in an order that its past foretold.
    Hops {
        /// How many separate places it had.
        places: usize,
        /// The slots after which it repeated itself, if it did so exactly.
        period: Option<usize>,
    },
    /// A block of channels moved along the band.
    Sweep {
        /// The block's most common width.
        width: usize,
        /// The channels that it moved at a time, downward if negative; two steps for two sweeps.
        steps: Vec<f32>,
        /// The slots from one move to the next.
        dwell: u64,
    },
    /// The users' channels were jammed.
    Reaction {
        /// How many slots later.
        delay: usize,
        /// The share of their transmissions to which that happened.
        share: f32,
    },
    /// No more than how many channels were jammed in a slot, on average.
    Occupancy(f32),
}

impl Evidence {
    /// How fast a sweep moves, in Hz per second and downward if negative. That takes a single step,
    /// channels with frequencies, and the length of a slot.
    pub fn sweep_rate(&self, plan: &ChannelPlan, slot_seconds: Option<f64>) -> Option<f64> {
        let Self::Sweep { steps, dwell, .. } = self else { return None };
        let [step] = steps[..] else { return None };
        Some(f64::from(step) * channel_width(plan)? / (*dwell as f64 * slot_seconds?))
    }

    /// The slots after which a pulsed jammer, a hop list or a single sweep comes round again.
    pub fn period(&self, plan: &ChannelPlan) -> Option<f64> {
        match self {
            Self::Pulses { period, .. } | Self::Hops { period: Some(period), .. } => {
                Some(*period as f64)
            }
            Self::Sweep { steps, dwell, .. } if steps.len() == 1 => {
                Some(plan.channels() as f64 * *dwell as f64 / f64::from(steps[0].abs()))
            }
            _ => None,
        }
    }

    /// The evidence in words, with frequencies and times where they are known.
    pub fn describe(&self, plan: &ChannelPlan, slot_seconds: Option<f64>) -> String {
        let time = |slots: f64| match slot_seconds {
            Some(seconds) => format!("{} s", rounded(slots * seconds)),
            None => format!("{} slots", rounded(slots)),
        };
        match self {
            Self::Steady(channels) => format!("steady on {}", plan.list(channels)),
            Self::Holds { longest, slots } => {
                format!(
                    "holds, then moves; longest on {}, for {}",
                    plan.list(longest),
                    time(*slots as f64)
                )
            }
            Self::Pulses { channels, period } => {
                format!("on {} every {}", plan.list(channels), time(*period as f64))
            }
            Self::Hops { places, period: Some(period) } => {
                format!("repeats {places} places every {}", time(*period as f64))
            }
            Self::Hops { places, period: None } => {
                format!("each of {places} places foretells the next")
            }
            Self::Sweep { width, steps, dwell } => {
                let in_mhz = |hertz: f64| rounded(hertz / 1e6);
                if let Some((rate, channel)) =
                    self.sweep_rate(plan, slot_seconds).zip(channel_width(plan))
                {
                    let period = time(self.period(plan).unwrap_or_default());
                    let width = in_mhz(*width as f64 * channel);
                    return format!(
                        "{width} MHz wide, {:+} MHz/s, crosses the band in {period}",
                        in_mhz(rate)
                    );
                }
                let steps: Vec<_> = steps
                    .iter()
                    .map(|step| format!("{:+}", (step * 10.0).round() / 10.0))
                    .collect();
                let steps = if steps.is_empty() { "varies".into() } else { steps.join(" and ") };
                let pace =
                    if *dwell > 1 { format!(", every {dwell} slots") } else { String::new() };
                format!("width {width}, step {steps}{pace}")
            }
            Self::Reaction { delay, share } => {
                format!("delay {delay}, hits {:.0}% of the channels used", 100.0 * share)
            }
            Self::Occupancy(channels) => format!("{channels:.2} channels jammed per slot"),
        }
    }
}

fn channel_width(plan: &ChannelPlan) -> Option<f64> {
    plan.frequencies()?.first().map(|channel| channel.end - channel.start)
}

/// A number to three significant figures.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
