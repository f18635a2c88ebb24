#![no_main]

use jamscope::sim::{Params, Scenario, Seed, Simulator};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(scenario) = Params::from_toml(text).and_then(Scenario::new) {
        let mut simulator = Simulator::new(&scenario, Seed::new(1));
        (0..30).for_each(|_| assert!(simulator.step().class < scenario.classes().len()));
    }
});
