//! Draws the scene from the back to the front, as there is no room for a depth buffer.

use core::fmt::{Arguments, Write};

use brisance::body::{Body, Fragment};
use brisance::math::Vec3;
use brisance::{Solid, Source};
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_5X8};
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle, Triangle};
use embedded_graphics::text::{Alignment, Text};
use micromath::F32;

use crate::debris::{Debris, Piece};
use crate::screen::{Brush, FIRE, GREY, GROUND, HEIGHT, INTERIOR, SKY, Screen, WIDTH};
use crate::view::{self, EYE, Pose, project};
use crate::{CELLS, WALL};

pub const FLIGHT_FRAMES: u32 = 9;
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

fn facets<'a>(fragment: Fragment<'a>, pose: Pose) -> impl Iterator<Item = Facet> + use<'a> {
    let mesh = fragment.mesh();
    mesh.parts().flat_map(move |part| {
        part.triangles().filter_map(move |triangle| {
            let rest = mesh.corners(triangle)?.map(Vec3::from);
            let placed = rest.map(|corner| pose.apply(corner));
            Some(Facet { placed, rest, is_cut: part.material().is_none() })
        })
    })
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

#[inline(never)]
pub fn whole_wall(screen: &mut Screen<'_>, solid: &Solid<'_>) {
    backdrop(screen);
    let facets = (0..).map_while(|index| solid.triangle(index)).map(|corners| {
        let rest = corners.map(Vec3::from);
        Facet { placed: rest, rest, is_cut: false }
    });
    facets.clone().for_each(|facet| facet.cast_shadow(screen));
    facets.for_each(|facet| facet.draw(screen));
}

#[inline(never)]
pub fn broken_wall(screen: &mut Screen<'_>, body: &Body<'_>, debris: &Debris) {
    let asset = body.asset();
    let is_standing = |index| body.group(index).is_some_and(|group| group.is_anchored());
    let standing = (0..asset.fragment_count()).filter(|&index| is_standing(index));
    let standing = far_to_near(body, standing, Pose::AT_REST);
    let at_rest = || standing.iter().flat_map(|&index| facets_of(body, index, Pose::AT_REST));
    let members =
        |piece: &Piece| body.group(piece.group).into_iter().flat_map(|group| group.fragments());

    backdrop(screen);
    at_rest().filter(|facet| !facet.is_cut).for_each(|facet| facet.cast_shadow(screen));
    for piece in debris.pieces() {
        let facets = members(piece).flat_map(|index| facets_of(body, index as u8, piece.pose()));
        facets.for_each(|facet| facet.cast_shadow(screen));
    }
    // The wall was convex, so what is left of its outside hides every cut face behind it.
    let mut is_exposed = [false; CELLS];
    for pair @ [a, b] in asset.bonds().map(|bond| bond.fragments()) {
        pair.iter()
            .for_each(|&index| is_exposed[index as usize] |= is_standing(a) != is_standing(b));
    }
    let exposed = standing.iter().filter(|&&index| is_exposed[usize::from(index)]);
    let exposed = exposed.flat_map(|&index| facets_of(body, index, Pose::AT_REST));
    exposed.filter(|facet| facet.is_cut).for_each(|facet| facet.draw(screen));
    at_rest().filter(|facet| !facet.is_cut).for_each(|facet| facet.draw(screen));
    at_rest().filter(|facet| facet.is_cut).for_each(|facet| crack(screen, facet.rest, GREY + 2));
    for piece in debris.pieces() {
        let order = far_to_near(body, members(piece), piece.pose());
        for is_cut in [true, false] {
            let facets = order.iter().flat_map(|&index| facets_of(body, index, piece.pose()));
            facets.filter(|facet| facet.is_cut == is_cut).for_each(|facet| facet.draw(screen));
        }
    }
}

fn facets_of<'a>(body: &Body<'a>, index: u8, pose: Pose) -> impl Iterator<Item = Facet> + use<'a> {
    body.asset().fragment(index.into()).into_iter().flat_map(move |fragment| facets(fragment, pose))
}

fn far_to_near(
    body: &Body<'_>,
    fragments: impl Iterator<Item = u32>,
    pose: Pose,
) -> heapless::Vec<u8, CELLS> {
    let mut order: heapless::Vec<_, CELLS> = fragments.map(|index| index as u8).collect();
    crate::order::descending(&mut order, |&index| {
        let centre =
            body.asset().fragment(index.into()).map_or([0.0; 3], |at| at.mass().centroid());
        (pose.apply(centre) - EYE).length_squared()
    });
    order
}

/// Draws the edges of a cut triangle that lie in the wall's front.
fn crack(screen: &mut Screen<'_>, [a, b, c]: [Vec3; 3], colour: u8) {
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.z.min(to.z) > 0.499 * WALL[2] {
            let (from, to) = if from.x < to.x { (from, to) } else { (to, from) };
            let style = PrimitiveStyle::with_stroke(Gray8::new(colour), 1);
            draw(screen, Brush::Flat, Line::new(project(from), project(to)).into_styled(style));
        }
    }
}

/// Draws the outline of a fragment that has just been cut.
pub fn fresh_cracks(screen: &mut Screen<'_>, fragment: &brisance::Fragment<'_>) {
    for (triangle, index) in fragment.triangles().iter().zip(0..) {
        if matches!(fragment.source(index), Some(Source::Cut { .. })) {
            let corners = triangle.map(|vertex| fragment.positions()[vertex as usize].into());
            crack(screen, corners, FIRE + 15 - (fragment.cell() / 6) as u8);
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
    disc(screen, project(target), 9 + frame, FIRE + 7);
    disc(screen, project(target), 5 + frame, FIRE + 15);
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
pub fn caption(screen: &mut Screen<'_>, status: Arguments<'_>) {
    let (width, height) = (WIDTH as i32, HEIGHT as i32);
    let bar = Rectangle::new(Point::new(0, height - 11), Size::new(WIDTH as u32, 11));
    draw(screen, Brush::Flat, bar.into_styled(fill(GREY)));
    let mut text = heapless::String::<40>::new();
    // Text that is too long is left out.
    let _ = text.write_fmt(status);
    let style = |shade| MonoTextStyle::new(&FONT_5X8, Gray8::new(GREY + shade));
    draw(screen, Brush::Flat, Text::new(&text, Point::new(3, height - 3), style(15)));
    let corner = Point::new(width - 3, height - 3);
    let board = Text::with_alignment("Cortex-M4, 128 KiB", corner, style(9), Alignment::Right);
    draw(screen, Brush::Flat, board);
}
