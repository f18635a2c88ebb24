//! The defender and the channel map, and that no step of the loop allocates.

use jamscope::data::Encoding;
use jamscope::defence::{
    Advisor, ChannelMap, Countermeasure, Defender, MapEffect, Planner, Request,
};
use jamscope::kernel::{Precision, Shape, Weights};
use jamscope::sim::{ChannelSet, Params, Scenario, Seed, Simulator, Slot};
use jamscope::{Error, LinkRecognizer, Memory, Model, Recognizer};

fn scenario(toml: &str) -> Scenario {
    Scenario::new(Params::from_toml(toml).unwrap()).unwrap()
}

/// The share delivered, the hops per slot and the decoys per slot, after the first 50 slots.
fn defend(policy: &str, request: Request) -> [f64; 3] {
    let scenario =
        scenario(&format!("users = 4\nswitch_every = 100000\npolicies = [{{ {policy} }}]"));
    let allowed = request.allowed.clone();
    let mut defender = Defender::new(Model::builtin(), request, Seed::new(1)).unwrap();
    let mut simulator = Simulator::with_users(&scenario, Seed::new(2), ChannelSet::empty(12));
    let mut last = ChannelSet::empty(12);
    let mut sums = [0; 3];
    for slot in 0..1050 {
        let choice = defender.choose().clone();
        assert_eq!(
            (choice.channels.overlap(&allowed), choice.channels.overlap(&choice.decoys)),
            (4, 0)
        );
        choice.on_air(simulator.users_mut());
        let step = simulator.step();
        let counts = [
            4 - choice.channels.overlap(step.jammed),
            4 - choice.channels.overlap(&last),
            choice.decoys.len(),
        ];
        sums.iter_mut()
            .zip(counts)
            .for_each(|(sum, count)| *sum += if slot < 50 { 0 } else { count });
        defender.observe(step.slot).unwrap();
        last = choice.channels;
    }
    [sums[0] as f64 / 4000.0, sums[1] as f64 / 1000.0, sums[2] as f64 / 1000.0]
}

#[test]
fn predictable_jammers_are_dodged() {
    for policy in [
        "name = 'sweeping'",
        "name = 'sweeping', width = 2, step = -5",
        "name = 'sweeping', width = 2, step = 1.5",
        "name = 'sweeping', dwell = 3",
        "name = 'sweeping', width = 2, also = { name = 'sweeping', width = 1, step = -3 }",
        "name = 'sweeping', also = { name = 'carrier', share = 0.15 }",
        "name = 'combat', hold = 'forever', width = 7",
        "name = 'delayed-reactive'",
        "name = 'delayed-reactive', delay = 3",
    ] {
        let [delivered, _, decoys] = defend(policy, Request::new(12, 4).with_decoys(2));
        assert!(delivered > 0.99 && decoys < 0.02, "{policy}: {delivered}, {decoys}");
    }
}

#[test]
fn a_sweep_is_followed_among_many_carriers_or_false_alarms() {
    for clutter in ["carriers", "false alarms"] {
        let mut planner =
            Planner::new(&["sweeping".into()], Request::new(256, 1), Seed::new(1)).unwrap();
        let rng = &mut Seed::new(2).rng();
        let block = |time: usize| (80 + 16 * time..).take(16).map(|channel| channel % 256);
        let mut slot = Slot::quiet(256);
        for time in 0..=20 {
            slot.jammed = ChannelSet::of(256, (0..20).map(|carrier| 3 * carrier));
            if clutter == "false alarms" {
                slot.jammed.draw(25, rng);
            }
            slot.jammed.extend(block(time));
            planner.observe(&slot, &[1.0]);
        }
        assert!(planner.reason(Some(0)).contains("moves by +16"), "{}", planner.reason(Some(0)));
        assert!(block(21).all(|channel| planner.risk()[channel] > 0.25), "{clutter}");
    }
}

#[test]
fn there_is_little_hopping_where_nothing_is_gained() {
    for policy in ["name = 'idle'", "name = 'random'"] {
        let [_, hops, _] =
            defend(policy, Request::new(12, 4).with_allowed(ChannelSet::of(12, 2..11)));
        assert!(hops < 0.5, "{policy}: {hops}");
    }
}

#[test]
fn only_decoys_help_against_a_fast_reaction() {
    assert_eq!(defend("name = 'fast-reactive'", Request::new(12, 4))[0], 0.0);
    let [delivered, _, decoys] =
        defend("name = 'fast-reactive'", Request::new(12, 4).with_decoys(4));
    assert!((delivered - 0.5).abs() < 0.04 && decoys > 3.9, "{delivered}, {decoys}");
}

#[test]
fn a_new_policy_can_bring_its_own_countermeasure() {
    #[derive(Debug, Clone)]
    struct AvoidLow;
    impl Countermeasure for AvoidLow {
        fn policy(&self) -> &'static str {
            "low"
        }
        fn observe(&mut self, _: &Slot, _: f32) {}
        fn risk(&self) -> &[f32] {
            &[1.0, 1.0, 1.0, 0.0]
        }
        fn reason(&self) -> String {
            "go high".into()
        }
    }
    let mut planner =
        Planner::new(&["idle".into(), "low".into()], Request::new(4, 1), Seed::new(1))
            .unwrap()
            .with(AvoidLow)
            .unwrap();
    // A reset keeps it.
    planner.reset();
    planner.observe(&Slot::quiet(4), &[0.5, 0.5]);
    assert_eq!(planner.choose().channels, ChannelSet::of(4, [3]));
    assert!((planner.risk()[0] - 0.5).abs() < 1e-6 && planner.reason(Some(1)) == "go high");

    let defender = Defender::new(Model::builtin(), Request::new(4, 1), Seed::new(1)).unwrap();
    let refusal = defender.with(AvoidLow).unwrap_err().to_string();
    assert!(
        refusal.starts_with("the countermeasure is for \"low\", but the classes are sweeping, ")
    );
}

#[test]
fn requests_that_cannot_be_met_are_refused() {
    let crowded =
        Defender::new(Model::builtin(), Request::new(12, 10).with_decoys(3), Seed::new(1));
    assert!(matches!(crowded, Err(Error::Crowded { users: 10, decoys: 3, allowed: 12 })));
    assert!(Defender::new(Model::builtin(), Request::new(12, 0), Seed::new(1)).is_err());
    assert!(matches!(ChannelMap::new(ChannelSet::of(12, 0..3), 4), Err(Error::MapTooSmall { .. })));
}

#[test]
fn the_map_drops_what_stays_jammed_and_does_not_flap() {
    // The channels that are left in the map, and how often it changed after settling.
    let run = |policy: &str, minimum| {
        let noisy = format!(
            "switch_every = 100000\npolicies = [{{ {policy} }}]\nsensing = {{ false_alarm = 0.05, miss = 0.1 }}"
        );
        let mut simulator = Simulator::new(&scenario(&noisy), Seed::new(4));
        let mut map = ChannelMap::new(ChannelSet::of(12, 0..12), minimum).unwrap();
        let mut changes = 0;
        for slot in 0..5000 {
            let before = map.channels().clone();
            map.observe(simulator.step().slot);
            changes += usize::from(slot > 200 && before != *map.channels());
        }
        (map.channels().len(), changes)
    };
    assert_eq!(run("name = 'combat', hold = 'forever'", 2), (9, 0));
    assert_eq!(run("name = 'combat', hold = 'forever', width = 8", 6), (6, 0));
    assert_eq!(run("name = 'sweeping'", 2), (12, 0));
    assert_eq!(run("name = 'random'", 2), (12, 0));
}

#[test]
fn advice_says_where_to_go_and_when_there_is_nowhere() {
    let advise = |allowed: ChannelSet| {
        let request = Request::new(12, 2).with_allowed(allowed);
        let mut advisor = Advisor::new(Model::builtin(), request, Seed::new(1)).unwrap();
        assert_eq!(advisor.advice().policy, "unknown");
        let mut slot = Slot::quiet(12);
        slot.jammed.extend(0..4);
        (0..64).for_each(|_| _ = advisor.observe(&slot).unwrap());
        (advisor.advice(), advisor.map_effect())
    };
    let (advice, effect) = advise(ChannelSet::of(12, 2..6));
    assert_eq!((advice.policy.as_str(), advice.is_cornered), ("combat", false));
    assert_eq!(
        [advice.channels, advice.avoid, advice.map],
        [4..6, 0..4, 4..6].map(|range| ChannelSet::of(12, range))
    );
    assert_eq!(effect, MapEffect::Helps { within: 1e-9, overall: 0.5 });

    let (advice, effect) = advise(ChannelSet::of(12, 2..4));
    assert!(advice.is_cornered && advice.reason.ends_with("a risky one must be used"));
    assert_eq!(effect, MapEffect::AtMinimum);
}

#[test]
fn no_step_allocates() {
    for channels in [12, 1024] {
        let scenario = scenario(&format!(
            "channels = {channels}\nswitch_every = 7\nsensing.false_alarm = 0.01"
        ));
        let shape = Shape::new(2 * channels, 32, 5).unwrap();
        let weights = Weights::new(shape, vec![0.01; shape.parameters()]).unwrap();
        let paper =
            Model::new(weights, Encoding::Paper, Memory::Window(20), scenario.classes().to_vec())
                .unwrap();
        let models =
            [paper.clone(), paper.with_precision(Precision::Fixed), Model::builtin().clone()];
        // Clones must not allocate either.
        let mut links =
            models.each_ref().map(|model| LinkRecognizer::new(model, channels, 2).unwrap().clone());
        let mut recognizers =
            models.map(|model| Recognizer::new(&model, channels).unwrap().clone());
        let mut advisor = Advisor::new(Model::builtin(), Request::new(channels, 2), Seed::new(1))
            .unwrap()
            .clone();
        let defender =
            Defender::new(Model::builtin(), Request::new(channels, 2).with_decoys(2), Seed::new(1))
                .unwrap();
        let mut plain = Simulator::new(&scenario, Seed::new(1));
        let mut defended = Simulator::with_users(&scenario, Seed::new(1), defender);
        let mut map = ChannelMap::new(ChannelSet::of(channels, 0..channels), 1).unwrap();

        let counted = allocation_counter::measure(|| {
            for _ in 0..500 {
                let slot = plain.step().slot;
                recognizers.iter_mut().for_each(|recognizer| _ = recognizer.observe(slot).unwrap());
                links.iter_mut().for_each(|links| _ = links.observe([slot; 2]).unwrap());
                advisor.observe(slot).unwrap();
                map.observe(defended.step().slot);
            }
        });
        assert_eq!(counted.count_total, 0);
    }
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total, 1);
}
