//! The simulated receiver allocates when it is made, and never in a slot.

use jamscope::sim::{Band, ChannelSet, Receiver, Seed};

#[test]
fn measuring_does_not_allocate() {
    let [jammed, users] = [0..9, 500..502].map(|channels| ChannelSet::of(1024, channels));
    for seed in (0..20).map(Seed::new) {
        let band = Band { users_db: Some(30.0), ..Band::random(1024, seed) };
        let mut receiver = Receiver::new(&band, 1024, seed).unwrap();
        let allocations = allocation_counter::measure(|| {
            for _ in 0..100 {
                receiver.measure(&jammed, &users);
            }
        });
        assert_eq!(allocations.count_total, 0);
    }
}
