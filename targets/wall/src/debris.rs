//! Loose groups, which fly, spin, bounce on the ground and dwindle. They pass through each other.
//!
//! Nothing here is stored or hashed, so micromath's quick approximations will do.

use brisance::body::{Body, Error, Group, View};
use brisance::math::Vec3;
use micromath::vector::F32x3;
use micromath::{F32, Quaternion};

use crate::view::{EYE, Pose};

/// Two steps a frame, at 25 frames a second.
const STEP: f32 = 0.02;
const GRAVITY: f32 = 8.0;
const BOUNCE: f32 = 0.25;
const FRICTION: f32 = 0.7;
/// A piece is released after this many frames, and shrinks away in the last few.
const LIFE: u32 = 56;
const SHRINKING: u32 = 8;
const MAX_PIECES: usize = 56;

pub struct Piece {
    pub group: u32,
    frames_left: u32,
    position: Vec3,
    /// Its centre of mass in the whole wall.
    pivot: Vec3,
    turn: Quaternion,
    velocity: Vec3,
    spin: Vec3,
    /// The mean of its moments of inertia, over its mass.
    inertia: f32,
}

pub struct Debris {
    pieces: heapless::Vec<Piece, MAX_PIECES>,
    /// How many pieces have been released, and how many of those had come down.
    pub released: u32,
    pub grounded: u32,
}

impl Debris {
    pub const fn new() -> Self {
        Self { pieces: heapless::Vec::new(), released: 0, grounded: 0 }
    }

    /// From the farthest to the nearest, after [`Debris::advance`].
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Throws a loose group away from a blast, if there is room for it.
    pub fn throw(&mut self, group: &Group<'_>, blast: Vec3) -> Option<()> {
        let mass = group.mass();
        let (centre, [[xx, ..], [_, yy, _], [.., zz]]) =
            (Vec3::from(mass.centroid()), mass.inertia());
        let away = centre - blast;
        let push = 1.0 / (1.0 + 9.0 * mass.volume() + away.length_squared());
        let chance = |salt: f32| F32(group.id() as f32 * salt + salt).sin().0;
        let outwards = Vec3::new(away.x * 4.5, away.y * 3.5 + 1.6, 1.3 + 0.6 * chance(2.3));
        let piece = Piece {
            group: group.id(),
            frames_left: LIFE,
            position: centre,
            pivot: centre,
            turn: Quaternion::IDENTITY,
            velocity: outwards * push + Vec3::new(0.0, 0.0, 0.65),
            spin: Vec3::new(chance(1.7), chance(4.1), chance(5.9)) * (11.0 * push * push)
                + Vec3::new(1.5, 0.0, 0.0),
            inertia: (xx + yy + zz) / (3.0 * mass.mass()),
        };
        self.pieces.push(piece).ok()
    }

    /// Moves everything on by a frame, and gives the oldest pieces' memory back to the pool.
    pub fn advance(&mut self, body: &mut Body<'_>) -> Result<(), Error> {
        for piece in &mut self.pieces {
            piece.frames_left -= 1;
            for _ in 0..2 {
                piece.fly();
                piece.land(body.view());
            }
            if piece.frames_left == 0 {
                body.release(piece.group)?;
                self.released += 1;
                self.grounded += u32::from(piece.position.y < 0.5);
            }
        }
        self.pieces.retain(|piece| piece.frames_left > 0);
        // By insertion, as the sort of `core` would take 4 KiB of the stack.
        let distance = |piece: &Piece| (piece.position - EYE).length_squared();
        for end in 1..self.pieces.len() {
            let own = distance(&self.pieces[end]);
            let place = self.pieces[..end].partition_point(|piece| distance(piece) >= own);
            (place..end).rev().for_each(|at| self.pieces.swap(at, at + 1));
        }
        Ok(())
    }
}

impl Piece {
    pub fn pose(&self) -> Pose {
        let scale = self.frames_left.min(SHRINKING) as f32 / SHRINKING as f32;
        Pose::new(self.turn, scale, self.pivot, self.position)
    }

    fn fly(&mut self) {
        self.velocity.y -= GRAVITY * STEP;
        self.position += self.velocity * STEP;
        if let Some(axis @ Vec3 { x, y, z }) = self.spin.normalized() {
            let angle = self.spin.dot(axis) * STEP;
            let turn = Quaternion::axis_angle(F32x3 { x, y, z }, angle) * self.turn;
            // One step of Newton's method keeps it at unit length.
            self.turn = turn.scale(1.5 - 0.5 * turn.norm());
        }
    }

    /// Gives an impulse to each corner of its hulls that is going into the ground.
    fn land(&mut self, body: View<'_>) {
        let (pose, mut lowest) = (self.pose(), 0.0f32);
        let fragments = body.group(self.group).into_iter().flat_map(|group| group.fragments());
        for fragment in fragments.filter_map(|index| body.fragment(index)) {
            let corners = fragment.hulls().flat_map(|hull| hull.vertices());
            for corner in corners.map(|vertex| pose.apply(vertex)) {
                if corner.y < 0.01 {
                    lowest = lowest.min(corner.y);
                    self.touch(corner - self.position);
                }
            }
        }
        self.position.y -= lowest;
    }

    fn touch(&mut self, arm: Vec3) {
        let motion = self.velocity + self.spin.cross(arm);
        if motion.y >= 0.0 {
            return;
        }
        let give = |along: Vec3| 1.0 + arm.cross(along).length_squared() / self.inertia;
        let up = Vec3::new(0.0, 1.0, 0.0);
        let bounce = if motion.y < -1.0 { BOUNCE } else { 0.0 };
        let lift = -motion.y * (1.0 + bounce) / give(up);
        let slide = Vec3::new(motion.x, 0.0, motion.z);
        let drag = slide.normalized().map_or(Vec3::ZERO, |along| {
            along * (slide.dot(along) / give(along)).min(FRICTION * lift)
        });
        let impulse = up * lift - drag;
        self.velocity += impulse;
        self.spin = (self.spin + arm.cross(impulse) / self.inertia) * 0.92;
    }
}
