#![no_main]

use jamscope::data::Reader;
use jamscope::io::Kind;
use jamscope_fuzz::{options, read_all};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let kind = if bytes.len() & 2 == 0 { Kind::Trace } else { Kind::Matrix };
    read_all(Reader::new(bytes, &options(bytes, kind)));
});
