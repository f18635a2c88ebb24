//! Which columns of a trace or a matrix hold what.

use std::collections::HashSet;

use jamscope_core::{ChannelPlan, Content, MAX_CHANNELS, Slot};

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
        let users = bits(&self.users, &number)?;
        slot.users.set_words(|index| users.ones[index]);
        // The users go unrecorded all together, in a lost slot, or not at all.
        let count = users.filled[..self.users.len().div_ceil(64)]
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum();
        if (1..self.users.len()).contains(&count) {
            let blank = self.users.iter().find(|&&column| number(column).is_some_and(f64::is_nan));
            return blank.copied().map_or(Ok(()), Err);
        }
        let jammer = bits(&self.jammer, &number)?;
        slot.jammed.set_words(|index| jammer.ones[index]);
        slot.observed.set_words(|index| jammer.filled[index]);
        Ok(())
    }
}

/// A group of cells, as one bit each.
struct Bits {
    ones: [u64; MAX_CHANNELS / 64],
    /// The cells that are not blank.
    filled: [u64; MAX_CHANNELS / 64],
}

/// The cells in these columns, or the column of one that is not a bit.
#[inline]
fn bits(columns: &[usize], number: impl Fn(usize) -> Option<f64>) -> Result<Bits, usize> {
    let mut bits = Bits { ones: [0; _], filled: [0; _] };
    for (index, columns) in columns.chunks(64).enumerate() {
        let mut ones = 0;
        let mut filled = 0;
        for (bit, &column) in columns.iter().enumerate() {
            let value = number(column).ok_or(column)?;
            // Zero for a bit and NaN for a blank, so that the test does not depend on which it is.
            if (value * (value - 1.0)).abs() > 0.0 {
                return Err(column);
            }
            ones |= u64::from(value == 1.0) << bit;
            filled |= u64::from(!value.is_nan()) << bit;
        }
        bits.ones[index] = ones;
        bits.filled[index] = filled;
    }
    Ok(bits)
}
