//! FNV-1a over values, not their memory, so that byte order does not matter.

pub struct Hash(pub u64);

impl Hash {
    pub fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    pub fn word(&mut self, word: u64) {
        // The rotation brings the high bits, which a product never carries down, back into play.
        self.0 = (self.0 ^ word).wrapping_mul(0x0100_0000_01B3).rotate_left(29);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.word(byte.into()));
    }

    pub fn indices(&mut self, indices: &[u32]) {
        indices.iter().for_each(|&index| self.word(index.into()));
    }

    pub fn floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.word(value.to_bits().into()));
    }

    pub fn doubles(&mut self, values: &[f64]) {
        values.iter().for_each(|value| self.word(value.to_bits()));
    }
}
