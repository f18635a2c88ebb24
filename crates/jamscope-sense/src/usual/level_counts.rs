//! How often a channel has been at each level.

use serde::{Deserialize, Serialize};

/// Three neighbouring bins then span the 6 dB within which a transmitter's level stays.
const DB_PER_BIN: f32 = 2.0;
/// Levels wrap round after 128 dB, which is more than any receiver's range.
const BINS: usize = 64;

/// A histogram of one channel's readings, in two halves because serde stops at arrays of 32.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LevelCounts([[u16; BINS / 2]; 2]);

#[inline]
fn bin(db: f32) -> usize {
    // The offset makes every real level positive, so that the cast rounds down.
    (db / DB_PER_BIN + 16.0 * BINS as f32) as usize % BINS
}

impl LevelCounts {
    #[inline]
    pub(super) fn add(&mut self, db: f32) {
        let count = &mut self.0.as_flattened_mut()[bin(db)];
        *count = count.saturating_add(1);
    }

    /// Takes a reading out again, and says whether there was one.
    pub(super) fn remove(&mut self, db: f32) -> bool {
        let count = &mut self.0.as_flattened_mut()[bin(db)];
        std::mem::replace(count, count.saturating_sub(1)) > 0
    }

    /// The readings within about 3 dB of a level.
    #[inline]
    pub(super) fn near(&self, db: f32) -> f32 {
        let counts = self.0.as_flattened();
        [BINS - 1, 0, 1].map(|up| f32::from(counts[(bin(db) + up) % BINS])).iter().sum()
    }

    pub(super) fn halve(&mut self) {
        self.0.as_flattened_mut().iter_mut().for_each(|count| *count /= 2);
    }
}
