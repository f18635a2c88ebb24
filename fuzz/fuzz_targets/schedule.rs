#![no_main]

use jamscope::data::{Options, Reader};

const RECORDINGS: [&[u8]; 2] = [
    include_bytes!("../seeds/power_table/slots.csv"),
    include_bytes!("../seeds/sweep_log/rtl_power.csv"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut options = Options::default();
    options.schedule = Some(file.path().into());
    jamscope_fuzz::read_all(Reader::new(RECORDINGS[bytes.len() % 2], &options));
});
