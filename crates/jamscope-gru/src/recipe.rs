//! Every choice that training makes.

use jamscope::OutOfRange;
use jamscope::data::Encoding;
use jamscope::kernel::Shape;
use serde::Serialize;

/// Every choice that training makes. A model's file records it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Recipe {
    /// How slots become inputs. The paper's trains on windows, each from a zero state; the
    /// relational one follows whole traces and carries its state.
    pub encoding: Encoding,
    /// The size of the state.
    pub hidden: usize,
    /// The number of updates.
    pub batches: usize,
    /// Sequences in a batch.
    pub batch_size: usize,
    /// Slots in each of them, the paper's P.
    pub steps: usize,
    /// `AdamW`'s highest rate. It rises over the first tenth of the updates, then falls to zero.
    pub learning_rate: f64,
    /// `AdamW`'s decay of the weights.
    pub weight_decay: f64,
    /// The longest that a gradient may be.
    pub clip: f64,
    /// With the paper's encoding: T, the slots that are simulated to train on.
    pub slots: usize,
    /// With the paper's encoding: C, the slots that a verdict reads.
    pub window: usize,
    /// With the paper's encoding: whether to shift each window by a random number of channels.
    pub rotate: bool,
}

impl Recipe {
    /// The paper's recipe, with our choices where it is silent.
    pub const fn paper() -> Self {
        Self {
            encoding: Encoding::Paper,
            hidden: 32,
            batches: 1200,
            batch_size: 16,
            steps: 20,
            learning_rate: 0.03,
            weight_decay: 0.1,
            clip: 1.0,
            slots: 5000,
            window: 20,
            rotate: true,
        }
    }

    /// A relational model for one scenario, or for a user's own traces.
    pub const fn relational() -> Self {
        Self {
            encoding: Encoding::Relational,
            hidden: 64,
            batches: 8000,
            batch_size: 32,
            steps: 32,
            learning_rate: 0.006,
            weight_decay: 0.01,
            ..Self::paper()
        }
    }

    /// The usual recipe for an encoding, if there is one.
    pub fn for_encoding(encoding: Encoding) -> Option<Self> {
        [Self::paper(), Self::relational()].into_iter().find(|recipe| recipe.encoding == encoding)
    }

    /// The built-in model's.
    pub const fn builtin() -> Self {
        Self {
            batches: 100_000,
            batch_size: 64,
            steps: 64,
            learning_rate: 0.004,
            ..Self::relational()
        }
    }

    /// Checks that every choice is in its range. Training does so before it starts.
    ///
    /// # Errors
    /// If one is not.
    pub fn check(&self) -> Result<(), OutOfRange> {
        let Self { learning_rate, weight_decay, clip, .. } = *self;
        let require = |name, value: f64, holds: bool, allowed: &str| {
            if holds { Ok(()) } else { Err(OutOfRange::new(name, value, allowed)) }
        };
        require(
            "learning_rate",
            learning_rate,
            learning_rate > 0.0 && learning_rate.is_finite(),
            "positive and finite",
        )?;
        require(
            "weight_decay",
            weight_decay,
            weight_decay >= 0.0 && weight_decay.is_finite(),
            "finite and not negative",
        )?;
        require("clip", clip, clip > 0.0, "positive")?;
        OutOfRange::check("the number of hidden units", &self.hidden, 1..=Shape::MAX_HIDDEN)?;
        OutOfRange::check("batches", &self.batches, 1..=1_000_000_000)?;
        OutOfRange::check("batch_size", &self.batch_size, 1..=65_536)?;
        OutOfRange::check("steps", &self.steps, 1..=4096)?;
        OutOfRange::check("slots", &self.slots, 1..=100_000_000)?;
        OutOfRange::check("window", &self.window, 1..=4096)
    }

    /// The learning rate for an update, from 0.
    pub(crate) fn rate(&self, batch: usize) -> f64 {
        let done = (batch as f64 + 0.5) / self.batches as f64;
        self.learning_rate * (done / 0.1).min((1.0 - done) / 0.9).max(0.0)
    }
}
