//! Any bytes, as the kind of script that they look like, on both engines.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let has = |words: &[&str]| words.iter().any(|word| String::from_utf8_lossy(bytes).contains(word));
    let path = match () {
        () if has(&["fn on_use"]) => "rules/test/moves/subject.rhai",
        () if has(&["fn on_", "fn damage_", "fn can_act"]) => "rules/test/effects/subject.rhai",
        () => "rules/test/formulas.rhai",
    };
    turnwright_fuzz::compare_engines(path, bytes);
});
