//! Lists of sites.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match brisance_host::read::sites(brisance_fuzz::files::save("sites.txt", bytes)) {
        Ok(sites) => assert!(!sites.is_empty() && sites.iter().flatten().all(|x| x.is_finite())),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
});
