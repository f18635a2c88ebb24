//! From who is on the air to what a receiver reads.

use jamscope_core::ChannelPlan;
use rand::RngExt;
use rand_distr::Gamma;

use super::air::{Air, Emitter};
use super::faults::Faults;
use super::floor::Floor;
use super::gain::Amplifier;
use super::levels::{MAX_JITTER_DB, check_level, jittered};
use super::params::Band;
use crate::{ChannelSet, Error, MAX_CHANNELS, Rng, Seed};

/// The top of the radio spectrum, by the ITU's definition.
const MAX_HZ: f64 = 3e12;

/// The children of a receiver's seed. Each part draws from its own, so that one seed gives the
/// same noise and the same traffic with a jammer and without one.
mod stream {
    pub(super) const NOISE: u64 = 0;
    pub(super) const TRAFFIC: u64 = 1;
    pub(super) const JITTER: u64 = 2;
    pub(super) const FAULTS: u64 = 3;
}

/// Measures the power on a [`Band`], one slot at a time and without allocating.
#[derive(Debug, Clone)]
pub struct Receiver {
    plan: ChannelPlan,
    jammer_db: f64,
    users_db: Option<f64>,
    jitter_db: f64,
    floor: Floor,
    scatter: Gamma<f32>,
    response_db: Vec<f32>,
    amplifier: Amplifier,
    faults: Faults,
    is_dead: bool,
    emitters: Vec<Box<dyn Emitter>>,
    noise_rng: Rng,
    traffic_rng: Rng,
    jitter_rng: Rng,
    faults_rng: Rng,
    air: Air,
    db: Vec<f32>,
}

impl Receiver {
    /// A receiver that divides the band into `channels`.
    ///
    /// # Errors
    /// If a parameter is out of its range, or an occupant lies outside the band.
    pub fn new(band: &Band, channels: usize, seed: Seed) -> Result<Self, Error> {
        let &Band { jammer_db, users_db, jitter_db, floor, gain, faults, .. } = band;
        Error::check("channels", &channels, 1..=MAX_CHANNELS)?;
        check_level("jammer_db", jammer_db)?;
        users_db.map_or(Ok(()), |level| check_level("users_db", level))?;
        Error::check("jitter_db", &jitter_db, 0.0..=MAX_JITTER_DB)?;
        floor.check(channels)?;
        faults.check()?;

        let mut traffic_rng = seed.child(stream::TRAFFIC).rng();
        let mut faults_rng = seed.child(stream::FAULTS).rng();
        let emitters = band.occupants.iter().zip(1..).map(|(occupant, number)| {
            let refusal = |cause| Error::Occupant { number, cause: Box::new(cause) };
            occupant.start(channels, &mut traffic_rng).map_err(refusal)
        });
        Ok(Self {
            plan: plan_of(band, channels)?,
            jammer_db,
            users_db,
            jitter_db,
            floor,
            scatter: floor.scatter()?,
            response_db: floor.response_db(channels),
            amplifier: gain.start(&mut faults_rng)?,
            faults,
            is_dead: false,
            emitters: emitters.collect::<Result<_, _>>()?,
            noise_rng: seed.child(stream::NOISE).rng(),
            traffic_rng,
            jitter_rng: seed.child(stream::JITTER).rng(),
            faults_rng,
            air: Air::new(channels),
            db: vec![0.0; channels],
        })
    }

    /// The channels, with their frequencies.
    pub fn plan(&self) -> &ChannelPlan {
        &self.plan
    }

    /// Changes the jammer's level, from the next slot on.
    ///
    /// # Errors
    /// If the level is out of range.
    pub fn set_jammer_db(&mut self, db: f64) -> Result<(), Error> {
        check_level("jammer_db", db)?;
        self.jammer_db = db;
        Ok(())
    }

    /// Each channel's reading in the next slot, in dB.
    ///
    /// # Panics
    /// If either set is on a band of another size.
    pub fn measure(&mut self, jammed: &ChannelSet, users: &ChannelSet) -> &[f32] {
        let channels = self.db.len();
        assert_eq!([jammed.band(), users.band()], [channels; 2], "the sets are on another band");

        self.air.clear();
        for emitter in &mut self.emitters {
            emitter.emit(&mut self.traffic_rng, &mut self.air);
        }
        self.floor.add_spikes(&mut self.air.tones);
        self.add_signal(jammed, self.jammer_db);
        if let Some(users_db) = self.users_db {
            self.add_signal(users, users_db);
        }
        self.read_air();
        self.faults.spoil(&mut self.db, &mut self.is_dead, &mut self.faults_rng);
        &self.db
    }

    fn add_signal(&mut self, channels: &ChannelSet, level_db: f64) {
        for channel in channels.iter() {
            self.air.tones[channel] += jittered(level_db, self.jitter_db, &mut self.jitter_rng);
        }
    }

    fn read_air(&mut self) {
        // The natural logarithm is the cheaper one in common maths libraries.
        const DB_PER_LN: f32 = 10.0 / std::f32::consts::LN_10;
        let gain_db = self.amplifier.step(&mut self.faults_rng);
        for (channel, reading) in self.db.iter_mut().enumerate() {
            let scattered =
                (1.0 + self.air.modulated[channel]) * self.noise_rng.sample(self.scatter);
            // A draw of exactly 0 would pass for a dead receiver.
            let power = (scattered + self.air.tones[channel]).max(f32::MIN_POSITIVE);
            *reading = DB_PER_LN * power.ln() + self.response_db[channel] + gain_db;
        }
    }
}

fn plan_of(band: &Band, channels: usize) -> Result<ChannelPlan, Error> {
    Error::check("first_hz", &band.first_hz, 0.0..=MAX_HZ)?;
    Error::check("channel_hz", &band.channel_hz, 1.0..=MAX_HZ)?;
    let edge = band.first_hz - band.channel_hz / 2.0;
    let lows: Vec<_> = (0..channels).map(|c| edge + c as f64 * band.channel_hz).collect();
    Ok(ChannelPlan::of_frequencies(&lows, band.channel_hz)?)
}
