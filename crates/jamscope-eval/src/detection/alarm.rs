//! What any detector's events have in common.

/// One event that a detector has raised.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alarm {
    /// The slot in which it was raised, which is later than the jammer's first.
    pub slot: usize,
    /// The detector's last word on the jammer's policy, if it names policies.
    pub policy: Option<String>,
}
