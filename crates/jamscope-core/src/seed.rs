//! Reproducible, independent random streams.

use rand::SeedableRng;

/// The generator behind every draw. It is named, so a seed means the same on every platform.
pub type Rng = rand_pcg::Pcg64Mcg;

/// A node in a tree of random streams.
///
/// Work that is shared out gives each piece its own child, so that no result depends on the
/// order in which the pieces run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Seed(u64);

impl Seed {
    /// The root of a tree.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The `index`th stream below this one.
    #[must_use]
    pub fn child(self, index: u64) -> Self {
        // Both are hashed, so that neighbouring seeds share no children.
        let hash = |x| rand::Rng::next_u64(&mut Rng::seed_from_u64(x));
        Self(hash(hash(self.0) ^ index))
    }

    /// A generator at the start of this stream.
    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}
