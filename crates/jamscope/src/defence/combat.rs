use super::Countermeasure;
use crate::sim::Slot;
use crate::sim::policy::Combat;

/// Avoids the channels that are being held.
#[derive(Debug)]
pub(super) struct AvoidHeld {
    held: Vec<f32>,
}

impl AvoidHeld {
    pub(super) fn new(channels: usize) -> Self {
        Self { held: vec![0.0; channels] }
    }
}

impl Countermeasure for AvoidHeld {
    fn policy(&self) -> &str {
        Combat::NAME
    }

    fn observe(&mut self, slot: &Slot, _: f32) {
        // The last slot outweighs all before it, but one miss does not clear a channel.
        for channel in slot.observed.iter() {
            let held = &mut self.held[channel];
            *held = (0.4 * *held + 0.6 * f32::from(slot.jammed.contains(channel))).max(1e-9);
        }
    }

    fn risk(&self) -> &[f32] {
        &self.held
    }

    fn reason(&self) -> String {
        "avoid the channels that are being held".into()
    }
}
