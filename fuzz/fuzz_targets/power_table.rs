#![no_main]

use jamscope::data::{Kind, Reader};
use jamscope_fuzz::{options, read_all};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_all(Reader::new(
    bytes,
    &options(bytes, Kind::Power)
)));
