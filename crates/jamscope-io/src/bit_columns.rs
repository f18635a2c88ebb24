//! Which columns of a trace or a matrix hold what.

use std::collections::HashSet;

use jamscope_core::{ChannelPlan, Content, Slot};

use crate::Cause;
use crate::record::Record;

/// The label in a header cell such as `jammer_11` or `Jammer 11`.
fn label(header: &Record, column: usize, group: &str) -> Option<String> {
    let text = header.text(column);
    let (name, label) = text.trim_start_matches(['#', ' ']).split_once(['_', ' ', '-'])?;
    name.eq_ignore_ascii_case(group).then(|| label.trim().to_owned())
}

/// A column that belongs to one channel.
pub(crate) struct Labelled {
    pub label: String,
    column: usize,
}

/// The columns whose names begin with `user` or `jammer`.
pub(crate) fn group(header: &Record, name: &str) -> Vec<Labelled> {
    let labelled = |column| Some(Labelled { label: label(header, column, name)?, column });
    (0..header.len()).filter_map(labelled).collect()
}

/// Which columns hold what.
pub(crate) struct BitColumns {
    pub plan: ChannelPlan,
    users: Vec<usize>,
    jammer: Vec<usize>,
    pub policy: Option<usize>,
}

impl BitColumns {
    pub(crate) fn of_trace(header: &Record) -> Result<Self, Cause> {
        let users = group(header, "user");
        let jammer = group(header, "jammer");
        let fault = |text| Err(Cause::Header(text));
        let plan = ChannelPlan::new(jammer.iter().map(|column| &column.label))?;
        let labels = plan.labels();

        let numeric = labels.iter().filter(|label| label.parse::<f64>().is_ok()).count();
        if let Some(odd) = labels.iter().find(|label| numeric > 0 && label.parse::<f64>().is_err())
        {
            return fault(format!(
                "jammer_{odd} is not numbered like the other channels; rename it if it is not one"
            ));
        }
        let mut seen = HashSet::new();
        let known = |label: &str| labels.iter().any(|other| other.eq_ignore_ascii_case(label));
        if let Some(label) = users
            .iter()
            .map(|user| &user.label)
            .find(|label| !known(label) || !seen.insert(label.to_lowercase()))
        {
            return fault(format!("user_{label} has no jammer_{label} of its own"));
        }
        let mut by_channel = Vec::new();
        for label in labels.iter().filter(|_| !users.is_empty()) {
            match users.iter().find(|user| user.label.eq_ignore_ascii_case(label)) {
                Some(user) => by_channel.push(user.column),
                None => return fault(format!("jammer_{label} has no user_{label}")),
            }
        }
        let policy = (0..header.len()).find(|&column| header.name(column) == "policy");
        let jammer = jammer.iter().map(|jammer| jammer.column).collect();
        Ok(Self { plan, users: by_channel, jammer, policy })
    }

    /// The paper's 2L or 2L + 1 columns, from `first` to `width`.
    pub(crate) fn of_matrix(first: usize, width: usize) -> Result<Self, Cause> {
        let channels = (width - first) / 2;
        Ok(Self {
            plan: ChannelPlan::numbered(channels)?,
            users: (first..first + channels).collect(),
            jammer: (first + channels..first + 2 * channels).collect(),
            policy: Some(first + 2 * channels).filter(|&column| column < width),
        })
    }

    pub(crate) fn content(&self) -> Content {
        if self.users.is_empty() { Content::JammerBits } else { Content::UserAndJammerBits }
    }

    /// Fills in a slot from its cells, or returns the column of one that is not a bit.
    #[inline]
    pub(crate) fn read(
        &self,
        number: impl Fn(usize) -> Option<f64>,
        slot: &mut Slot,
    ) -> Result<(), usize> {
        let mut recorded = 0;
        for (index, columns) in self.users.chunks(64).enumerate() {
            let users = bits(columns, &number)?;
            slot.users.set_word(index, users.ones);
            recorded += users.filled.count_ones() as usize;
        }
        // The users go unrecorded all together, in a lost slot, or not at all.
        if (1..self.users.len()).contains(&recorded) {
            let blank = self.users.iter().find(|&&column| number(column).is_some_and(f64::is_nan));
            return blank.copied().map_or(Ok(()), Err);
        }
        for (index, columns) in self.jammer.chunks(64).enumerate() {
            let jammer = bits(columns, &number)?;
            slot.jammed.set_word(index, jammer.ones);
            slot.observed.set_word(index, jammer.filled);
        }
        Ok(())
    }
}

/// Up to 64 cells, as one bit each.
#[derive(Default)]
struct Bits {
    ones: u64,
    /// The cells that are not blank.
    filled: u64,
}

/// The cells in these columns, or the column of one that is not a bit.
#[inline]
fn bits(columns: &[usize], number: impl Fn(usize) -> Option<f64>) -> Result<Bits, usize> {
    let mut bits = Bits::default();
    // From the last column down, so that each shift is by one and not by a variable.
    for &column in columns.iter().rev() {
        let value = number(column).unwrap_or(f64::INFINITY);
        if is_no_bit(value) {
            return Err(first_fault(columns, number).unwrap_or(column));
        }
        bits.ones = bits.ones << 1 | u64::from(value > 0.0);
        bits.filled = bits.filled << 1 | u64::from(!value.is_nan());
    }
    Ok(bits)
}

/// The product is zero for a bit and NaN for a blank, so the test does not branch on which it is.
#[inline]
fn is_no_bit(value: f64) -> bool {
    (value * (value - 1.0)).abs() > 0.0
}

#[cold]
fn first_fault(columns: &[usize], number: impl Fn(usize) -> Option<f64>) -> Option<usize> {
    columns.iter().copied().find(|&column| number(column).is_none_or(is_no_bit))
}
