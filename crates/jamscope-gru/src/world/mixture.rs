//! Drawing a world, and a trace from it.

use jamscope::data::Trace;
use jamscope::data::encoding::Relational;
use jamscope::sim::policy::NAMES;
use jamscope::sim::{Blind, Hopping, Params, Pattern, Scenario, Seed, Sensing, Switching, Traffic};

use super::dice::Dice;
use super::evader::evading;
use super::jammers;

/// One trace from the mixture, labelled with the six built-in classes in their usual order.
#[expect(clippy::missing_panics_doc, reason = "a test draws many worlds, and all are sound")]
pub fn trace(seed: Seed) -> Trace {
    let dice = &mut Dice(seed.child(0).rng());
    let scenario = match dice.between(0.0, 1.0) {
        ..0.27 => Scenario::new(plain(dice)),
        ..0.35 => Scenario::new(resting(dice)),
        _ => varied(dice),
    };
    let scenario = scenario.expect("every parameter is drawn within its range");
    let slots = dice.pick([256, 512, 512, 2048]);
    let mut trace = if !scenario.params().traffic.hidden && dice.chance(0.2) {
        evading(&scenario, seed.child(1), slots, dice)
    } else {
        Trace::simulate(&scenario, seed.child(1), slots)
    };
    trace.relabel(&mut NAMES.map(String::from).into()).expect("there are six classes");
    trace
}

/// A hash of the features and labels of a few traces. It changes if the simulator, the mixture or
/// the encoder does, and a test compares it with the one that the built-in model recorded.
#[expect(clippy::missing_panics_doc, reason = "a test computes it")]
pub fn fingerprint() -> String {
    // FNV-1a, a word at a time.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for trace in (0..200).map(|index| trace(Seed::new(0).child(index))) {
        let mut encoder = Relational::new(trace.slots[0].channels());
        for (slot, label) in trace.slots.iter().zip(trace.labels).take(200) {
            let features = encoder.encode(slot).expect("simulated slots are consistent");
            for word in features.iter().map(|feature| feature.to_bits()).chain(label.map(u32::from))
            {
                hash = (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
            }
        }
    }
    format!("{hash:016x}")
}

/// The paper's jammers, on any band, with plain sensing errors and any speed of switching.
fn plain(dice: &mut Dice) -> Params {
    let any = dice.spread(6..=128);
    let channels = dice.pick([12, 12, 12, 16, 40, 79, any, any]);
    let any = Sensing::noisy(
        dice.between(0.0, (1.0 / channels as f64).min(0.08)),
        dice.between(0.0, 0.15),
    );
    let common =
        if channels <= 14 { Sensing::noisy(0.05, 0.1) } else { Sensing::noisy(0.01, 0.05) };
    let fast = dice.spread(4..=7);
    let slow = dice.spread(8..=120);
    let mut params = Params {
        channels,
        users: dice.spread(1..=4),
        switch_every: dice.pick([fast, slow]),
        switching: dice.pick([Switching::Jittered, Switching::Jittered, Switching::Memoryless]),
        sensing: dice.pick([Sensing::default(), Sensing::default(), common, common, common, any]),
        ..Params::default()
    };
    if dice.chance(0.15) {
        // A crowded band, where a defender's choices are forced.
        params.channels = dice.pick([8, 12, 12, 16]);
        params.users = dice.spread(4..=params.channels / 2);
        params.width = dice.spread(3..=params.channels / 2);
    }
    // Short spells of `idle` would look like rests, which keep their policy's label.
    let idles = params.switch_every >= 20 && dice.chance(0.4);
    params.policies.extend(idles.then(|| Pattern::Idle {}.into()));
    params
}

/// The same jammers, resting. With so regular a course, they settle into cycles that are rare
/// among the varied ones.
fn resting(dice: &mut Dice) -> Params {
    let mut params = Params { switch_every: dice.spread(40..=300), ..plain(dice) };
    for policy in params.policies.iter_mut().take(Pattern::PAPER.len()) {
        if dice.chance(0.75) {
            policy.duty = Some(jammers::duty(dice));
        } else {
            policy.probability = Some(dice.between(0.4, 0.9).max(0.5));
        }
    }
    params
}

/// Anything that the built-in model claims to cover.
fn varied(dice: &mut Dice) -> Result<Scenario, jamscope::sim::Error> {
    let any = dice.spread(6..=256);
    let wide = dice.spread(128..=256);
    let channels = dice.pick([12, 12, any, any, any, any, any, any, any, wide]);
    let traffic = Traffic {
        hopping: if dice.chance(0.05) {
            Hopping::Fixed
        } else if dice.chance(0.15) {
            dice.pick([Hopping::Sequence, Hopping::Sequence, Hopping::Ascending])
        } else {
            Hopping::Random
        },
        linger: dice.sometimes(0.1, 0.9),
        silence: dice.sometimes(0.15, 0.7),
        hidden: dice.chance(0.27),
    };
    let most_alarms = (dice.pick([1.0, 1.0, 1.0, 3.5]) / channels as f64).min(0.07);
    let any = dice.between(0.0, most_alarms);
    let scheduled = !traffic.hidden && dice.chance(0.22);
    let sensing = Sensing {
        false_alarm: dice.pick([0.0, 0.0, 0.01, 0.01, any / 5.0, any]),
        miss: dice.sometimes(0.5, 0.25),
        leakage: dice.sometimes(0.15, 1.3).min(1.0),
        packet_loss: if scheduled { dice.between(0.0, 0.2) } else { 0.0 },
        unobserved: dice.sometimes(0.12, 0.35),
        lost: dice.sometimes(0.15, 0.25),
        blind: if scheduled {
            let unacknowledged = dice.pick([Blind::Used, Blind::Around]);
            dice.pick([Blind::Nowhere, Blind::Beside, unacknowledged])
        } else {
            Blind::Nowhere
        },
    };
    let params = Params {
        channels,
        users: dice.spread(1..=(channels / 2).min(8)),
        switch_every: dice.spread(12..=400),
        switching: dice.pick([Switching::Jittered, Switching::Memoryless]),
        traffic,
        sensing,
        policies: Vec::new(),
        ..Params::default()
    };
    let policies = jammers::draw(&params, dice);
    Scenario::with_policies(params, policies)
}
