//! What real receivers and other simulators show, and the paper's world lacks.

use std::ops::Range;

use jamscope::sim::policy::{Combat, Idle, Random};
use jamscope::sim::{Activity, ChannelSet, Error, Policy, Rng};
use rand::RngExt;
use rand_distr::{Distribution, Poisson};

/// Adds the channels of the band that lie within `width` of `centre`, and at least the central one.
fn add_block(jammed: &mut ChannelSet, centre: f64, width: f64) {
    let (low, high) =
        ((centre - width / 2.0).round() as usize, (centre + width / 2.0).round() as usize);
    jammed.extend(low..high.max(low + 1).min(jammed.band()));
}

/// A policy on a band of its own, which is stretched over part of this one.
#[derive(Debug, Clone)]
pub(super) struct Placed {
    inner: Box<dyn Policy>,
    silence: Activity,
    coarse: ChannelSet,
    span: Range<f64>,
    /// How much of a coarse channel's width the signal takes.
    fill: f64,
}

impl Placed {
    pub(super) fn new(inner: Box<dyn Policy>, band: usize, span: Range<f64>, fill: f64) -> Self {
        Self { inner, silence: Activity::new(band), coarse: ChannelSet::empty(band), span, fill }
    }
}

impl Policy for Placed {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn jam(&mut self, _: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        self.coarse.clear();
        self.inner.jam(&self.silence, rng, &mut self.coarse);
        let zoom = (self.span.end - self.span.start) / self.coarse.band() as f64;
        self.coarse.iter().for_each(|channel| {
            add_block(jammed, self.span.start + (channel as f64 + 0.5) * zoom, self.fill * zoom)
        });
    }

    fn start(&mut self, _: usize, rng: &mut Rng) {
        self.inner.start(self.coarse.band(), rng);
    }

    fn prepare(&mut self, _: usize) -> Result<(), Error> {
        self.inner.prepare(self.coarse.band())
    }
}

/// A block that stays put while its edges waver, as a modulated carrier's do.
#[derive(Debug, Clone)]
pub(super) struct Carrier {
    /// Its share of the band, and the share of that by which it varies.
    share: f64,
    waver: f64,
    centre: f64,
}

impl Carrier {
    pub(super) fn new(share: f64, waver: f64) -> Self {
        Self { share, waver, centre: 0.0 }
    }
}

impl Policy for Carrier {
    fn name(&self) -> &str {
        Combat::NAME
    }

    fn jam(&mut self, _: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        let width = self.share * jammed.band() as f64;
        let mut waver = || width * self.waver * rng.random_range(-1.0..1.0);
        add_block(jammed, self.centre + waver() / 8.0, width + waver());
    }

    fn start(&mut self, channels: usize, rng: &mut Rng) {
        self.centre = (0.5 + (1.0 - self.share) * rng.random_range(-0.5..0.5)) * channels as f64;
    }
}

/// Other ways to be random.
#[derive(Debug, Clone)]
pub(super) enum Erratic {
    /// Each channel on its own, with this probability.
    Scatter(f64),
    /// One block of this width, anywhere.
    Block(usize),
}

impl Policy for Erratic {
    fn name(&self) -> &str {
        Random::NAME
    }

    fn jam(&mut self, activity: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        let channels = activity.channels();
        match *self {
            Self::Scatter(probability) => {
                jammed.extend((0..channels).filter(|_| rng.random_bool(probability)))
            }
            Self::Block(width) => {
                jammed.extend((rng.random_range(0..=channels - width)..).take(width))
            }
        }
    }
}

/// Other people's packets: short blocks that come at random, with no steady number to a slot.
#[derive(Debug, Clone)]
pub(super) struct Bursts {
    /// Their mean number in a slot, and the factor by which they crowd into some slots.
    pub rate: f64,
    pub together: f64,
    /// The narrowest and the widest.
    pub widths: (usize, usize),
}

impl Policy for Bursts {
    fn name(&self) -> &str {
        Idle::NAME
    }

    fn jam(&mut self, _: &Activity, rng: &mut Rng, jammed: &mut ChannelSet) {
        let rate =
            if rng.random_bool(1.0 / self.together) { self.rate * self.together } else { 0.0 };
        for _ in 0..Poisson::new(rate).map_or(0, |count| count.sample(rng) as usize) {
            let centre = rng.random_range(0.0..jammed.band() as f64);
            add_block(jammed, centre, rng.random_range(self.widths.0..=self.widths.1) as f64);
        }
    }
}
