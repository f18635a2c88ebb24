//! Each model of a band, against the statistics that its parameters promise.

use jamscope_sim::band::Preset;
use jamscope_sim::{Band, ChannelSet, Params, Receiver, Scenario, Seed};

const CHANNELS: usize = 16;

/// Slots of readings, in dB.
struct Capture(Vec<Vec<f32>>);

impl Capture {
    fn of(band: &Band, channels: usize, slots: usize) -> Self {
        Self::by(Receiver::new(band, channels, Seed::new(1)).unwrap(), slots)
    }

    fn by(mut receiver: Receiver, slots: usize) -> Self {
        let channels = receiver.plan().channels();
        let none = ChannelSet::empty(channels);
        Self((0..slots).map(|_| receiver.measure(&none, &none).to_vec()).collect())
    }

    fn channel(&self, channel: usize) -> Vec<f64> {
        self.0.iter().map(|slot| f64::from(slot[channel])).collect()
    }

    /// Whether a channel is well above a floor of 0 dB, slot by slot.
    fn busy(&self, channel: usize) -> Vec<bool> {
        self.0.iter().map(|slot| slot[channel] > 3.0).collect()
    }
}

/// A band whose floor is at 0 dB and all but free of scatter, unless `keys` say otherwise.
fn band(keys: &str) -> Band {
    let mut band = Params::from_toml(&format!("[band]\n{keys}")).unwrap().band.unwrap();
    band.floor.level_db = 0.0;
    if !keys.contains("averages") {
        band.floor.averages = 1_000_000;
    }
    band
}

fn capture(keys: &str, slots: usize) -> Capture {
    Capture::of(&band(keys), CHANNELS, slots)
}

fn occupant(keys: &str, slots: usize) -> Capture {
    capture(&format!("occupants = [{{ {keys} }}]"), slots)
}

fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - centre).powi(2))).sqrt()
}

fn extremes(values: &[f64]) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap())
}

fn changes(values: &[f64]) -> Vec<f64> {
    values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect()
}

fn mean_run(on: &[bool]) -> f64 {
    mean(on.split(|on| !on).filter(|run| !run.is_empty()).map(|run| run.len() as f64))
}

fn power(db: f64) -> f64 {
    10_f64.powf(db / 10.0)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn noise_has_the_mean_the_spread_and_the_tail_of_averaged_ffts() {
    for averages in [1, 16, 400] {
        let db = capture(&format!("floor.averages = {averages}"), 50_000).channel(3);
        let powers: Vec<_> = db.into_iter().map(power).collect();
        assert_near(deviation(&powers) * f64::from(averages).sqrt(), 1.0, 0.03);
        assert_near(mean(powers.iter().copied()), 1.0, 0.02);
        if averages == 1 {
            assert_near(mean(powers.iter().map(|&power| power > 4.0)), (-4_f64).exp(), 0.003);
        }
    }
}

#[test]
fn the_floor_has_its_tilt_its_edges_and_its_spikes() {
    let tilted = capture("floor.tilt_db = 16", 1);
    assert_near(tilted.channel(0)[0], -7.5, 0.05);
    assert_near(tilted.channel(15)[0], 7.5, 0.05);

    let tuned = band("floor = { tunings = 2, roll_off_db = 10, dc_spike_db = 20 }");
    let tuned = Capture::of(&tuned, 1000, 1);
    for edge in [0, 499, 500, 999] {
        assert_near(tuned.channel(edge)[0], -10.0, 0.2);
    }
    assert_near(tuned.channel(100)[0], 0.0, 0.05);
    let spikes: Vec<_> = (0..1000).filter(|&channel| tuned.busy(channel)[0]).collect();
    assert_eq!(spikes, [250, 750]);
}

#[test]
fn drift_is_slow_and_bounded_and_moves_all_channels() {
    let drifting = capture("gain = { drift_db = 4, drift_slots = 200 }", 50_000);
    let db = drifting.channel(0);
    let [lowest, highest] = extremes(&db);
    assert_near(lowest, -3.85, 0.2);
    assert_near(highest, 3.85, 0.2);
    // At its fastest it crosses 8 dB in 100 slots.
    assert!(extremes(&changes(&db))[1] < 0.12);
    assert!(drifting.0.iter().all(|slot| (slot[0] - slot[15]).abs() < 0.05));
}

#[test]
fn gain_steps_have_their_size_and_their_rate() {
    let db = capture("gain = { step_db = 5, step_slots = 50 }", 50_000).channel(0);
    let steps: Vec<_> = changes(&db).into_iter().filter(|&change| change > 0.1).collect();
    assert_near(steps.len() as f64, 1000.0, 120.0);
    assert!(steps.iter().all(|step| (step - 5.0).abs() < 0.05));
}

#[test]
fn a_carrier_has_its_level_its_skirts_and_its_jitter() {
    let keys =
        "kind = 'carrier', first = 6, width = 2, level_db = 50, skirt_db = 12, jitter_db = 2";
    let carrier = occupant(keys, 10_000);
    for (channel, level) in [(4, 26.0), (5, 38.0), (6, 50.0), (7, 50.0), (8, 38.0), (15, 0.0)] {
        assert_near(mean(carrier.channel(channel)), level, 0.1);
    }
    assert_near(deviation(&carrier.channel(6)), 2.0, 0.06);
}

#[test]
fn only_a_modulated_carrier_scatters_as_noise_does() {
    for (modulated, spread) in [(false, 0.0), (true, 5.57)] {
        let carrier =
            format!("kind = 'carrier', level_db = 60, jitter_db = 0, modulated = {modulated}");
        let keys = format!("floor.averages = 1\noccupants = [{{ {carrier} }}]");
        assert_near(deviation(&capture(&keys, 20_000).channel(0)), spread, 0.15);
    }
}

#[test]
fn a_carrier_fades_slowly_to_its_depth() {
    let keys = "kind = 'carrier', level_db = 50, jitter_db = 0, fading_db = 20, fading_slots = 200";
    let db = occupant(keys, 50_000).channel(0);
    let [lowest, highest] = extremes(&db);
    assert_near(lowest, 30.5, 0.5);
    assert_near(highest, 49.5, 0.5);
    assert!(extremes(&changes(&db))[1] < 0.21);
}

#[test]
fn packets_have_their_place_their_load_and_their_length() {
    let packets =
        occupant("kind = 'packets', first = 4, width = 3, load = 0.2, length = 5", 100_000);
    assert_near(mean(packets.busy(4)), 0.2, 0.015);
    assert_eq!(packets.busy(4), packets.busy(6));
    assert!(!packets.busy(3).contains(&true) && !packets.busy(7).contains(&true));
    // A two-state process that is sampled once a slot leaves its on state with this probability.
    let ending = 0.8 * (1.0 - (-1.0_f64 / (5.0 * 0.8)).exp());
    assert_near(mean_run(&packets.busy(4)), 1.0 / ending, 0.3);
}

#[test]
fn a_load_of_nothing_or_of_everything_is_exact() {
    for load in [0.0, 1.0] {
        assert_eq!(mean(occupant(&format!("kind = 'packets', load = {load}"), 500).busy(0)), load);
    }
}

#[test]
fn levels_are_uniform_or_those_of_the_stations() {
    let heard = |levels: &str| -> Vec<_> {
        let db =
            occupant(&format!("kind = 'packets', load = 0.5, levels.{levels}"), 20_000).channel(0);
        db.into_iter().filter(|&db| db > 3.0).collect()
    };
    let ranged = heard("between = [30, 42]");
    assert_near(deviation(&ranged), 12_f64.sqrt(), 0.1);
    assert_near(mean(ranged), 36.0, 0.2);

    let fixed = heard("stations = [30, 42]");
    for level in [30.0, 42.0] {
        assert_near(mean(fixed.iter().map(|db| (db - level).abs() < 0.1)), 0.5, 0.03);
    }
}

fn short_packets(view: &str) -> Capture {
    let keys = "kind = 'packets', width = 16, load = 0.3, length = 0.2, levels.stations = [30]";
    occupant(&format!("{keys}, view = '{view}'"), 20_000)
}

#[test]
fn averaging_keeps_the_energy_of_packets_and_spreads_it() {
    let averaged = short_packets("averaged");
    assert_near(mean(averaged.channel(5).into_iter().map(power)), 301.0, 8.0);
    // A slot is empty only if it begins in a gap that outlasts it.
    assert_near(mean(averaged.busy(5)), 1.0 - 0.7 * (-0.3_f64 / (0.2 * 0.7)).exp(), 0.01);
}

#[test]
fn a_swept_analyser_sees_packets_in_pieces() {
    let swept = short_packets("swept");
    for distance in [0, 1, 4, 15] {
        let both = swept.busy(0).into_iter().zip(swept.busy(distance)).map(|(a, b)| a && b);
        let correlation = (-(distance as f64 / 16.0) / (0.2 * 0.7)).exp();
        assert_near(mean(both), 0.3 * (0.3 + 0.7 * correlation), 0.012);
    }
}

#[test]
fn a_load_wanders_about_its_mean() {
    let keys = "kind = 'packets', load = 0.4, length = 0.1, wander = 0.5, wander_slots = 2000";
    let busy = occupant(keys, 200_000).busy(0);
    let loads: Vec<_> = busy.chunks(500).map(|chunk| mean(chunk.iter().copied())).collect();
    // A line between two uniform values has two thirds of their variance.
    assert_near(deviation(&loads), 0.2 * (2.0_f64 / 9.0).sqrt(), 0.02);
    assert_near(mean(loads), 0.4, 0.04);
}

#[test]
fn heavy_spells_have_their_length_and_their_share() {
    let keys = "kind = 'packets', load = 0, length = 0.01, heavy_load = 1";
    let busy = occupant(&format!("{keys}, heavy = {{ length = 10, gap = 40 }}"), 100_000).busy(0);
    assert_near(mean_run(&busy), 10.0, 0.8);
    assert_near(mean(busy), 0.2, 0.02);
}

#[test]
fn a_sensor_keeps_a_period_that_is_not_whole() {
    let busy = occupant("kind = 'sensor', first = 9, period = 12.5, length = 2", 10_000).busy(9);
    assert_eq!(mean(busy.iter().copied()), 2.0 / 12.5);
    assert_eq!(busy[25..], busy[..busy.len() - 25]);
    assert_near(mean_run(&busy), 2.0, 0.01);
}

#[test]
fn a_hopper_spreads_its_load_evenly_and_in_no_order() {
    let keys = "kind = 'hopper', first = 4, width = 8, hop_width = 2, load = 0.4";
    let hopper = occupant(keys, 50_000);
    for channel in 0..CHANNELS {
        let share = if (4..12).contains(&channel) { 0.1 } else { 0.0 };
        assert_near(mean(hopper.busy(channel)), share, 0.06 * share);
        let follows = hopper
            .busy(4)
            .into_iter()
            .zip(&hopper.busy(channel)[1..])
            .map(|(a, &b)| a && b)
            .collect::<Vec<_>>();
        assert_near(mean(follows), 0.1 * share, 0.2 * 0.1 * share);
    }
}

#[test]
fn readings_are_lost_and_overloaded_at_their_rates() {
    let share = |keys, is_spoiled: fn(&[f32]) -> bool| {
        mean(capture(keys, 50_000).0.iter().map(|slot| is_spoiled(slot)))
    };
    assert_near(share("faults.lost_cells = 0.1", |db| db[2].is_nan()), 0.1, 0.006);
    assert_near(
        share("faults.lost_cells = 0.1", |db| db[2].is_nan() && db[3].is_nan()),
        0.01,
        0.002,
    );
    assert_near(share("faults.lost_slots = 0.1", |db| db.iter().all(|db| db.is_nan())), 0.1, 0.006);
    assert_near(share("faults.overloaded = 0.1", |db| db[2] == f32::INFINITY), 0.1, 0.006);
}

#[test]
fn dead_spells_silence_every_channel() {
    let slots = capture("faults.dead = { length = 5, gap = 15 }", 50_000).0;
    let dead: Vec<_> = slots.iter().map(|db| db == &[f32::NEG_INFINITY; CHANNELS]).collect();
    assert_near(mean_run(&dead), 5.0, 0.4);
    assert_near(mean(dead), 0.25, 0.02);
}

#[test]
fn strong_readings_are_rounded_or_clipped_or_overflow() {
    let reading = |fault| {
        let carrier = "occupants = [{ kind = 'carrier', level_db = 40.3, jitter_db = 0 }]";
        capture(&format!("faults.{fault}\n{carrier}"), 1).channel(0)[0]
    };
    assert_eq!(reading("whole_db = true"), 40.0);
    assert_eq!(reading("ceiling_db = 30"), 30.0);
    assert!(reading("overflow_db = 40").is_nan() && reading("overflow_db = 41").is_finite());
}

#[test]
fn the_jammer_and_the_network_are_heard_at_their_levels() {
    let [jammed, users] = [2, 9].map(|channel| ChannelSet::of(CHANNELS, [channel]));
    for (keys, users_db) in [("", 0.0), ("users_db = 30", 30.0)] {
        let mut receiver = Receiver::new(&band(keys), CHANNELS, Seed::new(1)).unwrap();
        receiver.set_jammer_db(40.0).unwrap();
        let heard =
            Capture((0..5000).map(|_| receiver.measure(&jammed, &users).to_vec()).collect());
        assert_near(mean(heard.channel(2)), 40.0, 0.06);
        assert_near(deviation(&heard.channel(2)), 1.0, 0.05);
        assert_near(mean(heard.channel(9)), users_db, 0.06);
        assert!(receiver.set_jammer_db(f64::NAN).is_err());
    }
}

#[test]
fn a_jammer_leaves_the_other_channels_as_they_were() {
    let mut calm = Receiver::new(&Preset::Ism2400.band(64), 64, Seed::new(5)).unwrap();
    let mut attacked = calm.clone();
    let none = ChannelSet::empty(64);
    let jammed = ChannelSet::of(64, 0..8);
    for _ in 0..200 {
        assert_eq!(calm.measure(&none, &none)[8..], attacked.measure(&jammed, &none)[8..]);
    }
}

#[test]
fn presets_and_random_bands_fit_any_number_of_channels_and_never_die() {
    for channels in [1, 2, 12, 13, 100, 256, 1024] {
        let presets = Preset::ALL.iter().map(|preset| preset.band(channels));
        for band in presets.chain((0..100).map(|seed| Band::random(channels, Seed::new(seed)))) {
            let slots = Capture::of(&band, channels, 10).0;
            assert!(!slots.concat().contains(&f32::NEG_INFINITY), "{band:?}");
        }
    }
}

#[test]
fn a_preset_puts_its_signals_at_their_frequencies() {
    let band = "868".parse::<Preset>().unwrap().band(128);
    let receiver = Receiver::new(&band, 128, Seed::new(1)).unwrap();
    let capture = Capture::of(&band, 128, 100);
    let level = |hz| mean(capture.channel(receiver.plan().channel_at(hz).unwrap()));
    assert!(level(863.5e6) > level(866e6) + 18.0);
    assert_eq!(receiver.plan().labels()[..2], ["863", "863.05"]);

    let refusal = "915".parse::<Preset>().unwrap_err().to_string();
    assert_eq!(refusal, "a preset must be one of 868, 433, 2400, broadcast, quiet, not 915");
}

#[test]
fn random_bands_do_not_fill_up_as_time_passes() {
    let rises = (0..400).map(Seed::new).map(|seed| {
        let band = Band::random(12, seed.child(0));
        let slots = Capture::by(Receiver::new(&band, 12, seed.child(1)).unwrap(), 4000).0;
        let level = |part: &[Vec<f32>]| mean(part.concat().into_iter().filter(|db| db.is_finite()));
        level(&slots[3000..]) > level(&slots[..1000])
    });
    assert_near(mean(rises), 0.5, 0.08);
}

#[test]
fn a_band_is_saved_only_if_there_is_one() {
    assert!(!toml::to_string(&Params::default()).unwrap().contains("band"));
    for seed in 0..20 {
        let params = Params { band: Some(Band::random(12, Seed::new(seed))), ..Params::default() };
        assert_eq!(Params::from_toml(&toml::to_string(&params).unwrap()), Ok(params));
    }
}

#[test]
fn a_band_that_is_unsound_is_refused_by_name() {
    let second = |keys| format!("occupants = [{{ kind = 'sensor' }}, {{ kind = {keys} }}]");
    for (keys, message) in [
        ("jammer_db = nan".into(), "jammer_db must be from -150 to 150, not NaN"),
        ("channel_hz = 0".into(), "channel_hz must be from 1 to"),
        ("floor.averages = 0".into(), "averages must be from 1 to"),
        ("floor.tunings = 13".into(), "tunings must be from 1 to 12"),
        ("gain.step_slots = 0".into(), "step_slots must be from 1 to"),
        ("faults.lost_slots = 2".into(), "lost_slots must be from 0 to 1"),
        ("faults.dead = { length = 0, gap = 1 }".into(), "a spell's length must be from 1"),
        (second("'carrier', first = 12"), "occupant 2 of the band: first must be from 0 to 11"),
        (second("'carrier', first = 10, width = 3"), "width must be from 1 to 2, not 3"),
        (second("'carrier', fading_db = 21"), "fading_db must be from 0 to 20"),
        (second("'packets', load = -1"), "load must be from 0 to 1"),
        (second("'packets', length = 0"), "length must be from 0.001"),
        (second("'packets', levels.stations = []"), "stations must be a list of levels"),
        (second("'sensor', period = 11"), "period must be from 12"),
        (second("'hopper', hop_width = 13"), "hop_width must be from 1 to 12"),
        (second("'sensor', perod = 20"), "unknown field `perod`"),
    ] {
        let scenario = Params::from_toml(&format!("[band]\n{keys}")).and_then(Scenario::new);
        let refusal = scenario.unwrap_err().to_string();
        assert!(refusal.contains(message), "{keys}: {refusal}");
    }
}
