//! When and where the network itself transmitted.

/// One of the network's own transmissions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transmission {
    /// The slot, as the recording numbers it.
    pub slot: u64,
    /// The channel, counted from 0.
    pub channel: usize,
    /// Whether the packet arrived, if that is known.
    pub delivered: Option<bool>,
    /// The line of the text file that it came from, for error messages.
    pub line: Option<u64>,
}

impl Transmission {
    /// A transmission whose outcome is not known.
    pub fn new(slot: u64, channel: usize) -> Self {
        Self { slot, channel, delivered: None, line: None }
    }

    /// The same transmission, with whether its packet arrived.
    #[must_use]
    pub fn with_outcome(self, delivered: bool) -> Self {
        Self { delivered: Some(delivered), ..self }
    }
}

/// The network's own transmissions, which sensing needs to tell them from a jammer's.
///
/// ```
/// use jamscope_core::{Schedule, Transmission};
///
/// let lost = Transmission::new(7, 3).with_outcome(false);
/// let schedule = Schedule::from_iter([Transmission::new(9, 0), lost]);
/// assert_eq!(schedule.in_slot(7), [lost]);
/// assert!(schedule.in_slot(8).is_empty());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schedule {
    /// In order of slot.
    transmissions: Vec<Transmission>,
}

impl Schedule {
    /// Every transmission, in order of slot.
    pub fn transmissions(&self) -> &[Transmission] {
        &self.transmissions
    }

    /// The transmissions in one slot.
    pub fn in_slot(&self, slot: u64) -> &[Transmission] {
        let start = self.transmissions.partition_point(|sent| sent.slot < slot);
        let later = &self.transmissions[start..];
        &later[..later.iter().take_while(|sent| sent.slot == slot).count()]
    }
}

/// The transmissions may come in any order.
impl FromIterator<Transmission> for Schedule {
    fn from_iter<I: IntoIterator<Item = Transmission>>(transmissions: I) -> Self {
        let mut transmissions = Vec::from_iter(transmissions);
        transmissions.sort_by_key(|sent| sent.slot);
        Self { transmissions }
    }
}
