//! What real receivers and other simulators show, and the paper's world lacks.

use std::ops::Range;

use jamscope::sim::policy::Random;
use jamscope::sim::{Activity, ChannelSet, Error, Policy, Rng};
use rand::RngExt;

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
            jammed.insert_block(self.span.start + (channel as f64 + 0.5) * zoom, self.fill * zoom)
        });
    }

    fn start(&mut self, _: usize, rng: &mut Rng) {
        self.inner.start(self.coarse.band(), rng);
    }

    fn prepare(&mut self, _: usize) -> Result<(), Error> {
        self.inner.prepare(self.coarse.band())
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
