#![no_main]

use jamscope::data::{Kind, Reader};
use jamscope_fuzz::{diagnose, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let kind = if bytes.len() & 2 == 0 { Kind::Trace } else { Kind::Matrix };
    diagnose(Reader::new(bytes, &options(bytes, kind)));
});
