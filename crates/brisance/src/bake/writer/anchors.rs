//! Bonds fragments to the ground. An anchor's face is the part of its fragment's mesh that lies in
//! the places which the options name.

use brisance_arena::le::{F32, U32};
use brisance_body::Bond;
use brisance_body::format::{
    BondRecord, FragmentRecord, Info, Span, area_of, load, store,
};
use brisance_math::{Aabb, Area, Polygon, Vec3};
use bytemuck::Zeroable;

use super::output::Output;
use super::{Fault, Options, larger, stored_mesh};

/// An anchor has at least this share of the square of its fragment's radius, so that what rests on
/// a point or an edge has some strength.
const LEAST_AREA: f32 = 0.01;

pub(super) struct Ground<'a> {
    options: &'a Options<'a>,
    info: &'a Info,
    /// The cutter moves the surface inwards by a few steps of its grid.
    slack: f32,
}

impl<'a> Ground<'a> {
    pub fn new(options: &'a Options<'a>, info: &'a Info) -> Self {
        Self { options, info, slack: info.tolerance() }
    }

    fn regions(&self) -> impl Iterator<Item = Aabb> {
        let below = |y: f32| Aabb::new([-2e9; 3], [2e9, y, 2e9]);
        let all = self.options.anchor_below.map(below).into_iter();
        let slack = Vec3::from([self.slack; 3]);
        let all = all.chain(self.options.anchor_boxes.iter().copied());
        all.map(move |region| Aabb::new(region.min - slack, region.max + slack))
    }

    /// Appends the polygons of a fragment's anchor, and tells how many words they are. Sides that
    /// only dip into a place by the slack are left out, or stand in for a face if there is none.
    #[inline(never)]
    pub fn write_face(
        &self,
        record: &FragmentRecord,
        output: &mut Output<'_>,
    ) -> Result<u32, Fault> {
        let (start, mut largest_sliver) = (output.used(), None::<(f32, Polygon)>);
        let centre = load(record.centre);
        let ball = Vec3::from([record.radius.get(); 3]);
        for region in
            self.regions().filter(|at| at.overlaps(&Aabb::new(centre - ball, centre + ball)))
        {
            for triangle in 0..record.triangle_count.get() {
                let mesh = stored_mesh(self.info, record, output.written()).ok_or(Fault::Output)?;
                let corners = mesh.corners(triangle).ok_or(Fault::Output)?.map(Vec3::from);
                let mut polygon = Polygon::new(corners);
                let is_whole = corners.iter().all(|&corner| region.contains(corner));
                if !is_whole && !keep_within(&mut polygon, &region) {
                    continue;
                }
                let area = Area::of(polygon.triangles()).size();
                let length = Aabb::around(polygon.corners().iter().copied()).map(|at| at.size());
                if is_whole || area > 4.0 * self.slack * length.unwrap_or_default().max_abs() {
                    output.push_polygon(&polygon)?;
                } else if largest_sliver.is_none_or(|(largest, _)| area > largest) {
                    largest_sliver = Some((area, polygon));
                }
            }
        }
        if let Some((_, sliver)) = largest_sliver.filter(|_| output.used() == start) {
            output.push_polygon(&sliver)?;
        }
        Ok(((output.used() - start) / 4) as u32)
    }
}

fn keep_within(polygon: &mut Polygon, region: &Aabb) -> bool {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Vec3::from);
    axes.into_iter()
        .all(|axis| polygon.keep_behind(region.max, axis) && polygon.keep_behind(region.min, -axis))
}

/// The anchor of a fragment, but for its health. `words` are those of `face`.
#[inline(never)]
pub(super) fn record(index: u32, of: &FragmentRecord, face: Span, words: &[U32]) -> BondRecord {
    let area = area_of(words);
    let mut anchor = BondRecord {
        fragments: [index, Bond::GROUND].map(U32::new),
        area: F32::new(larger(area.size(), LEAST_AREA * of.radius.get() * of.radius.get())),
        centroid: store(area.centroid()),
        normal: store(area.normal().unwrap_or(Vec3::new(0.0, -1.0, 0.0))),
        faces: face,
        ..BondRecord::zeroed()
    };
    anchor.enclose(&mut core::iter::empty(), words, [load(of.centre); 2]);
    anchor
}
