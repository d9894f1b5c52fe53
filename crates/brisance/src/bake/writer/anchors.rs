//! Bonds fragments to the ground. An anchor's face is the part of its fragment's mesh that lies in
//! the places which the options name.

use core::ops::Range;

use brisance_arena::le::{F32, U32};
use brisance_body::format::{BondRecord, FragmentRecord, Info, Span, area_of, load, store};
use brisance_body::{Bond, Mesh};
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

    pub fn is_anywhere(options: &Options<'_>) -> bool {
        options.anchor_below.is_some() || !options.anchor_boxes.is_empty()
    }

    fn regions(&self) -> impl Iterator<Item = Aabb> {
        let below = |y: f32| Aabb::new([-2e9; 3], [2e9, y, 2e9]);
        let all = self.options.anchor_below.map(below).into_iter();
        let slack = Vec3::from([self.slack; 3]);
        let all = all.chain(self.options.anchor_boxes.iter().copied());
        all.map(move |region| Aabb::new(region.min - slack, region.max + slack))
    }

    /// The face of a fragment's anchor, which is empty if it has none. Unless that is consecutive
    /// triangles, its polygons are appended to the section that began at `polygons`. Sides that
    /// only dip into a place by the slack are left out, or stand in for a face if there is none.
    #[inline(never)]
    pub fn write_face(
        &self,
        record: &FragmentRecord,
        polygons: usize,
        output: &mut Output<'_>,
    ) -> Result<Span, Fault> {
        // The whole triangles that have been found, for as long as nothing else has.
        let mut run = 0..0;
        let (start, mut largest_sliver) = (output.used(), None::<(f32, Polygon)>);
        let centre = load(record.centre);
        let ball = Vec3::from([record.radius.get(); 3]);
        for region in
            self.regions().filter(|at| at.overlaps(&Aabb::new(centre - ball, centre + ball)))
        {
            for triangle in 0..record.triangle_count.get() {
                let corners = self.corners(record, triangle, output)?;
                let mut polygon = Polygon::new(corners);
                let is_whole = corners.iter().all(|&corner| region.contains(corner));
                if !is_whole && !keep_within(&mut polygon, &region) {
                    continue;
                }
                let area = Area::of(polygon.triangles()).size();
                let length = Aabb::around(polygon.corners().iter().copied()).map(|at| at.size());
                if is_whole && output.used() == start && (run.is_empty() || run.end == triangle) {
                    run = if run.is_empty() { triangle } else { run.start }..triangle + 1;
                } else if is_whole || area > 4.0 * self.slack * length.unwrap_or_default().max_abs()
                {
                    self.write_triangles(record, core::mem::take(&mut run), output)?;
                    output.push_polygon(&polygon)?;
                } else if largest_sliver.is_none_or(|(largest, _)| area > largest) {
                    largest_sliver = Some((area, polygon));
                }
            }
        }
        if !run.is_empty() {
            return Ok(Span::new(BondRecord::IN_MESH + run.start, run.end - run.start));
        } else if let Some((_, sliver)) = largest_sliver.filter(|_| output.used() == start) {
            output.push_polygon(&sliver)?;
        }
        let [first, count] =
            [start - polygons, output.used() - start].map(|bytes| bytes as u32 / 4);
        Ok(Span::new(BondRecord::IN_POLYGONS + first, count))
    }

    fn write_triangles(
        &self,
        record: &FragmentRecord,
        mut triangles: Range<u32>,
        output: &mut Output<'_>,
    ) -> Result<(), Fault> {
        triangles.try_for_each(|at| {
            output.push_polygon(&Polygon::new(self.corners(record, at, output)?))
        })
    }

    /// The mesh is read again each time, since the output grows meanwhile.
    #[inline(never)]
    fn corners(
        &self,
        record: &FragmentRecord,
        triangle: u32,
        output: &Output<'_>,
    ) -> Result<[Vec3; 3], Fault> {
        let mesh = stored_mesh(self.info, record, output.written()).ok_or(Fault::Output)?;
        Ok(mesh.corners(triangle).ok_or(Fault::Output)?.map(Vec3::from))
    }
}

fn keep_within(polygon: &mut Polygon, region: &Aabb) -> bool {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Vec3::from);
    axes.into_iter()
        .all(|axis| polygon.keep_behind(region.max, axis) && polygon.keep_behind(region.min, -axis))
}

/// The anchor of a fragment, but for its health. The record's span of bonds is its face, in its `mesh`
/// or in the section of `polygons`.
#[inline(never)]
pub(super) fn record(
    index: u32,
    of: &FragmentRecord,
    (mesh, polygons): (&Mesh<'_>, &[U32]),
) -> BondRecord {
    let fragments = [index, Bond::GROUND].map(U32::new);
    let mut anchor = BondRecord { fragments, faces: of.bonds, ..BondRecord::zeroed() };
    let words = anchor.polygons(polygons).unwrap_or_default();
    // A span of polygons lies past the mesh's end.
    let mut triangles = of.bonds.range().map_while(|at| mesh.corners(at - BondRecord::IN_MESH));
    let mut area = area_of(words);
    triangles.clone().for_each(|corners| area.add(corners.map(Vec3::from)));
    anchor.area = F32::new(larger(area.size(), LEAST_AREA * of.radius.get() * of.radius.get()));
    anchor.centroid = store(area.centroid());
    anchor.normal = store(area.normal().unwrap_or(Vec3::new(0.0, -1.0, 0.0)));
    anchor.enclose(&mut triangles, words, [load(of.centre); 2]);
    anchor
}
