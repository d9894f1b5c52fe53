//! Bonds the parts of a solid that lie against each other, such as the bricks of a modelled wall.
//!
//! No cut joins those. Fragments that no chain of bonds connects are tried in pairs, and their face is
//! where the surface of one lies over that of the other, facing it and within reach.

use core::ops::Range;

use brisance_arena::{Full, Slots, sets};
use brisance_body::Mesh;
use brisance_body::format::{FragmentRecord, Info, area_of, load};
use brisance_math::{Area, Polygon, Vec3};

use super::bonds::BondFace;
use super::output::Output;
use super::{Fault, stored_mesh};
use crate::Bond;

/// The reach, as a share of the diagonal of the solid's box.
const NEARNESS: f32 = 1e-3;

/// Gives each fragment the number of its part, and tells whether there are several.
#[inline(never)]
pub(super) fn find_parts(faces: &[BondFace], parts: &mut [u32]) -> bool {
    sets::separate(parts);
    faces.iter().map(BondFace::fragments).for_each(|[a, b]| _ = sets::join(parts, a, b));
    sets::number(parts) > 1
}

/// Appends the faces' polygons to the section that began at `start`, and the faces to the first
/// `count` of `faces`. Returns how many there then are. Their lower fragments are among `lows`.
#[inline(never)]
pub(super) fn bond<'r>(
    (info, records): (&Info, &dyn Fn(u32) -> Result<&'r FragmentRecord, Full>),
    (faces, mut count): (&mut [BondFace], usize),
    (parts, lows): (&[u32], Range<u32>),
    start: usize,
    output: &mut Output<'_>,
) -> Result<usize, Fault> {
    let reach = NEARNESS * (load(info.max) - load(info.min)).length();
    for low in lows {
        for high in (low + 1..parts.count()).filter(|&high| parts.at(high) != parts.at(low)) {
            let (own, other, first) = (records(low)?, records(high)?, output.used());
            if is_near(own, other, reach) {
                write_face(info, [own, other], reach, output)?;
            }
            let area = area_of(output.words(first));
            if output.used() > first {
                let normal = area.normal().unwrap_or(Vec3::new(0.0, 1.0, 0.0));
                let bond =
                    Bond::new([low, high], area.size(), area.centroid().into(), normal.into());
                let words = [first, output.used()].map(|place| ((place - start) / 4) as u32);
                *faces.get_mut(count).ok_or(Full)? = BondFace::of_words(bond, words);
                count += 1;
            }
        }
    }
    Ok(count)
}

fn is_near(own: &FragmentRecord, other: &FragmentRecord, reach: f32) -> bool {
    let apart = own.radius.get() + other.radius.get() + reach;
    (load(own.centre) - load(other.centre)).length_squared() <= apart * apart
}

#[inline(never)]
fn write_face(
    info: &Info,
    [own, other]: [&FragmentRecord; 2],
    reach: f32,
    output: &mut Output<'_>,
) -> Result<(), Fault> {
    // Read again each time, since the output grows meanwhile.
    let mesh = |record, output: &Output<'_>, triangle| {
        surface_triangle(&stored_mesh(info, record, output.written())?, triangle)
    };
    for index in 0.. {
        let Some(corners @ [a, b, c]) = mesh(own, output, index) else { break };
        let Some(normal) = (b - a).cross(c - a).normalized() else { continue };
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let is_clear = |[from, to]: [Vec3; 2], by: f32| {
            (low - to).max(from - high).max(Vec3::ZERO).max_abs() > by
        };
        if is_clear([load(other.centre); 2], reach + other.radius.get()) {
            continue;
        }
        for facing in 0.. {
            let Some([p, q, r]) = mesh(other, output, facing) else { break };
            if is_clear([p.min(q).min(r), p.max(q).max(r)], reach) {
                continue;
            }
            let is_opposed =
                (q - p).cross(r - p).normalized().is_some_and(|at| at.dot(normal) < -0.9);
            let mut polygon = Polygon::new([r, q, p]);
            if is_opposed
                && polygon.keep_over(corners, normal)
                && [normal, -normal].iter().all(|&up| polygon.keep_behind(a + up * reach, up))
                && Area::of(polygon.triangles()).size() > 0.01 * reach * reach
            {
                output.push_polygon(&polygon)?;
            }
        }
    }
    Ok(())
}

/// `None` from the first cut triangle on.
fn surface_triangle(mesh: &Mesh<'_>, index: u32) -> Option<[Vec3; 3]> {
    mesh.material(index).and(mesh.corners(index)).map(|corners| corners.map(Vec3::from))
}
