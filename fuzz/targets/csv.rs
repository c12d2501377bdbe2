//! Any bytes, as each shape of table.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["rules/test/units.csv", "rules/test/types.csv"] {
        turnwright_fuzz::read_as(path, bytes);
    }
});
