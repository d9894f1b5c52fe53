//! Places a sphere's sites.
//!
//! The touched fragments lie in a slab, across the direction that their surface mostly faces. That
//! is one layer, or several if it is deep and there are many sites. In each, sites go in a spiral on
//! the disc whose cylinder has the volume of the sphere's part there. A ring of *guards* round them
//! owns all the rest, and so does one more at either end where the solid goes on. So a wall gets a
//! hole right through and a few large wedges, and a block gets a crater.

use brisance_body::pool::Editor;
use brisance_math::{Area, Vec3};

use crate::pattern::random::Random;

/// No hole has a radius under this many of the asset's tolerances.
const LEAST_RADIUS: f32 = 64.0;
/// The cosine and the sine of the golden angle.
const SPIRAL: [f32; 2] = [-0.737_368_9, 0.675_490_3];

#[derive(Debug)]
pub(super) struct Hole {
    centre: Vec3,
    radius: f32,
    axis: Vec3,
    /// How far the touched fragments reach along the axis from the centre, within the radius.
    slab: [f32; 2],
    least_width: f32,
}

impl Hole {
    #[inline(never)]
    pub fn new(editor: &Editor<'_, '_>, centre: Vec3, radius: f32) -> Self {
        let least = LEAST_RADIUS * editor.view().asset().tolerance();
        let radius = larger(radius, least);
        let axis = facing(editor, centre, radius).unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        let (mut low, mut high) = (radius, -radius);
        for fragment in editor.touched(0).filter_map(|index| editor.view().fragment(index)) {
            let mesh = fragment.mesh();
            for position in (0..).map_while(|vertex| mesh.position(vertex)) {
                let height = (Vec3::from(position) - centre).dot(axis);
                (low, high) = (smaller(low, height), larger(high, height));
            }
        }
        let slab = [larger(low, -radius), smaller(high, radius)];
        Self { centre, radius, axis, slab, least_width: 0.5 * least }
    }

    /// The radius of the mean of the sphere's cross-sections between two heights.
    fn width(&self, [low, high]: [f32; 2]) -> f32 {
        let squared = self.radius * self.radius - (low * low + low * high + high * high) / 3.0;
        libm::sqrtf(larger(squared, self.least_width * self.least_width))
    }

    pub fn volume(&self) -> f32 {
        let ([low, high], width) = (self.slab, self.width(self.slab));
        core::f32::consts::PI * width * width * (high - low)
    }

    /// Layers about as deep as their cells are wide.
    fn layers(&self, pieces: u32) -> impl DoubleEndedIterator<Item = Layer> + Clone {
        let [low, high] = self.slab;
        let slenderness = (high - low) / self.width(self.slab);
        let fits =
            |&count: &u32| (5 * count.pow(3)) as f32 <= pieces as f32 * slenderness * slenderness;
        let count = (2..=pieces / 4).take_while(fits).last().unwrap_or(1);
        let depth = (high - low) / count as f32;
        (0..count).map(move |layer| {
            let bottom = low + depth * layer as f32;
            let sites = (pieces + layer).checked_div(count).unwrap_or_default();
            let (width, root) = (self.width([bottom, bottom + depth]), libm::sqrtf(sites as f32));
            // The rim lies midway between the outermost sites and the guards.
            let spread = 0.93 * width * larger(1.0 - 1.05 / root, 0.0);
            let ring = 1.74 * width - 0.88 * spread;
            let guards = ((2.2 * root + 0.5) as u32).clamp(5, 32);
            Layer { middle: bottom + 0.5 * depth, depth, width, spread, ring, sites, guards }
        })
    }

    /// Tells `visit` of `pieces` sites, and then of the guards.
    #[inline(never)]
    pub fn scatter(&self, pieces: u32, seed: u64, visit: &mut dyn FnMut(Vec3)) {
        let mix = |hash: u64, part: f32| hash.rotate_left(21) ^ u64::from((part + 0.0).to_bits());
        let random = &mut Random::new(self.centre.to_array().into_iter().fold(seed, mix));
        let aside = if self.axis.x.abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
        let across = self.axis.cross(aside.into()).normalized().unwrap_or_default();
        let up = self.axis.cross(across);
        let mut place = |[cos, sin]: [f32; 2], out: f32, height: f32| {
            visit(self.centre + (across * cos + up * sin) * out + self.axis * height);
        };
        let (mut layers, mut turn) = (self.layers(pieces), angle(3.0 * random.centred()));
        for Layer { middle, depth, spread, ring, sites, .. } in layers.clone() {
            // They stay near one plane, so that none hides behind another or gets past the guards.
            let scatter = 0.3 * smaller(depth, ring - spread);
            for site in 1..sites + 1 {
                let out =
                    spread * libm::sqrtf((site as f32 + 0.8 * random.centred()) / sites as f32);
                place(turn, out, middle + scatter * random.centred());
                turn = turned(turn, SPIRAL);
            }
        }
        for Layer { middle, depth, width, spread, ring, guards, .. } in layers.clone() {
            let (step, gap) = (core::f32::consts::TAU / guards as f32, ring - spread);
            // The rim leans as the sphere does there.
            let lean = gap * middle / (width + 2.0 * middle.abs());
            let height = middle + smaller(lean.abs(), depth).copysign(lean);
            turn = turned(turn, angle(random.centred() * step));
            for _ in 0..guards {
                let out = ring + 0.2 * gap * random.centred();
                place(turned(turn, angle(0.15 * step * random.centred())), out, height);
                turn = turned(turn, angle(step));
            }
        }
        for (end, layer) in self.slab.into_iter().zip([layers.clone().next(), layers.next_back()]) {
            if let Some(Layer { middle, spread, .. }) = layer.filter(|_| end.abs() >= self.radius) {
                let gap = 0.9 * (end - middle);
                let beyond = libm::sqrtf(gap * gap + 0.1 * spread * spread).copysign(gap);
                place(turn, 0.0, middle + gap + beyond);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Layer {
    /// Its height along the axis.
    middle: f32,
    depth: f32,
    /// The radii of its disc, of its outermost site, and of its ring of guards.
    width: f32,
    spread: f32,
    ring: f32,
    sites: u32,
    guards: u32,
}

/// The direction that most of the model's surface near the sphere faces along or against: the first
/// eigenvector of the sum of area × n nᵀ, which repeated squaring leaves in every row.
fn facing(editor: &Editor<'_, '_>, centre: Vec3, radius: f32) -> Option<Vec3> {
    let mut rows = [Vec3::ZERO; 3];
    for fragment in editor.touched(0).filter_map(|index| editor.view().fragment(index)) {
        let mesh = fragment.mesh();
        let surface = mesh.parts().filter(|part| part.material().is_some());
        for corners in surface.flat_map(|part| part.triangles()).filter_map(|at| mesh.corners(at)) {
            let corners @ [a, b, c] = corners.map(|corner| (Vec3::from(corner) - centre) / radius);
            let nearest = a.min(b).min(c).max(-a.max(b).max(c)).max(Vec3::ZERO);
            let area = Area::of([corners]);
            if let Some(normal) =
                area.normal().filter(|n| nearest.max_abs() <= 1.0 && n.dot(a).abs() <= 1.0)
            {
                // A long triangle counts for no more than the sphere has of it.
                let length = (a.max(b).max(c) - a.min(b).min(c)).max_abs();
                let weight = smaller(4.0, area.size() * 2.0 / larger(length, 2.0));
                let parts = rows.iter_mut().zip(normal.to_array());
                parts.for_each(|(row, part)| *row += normal * (part * weight));
            }
        }
    }
    let longer = |a: Vec3, b: Vec3| if b.max_abs() > a.max_abs() { b } else { a };
    // What squaring has nearly removed could be subnormal, which some targets flush to zero.
    let tidy = |part: f32| if part.abs() < 1e-9 { 0.0 } else { part };
    for _ in 0..6 {
        let scale = rows.into_iter().fold(Vec3::ZERO, longer).max_abs();
        let scaled = rows.map(|row| Vec3::from((row / scale).to_array().map(tidy)));
        rows = scaled.map(|row| scaled.map(|column| row.dot(column)).into());
    }
    rows.into_iter().fold(Vec3::ZERO, longer).normalized()
}

/// The cosine and the sine of an angle of up to a quarter turn, by their series.
fn angle(radians: f32) -> [f32; 2] {
    let x = radians * radians;
    let cos = 1.0 - x / 2.0 * (1.0 - x / 12.0 * (1.0 - x / 30.0 * (1.0 - x / 56.0)));
    [cos, radians * (1.0 - x / 6.0 * (1.0 - x / 20.0 * (1.0 - x / 42.0)))]
}

fn turned([x, y]: [f32; 2], [cos, sin]: [f32; 2]) -> [f32; 2] {
    [x * cos - y * sin, x * sin + y * cos]
}

/// `f32::max` is a call on a device.
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

fn smaller(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}
