//! The statistic of a CFAR detector: each channel's recent energy, against its own past.

use std::collections::VecDeque;

/// The slots whose energy is tested. The monitor takes about as long to confirm a jammer.
pub(super) const TEST: usize = 16;
/// The slots between the test and the reference, which keep a new jammer out of the reference.
const GUARD: usize = 16;
/// The slots of the reference. All three windows are full before a trial's jammer starts.
const REFERENCE: usize = 256;
const SPAN: usize = TEST + GUARD + REFERENCE;

/// Added to the reference's standard deviation, so that a small step in gain on a very steady
/// channel does not set the threshold for all the others. Of six values from 0.5 to 100 dB, this
/// one found the most spot and barrage jammers.
const EXTRA_DEVIATION_DB: f64 = 2.0;

/// The scale on which a CFAR detector averages its readings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// The textbook's cell-averaging detector. Its statistic is the mean power of the test window
    /// over that of the reference, in dB.
    Power,
    /// A two-parameter log detector, which one strong packet moves far less. Its statistic is the
    /// rise of the mean reading in dB, divided by the reference's standard deviation plus 2 dB.
    Decibels,
}

impl Scale {
    /// Both scales.
    pub const ALL: [Self; 2] = [Self::Power, Self::Decibels];

    fn value(self, db: f32) -> f32 {
        match self {
            Self::Power => (db * (std::f32::consts::LN_10 / 10.0)).exp(),
            Self::Decibels => db,
        }
    }
}

/// The sums over one window on one channel. Readings that are lost or overloaded are left out.
#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    count: f64,
    values: f64,
    squares: f64,
}

impl Sums {
    fn slide(&mut self, entering: f32, leaving: f32) {
        for (value, sign) in [(f64::from(entering), 1.0), (f64::from(leaving), -1.0)] {
            if value.is_finite() {
                self.count += sign;
                self.values += sign * value;
                self.squares += sign * value * value;
            }
        }
    }

    fn mean(&self) -> f64 {
        self.values / self.count
    }

    fn deviation(&self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0).sqrt()
    }
}

/// The test and reference windows of every channel.
#[derive(Debug, Clone)]
pub(super) struct Windows {
    scale: Scale,
    /// The last `SPAN + 1` slots, newest first. Those before the start hold NaN.
    past: VecDeque<Vec<f32>>,
    test: Vec<Sums>,
    reference: Vec<Sums>,
    slots: usize,
}

impl Windows {
    pub(super) fn new(scale: Scale, channels: usize) -> Self {
        Self {
            scale,
            past: vec![vec![f32::NAN; channels]; SPAN + 1].into(),
            test: vec![Sums::default(); channels],
            reference: vec![Sums::default(); channels],
            slots: 0,
        }
    }

    /// Takes a slot, and gives the largest statistic of any channel. That is minus infinity until
    /// the reference is full.
    pub(super) fn push(&mut self, db: &[f32]) -> f64 {
        let Self { scale, past, test, reference, slots } = self;
        past.rotate_right(1);
        past[0].iter_mut().zip(db).for_each(|(value, &db)| *value = scale.value(db));
        for (window, ages) in [(&mut *test, 0..TEST), (&mut *reference, TEST + GUARD..SPAN)] {
            let ends = past[ages.start].iter().zip(&past[ages.end]);
            window.iter_mut().zip(ends).for_each(|(sums, (&new, &old))| sums.slide(new, old));
        }
        *slots += 1;
        if *slots < SPAN {
            return f64::NEG_INFINITY;
        }
        let read = test.iter().zip(&*reference).filter(|(a, b)| a.count > 0.0 && b.count > 0.0);
        match scale {
            Scale::Power => {
                let ratios = read.map(|(test, reference)| test.mean() / reference.mean());
                10.0 * ratios.fold(0.0, f64::max).log10()
            }
            Scale::Decibels => read
                .map(|(test, reference)| {
                    (test.mean() - reference.mean()) / (reference.deviation() + EXTRA_DEVIATION_DB)
                })
                .fold(f64::NEG_INFINITY, f64::max),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The statistic when one channel of two has stood 10 dB higher for a whole test window.
    fn after_a_step(scale: Scale, spoil: impl Fn(usize, f32) -> f32) -> f64 {
        let mut windows = Windows::new(scale, 2);
        let level = |slot| if slot < 1000 { -90.0 } else { -80.0 };
        let statistics: Vec<_> =
            (0..1000 + TEST).map(|slot| windows.push(&[-40.0, spoil(slot, level(slot))])).collect();
        assert!(statistics[..SPAN - 1].iter().all(|&early| early == f64::NEG_INFINITY));
        assert!(statistics[SPAN - 1..1000].iter().all(|steady| steady.abs() < 1e-3));
        statistics[999 + TEST]
    }

    #[test]
    fn each_channel_is_set_against_its_own_past() {
        assert!((after_a_step(Scale::Power, |_, db| db) - 10.0).abs() < 1e-3);
        assert!(
            (after_a_step(Scale::Decibels, |_, db| db) - 10.0 / EXTRA_DEVIATION_DB).abs() < 1e-3
        );
    }

    #[test]
    fn lost_and_overloaded_readings_change_nothing() {
        for scale in Scale::ALL {
            let spoilt = after_a_step(scale, |slot, db| [db, f32::NAN, f32::INFINITY][slot % 3]);
            assert!((spoilt - after_a_step(scale, |_, db| db)).abs() < 1e-3);
        }
    }
}
