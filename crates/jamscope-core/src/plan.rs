//! The channels of a recording: what they are called, and where they lie.

use std::collections::HashSet;
use std::ops::Range;

use crate::{ChannelSet, Error, Hertz, MAX_CHANNELS};

/// The channels of a recording, in frequency order. Each has a label of its own, and their
/// frequencies may be known too.
#[derive(Debug, Clone, PartialEq)]
pub struct ChannelPlan {
    labels: Vec<String>,
    frequencies: Option<Vec<Range<f64>>>,
    /// The labels of the columns that were merged into the channels, in ascending order. If none
    /// were merged, these are the channels' own labels, as far as they are numbers.
    columns: Vec<Column>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Column {
    label: f64,
    channel: usize,
}

/// The columns in order of their labels.
fn sorted(columns: impl Iterator<Item = Column>) -> Vec<Column> {
    let mut columns: Vec<_> = columns.filter(|column| column.label.is_finite()).collect();
    columns.sort_by(|a, b| a.label.total_cmp(&b.label));
    columns
}

impl ChannelPlan {
    /// Channels with these labels.
    ///
    /// # Errors
    /// If there are none or over [`MAX_CHANNELS`], or two labels differ only in letter case.
    pub fn new(labels: impl IntoIterator<Item = impl ToString>) -> Result<Self, Error> {
        let labels: Vec<_> = labels.into_iter().map(|label| label.to_string()).collect();
        Self::check_size(labels.len())?;
        let mut seen = HashSet::new();
        if let Some(label) = labels.iter().find(|label| !seen.insert(label.to_lowercase())) {
            return Err(Error::RepeatedLabel(label.clone()));
        }
        let numbered = labels
            .iter()
            .enumerate()
            .filter_map(|(channel, label)| Some(Column { label: label.parse().ok()?, channel }));
        Ok(Self { columns: sorted(numbered), labels, frequencies: None })
    }

    /// Channels that merge `each` neighbours of the columns with these labels; the last may have
    /// fewer. A channel takes the label of its middle column, and answers to those of the others.
    ///
    /// # Errors
    /// As [`Self::new`], or if two columns have the same label.
    pub fn merging(labels: &[f64], each: usize) -> Result<Self, Error> {
        let each = each.max(1);
        let merged = Self::new(labels.chunks(each).map(|group| group[(group.len() - 1) / 2]))?;
        let columns =
            labels.iter().enumerate().map(|(i, &label)| Column { label, channel: i / each });
        let columns = sorted(columns);
        if let Some(pair) = columns.windows(2).find(|pair| pair[0].label == pair[1].label) {
            return Err(Error::RepeatedLabel(pair[0].label.to_string()));
        }
        Ok(Self { columns, ..merged })
    }

    /// Channels that are labelled 1, 2, 3 and so on.
    ///
    /// # Errors
    /// If there are none, or over [`MAX_CHANNELS`].
    pub fn numbered(channels: usize) -> Result<Self, Error> {
        Self::check_size(channels)?;
        Self::new(1..=channels)
    }

    /// Channels that are `width` Hz wide, and begin at these frequencies in Hz. Each is labelled by
    /// its centre in MHz, rounded to a tenth of the width or finer.
    ///
    /// # Errors
    /// As [`Self::new`], or if the frequencies are not finite and ascending.
    pub fn of_frequencies(lows: &[f64], width: f64) -> Result<Self, Error> {
        let finite = lows.iter().all(|low| (low + width).is_finite());
        if !(finite && width > 0.0 && lows.is_sorted_by(|a, b| a < b)) {
            return Err(Error::DisorderedFrequencies);
        }
        let decimals = (1.0 - (width / 1e6).log10()).ceil().max(0.0);
        let scale = 10_f64.powf(decimals);
        let centres = lows.iter().map(|low| (low + width / 2.0) / 1e6);
        let labelled = Self::new(centres.map(|centre| (centre * scale).round() / scale))?;
        let frequencies = lows.iter().map(|&low| low..low + width).collect();
        Ok(Self { frequencies: Some(frequencies), ..labelled })
    }

    /// Checks that a band can have this many channels.
    ///
    /// # Errors
    /// If that is zero, or over [`MAX_CHANNELS`].
    pub fn check_size(channels: usize) -> Result<(), Error> {
        if (1..=MAX_CHANNELS).contains(&channels) { Ok(()) } else { Err(Error::BandSize(channels)) }
    }

    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.labels.len()
    }

    /// Each channel's label.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Each channel's lowest and highest frequency in Hz, if they are known. The labels are then
    /// in MHz.
    pub fn frequencies(&self) -> Option<&[Range<f64>]> {
        self.frequencies.as_deref()
    }

    /// The channel that holds a frequency in Hz, if frequencies are known and one does.
    pub fn channel_at(&self, hertz: f64) -> Option<usize> {
        self.frequencies()?.iter().position(|span| span.contains(&hertz))
    }

    /// The channel that a number names: its label, the label of a column that was merged into it,
    /// or a frequency within it in Hz or MHz.
    pub fn channel_of(&self, number: f64) -> Option<usize> {
        let place = self.columns.partition_point(|column| column.label < number);
        let column = self.columns.get(place).filter(|column| column.label == number);
        (column.map(|column| column.channel))
            .or_else(|| self.channel_at(number))
            .or_else(|| self.channel_at(number * 1e6))
    }

    /// Channels under their labels, with runs of three or more as `first to last`, and with the unit
    /// if the labels are frequencies.
    ///
    /// # Panics
    /// If one is outside the band.
    pub fn list(&self, channels: &ChannelSet) -> String {
        let run = |block: Range<usize>| match &self.labels[block] {
            [first, _, .., last] => format!("{first} to {last}"),
            few => few.join(", "),
        };
        let runs: Vec<_> = channels.blocks().map(run).collect();
        let unit = if self.frequencies().is_some() { " MHz" } else { "" };
        if runs.is_empty() { "none".into() } else { runs.join(", ") + unit }
    }

    /// The channels that a person names by one label (`15`), or by a range of labels that are
    /// numbers (`15-20`). A number may have a unit (`2400M:2.42G`), and is then compared in MHz.
    /// Numbers that take in no label are looked up by [`Self::channel_of`].
    ///
    /// # Errors
    /// If that names no channel.
    pub fn select(&self, text: &str) -> Result<ChannelSet, Error> {
        let text = text.trim();
        if let Some(channel) = self.labels.iter().position(|label| label.eq_ignore_ascii_case(text))
        {
            return Ok(ChannelSet::of(self.channels(), [channel]));
        }
        let absent = || Error::NoSuchChannel(text.to_owned());
        let number = |text: &str| {
            let in_mhz = || text.parse().ok().map(|Hertz(hertz)| hertz.round() / 1e6);
            text.trim().parse().ok().or_else(in_mhz).ok_or_else(absent)
        };
        let (low, high) = text.split_once(['-', ':']).unwrap_or((text, text));
        let range = number(low)?..=number(high)?;
        let within =
            |&channel: &usize| self.labels[channel].parse().is_ok_and(|n| range.contains(&n));
        let selected = ChannelSet::of(self.channels(), (0..self.channels()).filter(within));
        if !selected.is_empty() {
            return Ok(selected);
        }
        match [range.start(), range.end()].map(|&end| self.channel_of(end)) {
            [Some(a), Some(b)] if !range.is_empty() => {
                Ok(ChannelSet::of(self.channels(), a.min(b)..=a.max(b)))
            }
            _ => Err(absent()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn channels_are_labelled_by_their_centres_in_mhz() {
        let plan = ChannelPlan::of_frequencies(&[868.0e6, 868.2e6, 869.0e6], 2e5).unwrap();
        assert_eq!(plan.labels(), ["868.1", "868.3", "869.1"]);
        assert_eq!([868.25e6, 868.5e6].map(|hertz| plan.channel_at(hertz)), [Some(1), None]);
    }

    #[test]
    fn channels_are_selected_by_label_or_range() {
        let plan = ChannelPlan::new(11..=26).unwrap();
        assert_eq!(plan.select(" 12 "), Ok(ChannelSet::of(16, [1])));
        assert_eq!(plan.select("24-99"), Ok(ChannelSet::of(16, 13..16)));
        assert_eq!(plan.select("11M:12 MHz"), Ok(ChannelSet::of(16, 0..2)));
        assert_eq!(plan.select("3"), Err(Error::NoSuchChannel("3".into())));
    }

    #[test]
    fn plans_that_cannot_be_used_are_refused() {
        assert_eq!(ChannelPlan::numbered(0), Err(Error::BandSize(0)));
        assert_eq!(ChannelPlan::numbered(usize::MAX), Err(Error::BandSize(usize::MAX)));
        assert_eq!(ChannelPlan::new(["a", "A"]), Err(Error::RepeatedLabel("A".into())));
        for (lows, width) in [([2e6, 1e6], 1e6), ([1e6, 2e6], 0.0), ([1e6, f64::NAN], 1e6)] {
            let refusal = ChannelPlan::of_frequencies(&lows, width);
            assert_eq!(refusal, Err(Error::DisorderedFrequencies));
        }
    }
}
