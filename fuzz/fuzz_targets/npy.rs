#![no_main]

use jamscope::data::{Options, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"\x93NUMPY") {
        jamscope_fuzz::read_all(Reader::new(bytes, &Options::default()));
    }
});
