//! One random variant of each policy.

use jamscope::sim::policy::{
    Both, Bursts, Carrier, Chance, Combat, DelayedReactive, Duty, DutyCycle, Edge, FastReactive,
    Hold, Idle, Random, Sweep, Sweeping,
};
use jamscope::sim::{Hopping, Params, Policy};

use super::dice::Dice;
use super::spectrum::{Erratic, Placed};

type Boxed = Box<dyn Policy>;

pub(super) fn draw(params: &Params, dice: &mut Dice) -> Vec<Boxed> {
    let Params { channels, users, traffic, sensing, .. } = *params;
    // A receiver may see more than the jammer covers, and in finer bins than the jammer's channels.
    let extent =
        if dice.chance(0.15) { dice.spread((channels / 4).max(6)..=channels) } else { channels };
    let magnified = traffic.hidden && extent >= 24 && dice.chance(0.4);
    let zoom = if magnified { dice.between(1.5, extent as f64 / 6.0) } else { 1.0 };
    let band = (extent as f64 / zoom) as usize;
    let alarms = sensing.false_alarm * channels as f64;

    let mut policies = vec![
        sweep(band, dice),
        random(band, users, alarms / zoom, dice),
        combat(band, traffic.hopping, dice),
    ];
    if band < channels {
        let low = dice.between(0.0, (channels - extent + 1) as f64).floor();
        let fill = if magnified { dice.between(0.6, 1.2) } else { 1.0 };
        let placed =
            |policy| Box::new(Placed::new(policy, band, low..low + extent as f64, fill)) as _;
        policies = policies.into_iter().map(placed).collect();
    }
    let mut policies: Vec<_> = policies.into_iter().map(|policy| rested(policy, dice)).collect();
    if !traffic.hidden {
        let width = if dice.chance(0.2) { dice.spread(users.div_ceil(4)..=users) } else { users };
        // One that takes few of the channels in use, and rests too, is as rare as a lost packet.
        let fast = Box::new(FastReactive { width });
        policies.push(if width < users { fast } else { rested(fast, dice) });
        let delay = dice.pick([1, 1, 2, 3]);
        policies.push(rested(Box::new(DelayedReactive { width, delay }), dice));
    }

    // Real bands hold more than the jammer. Steady carriers alone are `combat`; stray bursts, `idle`.
    let narrowest = dice.spread(1..=5);
    let background: Option<Boxed> = match dice.between(0.0, 1.0) {
        ..0.07 => Some(Box::new(Combat::new(dice.spread(1..=channels / 6), Hold::Forever))),
        ..0.11 if channels >= 16 => {
            Some(Box::new(Carrier::new(dice.between(0.01, 0.25), dice.between(0.0, 0.4))))
        }
        0.11..0.36 if channels >= 32 && !magnified => Some(Box::new(
            Bursts::new(dice.spread(3..=150) as f64 / 100.0)
                .with_clustering(dice.between(1.0, 3.0))
                .with_widths(narrowest..=narrowest + dice.pick([0, 1, 2, 4])),
        )),
        _ => None,
    };
    let Some(background) = background else {
        // Many false alarms or lost packets take many examples to be seen through.
        let noisy = alarms > 1.0 || sensing.packet_loss > 0.0;
        policies.extend((0..if noisy { 3 } else { 1 }).map(|_| Box::new(Idle) as _));
        return policies;
    };
    let over_it =
        policies.into_iter().map(|policy| Box::new(Both::new(policy, background.clone())) as _);
    over_it.chain([background.clone(), background.clone()]).collect()
}

fn sweep(band: usize, dice: &mut Dice) -> Boxed {
    let first = course(band, dice);
    let sweeping = Box::new(Sweeping::new(first));
    if !dice.chance(0.17) {
        return sweeping;
    }
    let second =
        Sweep { width: first.width.min(band / 4), dwell: first.dwell, ..course(band, dice) };
    Box::new(Both::new(sweeping, Box::new(Sweeping::new(second))))
}

fn course(band: usize, dice: &mut Dice) -> Sweep {
    let narrow = dice.spread(1..=3);
    let any = dice.spread(1..=band / 2);
    let width = dice.pick([narrow, narrow, any]);
    let whole = dice.spread(1..=band / 2) as f64;
    let fraction = dice.spread(3..=5 * band.min(24)) as f64 / 10.0;
    let step = dice.pick([width as f64, width as f64, 1.0, whole, fraction, fraction]);
    let dwell = if step >= 1.0 && dice.chance(0.25) { dice.pick([2, 3, 4, 5]) } else { 1 };
    // Out of the band for up to about five slots.
    let gap = if dice.chance(0.2) {
        (dice.between(0.0, 5.5) * step) as usize / dwell + width.min(step as usize)
    } else {
        0
    };
    let edge = if step > band as f64 / 3.0 || dice.chance(0.75) {
        Edge::Wrap
    } else {
        dice.pick([Edge::Restart, Edge::Bounce])
    };
    Sweep { width, step: dice.pick([step, step, -step]), dwell, gap, edge }
}

fn random(band: usize, users: usize, alarms: f64, dice: &mut Dice) -> Boxed {
    // Fewer channels than this cannot be told from an unknown rate of false alarms.
    let faintest = (1.8 * alarms.max(alarms.sqrt())).ceil() as usize;
    let any = dice.spread(1..=(band / 2).min(24));
    let width = dice.pick([users, users, any]).max(faintest).min(band / 2);
    match dice.between(0.0, 1.0) {
        ..0.08 => Box::new(Erratic::Scatter(dice.between(0.17, 0.5))),
        ..0.2 => Box::new(Erratic::Block(width)),
        _ => Box::new(Random { width }),
    }
}

fn combat(band: usize, hopping: Hopping, dice: &mut Dice) -> Boxed {
    if dice.chance(0.08) {
        // One wide block, up to the whole band.
        return Box::new(Carrier::new(dice.between(0.05, 1.6).min(1.0), dice.sometimes(0.5, 0.4)));
    }
    let narrow = dice.spread(1..=4);
    let any = dice.spread(1..=band * 3 / 4);
    let short = Hold::Slots(dice.pick([4, 4, 5, 6, 8]));
    let long = Hold::Slots(dice.spread(10..=100));
    let combat = Combat::new(
        dice.pick([narrow, narrow, any]),
        dice.pick([short, long, Hold::Slots(10), Hold::Forever]),
    );
    Box::new(combat.aimed(dice.chance(if hopping == Hopping::Fixed { 0.7 } else { 0.1 })))
}

fn rested(inner: Boxed, dice: &mut Dice) -> Boxed {
    match dice.between(0.0, 1.0) {
        ..0.16 => Box::new(Chance { inner, probability: dice.between(0.4, 0.95).max(0.5) }),
        ..0.3 => Box::new(DutyCycle::new(inner, duty(dice))),
        _ => inner,
    }
}

/// A rhythm, often the slackest that is covered.
pub(super) fn duty(dice: &mut Dice) -> Duty {
    let off = dice.pick([1, 1, 2, 3, 4, 5, 5]);
    let any = dice.spread(off..=4 * off);
    Duty { on: dice.pick([off, any, any]), off, pause: dice.chance(0.5) }
}
