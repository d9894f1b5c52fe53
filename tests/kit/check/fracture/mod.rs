//! The invariants of a fracture.

mod cuts;
mod rough;

use std::collections::{BTreeMap, BTreeSet};

use brisance::math::{Aabb, Vec3};
use brisance::{Fragment, Source};

use super::require;
use brisance_host::cut::Cut;

type Point = Vec3<f64>;

/// Above this many pairs of a vertex and a site, a vertex is held only to its cell's neighbours.
const MOST_PAIRS: usize = 1 << 22;

/// How much is asked of a fracture. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rigour {
    /// For any mesh that prepares: fragments are closed, have volume, and stay in their cells.
    /// Volume is kept and cuts are mirrored, all but for slivers as thin as the grid.
    Tangled,
    /// For a mesh that does not cross itself: surface is kept, cuts are not folded, and bonds
    /// match them, again but for slivers.
    Clean,
    /// For such a mesh and sites that leave no sliver: every cut triangle has its mirror image,
    /// no flap is left, and each fragment is one lump.
    Strict,
}

fn widen(position: [f32; 3]) -> Point {
    Vec3::from(position).cast()
}

fn area_vector([a, b, c]: [Point; 3]) -> Point {
    (b - a).cross(c - a) * 0.5
}

/// Signed volume and area.
fn measure(triangles: impl Iterator<Item = [Point; 3]>) -> (f64, f64) {
    let mut apex = None;
    triangles.fold((0.0, 0.0), |(volume, area), corners| {
        let vector = area_vector(corners);
        (
            volume + vector.dot(corners[0] - *apex.get_or_insert(corners[0])) / 3.0,
            area + vector.length(),
        )
    })
}

fn corners(positions: &[[f32; 3]], triangle: [u32; 3]) -> [Point; 3] {
    triangle.map(|vertex| widen(positions[vertex as usize]))
}

struct Judge<'a> {
    cut: &'a Cut<'a>,
    fragments: Vec<Fragment<'a>>,
    /// How far rounding may move a point.
    slack: f64,
    diagonal: f64,
    rigour: Rigour,
}

/// Checks the fracture of a mesh, and describes the first invariant that it breaks.
pub fn fracture(
    positions: &[[f32; 3]],
    triangles: &[[u32; 3]],
    cut: &Cut<'_>,
    rigour: Rigour,
) -> Result<(), String> {
    let model = || triangles.iter().map(|&triangle| corners(positions, triangle));
    let bounds = Aabb::<f64>::around(model().flatten()).ok_or("the mesh is empty")?;
    let diagonal = bounds.size().length();
    let slack = 2e-6 * diagonal + 2.4e-7 * bounds.min.max_abs().max(bounds.max.max_abs());
    let judge = Judge { cut, fragments: cut.fragments().collect(), slack, diagonal, rigour };
    let (mut volume, mut outer, mut skin) = (0.0, 0.0, 0.0);
    for (index, fragment) in judge.fragments.iter().enumerate() {
        let name = |fault| format!("fragment {index} of cell {}: {fault}", fragment.cell());
        is_closed(fragment).map_err(name)?;
        if !fragment.is_rough() {
            judge.stays_in_cell(fragment).map_err(name)?;
        }
        judge.lies_on_model(fragment, positions, triangles).map_err(name)?;
        let all =
            || fragment.triangles().iter().map(|&triangle| corners(fragment.positions(), triangle));
        let (own, area) = measure(all());
        require!(
            own > 0.0 && (own - fragment.volume()).abs() <= slack * area,
            "{}",
            name(format!("volume {own}, told as {}", fragment.volume()))
        );
        let surface = all().enumerate().filter(|(index, _)| is_outer(fragment, *index));
        outer += measure(surface.map(|(_, corners)| corners)).1;
        (volume, skin) = (volume + own, skin + area);
        if rigour == Rigour::Strict {
            is_one_lump(fragment).and_then(|()| judge.has_no_flap(fragment)).map_err(name)?;
        }
    }
    let pairs: BTreeSet<_> = cut.bonds().iter().map(|bond| bond.fragments()).collect();
    require!(pairs.len() == cut.bonds().len(), "a bond is listed twice");
    require!(cut.bonds().iter().all(|bond| bond.area() > 0.0), "a bond has no area");
    let (whole, area) = measure(model());
    require!(
        (volume - whole.abs()).abs() <= slack * area.max(skin / 8.0),
        "volume {volume}, model {whole}"
    );
    // A sliver that is dropped takes with it as much surface as it had cuts.
    let lost = match judge.fragments.iter().any(Fragment::is_rough) {
        true => judge.rough_cuts_are_mirrored()?,
        false => judge.cuts_are_mirrored(&model().collect::<Vec<_>>())?,
    };
    if rigour == Rigour::Tangled {
        return Ok(());
    }
    let edges: f64 =
        model().map(|[a, b, c]| (b - a).length() + (c - b).length() + (a - c).length()).sum();
    require!(
        (outer - area).abs() <= slack * edges + 1.01 * lost,
        "outer area {outer}, model {area}"
    );
    Ok(())
}

fn is_outer(fragment: &Fragment<'_>, triangle: usize) -> bool {
    matches!(fragment.source(triangle), Some(Source::Surface { .. }))
}

fn is_closed(fragment: &Fragment<'_>) -> Result<(), String> {
    let edge = |from: u32, to: u32| u64::from(from) << 32 | u64::from(to);
    let mut forward: Vec<_> = fragment
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [edge(a, b), edge(b, c), edge(c, a)])
        .collect();
    let mut backward: Vec<_> = forward.iter().map(|edge| edge.rotate_left(32)).collect();
    require!(forward.iter().zip(&backward).all(|(a, b)| a != b), "a triangle repeats a vertex");
    forward.sort_unstable();
    backward.sort_unstable();
    require!(forward == backward, "open");
    let used = forward.chunk_by(|a, b| a >> 32 == b >> 32).map(|run| run[0] >> 32);
    require!(
        used.eq(0..fragment.positions().len() as u64),
        "its vertices are not those that it uses"
    );
    Ok(())
}

fn is_one_lump(fragment: &Fragment<'_>) -> Result<(), String> {
    let mut shells: Vec<usize> = (0..fragment.positions().len()).collect();
    let root = |shells: &mut Vec<usize>, vertex: u32| {
        let mut vertex = vertex as usize;
        while shells[vertex] != vertex {
            shells[vertex] = shells[shells[vertex]];
            vertex = shells[vertex];
        }
        vertex
    };
    for &triangle in fragment.triangles() {
        let roots = triangle.map(|vertex| root(&mut shells, vertex));
        roots.into_iter().for_each(|each| shells[each] = roots[0]);
    }
    let (apex, mut volumes) = (widen(fragment.positions()[0]), BTreeMap::new());
    for &triangle in fragment.triangles() {
        let corners = corners(fragment.positions(), triangle);
        *volumes.entry(root(&mut shells, triangle[0])).or_insert(0.0) +=
            area_vector(corners).dot(corners[0] - apex);
    }
    let lumps = volumes.values().filter(|&&volume| volume > 0.0).count();
    require!(lumps == 1, "{lumps} loose lumps");
    Ok(())
}

impl Judge<'_> {
    fn site(&self, cell: u32) -> Point {
        self.cut.sites()[cell as usize].into()
    }

    /// The unit normal of the bisector towards `other`, and a point on it.
    fn bisector(&self, cell: u32, other: u32) -> Option<(Point, Point)> {
        let away = self.site(other) - self.site(cell);
        Some((away.normalized()?, self.site(cell) + away * 0.5))
    }

    /// The bisectors that are worth trying against a fragment.
    fn bisectors(&self, fragment: &Fragment<'_>) -> Vec<(Point, Point)> {
        let sites = self.cut.sites().len();
        let others: BTreeSet<u32> =
            if sites * fragment.positions().len() * self.fragments.len() <= MOST_PAIRS {
                (0..sites as u32).collect()
            } else {
                fragment.contacts().iter().map(|contact| contact.neighbour()).collect()
            };
        others.into_iter().filter_map(|other| self.bisector(fragment.cell(), other)).collect()
    }

    fn stays_in_cell(&self, fragment: &Fragment<'_>) -> Result<(), String> {
        for (normal, middle) in self.bisectors(fragment) {
            let beyond = fragment
                .positions()
                .iter()
                .map(|&position| normal.dot(widen(position) - middle))
                .fold(0.0, f64::max);
            require!(beyond <= self.slack, "reaches {beyond} beyond its cell");
        }
        Ok(())
    }

    /// Each outer triangle is a part of the model's triangle that it names.
    fn lies_on_model(
        &self,
        fragment: &Fragment<'_>,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
    ) -> Result<(), String> {
        for (index, &own) in fragment.triangles().iter().enumerate() {
            let Some(Source::Surface { triangle, .. }) = fragment.source(index) else { break };
            let source =
                triangles.get(triangle as usize).ok_or("names no triangle of the model")?;
            let source @ [a, b, c] = corners(positions, *source);
            let normal = area_vector(source).normalized().unwrap_or_default();
            for point in corners(fragment.positions(), own) {
                let edges = [(a, b), (b, c), (c, a)];
                let is_over = |&(from, to): &(Point, Point)| {
                    (to - from).cross(point - from).dot(normal) > 0.0
                };
                let to_edge = |(from, to): (Point, Point)| {
                    let along = (point - from).dot(to - from) / (to - from).length_squared();
                    (from + (to - from) * along.clamp(0.0, 1.0) - point).length()
                };
                let gap = match edges.iter().all(is_over) {
                    true => normal.dot(point - a).abs(),
                    false => edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min),
                };
                require!(gap <= 2.0 * self.slack, "is {gap} from the model's triangle {triangle}");
            }
        }
        Ok(())
    }

    /// A flap is outer surface that lies in a bisector and faces into the cell.
    fn has_no_flap(&self, fragment: &Fragment<'_>) -> Result<(), String> {
        let (mut area, bisectors) = (0.0, self.bisectors(fragment));
        for (_, &triangle) in fragment
            .triangles()
            .iter()
            .enumerate()
            .take_while(|(index, _)| is_outer(fragment, *index))
        {
            let corners = corners(fragment.positions(), triangle);
            let (vector, size) = (area_vector(corners), area_vector(corners).length());
            let is_flap = |&(normal, middle): &(Point, Point)| {
                vector.dot(normal) < -0.999 * size
                    && corners.iter().all(|&corner| normal.dot(corner - middle).abs() <= self.slack)
            };
            area += if bisectors.iter().any(is_flap) { size } else { 0.0 };
        }
        require!(area <= self.slack * self.diagonal, "a flap of area {area}");
        Ok(())
    }
}
