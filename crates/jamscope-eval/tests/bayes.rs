//! The Bayes recognisers against enumeration, and against a table from an independent program.

use jamscope::data::Trace;
use jamscope::sim::policy::Hold;
use jamscope::sim::{Params, Pattern, Scenario, Seed, Sensing, Slot};
use jamscope_eval::{Bayes, Judge};

const CHANNELS: usize = 4;
const NOISE: Sensing = Sensing {
    false_alarm: 0.1,
    miss: 0.2,
    leakage: 0.0,
    packet_loss: 0.0,
    unobserved: 0.15,
    lost: 0.0,
    blind: jamscope::sim::Blind::Nowhere,
};

/// The sets, as bit masks, that a policy may jam at an age, given the last one. All are as likely.
fn choices(policy: usize, age: usize, last: u64, slots: &[Slot]) -> Vec<u64> {
    let of_size = |size| (0..1_u64 << CHANNELS).filter(|set| set.count_ones() == size).collect();
    let users =
        |delay: usize| slots.len().checked_sub(1 + delay).map(|t| slots[t].users.words()[0]);
    match policy {
        0 if age == 0 => vec![0b0011, 0b0110, 0b1100, 0b1001],
        0 => vec![(last << 2 | last >> 2) & 0b1111],
        1 => of_size(1),
        2 | 3 => users(policy - 2).map_or_else(|| of_size(1), |set| vec![set]),
        4 if age.is_multiple_of(2) => of_size(2),
        4 => vec![last],
        _ => vec![0],
    }
}

/// Follows every history of switches, policies and jammed sets, and adds each one's probability
/// to that of its policy in each slot.
fn enumerate(
    slots: &[Slot],
    switches: &[f64],
    t: usize,
    (policy, age, last): (usize, usize, u64),
    weight: f64,
    sums: &mut [[f64; 6]],
) {
    let Some(slot) = slots.get(t) else { return };
    let fresh = (0..6).map(|policy| (policy, 0, switches[t] / 6.0));
    for (policy, age, prior) in
        fresh.chain([(policy, age + 1, 1.0 - switches[t])]).filter(|choice| choice.2 > 0.0)
    {
        let sets = choices(policy, age, last, &slots[..=t]);
        for &set in &sets {
            let reading = |channel: usize| {
                let high =
                    if set >> channel & 1 == 1 { 1.0 - NOISE.miss } else { NOISE.false_alarm };
                slot.sensed(channel).map_or(1.0, |jammed| if jammed { high } else { 1.0 - high })
            };
            let weight =
                weight * prior / sets.len() as f64 * (0..CHANNELS).map(reading).product::<f64>();
            sums[t][policy] += weight;
            enumerate(slots, switches, t + 1, (policy, age, set), weight, sums);
        }
    }
}

#[test]
fn the_bound_and_the_filter_match_enumeration() {
    let mut params = Params {
        channels: CHANNELS,
        users: 1,
        width: 2,
        hold: Hold::Slots(2),
        switch_every: 3,
        sensing: NOISE,
        ..Params::default()
    };
    params.policies.push(Pattern::Idle {}.into());
    let scenario = Scenario::new(params).unwrap();
    for (seed, switches) in (0..6)
        .flat_map(|seed| [(seed, [1.0, 0.0, 0.0, 1.0, 0.0]), (seed, [1.0, 0.3, 0.3, 0.3, 0.3])])
    {
        let slots = Trace::simulate(&scenario, Seed::new(seed), 5).slots;
        let mut sums = [[0.0; 6]; 5];
        enumerate(&slots, &switches, 0, (0, 0, 0), 1.0, &mut sums);
        let mut bayes = Bayes::new(&scenario).unwrap();
        for ((slot, switch), sums) in slots.iter().zip(switches).zip(sums) {
            let posterior = bayes.observe(slot, switch);
            let total = sums.iter().sum::<f64>();
            assert!(
                posterior
                    .iter()
                    .zip(sums)
                    .all(|(&p, sum)| (f64::from(p) - sum / total).abs() < 1e-6)
            );
        }
    }
}

/// The table is the output of `bayes_bound.py`, which lies beside it.
#[test]
fn the_bound_matches_an_independent_computation() {
    const SLOTS: usize = 200_000;
    let rows: Vec<_> = include_str!("bayes_bound.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 16);
    for row in rows {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let [users, switch_every, false_alarm, miss, expected] = cells[..] else { panic!("{row}") };
        let params = Params {
            users: users as usize,
            switch_every: switch_every as usize,
            sensing: Sensing::noisy(false_alarm, miss),
            ..Params::default()
        };
        let score = Judge::Bound.score(&Scenario::new(params).unwrap(), Seed::new(1), SLOTS);
        let found = score.unwrap().confusion.accuracy();
        // Both are samples. Errors come in runs, so this is about four of their standard errors.
        let tolerance = 5.0 * (expected * (1.0 - expected) / SLOTS as f64).sqrt();
        assert!((found - expected).abs() < tolerance, "{row}: {found}");
    }
}

#[test]
fn what_bayes_does_not_cover_is_refused() {
    for toml in ["sensing.leakage = 0.1", "policies = [{ name = 'sweeping', dwell = 2 }]"] {
        assert!(Bayes::new(&Scenario::new(Params::from_toml(toml).unwrap()).unwrap()).is_err());
    }
}
