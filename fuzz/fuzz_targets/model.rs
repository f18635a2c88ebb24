#![no_main]

use jamscope::kernel::Precision;
use jamscope::sim::Slot;
use jamscope::{Model, Recognizer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_bytes(bytes) else { return };
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap().weights(), model.weights());
    let mut slot = Slot::quiet(model.channels().unwrap_or(12).min(1024));
    slot.jammed.fill();
    for model in [model.clone(), model.with_precision(Precision::Fixed)] {
        let Ok(mut recognizer) = Recognizer::new(&model, slot.channels()) else { return };
        for verdict in recognizer.observe_all([&slot; 3]).unwrap() {
            assert!((verdict.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
});
