//! The result of a task, as JavaScript will see it.

use brisance::math::Aabb;

use crate::Kind;

/// The fields of an object, or the items of a list, whose names are not read.
#[derive(Default)]
pub struct Reply(Vec<u8>);

impl Reply {
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// Gives the place of the entry's value.
    fn put(&mut self, kind: Kind, name: &str, value: &[u8]) -> usize {
        let head = [kind as u8, name.len() as u8];
        for part in [&head, name.as_bytes(), &(value.len() as u32).to_le_bytes(), value] {
            self.0.extend_from_slice(part);
        }
        self.0.len() - value.len()
    }

    /// Makes all that follows an empty entry its value.
    fn close(&mut self, start: usize) {
        let length = (self.0.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    /// An object with the fields that `fill` writes.
    pub fn record<T>(&mut self, name: &str, fill: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.put(Kind::Record, name, &[]);
        let result = fill(self);
        self.close(start);
        result
    }

    /// An array of the items that `fill` writes.
    pub fn list(&mut self, name: &str, fill: impl FnOnce(&mut Self)) {
        let start = self.put(Kind::List, name, &[]);
        fill(self);
        self.close(start);
    }

    /// An array with an object for each item.
    pub fn records<T>(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = T>,
        mut fill: impl FnMut(&mut Self, T),
    ) {
        self.list(name, |list| {
            for item in items {
                list.record("", |record| fill(record, item));
            }
        });
    }

    /// An array of strings.
    pub fn texts(&mut self, name: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        self.list(name, |list| texts.into_iter().for_each(|text| list.text("", text.as_ref())));
    }

    /// A number.
    pub fn number(&mut self, name: &str, number: impl Into<f64>) {
        self.put(Kind::Number, name, &number.into().to_le_bytes());
    }

    /// A number of things.
    pub fn count(&mut self, name: &str, count: usize) {
        self.number(name, count as f64);
    }

    /// An ordinary array of numbers.
    pub fn numbers<const N: usize>(&mut self, name: &str, numbers: [impl Into<f64>; N]) {
        self.put(Kind::Numbers, name, bytemuck::cast_slice(&numbers.map(Into::<f64>::into)));
    }

    /// A matrix, as nine numbers.
    pub fn matrix(&mut self, name: &str, rows: [[impl Into<f64> + Copy; 3]; 3]) {
        self.numbers(name, std::array::from_fn::<_, 9, _>(|at| rows[at / 3][at % 3]));
    }

    /// A box, as its `min` and its `max`.
    pub fn bounds(&mut self, name: &str, bounds: Aabb) {
        self.record(name, |record| {
            record.numbers("min", bounds.min.to_array());
            record.numbers("max", bounds.max.to_array());
        });
    }

    /// A boolean.
    pub fn flag(&mut self, name: &str, flag: bool) {
        self.put(Kind::Flag, name, &[flag.into()]);
    }

    /// A string.
    pub fn text(&mut self, name: &str, text: &str) {
        self.put(Kind::Text, name, text.as_bytes());
    }

    /// A `Uint8Array`.
    pub fn bytes(&mut self, name: &str, bytes: &[u8]) {
        self.put(Kind::Bytes, name, bytes);
    }

    /// A `Float32Array`.
    pub fn floats(&mut self, name: &str, floats: &[f32]) {
        self.put(Kind::Floats, name, bytemuck::cast_slice(floats));
    }

    /// A `Uint32Array`.
    pub fn words(&mut self, name: &str, words: &[u32]) {
        self.put(Kind::Words, name, bytemuck::cast_slice(words));
    }
}
