//! Tries a point or a box against all of a cell's faces at once, in the 16-bit lanes of a
//! desktop's vector instructions. It answers only where rounding leaves no doubt.
//!
//! Normals are cut to 14 bits and places to 15, and each product keeps its upper half. Along each
//! axis those three cuts lose under 1/2, 1/4 and 1, and the plane's offset loses under 1.

use brisance_math::exact::{self, Point};
use brisance_voronoi::Bisector;
use wide::i16x16 as Row;

use super::outcodes::{Classifier, Plain, THE_REST};
use super::polygon::Placing;
use crate::Solid;
use crate::solid::format::CoarseBox;
use crate::solid::tree::{Bounds, Cull};

const WIDTH: usize = 16;
/// A solid with fewer triangles does not repay setting the lanes up.
const FINE_SOLID: usize = 128;

/// A value is from 3 under its estimate to 7 over it.
const DOUBT: (i16, i16) = (3, 7);
/// A box's radius is under 4 over its estimate, and under 1 more once it is grown by a unit for
/// the snap.
const RADIUS_DOUBT: i16 = 5;

/// The first 31 faces.
pub struct Lanes<'a> {
    /// For what is in doubt.
    plain: &'a Plain<'a>,
    /// Points are measured from here, in units of 2^`shift` steps.
    centre: Point,
    shift: u32,
    /// A box round all that matters, in the tree's units.
    near: Bounds,
    first: Group,
    second: Option<Group>,
}

struct Group {
    normals: [Row; 3],
    magnitudes: [Row; 3],
    for_points: Levels,
    for_boxes: Levels,
}

struct Levels {
    /// An estimate over this is outside.
    ceilings: Row,
    /// An estimate under this is inside.
    floors: Row,
}

/// Sets of faces, as bits. Bits that stand for no face mean nothing.
struct Verdict {
    outside: u32,
    inside: u32,
}

impl<'a> Lanes<'a> {
    /// `None` if they would not pay, or if vertices may be snapped further than they allow for.
    #[inline(always)]
    pub fn new(solid: &Solid<'_>, faces: &[Bisector], plain: &'a Plain<'a>) -> Option<Self> {
        if solid.triangle_count() < FINE_SOLID || plain.margin > 1 << CoarseBox::SHIFT {
            return None;
        }
        let centre = middle(plain.near);
        let shift = bits(exact::difference(plain.near[1], centre)).saturating_sub(13);
        let mut groups = faces.chunks(WIDTH).map(|faces| Group::new(faces, centre, shift));
        let near = plain.near.map(|corner| scaled(corner, CoarseBox::SHIFT));
        Some(Self { plain, centre, shift, near, first: groups.next()?, second: groups.next() })
    }
}

impl Classifier for Lanes<'_> {
    #[inline(always)]
    fn outside(&self, point: Point, tests: u32) -> u32 {
        let place @ [x, y, z] = scaled(exact::difference(point, self.centre), self.shift);
        let mut verdict = Verdict { outside: 0, inside: 0 };
        // Whether all three fit 16 bits.
        if ((x + 0x8000) | (y + 0x8000) | (z + 0x8000)) as u32 <= 0xFFFF {
            verdict = self.first.of_point(place);
            if let Some(second) = &self.second {
                verdict.append(second.of_point(place));
            }
        }
        let settled = (verdict.outside | verdict.inside) & !(1 << THE_REST);
        let outside = tests & verdict.outside | self.plain.outside(point, tests & !settled);
        debug_assert_eq!(outside, self.plain.outside(point, tests));
        outside
    }
}

impl Cull for Lanes<'_> {
    #[inline(always)]
    fn cull(&self, coarse: &CoarseBox, tests: u32) -> Option<u32> {
        let (bounds @ [low, high], [least, most]) = (coarse.coarse(), self.near);
        let (centre, [a, b, c], [d, e, f]) =
            (middle(bounds), exact::difference(high, least), exact::difference(most, low));
        let half = exact::difference(high, centre);
        let mut verdict = self.first.of_box(centre, half);
        if let Some(second) = &self.second {
            verdict.append(second.of_box(centre, half));
        }
        let faces = tests & !(1 << THE_REST);
        // All ones if any of the six is negative, so that the boxes do not overlap.
        let is_apart = ((a | b | c | d | e | f) >> 31) as u32;
        debug_assert!(self.plain.is_wholly(coarse, verdict.outside & faces, Placing::Outside));
        debug_assert!(self.plain.is_wholly(coarse, verdict.inside & faces, Placing::Inside));
        (verdict.outside & faces | is_apart == 0).then_some(tests & !(verdict.inside & faces))
    }
}

impl Group {
    #[inline(never)]
    fn new(faces: &[Bisector], centre: Point, shift: u32) -> Self {
        let mut rows = [[0; WIDTH]; 5];
        for (lane, face) in (0..WIDTH).zip(faces) {
            let length = bits(face.normal);
            let [x, y, z] = face.normal.map(|along| (i64::from(along) << 14 >> length) as i16);
            // No estimate comes near these bounds.
            let level = |value: i64, shift: u32| {
                (-(value >> ((length + shift + 2) % 64))).clamp(-30_000, 30_000) as i16
            };
            let levels =
                (level(face.value(centre), shift), level(face.at_origin, CoarseBox::SHIFT));
            for (row, value) in rows.iter_mut().zip([x, y, z, levels.0, levels.1]) {
                row[lane] = value;
            }
        }
        let [x, y, z, for_points, for_boxes] = rows.map(Row::from_array);
        let levels = |levels: Row, doubt: i16| Levels {
            ceilings: levels + Row::splat(DOUBT.0 + doubt),
            floors: levels - Row::splat(DOUBT.1 + doubt),
        };
        Self {
            normals: [x, y, z],
            magnitudes: [x.abs(), y.abs(), z.abs()],
            for_points: levels(for_points, 0),
            for_boxes: levels(for_boxes, RADIUS_DOUBT),
        }
    }

    #[inline(always)]
    fn of_point(&self, place: Point) -> Verdict {
        let values = dot(&self.normals, place);
        self.for_points.judge(values, values)
    }

    #[inline(always)]
    fn of_box(&self, centre: Point, half: Point) -> Verdict {
        let (values, radius) = (dot(&self.normals, centre), dot(&self.magnitudes, half));
        self.for_boxes.judge(values - radius, values + radius)
    }
}

impl Levels {
    #[inline(always)]
    fn judge(&self, least: Row, most: Row) -> Verdict {
        Verdict {
            outside: least.simd_gt(self.ceilings).to_bitmask(),
            inside: self.floors.simd_gt(most).to_bitmask(),
        }
    }
}

impl Verdict {
    #[inline(always)]
    fn append(&mut self, second: Self) {
        self.outside |= second.outside << WIDTH;
        self.inside |= second.inside << WIDTH;
    }
}

#[inline(always)]
fn dot(rows: &[Row; 3], [x, y, z]: Point) -> Row {
    let upper = |row: Row, along: i32| row.mul_keep_high(Row::splat(along as i16));
    upper(rows[0], x) + upper(rows[1], y) + upper(rows[2], z)
}

#[inline(always)]
fn middle([low, high]: Bounds) -> Point {
    scaled([low[0] + high[0], low[1] + high[1], low[2] + high[2]], 1)
}

#[inline(always)]
fn scaled([x, y, z]: Point, shift: u32) -> Point {
    [x >> shift, y >> shift, z >> shift]
}

/// The bits in the largest magnitude.
#[inline(always)]
fn bits([x, y, z]: Point) -> u32 {
    32 - (x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs()).leading_zeros()
}
