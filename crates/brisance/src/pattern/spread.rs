//! Points of the unit cube that leave no gaps or clumps: Halton's, from a random start.

use brisance_math::Vec3;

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
        let mut length = 0;
        let digits = [(); PLACES].map(|()| {
            let digit = number % BASE as u32;
            length += u8::from(number > 0);
            number /= BASE as u32;
            digit as u8
        });
        Self { digits, length }
    }

    fn count_up(&mut self) {
        for (length, digit) in (1..=PLACES as u8).zip(&mut self.digits) {
            *digit += 1;
            if usize::from(*digit) < BASE {
                self.length = self.length.max(length);
                return;
            }
            *digit = 0;
        }
    }

    /// The number whose digits after the point are these, backwards.
    fn mirrored(&self) -> f32 {
        let digits = self.digits.get(..self.length.into()).unwrap_or_default();
        let mut sum = 0.0;
        for (&digit, worth) in digits.iter().zip(&Self::WORTH) {
            // Without an FPU even adding nothing is a call.
            if digit > 0 {
                sum += worth.get(usize::from(digit)).copied().unwrap_or_default();
            }
        }
        sum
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
