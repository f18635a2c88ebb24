//! The one place where a class's name is matched to a built-in policy.

use super::{Profile, combat, delayed_reactive, fast_reactive, sweeping, unforeseeable};

const PROFILES: [&Profile; 6] = [
    &sweeping::PROFILE,
    &unforeseeable::RANDOM,
    &fast_reactive::PROFILE,
    &delayed_reactive::PROFILE,
    &combat::PROFILE,
    &unforeseeable::IDLE,
];

/// What is known about a class. A class from a user's own model gets [`Profile::PLAIN`].
pub(crate) fn profile(class: &str) -> &'static Profile {
    PROFILES.into_iter().find(|profile| profile.name == class).unwrap_or(&Profile::PLAIN)
}
