//! What holds for a whole recording.

use jamscope_core::{ChannelPlan, Content};

/// What holds for a whole recording.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The channels.
    pub plan: ChannelPlan,
    /// The plan's labels, in frequency order. A sweep log's are centre frequencies in MHz.
    pub labels: Vec<String>,
    /// Whether it holds powers, and not bits.
    pub has_power: bool,
    /// Whether the network's own channels are known, from the recording or from a schedule.
    pub has_users: bool,
}

impl Header {
    /// The header of a recording that has no schedule.
    pub fn new(plan: ChannelPlan, content: Content) -> Self {
        Self {
            labels: plan.labels().to_vec(),
            plan,
            has_power: content == Content::Powers,
            has_users: content == Content::UserAndJammerBits,
        }
    }
}
