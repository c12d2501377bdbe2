//! Any bytes, as each kind of RON file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["fight.ron", "rules/test/pack.ron", "rules/test/units.ron", "rules/test/types.ron"] {
        turnwright_fuzz::read_as(path, bytes);
    }
});
