//! The CRC-32 of assets and saved bodies, a word at a time.
//!
//! The `crc` crate goes by single bytes, which takes a device twice as long, or needs 16 KiB of tables.

use crc::{CRC_32_ISO_HDLC, Crc, Table};

/// What a byte adds, by the number of bytes that follow it in its word.
static TABLES: [[u32; 256]; 4] = {
    let [a, b, c, d, ..] = *Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC).table();
    [a, b, c, d]
};

/// The checksum of some bytes and then these, given that of the former. That of none is zero.
pub fn checksum_on(so_far: u32, bytes: &[u8]) -> u32 {
    let (blocks, rest) = bytes.as_chunks::<16>();
    let sum = blocks.iter().fold(!so_far, |sum, block| {
        let [a, b, c, d] = bytemuck::cast(*block);
        with_word(with_word(with_word(with_word(sum, a), b), c), d)
    });
    !rest.iter().fold(sum, |sum, byte| sum >> 8 ^ TABLES[0][usize::from(sum as u8 ^ byte)])
}

#[inline(always)]
fn with_word(sum: u32, word: [u8; 4]) -> u32 {
    let mixed = sum ^ u32::from_le_bytes(word);
    let byte = |place: u32| usize::from((mixed >> (8 * place)) as u8);
    TABLES[3][byte(0)] ^ TABLES[2][byte(1)] ^ TABLES[1][byte(2)] ^ TABLES[0][byte(3)]
}

#[test]
fn it_is_the_checksum_of_zlib_however_the_bytes_are_divided() {
    let bytes: [u8; 41] = core::array::from_fn(|index| (index * 97 + 13) as u8);
    let whole = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&bytes);
    for (front, back) in (0..=bytes.len()).map(|count| bytes.split_at(count)) {
        assert_eq!(checksum_on(checksum_on(0, front), back), whole);
    }
}
