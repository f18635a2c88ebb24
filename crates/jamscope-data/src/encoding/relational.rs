//! Features that depend on neither the size of the band nor which channel is which.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use jamscope_core::{Activity, ChannelSet, Slot};

use super::correlation::{Correlator, Smoothed, around};
use super::per_channel::{FLOOR, PerChannel, indicator, wrap};
use crate::Error;

/// Describes each slot by how its jammed channels relate to the users' and to their own past.
///
/// Only observed cells count. Encoding never allocates, and gives the same bits on every
/// instruction set. [`Encoding::describe`](super::Encoding::describe) names the features. Any change
/// to them needs a new version of the encoding.
#[derive(Debug, Clone)]
pub struct Relational {
    level: Level,
    channels: usize,
    slots: f32,
    users: Activity,
    users_seen: bool,
    jammed: Activity,
    /// Slow averages: of the jammed count, of its change, of empty slots, and for each delay of
    /// how much more often than chance the users were hit.
    mean_count: f32,
    mean_change: f32,
    mean_empty: f32,
    mean_hit: [f32; 4],
    /// Slower still, since false alarms differ from a faint random jammer only in how their count
    /// varies: of the count, of its square, and of how often it repeats the last that was not zero.
    long_count: f32,
    long_square: f32,
    long_repeat: f32,
    last_count: f32,
    /// How much each channel has been jammed lately, at three speeds.
    held: [PerChannel; 3],
    /// One for a channel jammed in the last slot, and less the longer ago that was.
    recent: PerChannel,
    /// The jammed channels, less those that always are.
    moving: PerChannel,
    /// The jammed channels, less those that just were.
    arrivals: PerChannel,
    /// Past arrivals, fading; it bridges dwells and pauses.
    trail: PerChannel,
    trail_peak: f32,
    /// The smoothed correlation that arrivals would have if one shift explained them all.
    mean_arrivals: f32,
    offsets: ChannelSet,
    steps: Correlator,
    /// The correlation with the last slot, smoothed briefly and at length.
    step_trends: [Smoothed; 2],
    jumps: Correlator,
    jump_trend: Smoothed,
    out: Features,
}

const SLOW: f32 = 1.0 / 24.0;
const SLOWER: f32 = 1.0 / 80.0;
const HOLD_RATES: [f32; 3] = [0.5, 0.2, 1.0 / 32.0];
const JUMP_RATE: f32 = 1.0 / 16.0;

impl Relational {
    /// The length of one input.
    pub const FEATURES: usize = 76;

    /// Starts on a trace with this many channels. Panics as [`ChannelSet::empty`] does.
    pub fn new(channels: usize) -> Self {
        let zeros = || PerChannel::zeros(channels);
        Self {
            level: Level::new(),
            channels,
            slots: 0.0,
            users: Activity::new(channels),
            users_seen: false,
            jammed: Activity::new(channels),
            mean_count: 0.0,
            mean_change: 0.0,
            mean_empty: 0.0,
            mean_hit: [0.0; 4],
            long_count: 0.0,
            long_square: 0.0,
            long_repeat: 0.0,
            last_count: 0.0,
            held: [zeros(), zeros(), zeros()],
            recent: zeros(),
            moving: zeros(),
            arrivals: zeros(),
            trail: zeros(),
            trail_peak: 0.0,
            mean_arrivals: 0.0,
            offsets: ChannelSet::of(channels, 1..channels),
            steps: Correlator::new(channels),
            step_trends: [0.5, 0.125].map(|rate| Smoothed::new(channels, rate)),
            jumps: Correlator::new(channels),
            jump_trend: Smoothed::new(channels, JUMP_RATE),
            out: Features { values: [0.0; Self::FEATURES], len: 0 },
        }
    }

    /// The input for the next slot.
    ///
    /// # Errors
    /// If the slot fails [`Slot::check`]. The encoder is then as it was.
    pub fn encode(&mut self, slot: &Slot) -> Result<&[f32; Self::FEATURES], Error> {
        slot.check(self.channels)?;
        self.users.push(&slot.users);
        self.jammed.push(&slot.jammed);
        self.out.len = 0;
        dispatch!(self.level, simd => {
            let count = slot.jammed.len() as f32;
            let observed = slot.observed.len() as f32;
            self.slots += observed.min(1.0);
            // Early on, a slow average is the plain mean. A lost slot leaves it as it is.
            let rate = if observed > 0.0 { SLOW.max(1.0 / self.slots) } else { 0.0 };
            self.size(count, observed, rate);
            self.steadiness(count, observed);
            self.shape(&slot.jammed);
            self.reaction(slot, share(count, observed), rate);
            self.holding(simd, slot);
            self.stepping(simd, slot, observed);
            self.jumping(simd, slot, observed);
        });
        debug_assert_eq!(self.out.len, Self::FEATURES);
        Ok(&self.out.values)
    }

    /// How much is jammed.
    #[inline(always)]
    fn size(&mut self, count: f32, observed: f32, rate: f32) {
        let change = squash(count) - squash(self.jammed.ago(1).len() as f32);
        let empty = f32::from(count == 0.0 && observed > 0.0);
        smooth(&mut self.mean_count, squash(count), rate);
        smooth(&mut self.mean_change, change.abs(), rate);
        smooth(&mut self.mean_empty, empty, rate);
        self.out.push([
            squash(count),
            empty,
            share(count, observed).sqrt(),
            1.0 - observed / self.channels as f32,
        ]);
        self.out.push([
            change.abs(),
            self.mean_count,
            2.0 * self.mean_change,
            self.mean_empty,
            4.0 / (4.0 + self.slots),
        ]);
    }

    /// How its count varies in the long run.
    #[inline(always)]
    fn steadiness(&mut self, count: f32, observed: f32) {
        let rate = if observed > 0.0 { SLOWER.max(1.0 / self.slots) } else { 0.0 };
        let repeat = f32::from(count > 0.0 && count == self.last_count);
        smooth(&mut self.long_count, count, rate);
        smooth(&mut self.long_square, count * count, rate);
        if count > 0.0 {
            smooth(&mut self.long_repeat, repeat, 2.0 * rate.min(0.5));
            self.last_count = count;
        }
        // One for false alarms, less for a jammer of fixed width, more for bursts.
        let dispersion =
            (self.long_square - self.long_count * self.long_count) / (self.long_count + 0.01);
        self.out.push([
            squash(self.long_count),
            squash(4.0 * dispersion),
            repeat,
            2.0 * self.long_repeat,
        ]);
    }

    /// How contiguous it is, taking the band as a ring.
    #[inline(always)]
    fn shape(&mut self, jammed: &ChannelSet) {
        let mut pairs = 0_u16;
        let mut triples = 0_u16;
        let mut straddles = 0_u16;
        let above = |channel: usize| wrap(channel + 1, self.channels);
        for channel in jammed.iter() {
            let next = jammed.contains(above(channel));
            let second = jammed.contains(above(above(channel)));
            pairs += u16::from(next);
            triples += u16::from(next & second);
            straddles += u16::from(!next & second);
        }
        let runs = jammed.len() as u16 - pairs;
        self.out.push([pairs, triples, straddles, runs].map(|count| squash(count.into())));
    }

    /// How well the users' channels, now and up to three slots ago, foretell it.
    #[inline(always)]
    fn reaction(&mut self, slot: &Slot, density: f32, rate: f32) {
        for (delay, mean) in self.mean_hit.iter_mut().enumerate() {
            let users = self.users.ago(delay);
            let hits = users.overlap(&slot.jammed) as f32;
            let seen = users.overlap(&slot.observed) as f32;
            smooth(mean, share(hits, seen) - density, rate * seen.min(1.0));
            self.out.push([squash(hits), squash(seen - hits), share(hits, seen), *mean]);
        }
        let active = slot.users.len() as f32;
        let stayed = slot.users.overlap(self.users.ago(1)) as f32;
        self.users_seen |= active > 0.0;
        let surplus = slot.jammed.len() as f32 - active;
        self.out.push([
            squash(active),
            share(stayed, active),
            f32::from(self.users_seen),
            squash(surplus.abs()),
        ]);
    }

    /// How well its own past foretells it, unshifted.
    #[inline(always)]
    fn holding<S: Simd>(&mut self, simd: S, slot: &Slot) {
        let last = self.jammed.ago(1);
        let hits = last.overlap(&slot.jammed) as f32;
        let seen = last.overlap(&slot.observed) as f32;
        self.out.push([squash(hits), squash(seen - hits), share(hits, seen)]);
        for (held, rate) in self.held.iter_mut().zip(HOLD_RATES) {
            let mut hits = f32x8::splat(simd, 0.0);
            let mut misses = f32x8::splat(simd, 0.0);
            for i in 0..held.vectors() {
                let jammed = indicator(simd, &slot.jammed, i);
                let observed = indicator(simd, &slot.observed, i);
                let old = held.load(simd, i);
                // Squaring favours a channel that is held over many that were each hit once.
                hits += old * old * jammed;
                misses += old * old * (observed - jammed);
                held.store(i, old + (jammed - old) * observed * rate + FLOOR);
            }
            self.out.push([squash(2.0 * hits.reduce_sum()), squash(2.0 * misses.reduce_sum())]);
        }
    }

    /// How well the last slots foretell it, shifted.
    #[inline(always)]
    fn stepping<S: Simd>(&mut self, simd: S, slot: &Slot, observed: f32) {
        let channels = self.channels;
        let mut sum = f32x8::splat(simd, 0.0);
        for i in 0..self.moving.vectors() {
            let steady = self.held[2].load(simd, i);
            let moving = indicator(simd, &slot.jammed, i) * (-steady * steady + 1.0);
            self.moving.store(i, moving);
            sum += moving;
        }
        self.steps.correlate(simd, &slot.jammed, &self.moving);
        self.steps.refer_to(simd, &self.moving, share(sum.reduce_sum(), observed), &slot.observed);

        // Small steps are common enough to be worth telling at first sight.
        let now = &self.steps.now;
        for step in 1..=3 {
            let [down, _, up] =
                if step < channels { around(now, step, channels) } else { [0.0; 3] };
            self.out.push([squash(up), squash(down)]);
        }
        for trend in &mut self.step_trends {
            // The shift that fitted best before this slot, tried on the last two slots.
            let mut shift = 0;
            for lag in 1..=2 {
                shift = wrap(shift + channels - trend.offset, channels);
                let mut hits = 0_u16;
                let mut seen = 0_u16;
                for channel in self.jammed.ago(lag).iter() {
                    hits += u16::from(slot.jammed.contains(wrap(channel + shift, channels)));
                    seen += u16::from(slot.observed.contains(wrap(channel + shift, channels)));
                }
                self.out.push([squash(hits.into()), squash((seen - hits).into())]);
            }
            let [_, near, _] = around(now, trend.offset, channels);
            trend.update(simd, now, &self.offsets);
            let [peak, _, mirror] = around(&trend.values, trend.offset, channels);
            self.out.push([
                squash(near),
                squash(2.0 * peak),
                squash(2.0 * mirror),
                peak / (trend.norm + 0.01),
            ]);
        }
    }

    /// How well earlier arrivals foretell the channels that are newly jammed, shifted.
    #[inline(always)]
    fn jumping<S: Simd>(&mut self, simd: S, slot: &Slot, observed: f32) {
        let zero = f32x8::splat(simd, 0.0);
        let mut arrived = zero;
        let mut trailing = zero;
        let mut trail_peak = zero;
        for i in 0..self.recent.vectors() {
            let jammed = indicator(simd, &slot.jammed, i);
            let seen = indicator(simd, &slot.observed, i);
            let recent = self.recent.load(simd, i);
            let arrivals = jammed * (-recent + 1.0);
            let trail = self.trail.load(simd, i) * 0.75 + arrivals + FLOOR;
            self.recent.store(i, jammed.max(recent - recent * seen * 0.15 + FLOOR));
            self.arrivals.store(i, arrivals);
            self.trail.store(i, trail);
            arrived += arrivals;
            trailing += trail * seen;
            trail_peak = trail_peak.max(trail);
        }
        self.jumps.correlate(simd, &slot.jammed, &self.arrivals);
        self.jumps.refer_to(
            simd,
            &self.trail,
            share(trailing.reduce_sum(), observed),
            &slot.observed,
        );

        let arrived = arrived.reduce_sum();
        let most = arrived * self.trail_peak;
        self.trail_peak = trail_peak.reduce_max();
        smooth(&mut self.mean_arrivals, most, JUMP_RATE);
        let trend = &mut self.jump_trend;
        let [foretold, near, _] =
            around(&self.jumps.now, trend.offset, self.channels).map(|v| v / (most + 0.05));
        trend.update(simd, &self.jumps.now, &self.offsets);
        let [peak, beside, mirror] = around(&trend.values, trend.offset, self.channels)
            .map(|v| 2.0 * v / (self.mean_arrivals + 0.01));
        let sharpness = trend.peak / (trend.norm + 0.002);
        self.out.push([
            squash(arrived),
            foretold,
            near,
            peak,
            beside,
            mirror,
            sharpness,
            squash(8.0 * trend.peak),
        ]);
    }
}

/// The features so far.
#[derive(Debug, Clone)]
struct Features {
    values: [f32; Relational::FEATURES],
    len: usize,
}

impl Features {
    #[inline(always)]
    fn push<const N: usize>(&mut self, values: [f32; N]) {
        self.values[self.len..][..N].copy_from_slice(&values);
        self.len += N;
    }
}

/// Keeps small counts apart and large ones bounded.
#[inline(always)]
fn squash(count: f32) -> f32 {
    3.0 * count / (count.abs() + 4.0)
}

/// A part of a count of cells, or zero if there are none.
#[inline(always)]
fn share(part: f32, cells: f32) -> f32 {
    part / cells.max(1.0)
}

#[inline(always)]
fn smooth(mean: &mut f32, value: f32, rate: f32) {
    *mean += (value - *mean) * rate + FLOOR;
}
