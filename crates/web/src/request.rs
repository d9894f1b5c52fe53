//! The named arguments of a task, checked as they are taken.

use bytemuck::{Pod, pod_collect_to_vec};

use crate::{Fault, Kind, Result};

/// Arguments by name. A list of arrays or texts repeats its name. Each getter takes its entry out,
/// gives `None` if there is none, and refuses a value of another kind.
pub struct Request<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    kind: u8,
    name: &'a [u8],
    value: &'a [u8],
}

impl<'a> Entry<'a> {
    fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        let kind = *bytes.split_off_first()?;
        let name_length = usize::from(*bytes.split_off_first()?);
        let name = bytes.split_off(..name_length)?;
        let length = u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?);
        Some(Self { kind, name, value: bytes.split_off(..length as usize)? })
    }

    fn of(&self, kind: Kind) -> Option<&'a [u8]> {
        (self.kind == kind as u8).then_some(self.value)
    }

    fn number(&self) -> Option<f64> {
        Some(f64::from_le_bytes(*self.of(Kind::Number)?.first_chunk()?))
    }

    fn text(&self) -> Option<&'a str> {
        str::from_utf8(self.of(Kind::Text)?).ok()
    }

    fn numbers(&self) -> Option<Vec<f64>> {
        let widened = |bytes| pod_collect_to_vec::<u8, f32>(bytes).into_iter().map(f64::from);
        let floats = || self.of(Kind::Floats).map(|bytes| widened(bytes).collect());
        self.of(Kind::Numbers).map(pod_collect_to_vec).or_else(floats)
    }

    fn floats(&self) -> Option<Vec<f32>> {
        let narrowed = || Some(self.numbers()?.into_iter().map(|value| value as f32).collect());
        self.of(Kind::Floats).map(pod_collect_to_vec).or_else(narrowed)
    }

    fn words(&self) -> Option<Vec<u32>> {
        let narrowed = || self.numbers()?.into_iter().map(whole).collect();
        self.of(Kind::Words).map(pod_collect_to_vec).or_else(narrowed)
    }
}

fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&word| f64::from(word) == number)
}

fn in_rows<T: Pod, const N: usize>(items: Vec<T>) -> Option<Vec<[T; N]>> {
    bytemuck::try_cast_slice(&items).ok().map(<[_]>::to_vec)
}

fn invalid(name: &str, expected: &str) -> Fault {
    Fault(format!("invalid {name}: expected {expected}"))
}

impl<'a> Request<'a> {
    pub(crate) fn new(mut bytes: &'a [u8]) -> Self {
        Self(std::iter::from_fn(|| Entry::read(&mut bytes)).collect())
    }

    fn remove(&mut self, name: &str) -> Option<Entry<'a>> {
        let index = self.0.iter().position(|entry| entry.name == name.as_bytes())?;
        Some(self.0.remove(index))
    }

    fn take<T>(
        &mut self,
        name: &str,
        expected: &str,
        read: fn(&Entry<'a>) -> Option<T>,
    ) -> Result<Option<T>> {
        self.remove(name)
            .map(|entry| read(&entry).ok_or_else(|| invalid(name, expected)))
            .transpose()
    }

    /// What a getter gives, which must be there.
    pub fn need<T>(
        &mut self,
        name: &str,
        get: fn(&mut Self, &str) -> Result<Option<T>>,
    ) -> Result<T> {
        get(self, name)?.ok_or_else(|| Fault(format!("`{name}` is missing")))
    }

    /// All that a getter gives for a name that repeats.
    pub fn all<T>(
        &mut self,
        name: &str,
        get: fn(&mut Self, &str) -> Result<Option<T>>,
    ) -> Result<Vec<T>> {
        std::iter::from_fn(|| get(self, name).transpose()).collect()
    }

    /// Refuses what has not been taken, so that no option is ignored in silence.
    pub fn finish(self) -> Result<()> {
        let Some(entry) = self.0.first() else { return Ok(()) };
        let name = str::from_utf8(entry.name).unwrap_or_default();
        Err(Fault(format!("`{name}` is not an option here, or does not go with the others")))
    }

    /// Any number but NaN.
    pub fn number(&mut self, name: &str) -> Result<Option<f64>> {
        self.take(name, "a number", |entry| entry.number().filter(|number| !number.is_nan()))
    }

    /// The same, rounded.
    pub fn float(&mut self, name: &str) -> Result<Option<f32>> {
        Ok(self.number(name)?.map(|number| number as f32))
    }

    /// A whole number that fits in 32 bits.
    pub fn count(&mut self, name: &str) -> Result<Option<u32>> {
        self.take(name, "a whole number, 0 or more", |entry| whole(entry.number()?))
    }

    /// A whole number that fits in 64 bits. A `bigint` comes as text.
    pub fn seed(&mut self, name: &str) -> Result<Option<u64>> {
        self.take(name, "a whole number, 0 or more", |entry| match entry.number() {
            Some(number) => Some(number as u64).filter(|&seed| seed as f64 == number),
            None => entry.text()?.parse().ok(),
        })
    }

    /// A boolean.
    pub fn flag(&mut self, name: &str) -> Result<Option<bool>> {
        self.take(name, "true or false", |entry| Some(entry.of(Kind::Flag)? != [0]))
    }

    /// A string.
    pub fn text(&mut self, name: &str) -> Result<Option<&'a str>> {
        self.take(name, "a string", Entry::text)
    }

    /// A `Uint8Array`.
    pub fn bytes(&mut self, name: &str) -> Result<Option<&'a [u8]>> {
        self.take(name, "a Uint8Array or an ArrayBuffer", |entry| entry.of(Kind::Bytes))
    }

    /// Exactly `N` numbers.
    pub fn numbers<const N: usize>(&mut self, name: &str) -> Result<Option<[f64; N]>> {
        self.take(name, &format!("an array of {N} numbers"), |at| at.numbers()?.try_into().ok())
    }

    /// Three numbers, rounded.
    pub fn vector(&mut self, name: &str) -> Result<Option<[f32; 3]>> {
        Ok(self.numbers(name)?.map(|vector| vector.map(|number| number as f32)))
    }

    /// A flat array of numbers, `N` to a row.
    pub fn floats<const N: usize>(&mut self, name: &str) -> Result<Option<Vec<[f32; N]>>> {
        self.take(name, &format!("numbers, in groups of {N}"), |entry| in_rows(entry.floats()?))
    }

    /// A flat array of indices, `N` to a row.
    pub fn words<const N: usize>(&mut self, name: &str) -> Result<Option<Vec<[u32; N]>>> {
        let expected = format!("whole numbers, in groups of {N}");
        self.take(name, &expected, |entry| in_rows(entry.words()?))
    }
}
