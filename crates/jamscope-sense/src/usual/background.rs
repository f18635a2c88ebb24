//! What is usual on a whole band.

use jamscope_core::{ChannelSet, MAX_CHANNELS, Row};
use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::gain::{BandShift, Census, LARGEST_BLIND_STEP, Lasting, SHIFTED_DB, Shifting};
use super::occupants::{self, Occupant, STEADY_DB};
use super::statistics::{median, quantile};
use super::{Cell, Cells};

/// The slots between revisions of what is known about the band as a whole.
const REVISE_EVERY: u64 = 16;
/// The share of the quiet channels' mean rise that is put down to drift in each slot.
const DRIFT_RATE: f32 = 0.125;
/// A band on which this many signals have faded in is one where any channel may hold a faded signal.
/// The count is halved in about 700 slots.
const FADING_BAND: f32 = 2.5;
const FADES_KEPT: f32 = 0.999;
/// The persistence that a band is taken to have at first, and for how many bursts that counts.
const PRIOR_PERSISTENCE: f32 = 0.3;
const PRIOR_BURSTS: f32 = 5.0;

/// Learns each channel's floor, spread and traffic, in constant memory.
///
/// For each slot, call [`Self::judge`] and then [`Self::learn`]. It follows drift, fading and steps
/// in gain, but never learns a cell that its caller claims for a jammer.
///
/// ```
/// use jamscope_core::{ChannelSet, Row};
/// use jamscope_sense::usual::{Background, Cells};
///
/// let mut row = Row::new(4);
/// row.power = vec![-90.0, -50.0, -91.0, -90.0]; // a carrier on channel 1
/// let mut background = Background::new(4, &[row.clone()]);
/// let mut cells = Cells::new(4);
///
/// row.power[3] = -60.0;
/// background.judge(&row, &mut cells);
/// assert!(cells.hot.iter().eq([3]) && cells.cells[3].rise == 30.0);
/// background.learn(&row, &cells, &ChannelSet::empty(4));
/// assert_eq!(background.occupants()[0].channels, 1..2);
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Background {
    channels: Vec<Channel>,
    /// How far the whole band has moved since it was first seen, in dB.
    gain: f32,
    /// The slots in which a signal has lately faded in.
    fades: f32,
    #[serde(skip)]
    band: Band,
}

/// What follows from the channels, and what is under way.
#[derive(Debug, Clone, Default, PartialEq)]
struct Band {
    slots: u64,
    noise: f32,
    persistence: f32,
    shifting: Shifting,
    before_fall: Option<BeforeFall>,
}

/// The band as it was before it fell a long way, in case it comes back.
#[derive(Debug, Clone, PartialEq)]
struct BeforeFall {
    channels: Vec<Channel>,
    gain: f32,
    /// The slot of the fall, which is also how long the band had been up.
    slot: u64,
}

impl Background {
    /// Starts on a band of `channels`, with floors taken from its first rows. It learns nothing else
    /// from them, so that they can then be judged like any others.
    ///
    /// # Panics
    /// If a row does not have a power for each channel.
    pub fn new(channels: usize, first_rows: &[Row]) -> Self {
        let readings_of = |channel| -> Vec<f32> {
            first_rows.iter().filter_map(|row| reading(row, channel)).collect()
        };
        let readings: Vec<_> = (0..channels).map(readings_of).collect();
        // Both for Gaussian and for unaveraged noise, the spread is 0.43 times the median change
        // from one reading to the next. The quieter channels keep traffic out of it.
        let change =
            |readings: &Vec<f32>| median(readings.array_windows().map(|[a, b]| (a - b).abs()));
        let mut changes: Vec<_> = readings.iter().filter_map(change).collect();
        let spread = 0.5 * quantile(&mut changes, 0.3).unwrap_or(0.0);
        let channel = |mut readings: Vec<f32>| {
            let floor = quantile(&mut readings, 0.2).map(|low| {
                readings.retain(|&db| db <= low + Channel::margin_for(spread));
                readings.iter().sum::<f32>() / readings.len() as f32
            });
            Channel::new(floor, spread)
        };
        let channels = readings.into_iter().map(channel).collect();
        let mut background = Self { channels, gain: 0.0, fades: 0.0, band: Band::default() };
        background.revise();
        background
    }

    /// The number of channels, or `None` if this was read from a file and makes no sense.
    pub fn checked_channels(&self) -> Option<usize> {
        let is_sound =
            (self.gain + self.fades).is_finite() && self.channels.iter().all(Channel::is_sound);
        Some(self.channels.len()).filter(|len| is_sound && (1..=MAX_CHANNELS).contains(len))
    }

    /// Sets a row against what is usual.
    ///
    /// # Panics
    /// If the row or the cells are on another band.
    pub fn judge(&mut self, row: &Row, cells: &mut Cells) {
        if self.band.slots.is_multiple_of(REVISE_EVERY) {
            self.revise();
        }
        cells.measured.clone_from(&row.slot.observed);
        cells.measured -= &row.slot.users;
        cells.hot.clear();
        cells.abrupt.clear();
        for (index, (channel, &db)) in self.channels.iter_mut().zip(&row.power).enumerate() {
            let floor = channel.floor.unwrap_or(db - self.gain);
            let rise = db - self.gain - floor;
            if !db.is_finite() {
                cells.measured.set(index, false);
            } else if rise > channel.margin() && cells.measured.contains(index) {
                let is_signal = floor > self.band.noise + STEADY_DB;
                cells.hot.insert(index);
                cells
                    .abrupt
                    .set(index, channel.is_abrupt(rise, is_signal, self.fades > FADING_BAND));
                cells.cells[index] = Cell {
                    level: db,
                    rise,
                    chance: channel.chance(db - self.gain),
                    persistence: channel.persistence(self.band.persistence),
                };
            }
        }
    }

    /// Learns from the row that was last judged, apart from the cells `claimed` for a jammer. If the
    /// whole band has just moved for another reason than a jammer, it says by how much.
    ///
    /// # Panics
    /// If the row, the cells or the set are on another band.
    pub fn learn(&mut self, row: &Row, cells: &Cells, claimed: &ChannelSet) -> Option<BandShift> {
        self.band.slots += 1;
        let gain = self.gain;
        let rise_of = |index: usize, channel: &Channel| {
            let counts = cells.measured.contains(index) && !claimed.contains(index);
            channel.floor.filter(|_| counts).map(|floor| row.power[index] - gain - floor)
        };
        let mut census = Census::default();
        let mut quiet_rises = 0.0;
        for (index, channel) in self.channels.iter().enumerate() {
            let Some(rise) = rise_of(index, channel) else { continue };
            census.all += 1;
            census.above += usize::from(rise > SHIFTED_DB);
            census.below += usize::from(rise < -SHIFTED_DB);
            quiet_rises += if rise.abs() <= channel.margin() { rise } else { 0.0 };
        }
        // A few channels cannot speak for the band.
        if 2 * census.all >= self.channels.len().max(8) && self.band.shifting.check(&census) {
            let rises =
                self.channels.iter().enumerate().map(|(index, channel)| rise_of(index, channel));
            let lasting = self.band.shifting.add(rises);
            if lasting.as_ref().is_some_and(|lasting| self.follow(lasting)) {
                return lasting.map(|lasting| lasting.shift);
            }
            // Bursts that fill the band are ordinary traffic, but quiet cells may be on their way.
            self.learn_hot(row, cells, claimed);
            return None;
        }

        self.learn_hot(row, cells, claimed);
        for block in cells.measured.blocks() {
            for index in block.filter(|&index| !cells.hot.contains(index)) {
                self.channels[index].learn_quiet(row.power[index] - gain);
            }
        }
        self.gain += DRIFT_RATE * quiet_rises / self.channels.len().max(8) as f32;
        None
    }

    fn learn_hot(&mut self, row: &Row, cells: &Cells, claimed: &ChannelSet) {
        let mut has_faded_in = false;
        for index in cells.hot.iter() {
            if claimed.contains(index) {
                self.channels[index].pass(cells.cells[index].rise);
            } else {
                has_faded_in |= self.channels[index].learn_hot(row.power[index] - self.gain);
            }
        }
        self.fades = FADES_KEPT * self.fades + f32::from(has_faded_in);
    }

    /// Moves with the band and returns true, unless what moved it may be a jammer.
    fn follow(&mut self, lasting: &Lasting) -> bool {
        let db = lasting.shift.db;
        let has_returned = |before: &mut BeforeFall| {
            (self.gain + db - before.gain).abs() < 2.0 * SHIFTED_DB
                && self.band.slots < 2 * before.slot
        };
        let is_strong = |channel: &Channel| channel.floor > Some(self.band.noise + STEADY_DB);
        if db <= -LARGEST_BLIND_STEP {
            // A barrage has ended, or the antenna has come off. Either changes the band's shape.
            let before = BeforeFall {
                channels: self.channels.clone(),
                gain: self.gain,
                slot: self.band.slots,
            };
            self.band.before_fall = Some(before);
            for (channel, rise) in self.channels.iter_mut().zip(&lasting.rises) {
                let floor = channel.floor.zip(*rise).map(|(floor, rise)| floor + rise - db);
                *channel = Channel::new(floor, channel.spread);
            }
        } else if let Some(before) = self.band.before_fall.take_if(has_returned) {
            // What was there for longer is what is usual.
            self.channels = before.channels;
        } else if db > 0.0 && !lasting.is_gain(&self.channels, is_strong) {
            return false;
        }
        self.gain += db;
        self.channels.iter_mut().for_each(Channel::end_run);
        self.revise();
        true
    }

    /// Takes back a hot cell that was learned before it was known to be a jammer's.
    ///
    /// # Panics
    /// If the channel is outside the band.
    pub fn forget(&mut self, channel: usize, cell: &Cell) {
        self.channels[channel].forget(cell.level - self.gain);
    }

    fn revise(&mut self) {
        self.band.noise = occupants::noise_level(&self.channels).unwrap_or(0.0);
        for channel in &mut self.channels {
            channel.has_held_signal |= channel.floor > Some(self.band.noise + STEADY_DB);
        }
        // Neighbouring channels see the same bursts, so a channel counts for a few at the most.
        let mut bursts = PRIOR_BURSTS;
        let mut slots = PRIOR_BURSTS / (1.0 - PRIOR_PERSISTENCE);
        for channel in self.channels.iter().filter(|channel| channel.bursts.count > 0.0) {
            let weight = (PRIOR_BURSTS / channel.bursts.count).min(1.0);
            bursts += weight * channel.bursts.count;
            slots += weight * channel.bursts.slots * (1.0 - channel.duty());
        }
        self.band.persistence = 1.0 - bursts / slots.max(bursts);
    }

    /// Whether some channel holds a steady signal.
    pub fn has_steady_signal(&self) -> bool {
        self.channels.iter().any(|channel| channel.floor > Some(self.band.noise + STEADY_DB))
    }

    /// The steady signals and the traffic that it has learned, from the lowest channel up.
    pub fn occupants(&self) -> Vec<Occupant> {
        let noise = occupants::noise_level(&self.channels).unwrap_or(0.0);
        occupants::list(&self.channels, noise, self.gain)
    }

    /// Each channel's usual level in the recording's dB, or NaN if it never had a reading.
    pub fn floors(&self) -> impl ExactSizeIterator<Item = f32> {
        self.channels
            .iter()
            .map(|channel| channel.floor.map_or(f32::NAN, |floor| floor + self.gain))
    }

    /// Each channel's probability of being taken in the next slot by something that is no jammer. It
    /// is 1 for a steady signal or a long burst, and for a channel that was never measured. A
    /// floor that is more than half-way to being a steady signal counts in part.
    pub fn occupancy(&self) -> impl ExactSizeIterator<Item = f32> {
        self.channels.iter().map(|channel| match channel.floor {
            Some(floor) if channel.hot_slots() < 3 => {
                let raised = 2.0 * (floor - self.band.noise) / STEADY_DB - 1.0;
                raised.min(1.0).max(channel.duty())
            }
            _ => 1.0,
        })
    }
}

fn reading(row: &Row, channel: usize) -> Option<f32> {
    let counts = row.slot.observed.contains(channel) && !row.slot.users.contains(channel);
    Some(row.power[channel]).filter(|db| counts && db.is_finite())
}
