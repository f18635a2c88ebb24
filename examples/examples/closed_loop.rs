//! The defender inside another program: choose, transmit, observe, repeat.

use jamscope::Model;
use jamscope::defence::{Defender, Request};
use jamscope::sim::{ChannelSet, Seed, Slot};

const CHANNELS: usize = 16;

/// Stands in for your radio. Its jammer sweeps for 100 slots, and then settles on the lower half.
fn transmit(time: usize, channels: &ChannelSet, slot: &mut Slot) {
    slot.users.clone_from(channels);
    for channel in 0..CHANNELS {
        let jammed = if time < 100 { (channel + 11 * time) % CHANNELS < 5 } else { channel < 8 };
        slot.set_sensed(channel, Some(jammed));
    }
}

fn main() -> anyhow::Result<()> {
    let mut defender = Defender::new(Model::builtin(), Request::new(CHANNELS, 4), Seed::new(7))?;
    let mut slot = Slot::quiet(CHANNELS);
    let mut lost = 0;
    for time in 0..200 {
        transmit(time, &defender.choose().channels, &mut slot);
        lost += slot.users.overlap(&slot.jammed);
        let policy = defender.observe(&slot)?.policy().to_owned();
        if time % 50 == 49 {
            println!("slot {time}: {lost} lost so far; {policy}: {}", defender.reason());
        }
    }
    Ok(())
}
