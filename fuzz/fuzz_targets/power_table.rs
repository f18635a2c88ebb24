#![no_main]

use jamscope::data::Reader;
use jamscope::io::Kind;
use jamscope_fuzz::{options, read_all};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_all(Reader::new(
    bytes,
    &options(bytes, Kind::Power)
)));
