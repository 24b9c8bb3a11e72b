//! Whatever opens as a recording must play with no panic and no NaN.
#![no_main]

use clamber::replay::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A checksum would stop every change at the door, so it is put right.
    let mut file = bytes.to_vec();
    if let Some((summed, checksum)) = file.split_last_chunk_mut() {
        let summed = summed.strip_prefix(b"clamber recording 2\n").unwrap_or(summed);
        *checksum = crc32fast::hash(summed).to_le_bytes();
    }
    for output in Recording::from_bytes(&file).iter().flat_map(Recording::replay).flatten() {
        assert!(output == { output }, "{output:?}");
    }
});
