//! The names of the built-in policies, which are the classes that a recogniser tells apart.

/// A block of channels that moves along the band.
pub const SWEEPING: &str = "sweeping";
/// Channels that are drawn anew in each slot.
pub const RANDOM: &str = "random";
/// The channels that the network is using in this very slot.
pub const FAST_REACTIVE: &str = "fast-reactive";
/// The channels that the network used a few slots ago.
pub const DELAYED_REACTIVE: &str = "delayed-reactive";
/// Channels that are held for a while.
pub const COMBAT: &str = "combat";
/// No jammer.
pub const IDLE: &str = "idle";
/// No sweep, and yet its own past foretells it, as with a hop list. A monitor tells it from
/// [`RANDOM`]; it is not one of the built-in model's classes.
pub const HOPPING: &str = "hopping";
/// No jammer has shown itself, but a steady signal has been there since the recording began, and
/// nothing says whether it belongs. Only a monitor gives this verdict.
pub const STANDING: &str = "standing";

/// Every built-in policy. In files, a policy's code is its place here, counted from 1.
pub const NAMES: [&str; 6] = [SWEEPING, RANDOM, FAST_REACTIVE, DELAYED_REACTIVE, COMBAT, IDLE];

/// The most classes that a trace or a model can have, since files hold a code in one byte.
pub const MAX_CLASSES: usize = 255;

/// The code by which files number each class, or `None` if there are too many for one byte.
///
/// A built-in policy keeps its own code, whatever its place in `classes`. The others count from 7.
pub fn codes(classes: &[String]) -> Option<Vec<u8>> {
    let mut spare = NAMES.len()..;
    let code = |class: &String| {
        let index = NAMES.iter().position(|name| name == class).or_else(|| spare.next())?;
        u8::try_from(index + 1).ok()
    };
    classes.iter().map(code).collect()
}
