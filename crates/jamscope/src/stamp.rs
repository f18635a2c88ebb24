//! Which slot something happened in.

use jamscope_core::Row;

/// A slot, as its recording identifies it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stamp {
    /// See [`Row::index`].
    pub index: u64,
    /// See [`Row::time`].
    pub time: String,
    /// How many slots came before it. A recording's own index may skip or wrap; this does not.
    pub position: u64,
}

impl Stamp {
    pub(crate) fn copy_from(&mut self, row: &Row, position: u64) {
        self.index = row.index;
        self.time.clone_from(&row.time);
        self.position = position;
    }

    /// As `clone_from`, which a derived `Clone` would allocate for.
    pub(crate) fn set(&mut self, other: &Self) {
        self.index = other.index;
        self.time.clone_from(&other.time);
        self.position = other.position;
    }
}
