//! Seeded cases that are as degenerate as we know how to make them.

use std::array::from_fn;

use brisance::{Digest, Error, Rough, Solid};
use brisance_delaunay::Delaunay;

use crate::check::{self, Rigour};
use crate::tangles::{Blocks, crumpled};
use crate::{Dice, Shape, merged};

/// A rough case takes as long as about this many flat ones.
const ROUGH_ONE_IN: i32 = 16;

/// A mesh, sites, and how much can be asked of the result.
#[derive(Clone, Debug)]
pub struct Case {
    /// The kind of mesh, the kind of sites, and what was done to both.
    pub kind: [&'static str; 3],
    /// The mesh.
    pub shape: Shape,
    /// The sites.
    pub sites: Vec<[f32; 3]>,
    /// The cuts.
    pub rough: Rough,
    /// How much is asked.
    pub rigour: Rigour,
}

/// What some cases came to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many fragments were checked.
    pub fragments: usize,
    /// The sum of the digests and byte counts, which no tuning may change.
    pub checksum: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.fragments += other.fragments;
        self.checksum = self.checksum.wrapping_add(other.checksum);
    }
}

/// Runs the cases of one seed.
pub fn run(seed: u64) -> Result<Tally, String> {
    run_with_wall(seed, 0.25)
}

/// The same, with walls at least this thick round stray cavities. With none, many are flush.
pub fn run_with_wall(seed: u64, wall: f32) -> Result<Tally, String> {
    let dice = &mut Dice::new(seed);
    let mut tally = break_down(seed, Case::new(dice), 4, dice)?;
    if dice.one_in(4) {
        tetrahedralize(dice).map_err(|fault| format!("seed {seed}, Delaunay: {fault}"))?;
    }
    if dice.one_in(4) {
        let (kind, shape) = match dice.one_in(2) {
            true => ("crumpled", crumpled(dice)),
            false => ("stray cavities", Blocks::new(dice, 1).shape(wall)),
        };
        tally += break_down(seed, Case::of((kind, shape, Rigour::Tangled), dice), 4, dice)?;
    }
    if dice.one_in(8) {
        let shape = Blocks::new(dice, 3).shape(wall);
        let kind = "cavities across shells";
        tally += break_down(seed, Case::of((kind, shape, Rigour::Tangled), dice), 0, dice)?;
    }
    if dice.one_in(ROUGH_ONE_IN) {
        tally += run_rough(seed)?;
    }
    Ok(tally)
}

/// Runs the rough case of one seed.
pub fn run_rough(seed: u64) -> Result<Tally, String> {
    let dice = &mut Dice::new(!seed);
    let case = match dice.one_in(8) {
        true => Case::of(("crumpled", crumpled(dice), Rigour::Tangled), dice),
        false => Case::new(dice),
    };
    break_down(seed, case.roughened(dice), 1, dice).map_err(|fault| format!("rough, {fault}"))
}

/// Fractures the case, and now and then its largest fragment `again`, up to so many times.
fn break_down(seed: u64, mut case: Case, again: u32, dice: &mut Dice) -> Result<Tally, String> {
    let mut tally = Tally::default();
    for generation in 0.. {
        let explain =
            |fault| format!("seed {seed}, {:?}, generation {generation}: {fault}", case.kind);
        let storage = &mut Vec::new();
        match case.shape.prepare(storage) {
            Err(Error::NoVolume) if case.rigour == Rigour::Tangled => break,
            // A fragment must prepare, unless it has the rounding of several grids.
            Err(Error::ShellInsideOut { .. })
                if case.rigour == Rigour::Tangled && generation != 1 =>
            {
                break;
            }
            Err(error) => return Err(explain(error.to_string())),
            Ok(solid) => {
                Solid::open(solid.as_bytes()).map_err(|error| explain(error.to_string()))?;
            }
        }
        let cut = case.shape.fracture_rough(&case.sites, case.rough, case.rigour, storage);
        let cut = cut.map_err(explain)?;
        if seed.is_multiple_of(3) {
            let share = [0.02, 0.5, 2.0][(seed / 3 % 3) as usize];
            merged::check(&cut, share).map_err(|fault| explain(fault.to_string()))?;
        }
        let mut digest = Digest::new();
        cut.fragments().for_each(|fragment| digest.add(&fragment));
        let checksum = digest.value().wrapping_add(cut.workspace_bytes() as u64);
        tally += Tally { fragments: cut.fragments().len(), checksum };
        let largest = cut.fragments().max_by(|a, b| a.volume().total_cmp(&b.volume()));
        let Some(largest) = largest.filter(|_| generation < again && dice.one_in(5)) else { break };
        case.shape = Shape {
            positions: largest.positions().to_vec(),
            triangles: largest.triangles().to_vec(),
        };
        case.sites = sites(dice, &case.shape).1;
        // A fragment's slivers may cross each other by a step, which is many on its finer grid.
        case.rigour = Rigour::Tangled;
    }
    Ok(tally)
}

impl Case {
    /// The case that these dice give.
    pub fn new(dice: &mut Dice) -> Self {
        Self::of(shape(dice), dice)
    }

    fn of((shape_kind, mut shape, rigour): (&'static str, Shape, Rigour), dice: &mut Dice) -> Self {
        if dice.one_in(2) {
            dice.shuffle(&mut shape.triangles);
        }
        let (site_kind, mut sites) = sites(dice, &shape);
        dice.shuffle(&mut sites);
        let (placing, place) = placing(dice);
        let shape = if dice.one_in(8) { shape.turned() } else { shape }.moved(&place);
        let rigour =
            if placing == "far" && shape_kind == "pane" { Rigour::Tangled } else { rigour };
        Self {
            kind: [shape_kind, site_kind, placing],
            shape,
            sites: sites.into_iter().map(place).collect(),
            rough: Rough::default(),
            rigour,
        }
    }

    /// The same with rough cuts, or stretched ones.
    fn roughened(self, dice: &mut Dice) -> Self {
        let rough = Rough::new(dice.pick(&[0.1, 1.0, 1.0, 2.0]));
        let rough = rough.detail(dice.pick(&[2.0, 3.0, 5.0])).seed(dice.whole(0, 99) as u64);
        let rough = match dice.whole(0, 5) {
            0 => Rough::new(0.0).grain(dice.pick(&[[1.0, 0.0, 0.0], [0.0, -2.0, 0.0]])),
            1 => rough.grain([1.0, dice.real(-1.0, 1.0), dice.real(-2.0, 2.0)]),
            _ => rough,
        };
        Self { rough, ..self }
    }
}

fn random_voxels(dice: &mut Dice, most: i32) -> Shape {
    let size: [i32; 3] = from_fn(|_| dice.whole(1, most));
    let density = dice.pick(&[0.4, 0.7, 0.9]);
    let solid: Vec<_> = (0..size.iter().product())
        .map(|index: i32| index == 0 || dice.real(0.0, 1.0) < density)
        .collect();
    Shape::voxels(size, |[x, y, z]| solid[(x + size[0] * (y + size[1] * z)) as usize])
}

fn tetrahedron(corners: [[f32; 3]; 4]) -> Shape {
    let mut shape = Shape::default();
    for face in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
        shape.add_face(&face.map(|corner| corners[corner]));
    }
    shape
}

fn shape(dice: &mut Dice) -> (&'static str, Shape, Rigour) {
    let whole_point = |dice: &mut Dice, most| from_fn(|_| dice.whole(0, most) as f32);
    match dice.whole(0, 11) {
        0..=2 => ("voxels", random_voxels(dice, 4), Rigour::Clean),
        3 => {
            let [a, b, c] = from_fn(|_| dice.whole(-1, 1) as f32);
            let sheared =
                random_voxels(dice, 3).moved(|[x, y, z]| [x + a * y + b * z, y + c * z, z]);
            ("sheared voxels", sheared, Rigour::Clean)
        }
        4 => ("box", Shape::cuboid([0.0; 3], from_fn(|_| dice.whole(1, 4) as f32)), Rigour::Clean),
        5 => {
            let thickness = dice.pick(&[1e-1, 1e-2, 1e-3, 1e-4]);
            ("pane", random_voxels(dice, 4).moved(|[x, y, z]| [x, y, z * thickness]), Rigour::Clean)
        }
        6 => {
            let (columns, rows) = (dice.whole(1, 4), dice.whole(1, 3));
            let plate = Shape::voxels([2 * columns + 1, 2 * rows + 1, 1], |[x, y, _]| {
                x % 2 == 0 || y % 2 == 0
            });
            let peg = Shape::cuboid([1.25, 1.25, -0.5], [1.75, 1.75, 1.5]);
            ("perforated plate", plate.and(peg), Rigour::Clean)
        }
        7 => {
            let layers = (0..dice.whole(2, 5)).map(|layer| {
                let shell = Shape::cuboid([0.5 * layer as f32; 3], [5.0 - 0.5 * layer as f32; 3]);
                if layer % 2 == 1 { shell.turned() } else { shell }
            });
            ("nested shells", layers.fold(Shape::default(), Shape::and), Rigour::Clean)
        }
        8 => {
            let (around, across) = (dice.whole(4, 16) as u32, dice.whole(3, 8) as u32);
            let radii: Vec<_> = (0..around * across).map(|_| dice.real(0.4, 1.4)).collect();
            (
                "lumpy torus",
                Shape::torus(around, across, |u, v| radii[(u * across + v) as usize]),
                Rigour::Clean,
            )
        }
        9 => {
            let [a, b, c, d, e] = from_fn(|_| dice.whole(1, 4) as f32);
            let corners = [[0.0; 3], [a, 0.0, 0.0], [d - 2.0, b, 0.0], [e - 2.0, d - 1.0, c]];
            ("tetrahedron", tetrahedron(corners), Rigour::Clean)
        }
        10 => {
            let parts = (0..dice.whole(2, 5)).map(|_| match dice.one_in(2) {
                true => tetrahedron(from_fn(|_| whole_point(dice, 4))),
                false => {
                    let low = whole_point(dice, 2);
                    Shape::cuboid(low, low.map(|value| value + dice.whole(1, 2) as f32))
                }
            });
            ("overlapping shells", parts.fold(Shape::default(), Shape::and), Rigour::Tangled)
        }
        _ => {
            let places: Vec<[f32; 3]> = (0..64).map(|_| whole_point(dice, 5)).collect();
            let tangle =
                random_voxels(dice, 3).moved(|[x, y, z]| places[(x + 4.0 * y + 16.0 * z) as usize]);
            ("tangle", tangle, Rigour::Tangled)
        }
    }
}

fn sites(dice: &mut Dice, shape: &Shape) -> (&'static str, Vec<[f32; 3]>) {
    let bounds = shape.bounds();
    let (low, high, count) =
        (bounds.min.to_array(), bounds.max.to_array(), dice.whole(1, 20) as usize);
    let mut sites = dice.points(count, low, high);
    let on_lattice = |sites: Vec<[f32; 3]>, pitch: f32| -> Vec<_> {
        sites
            .iter()
            .map(|site| {
                from_fn(|axis| low[axis] + ((site[axis] - low[axis]) / pitch).round() * pitch)
            })
            .collect()
    };
    let size = bounds.size().max_abs();
    let unit = (size / 3.0).log2().floor().exp2();
    match dice.whole(0, 9) {
        0 | 1 => ("scattered", sites),
        2 | 3 => ("lattice", on_lattice(sites, unit * dice.pick(&[0.25, 0.5, 1.0]))),
        4 => {
            let (across, shift): ([i32; 3], f32) =
                (from_fn(|_| dice.whole(1, 3)), dice.pick(&[0.0, 0.5]));
            let brick = |index: i32| {
                [index % across[0], index / across[0] % across[1], index / across[0] / across[1]]
            };
            let place = |brick: [i32; 3]| {
                from_fn(|axis| low[axis] + (brick[axis] as f32 + shift) * unit.max(size / 8.0))
            };
            ("bricks", (0..across.iter().product()).map(|index| place(brick(index))).collect())
        }
        5 => {
            let (centre, spread) =
                (dice.pick(&shape.positions), size * dice.pick(&[1e-2, 1e-4, 1e-6]));
            sites.extend(dice.points(
                count,
                centre.map(|value| value - spread),
                centre.map(|value| value + spread),
            ));
            ("cluster", sites)
        }
        6 => {
            let (first, fixed) = (sites[0], dice.whole(1, 2) as usize);
            sites.iter_mut().for_each(|site| site[..fixed].copy_from_slice(&first[..fixed]));
            (
                "in a plane or a line",
                if dice.one_in(2) { on_lattice(sites, unit / 2.0) } else { sites },
            )
        }
        7 => {
            // Pairs whose bisector holds a vertex of the mesh, many of them on one sphere.
            let centre = dice.pick(&shape.positions);
            let mut offset =
                [1.0, 2.0, dice.pick(&[0.0, 1.0, 3.0])].map(|value| value * unit / 4.0);
            let pairs = (0..count.div_ceil(2)).flat_map(|_| {
                dice.shuffle(&mut offset);
                offset[0] = -offset[0];
                [1.0, -1.0].map(|sign| from_fn(|axis| centre[axis] + sign * offset[axis]))
            });
            ("on a sphere", pairs.collect())
        }
        8 => {
            let far = size * dice.pick(&[1.0, 10.0, 400.0]);
            let outside =
                dice.points(count, low.map(|value| value - far), high.map(|value| value + far));
            sites.truncate(dice.whole(0, 2) as usize);
            sites.extend(outside);
            ("outside", sites)
        }
        _ => {
            // Almost a lattice: a few steps off, so that rounding decides.
            let nudge = size * 1.2e-7;
            let sites = on_lattice(sites, unit / 2.0).into_iter();
            (
                "near lattice",
                sites
                    .map(|site| site.map(|value| value + nudge * dice.whole(-6, 6) as f32))
                    .collect(),
            )
        }
    }
}

type Placing = Box<dyn Fn([f32; 3]) -> [f32; 3]>;

fn placing(dice: &mut Dice) -> (&'static str, Placing) {
    match dice.whole(0, 9) {
        0 => {
            let scale = dice.pick(&[1e-7, 1e-3, 0.1, 3.7, 1e4, 1e12]);
            ("scaled", Box::new(move |point| point.map(|value| value * scale)))
        }
        1 => {
            let offset: [f32; 3] = from_fn(|_| dice.pick(&[0.1, -33.3, 1000.7]));
            ("far", Box::new(move |point| from_fn(|axis| point[axis] + offset[axis])))
        }
        2 => {
            let (sine, cosine) =
                dice.pick(&[0.25 * std::f32::consts::PI, 1e-6, 0.3, 2.0]).sin_cos();
            let turn = move |[x, y, z]: [f32; 3]| [z, x * cosine - y * sine, x * sine + y * cosine];
            ("turned", Box::new(move |point| turn(turn(point))))
        }
        3 => ("mirrored", Box::new(|[x, y, z]| [y, x, z])),
        _ => ("in place", Box::new(|point| point)),
    }
}

/// Points on a small lattice, which may be stretched to the limits of the predicates.
fn tetrahedralize(dice: &mut Dice) -> Result<(), String> {
    let (reach, count) = (dice.pick(&[1, 2, 4, 1 << 20]), dice.whole(0, 40));
    let scale = if dice.one_in(2) { (1 << 24) / reach } else { 1 };
    let points: Vec<[i32; 3]> =
        (0..count).map(|_| from_fn(|_| dice.whole(-reach, reach) * scale)).collect();
    let mut workspace = vec![0x5A; 1 << 15];
    let delaunay = Delaunay::new(&points, &mut workspace).map_err(|error| error.to_string())?;
    check::delaunay(
        &points,
        &delaunay.tetrahedra().collect::<Vec<_>>(),
        &delaunay.hull().collect::<Vec<_>>(),
    )
}
