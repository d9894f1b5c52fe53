//! Points of the unit cube that leave no gaps or clumps: Halton's, from a random start.

use brisance_arena::Slots;
use brisance_math::Vec3;
use brisance_math::exact::HAS_FPU;

use super::random::{Random, share};

pub(super) struct Spread {
    index: u32,
    /// The index again, with as many digits as 32 bits can need. A small core cannot divide.
    threes: Digits<3, 21>,
    fives: Digits<5, 14>,
}

impl Spread {
    pub(super) fn new(random: &mut Random) -> Self {
        Self::after(random.below(1 << 16))
    }

    fn after(index: u32) -> Self {
        Self { index, threes: Digits::of(index), fives: Digits::of(index) }
    }

    pub(super) fn point(&mut self) -> Vec3 {
        self.index = self.index.wrapping_add(1);
        if self.index == 0 {
            *self = Self::after(0);
        } else {
            self.threes.count_up();
            self.fives.count_up();
        }
        Vec3::new(share(self.index.reverse_bits()), self.threes.mirrored(), self.fives.mirrored())
    }
}

/// A number's digits, the lowest first.
struct Digits<const BASE: usize, const PLACES: usize> {
    digits: [u8; PLACES],
    /// What each is worth after the point.
    worths: [f32; PLACES],
    length: u8,
}

impl<const BASE: usize, const PLACES: usize> Digits<BASE, PLACES> {
    /// What each digit is worth in each place after the point.
    const WORTH: [[f32; BASE]; PLACES] = {
        let mut worth = [[0.0; BASE]; PLACES];
        let mut unit = 1.0;
        let mut entry = 0;
        while entry < BASE * PLACES {
            if entry % BASE == 0 {
                unit *= 1.0 / BASE as f32;
            }
            worth[entry / BASE][entry % BASE] = unit * (entry % BASE) as f32;
            entry += 1;
        }
        worth
    };

    fn of(mut number: u32) -> Self {
        let mut digits = Self { digits: [0; PLACES], worths: [0.0; PLACES], length: 0 };
        let mut place = 0;
        while number > 0 {
            digits.set(place, (number % BASE as u32) as u8);
            number /= BASE as u32;
            place += 1;
        }
        digits
    }

    fn set(&mut self, place: u32, digit: u8) {
        let worth = Self::WORTH.get(place as usize).map_or(0.0, |worth| worth.at(digit.into()));
        self.digits.set(place, digit);
        self.worths.set(place, worth);
        self.length = self.length.max(place as u8 + 1);
    }

    fn count_up(&mut self) {
        let mut place = 0;
        while usize::from(self.digits.at(place)) == BASE - 1 {
            self.set(place, 0);
            place += 1;
        }
        self.set(place, self.digits.at(place) + 1);
    }

    /// The number whose digits after the point are these, backwards.
    fn mirrored(&self) -> f32 {
        let worths = self.worths.get(..self.length.into()).unwrap_or_default();
        // Without an FPU even adding nothing is a call.
        let terms = worths.iter().filter(|worth| HAS_FPU || worth.to_bits() != 0);
        terms.copied().reduce(|sum, worth| sum + worth).unwrap_or(0.0)
    }
}

#[test]
fn counting_gives_the_bits_that_dividing_does() {
    let mirrored = |mut index: u32, base: u32| {
        let (mut sum, mut place) = (0.0, 1.0);
        while index > 0 {
            place *= 1.0 / base as f32;
            sum += place * (index % base) as f32;
            index /= base;
        }
        sum
    };
    for start in [0, 59_000, 78_000, 3u32.pow(20) - 9, 5u32.pow(13) - 9, u32::MAX - 500] {
        let mut spread = Spread::after(start);
        for index in (1..1000).map(|step| start.wrapping_add(step)) {
            let point = spread.point();
            assert_eq!([point.y, point.z], [mirrored(index, 3), mirrored(index, 5)], "{index}");
        }
    }
}
