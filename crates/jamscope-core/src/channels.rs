//! Sets of channels.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign, Range, SubAssign};

use rand::RngExt;
use smallvec::{SmallVec, smallvec};

use crate::Rng;

/// The widest band.
pub const MAX_CHANNELS: usize = 1024;

/// Some of a band's channels, which are numbered from 0 in frequency order.
///
/// A set holds one bit for each channel, inline up to 128 channels. Only creating or cloning one
/// can allocate. Operations on two sets panic if their bands differ.
#[derive(PartialEq, Eq, Hash)]
pub struct ChannelSet {
    /// The bits past `band` are always clear.
    words: SmallVec<[u64; 2]>,
    band: usize,
}

impl ChannelSet {
    /// No channel of a band of `band` channels.
    ///
    /// # Panics
    /// If `band` is zero or over [`MAX_CHANNELS`].
    pub fn empty(band: usize) -> Self {
        assert!((1..=MAX_CHANNELS).contains(&band), "a band cannot have {band} channels");
        Self { words: smallvec![0; band.div_ceil(64)], band }
    }

    /// Every channel of a band. Panics as [`Self::empty`] does.
    pub fn full(band: usize) -> Self {
        let mut set = Self::empty(band);
        set.fill();
        set
    }

    /// The given channels. Panics as [`Self::empty`] and [`Self::insert`] do.
    pub fn of(band: usize, channels: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(band);
        set.extend(channels);
        set
    }

    /// The number of channels in the band.
    #[inline]
    pub fn band(&self) -> usize {
        self.band
    }

    /// The bits: channel i is bit `i % 64` of word `i / 64`.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The number of channels in the set.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the set has no channel.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Whether the set has a channel.
    #[inline]
    pub fn contains(&self, channel: usize) -> bool {
        self.words.get(channel / 64).is_some_and(|word| word >> (channel % 64) & 1 == 1)
    }

    /// Adds a channel or takes it out.
    ///
    /// # Panics
    /// If the channel is outside the band.
    #[inline]
    pub fn set(&mut self, channel: usize, present: bool) {
        assert!(channel < self.band, "channel {channel} is outside a band of {}", self.band);
        let word = &mut self.words[channel / 64];
        let bit = channel % 64;
        *word = *word & !(1 << bit) | u64::from(present) << bit;
    }

    /// Adds a channel. Panics as [`Self::set`] does.
    #[inline]
    pub fn insert(&mut self, channel: usize) {
        self.set(channel, true);
    }

    /// Adds a block that is `width` channels wide, and at least one, around a point on the band.
    /// Channel i spans from i to i + 1, and what lies outside the band is left out.
    pub fn insert_block(&mut self, centre: f64, width: f64) {
        let low = (centre - width / 2.0).round() as usize;
        let high = (centre + width / 2.0).round() as usize;
        self.extend(low..high.max(low.saturating_add(1)).min(self.band));
    }

    /// Takes every channel out.
    #[inline]
    pub fn clear(&mut self) {
        self.set_words(|_| 0);
    }

    /// Adds every channel of the band.
    #[inline]
    pub fn fill(&mut self) {
        self.set_words(|_| u64::MAX);
    }

    /// Replaces each of [`Self::words`], given its index. Bits past the band are dropped.
    #[inline]
    pub fn set_words(&mut self, mut word: impl FnMut(usize) -> u64) {
        for (index, slot) in self.words.iter_mut().enumerate() {
            *slot = word(index) & mask(self.band, index);
        }
    }

    /// Replaces one of [`Self::words`]. Bits past the band are dropped.
    ///
    /// # Panics
    /// If there is no such word.
    #[inline]
    pub fn set_word(&mut self, index: usize, word: u64) {
        self.words[index] = word & mask(self.band, index);
    }

    /// The number of channels in both sets.
    #[inline]
    pub fn overlap(&self, other: &Self) -> usize {
        let both = self.words.iter().zip(self.words_of(other));
        both.map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    /// The lowest channel that is in this set and not in the other.
    #[inline]
    pub(crate) fn first_outside(&self, other: &Self) -> Option<usize> {
        let outside = self.words.iter().zip(self.words_of(other)).map(|(a, b)| a & !b);
        let (index, word) = outside.enumerate().find(|&(_, word)| word != 0)?;
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// The channels, from the lowest up.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        let words = self.words();
        let mut index = 0;
        let mut rest = words[0];
        std::iter::from_fn(move || {
            while rest == 0 {
                index += 1;
                rest = *words.get(index)?;
            }
            let channel = index * 64 + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(channel)
        })
    }

    /// The runs of adjacent channels, from the lowest up.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = self.next_bit(end, 0)?;
            end = self.next_bit(start, u64::MAX).unwrap_or(self.band);
            Some(start..end)
        })
    }

    /// The lowest place from `from` on whose bit differs from those of `skipped`.
    #[inline]
    fn next_bit(&self, from: usize, skipped: u64) -> Option<usize> {
        let mut index = from / 64;
        let mut word = (self.words.get(index)? ^ skipped) & u64::MAX << (from % 64);
        while word == 0 {
            index += 1;
            word = self.words.get(index)? ^ skipped;
        }
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// Becomes a uniformly random set of `count` channels, or the whole band if that is fewer.
    pub fn draw(&mut self, count: usize, rng: &mut Rng) {
        self.clear();
        // Floyd's algorithm: one draw for each channel, however crowded the band.
        for top in self.band.saturating_sub(count)..self.band {
            let channel = rng.random_range(0..=top);
            self.insert(if self.contains(channel) { top } else { channel });
        }
    }

    /// Keeps a uniformly random `count` of its channels, or all if it has no more.
    pub fn thin(&mut self, count: usize, rng: &mut Rng) {
        for len in (count + 1..=self.len()).rev() {
            let dropped = self.iter().nth(rng.random_range(0..len));
            self.set(dropped.unwrap_or_default(), false);
        }
    }

    #[inline]
    fn words_of<'a>(&self, other: &'a Self) -> &'a [u64] {
        assert_eq!(self.band, other.band, "the sets are on different bands");
        &other.words
    }

    #[inline]
    fn combine(&mut self, other: &Self, op: impl Fn(u64, u64) -> u64) {
        let others = self.words_of(other);
        for (word, &other) in self.words.iter_mut().zip(others) {
            *word = op(*word, other);
        }
    }
}

/// The bits of a word that lie within the band.
#[inline]
fn mask(band: usize, index: usize) -> u64 {
    u64::MAX >> (64 * index + 64).saturating_sub(band)
}

impl Clone for ChannelSet {
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words), band: self.band }
    }

    /// Does not allocate if the bands are the same.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        match (&mut *self.words, &*source.words) {
            ([word], [other]) => *word = *other,
            _ => self.words.clone_from(&source.words),
        }
        self.band = source.band;
    }
}

impl Extend<usize> for ChannelSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, channels: I) {
        channels.into_iter().for_each(|channel| self.insert(channel));
    }
}

impl BitOrAssign<&Self> for ChannelSet {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a | b);
    }
}

impl BitAndAssign<&Self> for ChannelSet {
    #[inline]
    fn bitand_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a & b);
    }
}

impl SubAssign<&Self> for ChannelSet {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a & !b);
    }
}

impl fmt::Debug for ChannelSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
