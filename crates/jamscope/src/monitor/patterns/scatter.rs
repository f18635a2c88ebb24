//! A signal that is somewhere else in nearly every slot, all over the band: a random jammer, or one
//! whose order has not been worked out.

use jamscope_core::ChannelSet;

use super::finding::Finding;
use crate::monitor::history::{History, Moment, SAME_LEVEL};

/// Rises are tried at every multiple of [`SAME_LEVEL`] up to 96 dB.
const LEVELS: usize = 24;
/// The share of slots in which a jammer shows. Other signals hide it in the rest.
const SHOWS: f32 = 0.8;
/// Ordinary traffic is always taken to make rare cells in at least this share of slots, as a
/// Bluetooth link does.
const LEAST_USUAL: f32 = 0.2;
/// Packets that come independently fill the same number of cells as in the slot before, in other
/// places, in at most 1 / e of slots. A jammer of one width nearly always does.
const USUALLY_AS_MANY: f32 = 0.37;
/// When this many slots have been counted, the counts are halved.
const MEMORY: f32 = 1024.0;
/// The most slots between two looks at a candidate that keeps failing.
const LONGEST_PAUSE: u64 = 32;
/// It must be spread as if evenly over this many eighths of the band: more than one network covers.
const LEAST_EIGHTHS: f32 = 3.5;
/// The variance of the number of its blocks in a slot, over the mean, is at most this. Independent
/// packets have 1, and a jammer that is hidden in a fifth of its slots has 0.2.
const MOST_DISPERSION: f32 = 0.5;

/// The level of a jammer that has no known order.
#[derive(Debug, Clone)]
pub(in crate::monitor) struct Scatter {
    rise: f32,
    /// The share of slots in which ordinary traffic looks the same.
    usual: f32,
    /// Whether only rare cells are its own. They are not rare if it was there from the start.
    is_rare: bool,
}

fn log_ratio(shows: bool, usual: f32) -> f32 {
    if shows { (SHOWS / usual).ln() } else { ((1.0 - SHOWS) / (1.0 - usual)).ln() }
}

impl Scatter {
    pub(super) fn explain(&self, moment: &Moment, own: &mut ChannelSet) -> f32 {
        let is_own = |&channel: &usize| {
            (moment.cells.cells[channel].rise - self.rise).abs() <= 1.25 * SAME_LEVEL
                && (!self.is_rare || moment.is_rare(channel))
                && !moment.claimed.contains(channel)
        };
        own.extend(moment.cells.hot.iter().filter(is_own));
        moment.widen(own);
        if moment.cells.measured.is_empty() {
            return 0.0;
        }
        log_ratio(own.overlap(&moment.fresh) > 0, self.usual)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct ScatterSearch {
    threshold: f32,
    slots: f32,
    by_level: [AtLevel; LEVELS],
    /// The score for filling as many cells in each slot, and the last slot's count.
    steady_score: f32,
    last_count: usize,
    /// When it last traced a scatter back, and how long it waits before it tries again.
    traced_at: u64,
    pause: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct AtLevel {
    /// The slots that had a rare, fresh cell at this level.
    slots: f32,
    score: f32,
}

impl ScatterSearch {
    pub(super) fn new(threshold: f32) -> Self {
        // Only about four levels at a time have any cells.
        Self { threshold: threshold + 4_f32.ln(), ..Self::default() }
    }

    pub(super) fn push(&mut self, history: &History) -> Option<Finding<Scatter>> {
        let now = history.now();
        if now.cells.measured.is_empty() {
            return None;
        }
        let candidates = [self.rare_cells(now), self.steady_count(now)];
        let since = now.stamp.position - self.traced_at;
        if candidates.iter().all(Option::is_none) || since < self.pause {
            return None;
        }
        // A busy spell is a candidate in every slot, and tracing back is slow.
        self.pause =
            if since > 2 * LONGEST_PAUSE { 1 } else { (2 * self.pause).clamp(1, LONGEST_PAUSE) };
        self.traced_at = now.stamp.position;
        let mut findings = candidates.into_iter().flatten().map(|scatter| {
            Finding::trace_back(scatter, history, |scatter, age, own| {
                scatter.explain(&history[age], own)
            })
        });
        let finding = findings.find(|finding| is_spread(finding, history) && is_even(finding))?;
        self.by_level.iter_mut().for_each(|level| level.score = 0.0);
        self.steady_score = 0.0;
        Some(finding)
    }

    /// Looks for a level at which cells that used to be rare now come in most slots.
    fn rare_cells(&mut self, now: &Moment) -> Option<Scatter> {
        let mut shown = [false; LEVELS];
        for channel in now.fresh.iter().filter(|&c| now.is_rare(c) && !now.claimed.contains(c)) {
            let below = ((now.cells.cells[channel].rise / SAME_LEVEL) as usize).min(LEVELS - 2);
            shown[below..=below + 1].fill(true);
        }
        let mut best: Option<(f32, Scatter)> = None;
        for (index, (level, shows)) in self.by_level.iter_mut().zip(shown).enumerate() {
            if shows || level.score > 0.0 {
                let usual = ((level.slots + 4.0) / (self.slots + 5.0)).clamp(LEAST_USUAL, SHOWS);
                level.score =
                    (level.score + log_ratio(shows, usual)).clamp(0.0, 1.25 * self.threshold);
                if shows && level.score >= best.as_ref().map_or(self.threshold, |(score, _)| *score)
                {
                    let rise = index as f32 * SAME_LEVEL;
                    best = Some((level.score, Scatter { rise, usual, is_rare: true }));
                }
                level.slots += f32::from(shows);
            }
        }
        self.slots += 1.0;
        if self.slots >= MEMORY {
            self.slots /= 2.0;
            self.by_level.iter_mut().for_each(|level| level.slots /= 2.0);
        }
        best.map(|(_, scatter)| scatter)
    }

    /// Looks for as many cells in each slot, in new places. That needs no knowledge of the usual.
    fn steady_count(&mut self, now: &Moment) -> Option<Scatter> {
        let unclaimed = now.cells.hot.iter().filter(|&channel| !now.claimed.contains(channel));
        let count = unclaimed.clone().count();
        let has_moved = unclaimed.clone().any(|channel| now.fresh.contains(channel));
        let shows = std::mem::replace(&mut self.last_count, count) == count && has_moved;
        let score = self.steady_score + log_ratio(shows, USUALLY_AS_MANY);
        self.steady_score = score.clamp(0.0, 1.25 * self.threshold);
        (shows && self.steady_score >= self.threshold).then(|| {
            let rise =
                unclaimed.map(|channel| now.cells.cells[channel].rise).sum::<f32>() / count as f32;
            Scatter { rise, usual: USUALLY_AS_MANY, is_rare: false }
        })
    }
}

/// Whether the cells are spread over the band, and at one level, as a new network's would not be.
fn is_spread(finding: &Finding<Scatter>, history: &History) -> bool {
    let channels = history.now().channels();
    let mut eighths = [0.0; 8];
    let mut own_cells = 0;
    let mut rare_cells = 0;
    for (own, moment) in finding.past.iter().zip(history.iter()) {
        own.iter().for_each(|channel| eighths[8 * channel / channels] += 1.0);
        own_cells += own.len();
        let is_stronger = |channel: usize| {
            moment.cells.cells[channel].rise > finding.pattern.rise - 3.0 * SAME_LEVEL
        };
        rare_cells += moment
            .fresh
            .iter()
            .filter(|&c| moment.is_rare(c) && !moment.claimed.contains(c) && is_stronger(c))
            .count();
    }
    let spread = (own_cells as f32).powi(2) / eighths.iter().map(|n: &f32| n * n).sum::<f32>();
    spread >= LEAST_EIGHTHS.min(0.7 * channels as f32) && 10 * own_cells >= 6 * rare_cells
}

/// Whether it is in about as many places in each slot, as packets are not.
fn is_even(finding: &Finding<Scatter>) -> bool {
    // Traffic and uneven floors leave small gaps in a wide block.
    let places = |own: &ChannelSet| {
        let gaps = own.blocks().zip(own.blocks().skip(1)).map(|(low, high)| high.start - low.end);
        gaps.filter(|&gap| 24 * gap > own.band()).count() + usize::from(!own.is_empty())
    };
    let counts = || finding.past.iter().map(|own| places(own) as f32);
    let slots = finding.past.len() as f32;
    let mean = counts().sum::<f32>() / slots;
    counts().map(|count| (count - mean).powi(2)).sum::<f32>() / slots <= MOST_DISPERSION * mean
}
