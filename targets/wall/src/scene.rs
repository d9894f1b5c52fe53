//! Draws the scene from the back to the front, as there is no room for a depth buffer.

use core::fmt::Write;

use brisance::body::{Group, View};
use brisance::math::Vec3;
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_5X8};
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle, Triangle};
use embedded_graphics::text::{Alignment, Text};
use micromath::F32;

use crate::debris::Debris;
use crate::screen::{Brush, FIRE, GREY, GROUND, HEIGHT, INTERIOR, SKY, Screen, WIDTH};
use crate::view::{self, EYE, Pose, project};

const FLIGHT_FRAMES: u32 = 9;
/// Towards the sun.
const SUN: Vec3 = Vec3::new(-0.45, 0.72, 0.53);

/// A triangle where it is now, and where it was in the whole wall.
#[derive(Clone, Copy)]
struct Facet {
    placed: [Vec3; 3],
    rest: [Vec3; 3],
    is_cut: bool,
}

impl Facet {
    fn normal(&self) -> Vec3 {
        let [a, b, c] = self.placed;
        (b - a).cross(c - a)
    }

    #[inline(never)]
    fn draw(&self, screen: &mut Screen<'_>) {
        if self.normal().dot(EYE - self.placed[0]) <= 0.0 {
            return;
        }
        let normal = self.normal().normalized().unwrap_or_default();
        let shade = (6.0 + 9.5 * normal.dot(SUN).max(0.0) + 2.0 * normal.y).min(15.0) as u8;
        if self.is_cut {
            triangle(screen, self.placed, Brush::Flat, INTERIOR + shade);
        } else {
            triangle(screen, self.placed, Brush::bricks(self.placed, self.rest), shade);
        }
    }

    fn cast_shadow(&self, screen: &mut Screen<'_>) {
        if self.normal().dot(SUN) > 0.0 {
            triangle(screen, self.placed.map(|at| at - SUN * (at.y / SUN.y)), Brush::Shadow, 0);
        }
    }
}

/// The triangles of a group that its own fragments do not hide.
#[inline(never)]
fn each_facet(group: Group<'_>, pose: Pose, visit: &mut dyn FnMut(Facet)) {
    for fragment in group.fragments().filter_map(|index| group.body().fragment(index)) {
        let mesh = fragment.mesh();
        for triangle in group.body().visible_triangles(fragment.index()) {
            let rest = mesh.corners(triangle).unwrap_or_default().map(Vec3::from);
            let placed = rest.map(|corner| pose.apply(corner));
            visit(Facet { placed, rest, is_cut: mesh.material(triangle).is_none() });
        }
    }
}

fn draw(screen: &mut Screen<'_>, brush: Brush, shape: impl Drawable<Color = Gray8>) {
    screen.brush = brush;
    let Ok(_) = shape.draw(screen);
}

fn fill(colour: u8) -> PrimitiveStyle<Gray8> {
    PrimitiveStyle::with_fill(Gray8::new(colour))
}

#[inline(never)]
fn triangle(screen: &mut Screen<'_>, corners: [Vec3; 3], brush: Brush, colour: u8) {
    draw(screen, brush, Triangle::from_slice(&corners.map(project)).into_styled(fill(colour)));
}

#[inline(never)]
fn disc(screen: &mut Screen<'_>, centre: Point, diameter: u32, colour: u8) {
    draw(screen, Brush::Flat, Circle::with_center(centre, diameter).into_styled(fill(colour)));
}

fn backdrop(screen: &mut Screen<'_>) {
    for (row, y) in screen.rows() {
        let (mut sight, step) = (view::sight(0, y), view::sight(1, y) - view::sight(0, y));
        if sight.y >= 0.0 {
            row.fill(SKY + (sight.y * 150.0).min(15.0) as u8);
            continue;
        }
        // The ground is tiled, and fades into haze.
        let distance = -EYE.y / sight.y;
        let shade = GROUND + (15.0 - 75.0 / distance).max(0.0) as u8;
        if distance > 22.0 {
            row.fill(shade);
            continue;
        }
        for pixel in row {
            let at = EYE + sight * distance;
            *pixel = shade + ((at.x + 64.0) as u8 ^ (at.z + 64.0) as u8) % 2;
            sight += step;
        }
    }
}

/// Draws the ground, what stands of the wall, and the debris in front of it.
#[inline(never)]
pub fn world(screen: &mut Screen<'_>, body: View<'_>, debris: &Debris) {
    let standing = body.groups().filter(Group::is_anchored).map(|group| (group, Pose::AT_REST));
    let loose =
        debris.pieces().iter().filter_map(|piece| Some((body.group(piece.group)?, piece.pose())));
    backdrop(screen);
    for (group, pose) in standing.chain(loose) {
        // The wall was convex, so what is left of its outside hides every cut face behind it.
        for is_cut in [true, false] {
            each_facet(group, pose, &mut |facet| {
                if facet.is_cut == is_cut {
                    facet.cast_shadow(screen);
                    facet.draw(screen);
                }
            });
        }
    }
}

/// Draws a shell that will land in `frames` frames, with its trail, if it has been fired.
pub fn shell(screen: &mut Screen<'_>, target: Vec3, frames: u32) {
    if frames > FLIGHT_FRAMES {
        return;
    }
    let place = |early: f32| {
        let time = early / FLIGHT_FRAMES as f32;
        project(target + Vec3::new(-2.6, 1.3 - 1.5 * time, 3.4) * time)
    };
    for behind in (1..8).rev() {
        let colour = FIRE + 15 - 2 * behind as u8;
        disc(screen, place(frames as f32 + 0.22 * behind as f32), 7 - behind * 3 / 4, colour);
    }
    disc(screen, place(frames as f32), 8, GREY + 1);
    disc(screen, place(frames as f32) - Point::new(1, 1), 3, GREY + 8);
}

/// Draws the heat where a shell has landed, while the wall is being cut.
pub fn glow(screen: &mut Screen<'_>, target: Vec3, frame: u32) {
    disc(screen, project(target), 9 + 3 * frame, FIRE + 7);
    disc(screen, project(target), 5 + 2 * frame, FIRE + 15);
}

/// Draws the flash and sparks of a blast that began `frame` frames ago.
pub fn blast(screen: &mut Screen<'_>, target: Vec3, frame: u32) {
    if let Some(&size) = [34, 24, 10].get(frame as usize) {
        for (share, shade) in [(8, 3), (6, 9), (4, 15)] {
            disc(screen, project(target), size * share / 8, FIRE + shade);
        }
    }
    let time = 0.04 * (frame + 2) as f32;
    for spark in (0..28u32).filter(|spark| frame < 5 + spark % 7) {
        let (sine, cosine) = F32(spark as f32 * 2.4).sin_cos();
        let speed = 3.0 + (spark % 5) as f32 * 0.7;
        let flight = Vec3::new(cosine.0 * speed, sine.0 * speed + 1.0 - 4.0 * time, 2.0) * time;
        disc(screen, project(target + flight), 2, FIRE + 15 - frame as u8);
    }
}

/// Draws the bar at the foot of the picture.
pub fn caption(screen: &mut Screen<'_>, body: View<'_>) {
    let (width, height) = (WIDTH as i32, HEIGHT as i32);
    let bar = Rectangle::new(Point::new(0, height - 11), Size::new(WIDTH as u32, 11));
    draw(screen, Brush::Flat, bar.into_styled(fill(GREY)));
    let mut text = heapless::String::<40>::new();
    let (count, free) = (body.fragments().count(), body.pool_free_bytes() / 1024);
    let plural = if count == 1 { "" } else { "s" };
    // Text that is too long is left out.
    let _ = write!(text, "{count} fragment{plural}, {free} KiB free");
    let style = |shade| MonoTextStyle::new(&FONT_5X8, Gray8::new(GREY + shade));
    draw(screen, Brush::Flat, Text::new(&text, Point::new(3, height - 3), style(15)));
    let corner = Point::new(width - 3, height - 3);
    let board = Text::with_alignment("Cortex-M4, 128 KiB", corner, style(9), Alignment::Right);
    draw(screen, Brush::Flat, board);
}
