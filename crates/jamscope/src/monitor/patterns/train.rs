//! Cells that come again with one period: a pulsed jammer in one place, or a hop list over several.

use jamscope_core::ChannelSet;

use super::finding::{Finding, MISS};
use crate::monitor::history::{Block, History, LENGTH, Moment, SAME_LEVEL};

/// The longest period that is sought. A longer hop list is found as a scatter, and named later.
const LONGEST_PERIOD: usize = LENGTH / 4;
/// Sensors and beacons are periodic too, but they keep to a duty cycle of a tenth or less. So a
/// longer period than this counts only if it is on for much more of its time.
const SHORT_PERIOD: usize = 9;
const LEAST_DUTY: f32 = 0.3;
/// The evidence in each turn, in nats, that makes another cell part of a pattern which is known.
const REGULAR: f32 = 1.1;

/// The channels that a jammer takes at each phase of its period.
#[derive(Debug, Clone)]
pub(in crate::monitor) struct Train {
    /// By the slot's position, modulo the period.
    phases: Vec<Vec<Pulse>>,
}

/// A cell that comes in every period. Each has its own rise, since the floors beneath them differ.
#[derive(Debug, Clone, Copy)]
struct Pulse {
    channel: usize,
    rise: f32,
}

/// The log-likelihood ratio of a pulse with this rise on a channel. `usual` is the least chance that
/// traffic has of making one.
fn pulse(moment: &Moment, channel: usize, rise: f32, usual: f32) -> f32 {
    match moment.hot(channel) {
        _ if !moment.cells.measured.contains(channel) => 0.0,
        Some(cell) if (cell.rise - rise).abs() <= SAME_LEVEL => -cell.chance.max(usual).ln(),
        // A stronger signal may hide it.
        Some(cell) if cell.rise > rise => 0.0,
        _ => MISS,
    }
}

impl Train {
    pub(in crate::monitor) fn period(&self) -> usize {
        self.phases.len()
    }

    /// Takes in another train whose period fits this one's, or else becomes it.
    pub(super) fn merge(&mut self, mut other: Self) {
        if other.period() > self.period() {
            std::mem::swap(self, &mut other);
        }
        if self.period().is_multiple_of(other.period()) {
            for (ours, theirs) in self.phases.iter_mut().zip(other.phases.iter().cycle()) {
                ours.retain(|pulse| theirs.iter().all(|other| other.channel != pulse.channel));
                ours.extend(theirs);
            }
        }
    }

    pub(super) fn explain(&self, moment: &Moment, own: &mut ChannelSet) -> f32 {
        let expected = &self.phases[moment.stamp.position as usize % self.period()];
        let usual = 1.0 / self.period() as f32;
        let mut sum = 0.0;
        for &Pulse { channel, rise } in expected {
            let ratio = pulse(moment, channel, rise, usual / 4.0);
            own.set(channel, ratio >= 0.0 && moment.slot.jammed.contains(channel));
            sum += ratio;
        }
        if sum < 0.0 {
            own.clear();
        }
        sum / expected.len().max(1) as f32
    }
}

#[derive(Debug, Clone)]
pub(super) struct TrainSearch {
    threshold: f32,
}

impl TrainSearch {
    pub(super) fn new(threshold: f32) -> Self {
        Self { threshold: threshold + (SHORT_PERIOD as f32).ln() }
    }

    pub(super) fn push(&self, history: &History) -> Option<Finding<Train>> {
        history.now().seeds.iter().find_map(|block| {
            let onsets = history.onsets(block.peak);
            // Fewer turns could not convince, so most periods are ruled out by their bits alone.
            let is_alike = |age: usize| {
                history[age]
                    .hot(block.peak)
                    .is_some_and(|cell| (cell.rise - block.rise).abs() <= SAME_LEVEL)
            };
            let came = |age: usize| onsets >> age & 1 == 1 && is_alike(age);
            let mut periods = set_bits(onsets as u64 & !0b11)
                .take_while(|&period| period <= LONGEST_PERIOD)
                .filter(|&period| came(2 * period) && came(period))
                .filter(|&period| came(3 * period) || 4 * period < LENGTH && came(4 * period));
            periods.find_map(|period| self.confirm(history, block, period))
        })
    }

    fn confirm(&self, history: &History, block: &Block, period: usize) -> Option<Finding<Train>> {
        let (_, turns) = best_run(history, block, period, 0.0, LENGTH)
            .filter(|(sum, _)| *sum >= self.threshold)?;
        // Traffic that has only just begun is not yet known to be common, so its rate is counted here.
        let span = (turns - 1) * period + 1;
        let is_stray = |(age, moment): &(usize, &Moment)| {
            age % period != 0
                && moment.fresh.contains(block.peak)
                && pulse(moment, block.peak, block.rise, 0.0) > 0.0
        };
        let strays = history.iter().enumerate().take(span).filter(is_stray).count();
        let chances =
            history.iter().skip(1).take(span).filter(|before| before.hot(block.peak).is_none());
        let usual = (strays + 1) as f32 / (chances.count() + 1) as f32;
        best_run(history, block, period, usual, turns).filter(|(sum, _)| *sum >= self.threshold)?;

        let train = gather(history, period, turns);
        let finding = Finding::trace_back(train, history, |train, age, own| {
            train.explain(&history[age], own)
        });
        let is_jammer = period <= SHORT_PERIOD || finding.duty() >= LEAST_DUTY;
        (is_jammer && !finding.past[0].is_empty()).then_some(finding)
    }
}

/// The places of a word's ones, from the lowest up.
fn set_bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The highest sum of a block's earlier pulses, and over how many turns, this one included.
fn best_run(
    history: &History,
    block: &Block,
    period: usize,
    usual: f32,
    most: usize,
) -> Option<(f32, usize)> {
    let mut sum = 0.0;
    let mut best = None;
    for (turn, moment) in history.iter().step_by(period).take(most).enumerate().skip(1) {
        // A cell that merely lasts on from the slot before says nothing about a period.
        let is_told = moment.is_open(block.peak)
            && (moment.fresh.contains(block.peak) || moment.hot(block.peak).is_none());
        sum += if is_told { pulse(moment, block.peak, block.rise, usual) } else { 0.0 };
        if sum < 2.0 * MISS {
            break;
        }
        if best.is_none_or(|(highest, _)| sum > highest) {
            best = Some((sum, turn + 1));
        }
    }
    best
}

/// All the cells that have come regularly over the last turns, each at a level of its own.
fn gather(history: &History, period: usize, turns: usize) -> Train {
    let mut phases = vec![Vec::new(); period];
    for (age, latest) in history.iter().enumerate().take(period) {
        let moments = history.iter().skip(age).step_by(period).take(turns - usize::from(age > 0));
        let regular = |channel: usize| {
            let open = moments.clone().filter(|moment| moment.is_open(channel));
            let missed = open.clone().filter(|moment| moment.hot(channel).is_none());
            if missed.take(turns / 5 + 1).count() > turns / 5 {
                return None;
            }
            let mut rises: Vec<_> =
                open.clone().filter_map(|moment| Some(moment.hot(channel)?.rise)).collect();
            // Traffic only ever adds to a pulse, so the lower rises are its own.
            rises.sort_by(f32::total_cmp);
            let rise = *rises.get(rises.len() / 3)?;
            let span = history.iter().take(turns * period);
            let alike = span.filter(|moment| pulse(moment, channel, rise, 0.5) > 0.0).count();
            let usual = alike.saturating_sub(turns) as f32 / (turns * period) as f32;
            let ratios = open.map(|moment| pulse(moment, channel, rise, usual.min(0.3)));
            let is_regular = ratios.clone().sum::<f32>() >= REGULAR * turns as f32
                && 5 * ratios.filter(|&ratio| ratio < 0.0).count() <= turns;
            is_regular.then_some(Pulse { channel, rise })
        };
        // A regular cell is in one of the last two turns.
        let mut lately = latest.cells.hot.clone();
        moments.clone().take(2).for_each(|moment| lately |= &moment.cells.hot);
        phases[latest.stamp.position as usize % period].extend(lately.iter().filter_map(regular));
    }
    Train { phases }
}
