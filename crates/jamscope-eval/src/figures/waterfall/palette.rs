//! The colour of each verdict: warm for a jammer, and cool or grey for the rest.

use jamscope::{Verdict, class};

use crate::figures::canvas::Colour;

pub(super) const CALM: Colour = [214, 229, 240];
pub(super) const STANDING: Colour = [126, 166, 199];
pub(super) const RED: Colour = [214, 31, 31];
const GREY: Colour = [150; 3];

/// These differ in lightness as well as in hue, for readers who cannot tell the hues apart.
const WARNINGS: [Colour; 6] =
    [[255, 133, 0], [255, 208, 40], [255, 110, 180], [128, 16, 64], RED, [166, 98, 42]];
/// The policies that those belong to.
const POLICIES: [&str; 6] = [
    class::SWEEPING,
    class::RANDOM,
    class::FAST_REACTIVE,
    class::DELAYED_REACTIVE,
    class::COMBAT,
    class::HOPPING,
];

pub(super) fn is_jammer(verdict: &str) -> bool {
    ![class::IDLE, class::STANDING, Verdict::UNKNOWN].contains(&verdict)
}

pub(super) fn of_verdict(verdict: &str) -> Colour {
    match verdict {
        class::IDLE => CALM,
        class::STANDING => STANDING,
        Verdict::UNKNOWN => GREY,
        policy => of_jammer(policy),
    }
}

/// A policy of a user's own model, or an unknown one, borrows the colour that its name leads to.
pub(super) fn of_jammer(policy: &str) -> Colour {
    let known = POLICIES.iter().position(|known| *known == policy);
    WARNINGS
        [known.unwrap_or_else(|| policy.bytes().map(usize::from).sum::<usize>() % WARNINGS.len())]
}
