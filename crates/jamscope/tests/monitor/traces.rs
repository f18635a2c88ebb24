//! Recordings of bits, whose jammed cells are all jamming.

use std::fmt::Write;

use jamscope::data::{Options, Reader};
use jamscope::monitor::Settings;
use jamscope::sim::{Params, Scenario, Simulator};
use jamscope::{ChannelSet, Episodes, Evidence, Model, Monitor, Recognizer, Seed, Slot};

use crate::recording::{
    CHANNELS, ON, Recording, SLOTS, SPOT, both, during, hop_list, nothing, random, spot, sweep,
};
use crate::report::{Report, assert_lasts, assert_near};

/// Two users who hop at random. These are their channels in each slot.
fn used() -> Vec<ChannelSet> {
    (0..SLOTS).map(random(2, 1)).collect()
}

fn reaction(delay: u64) -> impl FnMut(u64) -> ChannelSet {
    let used = used();
    move |slot| slot.checked_sub(delay).map_or(nothing(slot), |then| used[then as usize].clone())
}

fn trace(mut jam: impl FnMut(u64) -> ChannelSet) -> Recording {
    Recording::of_slots(used().into_iter().zip(0..).map(|(users, index)| {
        let mut slot = Slot::quiet(CHANNELS);
        slot.users = users;
        slot.jammed = jam(index);
        slot
    }))
}

fn simulated(toml: &str, slots: usize) -> Recording {
    let scenario = Scenario::new(Params::from_toml(toml).unwrap()).unwrap();
    let mut simulator = Simulator::new(&scenario, Seed::new(3));
    Recording::of_slots((0..slots).map(|_| simulator.step().slot.clone()))
}

/// The slots at which the monitor's verdict is not the plain recogniser's.
fn departures(recording: &Recording) -> Vec<(u64, String, String)> {
    let channels = recording.header.plan.channels();
    let mut recognizer = Recognizer::new(Model::builtin(), channels).unwrap();
    let said = recording.rows.iter().zip(recording.watch().policies);
    said.map(|(row, policy)| {
        (row.index, recognizer.observe(&row.slot).unwrap().policy().to_owned(), policy)
    })
    .filter(|(_, plain, policy)| plain != policy)
    .collect()
}

#[test]
fn on_the_papers_world_the_verdicts_are_the_recognisers() {
    let mut failures = Vec::new();
    for users in 1..=4 {
        for switch_every in [5, 45, 200] {
            let toml = format!("users = {users}\nswitch_every = {switch_every}");
            let departures = departures(&simulated(&toml, 5000));
            if let Some(first) = departures.first() {
                failures.push(format!("{toml:?}: {} slots, from {first:?}", departures.len()));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn with_sensing_errors_few_verdicts_are_not_the_recognisers() {
    for users in 1..=4 {
        for switch_every in [5, 45] {
            let errors = "sensing = { false_alarm = 0.05, miss = 0.1 }";
            let toml = format!("users = {users}\nswitch_every = {switch_every}\n{errors}");
            let departures = departures(&simulated(&toml, 5000));
            // That is 0.3 points of accuracy at the most.
            assert!(
                departures.len() <= 15,
                "{toml}: {} from {:?}",
                departures.len(),
                departures[0]
            );
        }
    }
}

#[test]
fn one_jammer_at_a_time_gives_the_recognisers_episodes() {
    let errors = "sensing = { false_alarm = 0.05, miss = 0.1, lost = 0.02 }";
    for world in ["switch_every = 5", "switch_every = 45"] {
        let recording = simulated(&format!("{world}\n{errors}"), 5000);
        let mut recognizer = Recognizer::new(Model::builtin(), 12).unwrap();
        let mut grouper = Episodes::new(Model::builtin().classes(), 12);
        let mut episodes = Vec::new();
        for row in &recording.rows {
            episodes.extend(grouper.push(row, &recognizer.observe(&row.slot).unwrap()));
        }
        episodes.extend(grouper.finish());
        let named = episodes.into_iter().filter_map(|it| Some((it.policy?, it.start, it.end)));
        let expected: Vec<_> = named.filter(|(policy, ..)| policy != "idle").collect();
        let events = recording.watch().jammers.into_iter().map(|it| (it.policy, it.start, it.end));
        let found: Vec<_> = events.filter(|(policy, ..)| policy != "unknown").collect();
        assert!(found == expected, "{world}: {} and {}", found.len(), expected.len());
    }
}

#[test]
fn a_quiet_trace_is_idle() {
    let report = trace(nothing).watch();
    report.expect([]);
    assert!(report.share("idle", 0..SLOTS) > 0.99);
}

#[test]
fn each_jammer_alone_is_one_event() {
    let recordings = [
        ("constant (combat)", trace(during(ON, spot))),
        ("sweeping", trace(during(ON, sweep))),
        ("random", trace(during(ON, random(3, 2)))),
        ("fast-reactive", trace(during(ON, reaction(0)))),
        ("delayed-reactive", trace(during(ON, reaction(1)))),
    ];
    for (title, recording) in recordings {
        let report = recording.watch();
        let [jammer] = report.expect([title]);
        assert_lasts(jammer, ON, 5);
        assert_near(jammer.duty, 1.0, 0.05);
        assert!(report.announced[0] <= ON.start + 20 && report.open.is_empty(), "{title}");
    }
}

#[test]
fn a_hop_list_is_hopping() {
    let report = trace(during(ON, hop_list)).watch();
    let [jammer] = report.expect(["hopping"]);
    assert_lasts(jammer, ON, 7);
    assert_eq!(jammer.evidence, Evidence::Hops { places: 7, period: Some(7) });
    assert_eq!(report.share("hopping", ON.start + 50..ON.end), 1.0);
}

#[test]
fn a_spot_that_is_on_in_one_slot_of_five_is_pulsed() {
    let pulsed = |slot| if slot % 5 == 0 { spot(slot) } else { nothing(slot) };
    let report = trace(during(ON, pulsed)).watch();
    assert_lasts(report.expect(["pulsed (combat)"])[0], ON, 5);
}

#[test]
fn a_sweep_beside_a_reaction_gives_both() {
    for (delay, title) in [(0, "fast-reactive"), (1, "delayed-reactive")] {
        let report = trace(during(ON, both(sweep, reaction(delay)))).watch();
        for jammer in report.expect([title, "sweeping"]) {
            assert_lasts(jammer, ON, 5);
        }
    }
}

#[test]
fn a_reaction_that_joins_a_sweep_gives_both() {
    let report = trace(both(during(100..700, sweep), during(ON, reaction(0)))).watch();
    let [reacting, sweeping] = report.expect(["fast-reactive", "sweeping"]);
    assert_lasts(reacting, ON, 5);
    assert_lasts(sweeping, 100..700, 5);
}

#[test]
fn a_spot_beside_a_sweep_gives_both() {
    let report = trace(both(during(100..700, spot), during(ON, sweep))).watch();
    let [constant, sweeping] = report.expect(["constant (combat)", "sweeping"]);
    assert_lasts(constant, 100..700, 5);
    assert_eq!(constant.span(), SPOT);
    assert_lasts(sweeping, ON, 5);
}

#[test]
fn a_sweep_that_dwells_beside_a_reaction_gives_both() {
    let report = trace(during(ON, both(|slot| sweep(slot / 3), reaction(0)))).watch();
    for jammer in report.expect(["fast-reactive", "sweeping"]) {
        assert_lasts(jammer, ON, 5);
    }
}

#[test]
fn a_sweep_beside_a_reaction_gives_both_on_the_papers_band() {
    let policy = "{ name = 'sweeping', also = { name = 'fast-reactive' } }";
    let report = simulated(&format!("switch_every = 1000\npolicies = [{policy}]"), 500).watch();
    for jammer in report.expect(["fast-reactive", "sweeping"]) {
        assert_lasts(jammer, 0..500, 5);
    }
    assert_eq!(report.open.len(), 2);
}

#[test]
fn ignored_channels_are_left_out() {
    let recording = trace(both(spot, during(ON, reaction(1))));
    let report = recording.watch_with(|settings| settings.ignore = Some(spot(0)));
    assert_lasts(report.expect(["delayed-reactive"])[0], ON, 5);
}

#[test]
fn reading_a_file_gives_what_pushing_its_rows_does() {
    let recording = trace(both(during(100..700, spot), during(ON, hop_list)));
    let names = ["user", "jammer"].map(|kind| (0..CHANNELS).map(move |c| format!("{kind}_{c}")));
    let mut csv = names.into_iter().flatten().collect::<Vec<_>>().join(",");
    for row in &recording.rows {
        let sets = [&row.slot.users, &row.slot.jammed];
        let bits = sets.map(|set| (0..CHANNELS).map(|c| if set.contains(c) { "1" } else { "0" }));
        write!(csv, "\n{}", bits.into_iter().flatten().collect::<Vec<_>>().join(",")).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, csv).unwrap();

    let model = Model::builtin();
    let mut reader = Reader::open(&file, &Options::default()).unwrap();
    let mut monitor = Monitor::new(model, reader.header(), Settings::default()).unwrap();
    let mut read = Report::default();
    monitor.read(model, &mut reader, |step| read.take(step)).unwrap();
    read.finish(&mut monitor);
    let pushed = recording.watch();
    assert_eq!((read.policies, read.announced), (pushed.policies, pushed.announced));
}
