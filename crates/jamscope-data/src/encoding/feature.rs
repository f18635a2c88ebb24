//! What each value in an input is called, and what it means.

use jamscope_core::ChannelPlan;

/// One value in a network's input.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feature {
    /// A name that no other feature of the encoding has.
    pub name: String,
    /// What it measures. The relational encoding squashes a count n to 3n / (n + 4), and scales a
    /// few of its means.
    pub meaning: String,
}

pub(super) fn paper(plan: &ChannelPlan) -> Vec<Feature> {
    let group = |prefix: &'static str, verb: &'static str| {
        plan.labels().iter().map(move |label| Feature {
            name: format!("{prefix}_{label}"),
            meaning: format!("1 if channel {label} is {verb}"),
        })
    };
    group("user", "in use").chain(group("jammer", "jammed")).collect()
}

/// The groups are in the order of the methods of `Relational` that compute them.
#[rustfmt::skip]
pub(super) fn relational() -> Vec<Feature> {
    let mut features = Vec::new();
    let mut group = |prefix: &str, subject: &str, members: &[[&str; 2]]| {
        features.extend(members.iter().map(|[name, meaning]| Feature {
            name: format!("{prefix}_{name}"),
            meaning: meaning.replace("{}", subject),
        }));
    };
    group("size", "", &[
        ["jammed", "the count of jammed channels"],
        ["empty", "1 if channels were observed and none was jammed"],
        ["share", "the square root of the jammed share of the observed channels"],
        ["unobserved", "the share of the band that was not observed"],
        ["change", "how much the jammed count changed since the last slot"],
        ["mean_jammed", "the jammed count, averaged over about 24 slots"],
        ["mean_change", "its change, averaged over about 24 slots"],
        ["mean_empty", "the share of about the last 24 slots with nothing jammed"],
        ["newness", "near 1 when the trace begins, and falling towards 0"],
    ]);
    group("steadiness", "", &[
        ["mean_jammed", "the jammed count, averaged over about 80 slots"],
        ["dispersion", "the variance of that count over its mean"],
        ["repeat", "1 if the jammed count equals the last that was not zero"],
        ["mean_repeat", "how often it has done so"],
    ]);
    group("shape", "", &[
        ["pairs", "the count of adjacent pairs of jammed channels"],
        ["triples", "the count of adjacent triples of jammed channels"],
        ["gaps", "the count of single channels between two jammed ones that are not jammed"],
        ["blocks", "the count of separate jammed blocks"],
    ]);
    for (delay, when) in ["now", "1 slot ago", "2 slots ago", "3 slots ago"].iter().enumerate() {
        group(&format!("reaction_{delay}"), when, &[
            ["hits", "the count of channels in use {} that are jammed"],
            ["misses", "the count of channels in use {} that are free"],
            ["share", "the jammed share of the channels in use {}"],
            ["excess", "how far that share has lately been above chance"],
        ]);
    }
    group("users", "", &[
        ["active", "the count of channels in use"],
        ["stayed", "the share of them that were in use in the last slot"],
        ["seen", "1 once any channel has been in use"],
        ["surplus", "how far the jammed count is from the count in use"],
    ]);
    group("hold_last", "", &[
        ["hits", "the count of the last slot's jammed channels that still are"],
        ["misses", "the count of them that are now free"],
        ["share", "the share of them that are still jammed"],
    ]);
    for slots in ["2", "5", "32"] {
        group(&format!("hold_{slots}"), slots, &[
            ["hits", "the count of channels held for about the last {} slots that are jammed"],
            ["misses", "the count of channels held for about the last {} slots that are free"],
        ]);
    }
    for step in ["1", "2", "3"] {
        group(&format!("step_{step}"), step, &[
            ["up", "how well the last slot, moved up by {}, fits this one"],
            ["down", "how well the last slot, moved down by {}, fits this one"],
        ]);
    }
    for slots in ["2", "8"] {
        group(&format!("trend_{slots}"), slots, &[
            ["hits", "the count of jammed channels foretold by the best step of about {} slots"],
            ["misses", "the count of channels that it foretold and that are free"],
            ["double_hits", "the count of jammed channels that it foretold from two slots ago"],
            ["double_misses", "the count of channels that it foretold from there and that are free"],
            ["neighbour", "how well a step one channel longer or shorter fits this slot"],
            ["peak", "how well the best step has fitted over about {} slots"],
            ["mirror", "how well the opposite step has fitted"],
            ["sharpness", "how far the best step stands out from all the others"],
        ]);
    }
    group("jump", "", &[
        ["arrivals", "the count of channels that are newly jammed"],
        ["foretold", "how well earlier arrivals, moved by the best jump, foretell them"],
        ["neighbour", "how well a jump one channel longer or shorter does"],
        ["peak", "how well the best jump has fitted over about 16 slots, against a perfect fit"],
        ["peak_neighbour", "the same for a jump one channel longer or shorter"],
        ["mirror", "the same for the opposite jump"],
        ["sharpness", "how far the best jump stands out from all the others"],
        ["strength", "how well the best jump has fitted, as a count of channels"],
    ]);
    features
}
