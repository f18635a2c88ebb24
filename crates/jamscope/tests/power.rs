//! From simulated captures of power to verdicts, with no flag but the schedule.

use std::fmt::Write;

use jamscope::data::{Options, Reader, Row};
use jamscope::sim::policy::NAMES;
use jamscope::sim::{Params, Rng, Scenario, Seed, Simulator};
use jamscope::{Episode, Episodes, Error, Evidence, Model, Recognizer};
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};

/// Linear power, around 1.
type Noise = fn(&mut Rng) -> f64;

const NOISES: [Noise; 3] = [
    |rng| 10_f64.powf(0.1 * rng.sample::<f64, _>(StandardNormal)),
    |rng| 10_f64.powf(0.3 * rng.sample::<f64, _>(StandardNormal)),
    |rng| rng.sample(Exp1),
];
/// 15 dB.
const JAMMER: f64 = 31.6;

/// A power table on a floor of -90 dB, from each slot's and channel's signal.
fn table(
    slots: usize,
    channels: usize,
    noise: Noise,
    mut signal: impl FnMut(usize, usize) -> f64,
) -> String {
    let mut text = String::from("slot");
    let rng = &mut Seed::new(5).rng();
    (1..=channels).for_each(|label| write!(text, ",{label}").unwrap());
    for slot in 0..slots {
        write!(text, "\n{slot}").unwrap();
        for channel in 0..channels {
            write!(text, ",{:.1}", 10.0 * (noise(rng) + signal(slot, channel)).log10() - 90.0)
                .unwrap();
        }
    }
    text + "\n"
}

/// A capture of two users and one policy, and the users' schedule. Their own signal is 30 dB up,
/// it leaks 18 dB up into both neighbours, and a tenth of their packets are lost regardless.
fn network(policy: &str, slots: usize, noise: Noise) -> (String, String) {
    let params =
        Params::from_toml(&format!("policies = [{{ name = '{policy}' }}]\nswitch_every = 1000000"));
    let mut simulator = Simulator::new(&Scenario::new(params.unwrap()).unwrap(), Seed::new(6));
    let mut schedule = String::from("slot,channel,delivered\n");
    let rng = &mut Seed::new(7).rng();
    let slots: Vec<_> = (0..slots).map(|_| simulator.step().slot.clone()).collect();
    for (index, slot) in slots.iter().enumerate() {
        for user in slot.users.iter() {
            writeln!(
                schedule,
                "{index},{},{}",
                user + 1,
                u8::from(!slot.jammed.contains(user) && rng.random_bool(0.9))
            )
            .unwrap();
        }
    }
    let signal = |t: usize, channel: usize| {
        let own = slots[t]
            .users
            .iter()
            .map(|user| [1000.0, 63.0].get(user.abs_diff(channel)).unwrap_or(&0.0));
        own.sum::<f64>() + JAMMER * f64::from(slots[t].jammed.contains(channel))
    };
    (table(slots.len(), 12, noise, signal), schedule)
}

struct Diagnosis {
    verdicts: Vec<String>,
    episodes: Vec<Episode>,
}

impl Diagnosis {
    fn share(&self, policy: &str) -> f64 {
        self.verdicts.iter().filter(|verdict| *verdict == policy).count() as f64
            / self.verdicts.len() as f64
    }

    fn policies(&self) -> Vec<&str> {
        self.episodes.iter().filter_map(|episode| episode.policy.as_deref()).collect()
    }
}

/// The diagnoses of a capture as a file and as a live stream.
fn diagnose(capture: &str, schedule: Option<&str>) -> Result<[Diagnosis; 2], Error> {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).map(|()| folder.path().join(name)).unwrap()
    };
    let mut options = Options::default();
    options.schedule = schedule.map(|text| save("schedule.csv", text));
    let run = |mut reader: Reader| {
        let mut grouper = Episodes::new(Model::builtin().classes(), reader.header().labels.len());
        let mut verdicts = Vec::new();
        let mut episodes = Vec::new();
        Recognizer::read(Model::builtin(), &mut reader, |row, verdict| {
            verdicts.push(verdict.policy().to_owned());
            episodes.extend(grouper.push(row, verdict));
            Ok::<_, Error>(())
        })?;
        episodes.extend(grouper.finish());
        Ok::<_, Error>(Diagnosis { verdicts, episodes })
    };
    Ok([
        run(Reader::open(save("capture.csv", capture), &options)?)?,
        run(Reader::new(capture.as_bytes(), &options)?)?,
    ])
}

#[test]
fn noise_alone_has_no_jammer_episode() {
    for (noise, channels) in NOISES.into_iter().flat_map(|noise| [(noise, 12), (noise, 40)]) {
        for diagnosis in diagnose(&table(100_000, channels, noise, |_, _| 0.0), None).unwrap() {
            assert!(
                diagnosis.policies().iter().all(|&policy| policy == "idle"),
                "{:?}",
                diagnosis.episodes
            );
            assert!(diagnosis.share("idle") > 0.995);
        }
    }
}

#[test]
fn the_networks_own_signal_and_lost_packets_are_not_a_jammer() {
    for noise in NOISES {
        let (capture, schedule) = network("idle", 100_000, noise);
        for diagnosis in diagnose(&capture, Some(&schedule)).unwrap() {
            assert!(
                diagnosis.policies().iter().all(|&policy| policy == "idle"),
                "{:?}",
                diagnosis.policies()
            );
            assert!(diagnosis.share("idle") > 0.97, "{}", diagnosis.share("idle"));
        }
    }
}

#[test]
fn lost_packets_are_not_a_jammer_for_any_number_of_users() {
    for (users, blind) in (1..=4).flat_map(|users| [(users, "nowhere"), (users, "beside")]) {
        let world = format!(
            "users = {users}\npolicies = [{{ name = 'idle' }}]\nsensing = {{ packet_loss = 0.1, blind = '{blind}' }}"
        );
        let scenario = Scenario::new(Params::from_toml(&world).unwrap()).unwrap();
        let mut simulator = Simulator::new(&scenario, Seed::new(8));
        let mut row = Row::new(12);
        let mut recognizer = Recognizer::new(Model::builtin(), 12).unwrap();
        let mut grouper = Episodes::new(Model::builtin().classes(), 12);
        let mut episodes = Vec::new();
        for _ in 0..100_000 {
            row.slot.clone_from(simulator.step().slot);
            episodes.extend(grouper.push(&row, &recognizer.observe(&row.slot).unwrap()));
        }
        episodes.extend(grouper.finish());
        let mut policies = episodes.iter().filter_map(|episode| episode.policy.as_deref());
        assert!(
            policies.clone().count() > 0 && policies.all(|policy| policy == "idle"),
            "{episodes:?}"
        );
    }
}

#[test]
fn each_policy_is_named_15_db_above_the_noise() {
    for (noise, policy) in
        NOISES.into_iter().flat_map(|noise| NAMES[..5].iter().map(move |policy| (noise, policy)))
    {
        let (capture, schedule) = network(policy, 3000, noise);
        for diagnosis in diagnose(&capture, Some(&schedule)).unwrap() {
            println!("{policy}: {:.3}", diagnosis.share(policy));
            assert!(diagnosis.share(policy) >= 0.9);
        }
    }
}

#[test]
fn without_acknowledgements_a_quiet_band_is_unknown() {
    let (capture, schedule) = network("idle", 2000, NOISES[0]);
    let unacknowledged: String =
        schedule.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n").collect();
    for diagnosis in diagnose(&capture, Some(&unacknowledged)).unwrap() {
        assert!(
            diagnosis.share("idle") == 0.0 && diagnosis.share("unknown") > 0.99,
            "{}",
            diagnosis.share("unknown")
        );
    }
}

#[test]
fn a_schedule_that_does_not_line_up_is_refused() {
    let capture = table(50, 12, NOISES[0], |_, _| 0.0);
    for (schedule, cause) in [
        (
            "slot,channel\n3,1\n50,2\n",
            "line 3: the schedule does not line up with the recording: it has slot 50",
        ),
        (
            "slot,channel\n3,0\n",
            "line 2: the schedule does not line up with the recording: the recording has no channel 0",
        ),
        ("slot,channel,delivered\n3,1,maybe\n", "delivered is \"maybe\""),
        ("3,1\n", "this is not a schedule"),
    ] {
        let message = diagnose(&capture, Some(schedule)).err().unwrap().to_string();
        assert!(message.contains("schedule.csv: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_jammer_that_never_moves_is_not_taken_for_the_floor() {
    for (noise, held) in NOISES.into_iter().flat_map(|noise| [(noise, 4..5), (noise, 1..10)]) {
        for diagnosis in diagnose(
            &table(5000, 12, noise, |_, channel| JAMMER * f64::from(held.contains(&channel))),
            None,
        )
        .unwrap()
        {
            assert_eq!(diagnosis.policies(), ["combat"]);
            assert!(
                matches!(&diagnosis.episodes[0].evidence, Evidence::Steady(set) if set.iter().eq(held.clone()))
            );
        }
    }
}

#[test]
fn a_band_that_rises_as_a_whole_stays_jammed() {
    for noise in NOISES {
        for diagnosis in
            diagnose(&table(50_000, 12, noise, |slot, _| JAMMER * f64::from(slot >= 100)), None)
                .unwrap()
        {
            assert_eq!(diagnosis.policies(), ["idle", "combat"]);
            assert!(diagnosis.share("combat") > 0.99);
        }
    }
}

#[test]
fn a_faint_hump_is_a_carrier_but_an_uneven_floor_is_not() {
    type Gain = fn(usize) -> f64;
    let shapes: [(Gain, _); 3] = [
        (|channel| f64::from((25..40).contains(&channel)), "combat"),
        (|channel| channel as f64 / 50.0, "idle"),
        (|channel| f64::from(channel % 16 < 8), "idle"),
    ];
    for (shape, policy) in shapes {
        for diagnosis in
            diagnose(&table(1000, 64, NOISES[0], |_, channel| shape(channel)), None).unwrap()
        {
            assert!(diagnosis.share(policy) > 0.95, "{policy}: {}", diagnosis.share(policy));
        }
    }
}

#[test]
fn dropouts_and_low_band_edges_are_not_the_floor() {
    let quiet = table(300, 16, NOISES[0], |_, _| 0.0);
    let (header, rows) = quiet.split_once('\n').unwrap();
    let starting = format!("{header}\n{}{rows}", format!("0{}\n", ",-128".repeat(16)).repeat(3));
    let edged = table(300, 16, NOISES[0], |_, channel| if channel % 15 == 0 { 0.0 } else { 9.0 });
    for capture in [starting, edged] {
        for diagnosis in diagnose(&capture, None).unwrap() {
            assert_eq!(diagnosis.policies(), ["idle"]);
        }
    }
}

#[test]
fn a_schedule_that_is_one_slot_late_is_refused() {
    let (capture, schedule) = network("idle", 100, NOISES[0]);
    let transmissions = schedule.lines().skip(1).take(190).map(|line| {
        let (slot, rest) = line.split_once(',').unwrap();
        format!("{},{rest}\n", slot.parse::<u32>().unwrap() + 1)
    });
    let late = "slot,channel,delivered\n".to_owned() + &transmissions.collect::<String>();
    let refusal = diagnose(&capture, Some(&late)).err().unwrap().to_string();
    assert!(refusal.contains("one slot earlier than it lists them"), "{refusal}");
}
