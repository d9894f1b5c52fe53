//! A game that shoots a body, and does anything that it may between the steps of a shot.

use std::collections::BTreeSet;
use std::hint::black_box;

use brisance::body::{Body, Change, Fragment, Hit, Mesh, Scope, View};
use brisance::shot::{Shooting, Shot};

use crate::caller::Caller;

/// Where a body came from, which decides what must hold of it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Trust {
    /// Its own bytes were changed. Only no panic and no hang are promised.
    Changed,
    /// Its asset or its saved state was forged and accepted, so its geometry means nothing.
    Forged,
    Sound,
}

/// A script's first byte says how many are the game's moves. The rest are edits.
pub fn moves_and_edits(script: &[u8]) -> (Caller<'_>, &[u8]) {
    let (&count, rest) = script.split_first().unwrap_or((&0, &[]));
    let (moves, edits) = rest.split_at(rest.len().min(count.into()));
    (Caller::new(moves), edits)
}

/// Plays on a body that has a pool, until all of it has been released.
pub fn play(body: &mut Body, moves: &mut Caller, trust: Trust) {
    body.changes().for_each(drop);
    let known = indices(body.view());
    let volume = volume(body.view());
    let mut game = Game { body, trust, known, volume };
    game.draw();
    for round in 0..1 + moves.byte() % 4 {
        game.shoot(moves, round);
        game.act(moves.byte(), moves);
        game.check();
    }
    game.draw();
    for kind in 0..7 {
        game.hit(kind, moves);
    }
    game.check();
    game.save_and_restore();
    game.release_all();
}

struct Game<'b, 'a> {
    body: &'b mut Body<'a>,
    trust: Trust,
    /// The fragments that the game has been told of.
    known: BTreeSet<u32>,
    /// That of all which has not been released.
    volume: f32,
}

impl Game<'_, '_> {
    /// A fragment, and its centre or a corner, which may be on the crack of an earlier shot.
    fn aim(&self, moves: &mut Caller, round: u8) -> (u32, [f32; 3]) {
        let fragments: Vec<_> = self.body.view().fragments().collect();
        let place = usize::from(moves.byte() ^ round) % fragments.len().max(1);
        let Some(fragment) = fragments.get(place) else { return (0, [0.0; 3]) };
        let corner =
            moves.byte().checked_sub(128).and_then(|at| fragment.mesh().position(at.into()));
        (fragment.index(), moves.point(corner.unwrap_or(fragment.mass().centroid())))
    }

    fn shoot(&mut self, moves: &mut Caller, round: u8) {
        let (fragment, point) = self.aim(moves, round);
        let shot = match moves.byte() % 4 {
            3 => Shot::slash(point, moves.point([0.0, 1.0, 0.0])),
            _ => Shot::sphere(point, moves.float(0.15)).pieces(moves.whole(2) % 24),
        };
        let scopes = [Scope::All, Scope::Anchored, Scope::Group(fragment)];
        let shot = shot.scope(scopes[usize::from(moves.byte() % 3)]);
        let shot = shot.damage(moves.float(f32::INFINITY));
        let mut workspace = vec![0; 1024 * (moves.whole(48) % 49) as usize];
        let Ok(mut shooting) = Shooting::new(self.body, &shot, &mut workspace) else { return };
        while black_box(shooting.step(self.body)).is_none() {
            match moves.byte() {
                0..192 => {}
                255 => return,
                action => self.act(action, moves),
            }
        }
    }

    fn act(&mut self, action: u8, moves: &mut Caller) {
        match action % 16 {
            0 => {}
            kind @ 1..=7 => self.hit(kind - 1, moves),
            8 => _ = black_box(self.body.split()),
            9 | 10 => self.check(),
            11..=14 => {
                self.check();
                self.release(self.aim(moves, 0).0);
            }
            _ => self.save_and_restore(),
        }
    }

    fn hit(&mut self, kind: u8, moves: &mut Caller) {
        let (fragment, point) = self.aim(moves, kind);
        let hit = match kind {
            0 => Hit::sphere(point, 0.2).falloff(0.1).damage(0.4),
            1 => Hit::ray(point, [0.0, -1.0, 0.0]),
            2 => Hit::capsule(point, [0.0, 0.0, 1.0], 0.1),
            3 => Hit::blade([[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]], [point, [1.0, 0.0, 0.0]], 0.0),
            4 => Hit::plane(point, [0.0, 1.0, 0.0]),
            5 => Hit::fragment(fragment),
            _ => Hit::bond(moves.byte().into()),
        };
        let scope = if moves.byte().is_multiple_of(2) { Scope::Anchored } else { Scope::All };
        _ = black_box(self.body.pick(point, [0.0, 0.0, -1.0], scope));
        _ = black_box(self.body.hit(&hit.scope(scope)).map(|outcome| outcome.landing()));
    }

    fn release(&mut self, fragment: u32) {
        let Some(group) = self.body.group(fragment) else { return };
        self.volume -= group.mass().volume();
        group.fragments().for_each(|member| _ = self.known.remove(&member));
        assert!(self.body.release(fragment).is_ok() || self.trust == Trust::Changed);
    }

    /// Takes all the news. Each fragment has then been told of, and is in one group.
    fn check(&mut self) {
        for change in self.body.changes() {
            let is_news = match change {
                Change::Went(index) => self.known.remove(&index),
                Change::Came(index) => self.known.insert(index),
            };
            assert!(is_news || self.trust == Trust::Changed, "{change:?}");
        }
        while let Some(group) = self.body.split() {
            black_box((group.mass(), group.parent(), group.is_anchored()));
        }
        let view = self.body.view();
        let mut members: Vec<u32> = view.groups().flat_map(|group| group.fragments()).collect();
        members.sort_unstable();
        if self.trust >= Trust::Forged {
            assert_eq!(indices(view), self.known);
            assert!(members.iter().eq(&self.known));
        }
        if self.trust == Trust::Sound {
            assert!((volume(view) - self.volume).abs() < 1e-3, "volume was lost or made");
        }
    }

    fn draw(&self) {
        let view = self.body.view();
        black_box((view.is_whole(), view.pool_free_bytes()));
        for fragment in view.fragments() {
            view.visible_triangles(fragment.index()).for_each(|at| {
                black_box(fragment.triangle_vertices(at));
            });
            let is_sound = is_safe_to_draw(fragment.mesh()) & has_sound_hull(fragment);
            assert!(is_sound || self.trust == Trust::Changed);
        }
        for bond in view.bonds() {
            view.bond_face(bond.index(), &mut |triangle| _ = black_box(triangle));
        }
    }

    fn save_and_restore(&mut self) {
        self.check();
        let mut saved = vec![0; self.body.view().saved_bytes()];
        self.body.save(&mut saved).unwrap();
        let (before, restored) = (self.body.checksum(), self.body.restore(&saved));
        if self.trust >= Trust::Forged {
            assert_eq!((restored, self.body.checksum()), (Ok(()), before));
        }
    }

    /// The pool must then be as empty as a new one.
    fn release_all(&mut self) {
        self.check();
        indices(self.body.view()).into_iter().for_each(|fragment| self.release(fragment));
        let free = self.body.view().pool_free_bytes();
        self.body.reset();
        assert!(free == self.body.view().pool_free_bytes() || self.trust == Trust::Changed);
    }
}

fn indices(view: View) -> BTreeSet<u32> {
    view.fragments().map(|fragment| fragment.index()).collect()
}

fn volume(view: View) -> f32 {
    view.fragments().map(|fragment| fragment.mass().volume()).sum()
}

pub fn is_safe_to_draw(mesh: Mesh) -> bool {
    let is_finite = |vertex| {
        black_box((mesh.normal(vertex), mesh.colour(vertex), mesh.tangent(vertex)));
        black_box(mesh.uv(vertex, 0));
        mesh.position(vertex).is_some_and(|at| at.iter().all(|value| value.is_finite()))
    };
    mesh.triangles().flatten().all(is_finite)
        && mesh.parts().all(|part| part.triangles().end <= mesh.triangle_count())
}

fn has_sound_hull(fragment: Fragment) -> bool {
    fragment.hulls().chain([fragment.hull()]).all(|hull| {
        hull.triangles().flatten().all(|vertex| (vertex as usize) < hull.vertices().len())
    })
}
