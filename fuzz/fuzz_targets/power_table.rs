#![no_main]

use jamscope::data::{Kind, Reader};
use jamscope_fuzz::{diagnose, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| diagnose(Reader::new(
    bytes,
    &options(bytes, Kind::Power)
)));
