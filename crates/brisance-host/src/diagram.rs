//! The Delaunay tetrahedra and Voronoi cells of points, with memory from the heap.

use std::io::{self, Write};

use brisance::math::{Aabb, Vec3};
use brisance_delaunay::Delaunay;
pub use brisance_voronoi::Error;
use bytemuck::cast_slice_mut;

use crate::workspace::Workspace;

/// The tetrahedralization of some points, and their cells within a box.
///
/// The points are rounded to a grid of at least 2^22 units across the box that holds both them and
/// the given box. Of points that round to one, the first is used and the others have empty cells.
/// Points in a plane have cells, but no tetrahedra.
///
/// ```
/// use brisance::math::Aabb;
/// use brisance_host::diagram::Diagram;
///
/// let diagram = Diagram::new(&[[0.25, 0.5, 0.5], [0.75, 0.5, 0.5]], &Aabb::new([0.0; 3], [1.0; 3]))?;
/// assert_eq!(diagram.cells()[0].neighbours(), [1]);
/// assert!((diagram.cells()[0].volume() - 0.5).abs() < 1e-12);
/// # Ok::<(), brisance_host::diagram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    sites: Vec<[f64; 3]>,
    tetrahedra: Vec<[u32; 4]>,
    cells: Vec<Cell>,
}

/// The part of the box that is nearest to one point.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    volume: f64,
    neighbours: Vec<u32>,
    vertices: Vec<[f64; 3]>,
    /// The faces' vertices, end to end.
    corners: Vec<u32>,
    face_ends: Vec<u32>,
}

impl Diagram {
    /// Builds the diagram of `points`, which may lie outside `bounds`.
    ///
    /// # Errors
    ///
    /// [`Error::Bounds`] if the box has no volume, and otherwise as the variants say.
    pub fn new(points: &[[f64; 3]], bounds: &Aabb<f64>) -> Result<Self, Error> {
        if !bounds.size().to_array().iter().all(|&side| side > 0.0) {
            return Err(Error::Bounds);
        }
        let finite = points.iter().copied().filter(|&point| Vec3::from(point).is_finite());
        let reach = finite.fold(*bounds, Aabb::including);
        let mut workspace = Workspace::for_points(points.len())?;
        let mut scratch = Workspace::new(1 << 12)?;
        let (sites, grid_sites, cells) = workspace.retry(Error::WorkspaceTooSmall, |words| {
            let diagram = brisance_voronoi::Diagram::new(points, &reach, cast_slice_mut(words))?;
            let cell = |site| {
                scratch.retry(Error::WorkspaceTooSmall, |words| {
                    Ok(Cell::new(&diagram.cell(site, bounds, cast_slice_mut(words))?, &reach))
                })
            };
            let cells = (0..points.len() as u32).map(cell).collect::<Result<_, _>>()?;
            let sites = points.iter().map(|&point| diagram.rounded(point)).collect();
            Ok((sites, diagram.grid_sites().to_vec(), cells))
        })?;
        // The cells' ghost sites hide some of the flat tetrahedra along the hull.
        let tetrahedra = workspace.retry(brisance_delaunay::Error::WorkspaceTooSmall, |words| {
            Ok(Delaunay::new(&grid_sites, cast_slice_mut(words))?.tetrahedra().collect())
        });
        Ok(Self { sites, tetrahedra: tetrahedra.map_err(|_| Error::WorkspaceTooSmall)?, cells })
    }

    /// The points as they were rounded.
    pub fn sites(&self) -> &[[f64; 3]] {
        &self.sites
    }

    /// The tetrahedra that fill the points' convex hull, each of positive volume.
    pub fn tetrahedra(&self) -> &[[u32; 4]] {
        &self.tetrahedra
    }

    /// One for each point.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Writes each cell that is not empty as an OBJ object named `cell_N`.
    pub fn write_obj(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut first = 1;
        for (index, cell) in
            self.cells.iter().enumerate().filter(|(_, cell)| !cell.vertices.is_empty())
        {
            writeln!(out, "o cell_{index}")?;
            cell.vertices.iter().try_for_each(|[x, y, z]| writeln!(out, "v {x} {y} {z}"))?;
            for face in cell.faces() {
                write!(out, "f")?;
                face.iter().try_for_each(|&vertex| write!(out, " {}", first + vertex as usize))?;
                writeln!(out)?;
            }
            first += cell.vertices.len();
        }
        Ok(())
    }
}

impl Cell {
    fn new(cell: &brisance_voronoi::Cell<'_>, reach: &Aabb<f64>) -> Self {
        let mut own = Self {
            volume: cell.volume(),
            neighbours: cell.neighbours().collect(),
            ..Self::default()
        };
        own.neighbours.sort_unstable();
        let mut places = Vec::new();
        for face in cell.faces() {
            places.extend(face.vertices().map(Vec3::from));
            own.face_ends.push(places.len() as u32);
        }
        // Faces work out a corner on a wall separately. Along a slanted line its copies are next
        // to each other, even among the corners of a lattice.
        let (slant, hair) = (Vec3::new(0.5773, 0.2931, 0.1051), 1e-12 * reach.size().max_abs());
        let mut order: Vec<_> =
            places.iter().map(|&place| (place - reach.min).dot(slant)).zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        own.corners = vec![0; places.len()];
        for (rank, &(along, index)) in order.iter().enumerate() {
            let mut near = order[..rank].iter().rev().take_while(|other| along - other.0 <= hair);
            own.corners[index] =
                match near.find(|other| (places[other.1] - places[index]).max_abs() <= hair) {
                    Some(&(_, other)) => own.corners[other],
                    None => {
                        own.vertices.push(places[index].into());
                        own.vertices.len() as u32 - 1
                    }
                };
        }
        own
    }

    /// Its volume, which is zero if it is empty.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The points whose cells share a face of some area with it inside the box, in rising order.
    pub fn neighbours(&self) -> &[u32] {
        &self.neighbours
    }

    /// Its corners.
    pub fn vertices(&self) -> &[[f64; 3]] {
        &self.vertices
    }

    /// Its faces as indices of vertices, anticlockwise seen from outside.
    pub fn faces(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.face_ends);
        starts
            .zip(&self.face_ends)
            .map(|(&start, &end)| &self.corners[start as usize..end as usize])
    }
}
