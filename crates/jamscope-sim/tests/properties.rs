//! The simulator's invariants, and refused scenarios.

use jamscope_sim::{Error, Params, Scenario, Seed, Sensing, Simulator};
use proptest::prelude::*;

proptest! {
    #[test]
    fn every_slot_is_consistent(channels in 1..200_usize, users in 1..9_usize, width in 1..9_usize, switch_every in 1..30_usize, error in 0.0..1.0, seed: u64) {
        let users = users.min(channels);
        let width = width.min(channels);
        let sensing = Sensing { unobserved: error, leakage: error, ..Sensing::noisy(error, error) };
        let params = Params { channels, users, width, switch_every, sensing, ..Params::default() };
        let mut simulator = Simulator::new(&Scenario::new(params).unwrap(), Seed::new(seed));
        for t in 0..100 {
            let step = simulator.step();
            prop_assert_eq!(step.slot.users.len(), users);
            prop_assert_eq!(step.jammed.len(), [width, users, users, users, width][step.class]);
            prop_assert_eq!(step.slot.jammed.overlap(&step.slot.observed), step.slot.jammed.len());
            prop_assert_eq!(step.switched, t % switch_every == 0);
        }
    }
}

#[test]
fn bad_scenarios_name_the_cause() {
    let refusal = |toml| Params::from_toml(toml).and_then(Scenario::new).unwrap_err();
    assert_eq!(refusal("users = 13"), Error::TooManyUsers { users: 13, channels: 12 });
    for (toml, cause) in [
        ("switch_every = 0", "switch_every must be from 1"),
        ("channels = 1025", "channels must be from 1 to 1024, not 1025"),
        ("channels = 2", "width must be from 1 to 2, not 3"),
        ("hold = 0", "hold must be from 1"),
        ("hold = 'long'", "a number of slots, or \"forever\""),
        ("policies = []", "at least one policy"),
        ("user = 2", "unknown field `user`"),
        ("sensing.miss = nan", "miss must be from 0 to 1, not NaN"),
        ("policies = [{ name = 'sweep' }]", "unknown variant `sweep`"),
        ("policies = [{ name = 'random', delay = 2 }]", "unknown field `delay`"),
        ("policies = [{ name = 'sweeping', step = 0 }]", "step must be from"),
        ("policies = [{ name = 'idle', probability = 2 }]", "probability must be from 0 to 1"),
        ("policies = [{ name = 'carrier', share = 2 }]", "share must be from 0 to 1"),
        ("policies = [{ name = 'bursts', rate = -1 }]", "rate must be from 0 to 12"),
        ("policies = [{ name = 'bursts', clustering = 0 }]", "clustering must be from 1"),
        (
            "policies = [{ name = 'bursts', min_width = 3, max_width = 2 }]",
            "max_width must be from 3",
        ),
    ] {
        let message = refusal(toml).to_string();
        assert!(message.contains(cause), "{toml}: {message}");
    }
}

#[test]
fn a_reset_simulator_repeats_a_new_one_and_a_clone_carries_on() {
    let params =
        Params::from_toml("switch_every = 7\ntraffic.hopping = 'sequence'\nsensing.miss = 0.2");
    let scenario = Scenario::new(params.unwrap()).unwrap();
    let play = |simulator: &mut Simulator| -> Vec<_> {
        (0..50).map(|_| simulator.step().slot.clone()).collect()
    };
    let mut simulator = Simulator::new(&scenario, Seed::new(1));
    let first = play(&mut simulator);
    let second = play(&mut simulator.clone());
    assert!(second == play(&mut simulator) && second != first);

    simulator.reset(Seed::new(2));
    assert_eq!(play(&mut simulator), play(&mut Simulator::new(&scenario, Seed::new(2))));
}
