//! Places a sphere's sites.
//!
//! The touched fragments lie in a slab, across the direction that their surface mostly faces. Sites
//! go in a spiral on the disc whose cylinder has the volume of the sphere's part in that slab. A ring
//! of *guards* round them owns all the rest, and one more at either end where the solid goes on. So a
//! wall gets a hole right through and a few large wedges, and a block gets a crater.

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
    /// The radius of the disc.
    width: f32,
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
                (low, high) = (-larger(-low, -height), larger(high, height));
            }
        }
        let slab @ [low, high] = [larger(low, -radius), -larger(-high, -radius)];
        // The mean of the sphere's cross-sections over the slab.
        let squared = radius * radius - (low * low + low * high + high * high) / 3.0;
        Self {
            centre,
            radius,
            axis,
            slab,
            width: libm::sqrtf(larger(squared, 0.25 * least * least)),
        }
    }

    pub fn volume(&self) -> f32 {
        core::f32::consts::PI * self.width * self.width * (self.slab[1] - self.slab[0])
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
        let ([low, high], width, root) = (self.slab, self.width, libm::sqrtf(pieces as f32));
        let (middle, depth) = (0.5 * (low + high), high - low);

        // The rim lies midway between the outermost sites and the guards.
        let spread = width * larger(1.0 - 1.1 / root, 0.0);
        let mut turn = turned([1.0, 0.0], angle(random.centred() * 2.0));
        // Few sites stay near one plane, so that none hides behind another.
        let scatter = depth * -larger(-0.9, -0.1 * root * depth / width);
        for site in 0..pieces {
            let out =
                spread * libm::sqrtf((site as f32 + 1.0 + 0.8 * random.centred()) / pieces as f32);
            place(turn, out, middle + scatter * random.centred());
            turn = turned(turn, SPIRAL);
        }
        let guards = ((2.2 * root + 0.5) as u32).clamp(5, 24);
        let (step, ring) = (core::f32::consts::TAU / guards as f32, 1.72 * width - 0.85 * spread);
        // The rim leans as the sphere does, in the middle of the slab.
        let lean = (ring - spread) * middle / (width + 2.0 * middle.abs());
        turn = turned(turn, angle(random.centred() * step));
        for _ in 0..guards {
            let out = ring + (ring - spread) * 0.2 * random.centred();
            place(turned(turn, angle(0.15 * step * random.centred())), out, middle + lean);
            turn = turned(turn, angle(step));
        }
        for end in self.slab.into_iter().filter(|end| end.abs() >= self.radius && depth > 0.0) {
            let gap = 0.9 * (end - middle);
            let beyond = libm::sqrtf(gap * gap + 0.25 * spread * spread).copysign(gap);
            place(turn, 0.0, middle + gap + beyond);
        }
    }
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
                let weight = -larger(-4.0, -area.size() * 2.0 / larger(length, 2.0));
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
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
