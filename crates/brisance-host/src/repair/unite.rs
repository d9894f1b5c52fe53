//! The union of closed bodies, by a Boolean library that is not trusted to succeed or to end.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use manifold_rust::cancel::CancelToken;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, WindingRule};

use super::bvh::Bvh;
use super::classify::samples;
use super::proximity;
use super::soup::{Scale, Soup};
use super::topology::{Edges, has_three_corners, mix};
use crate::model::Point;
use crate::model::guard::guarded;

/// The library takes about a kilobyte for each triangle.
const MAX_TRIANGLES: usize = 1_000_000;
/// It takes up to a millisecond, and tens of kilobytes, for each pair of triangles that cross.
const MAX_CROSSINGS: usize = 100_000;
const BASE_TIME: Duration = Duration::from_secs(30);
const TIME_PER_TRIANGLE: Duration = Duration::from_micros(500);
const STACK_BYTES: usize = 64 << 20;

/// Ways to hand the bodies over, in the order tried.
#[derive(Clone, Copy, PartialEq)]
enum Import {
    /// Every triangle with its own corners, which the library leaves as they are.
    Loose,
    /// The same, with each vertex moved by a hair. The library drops triangles whose corners lie on
    /// a line, and then finds the mesh open.
    Shaken,
    /// With shared vertices, which it may simplify.
    Indexed,
}

/// The surface of all that the bodies wrap at least once. `None` if there are too many triangles or
/// crossings, or if the library fails, panics, gives a wrong answer or runs out of time.
pub(super) fn union(bodies: &Soup, scale: Scale) -> Option<Soup> {
    if bodies.triangles.len() > MAX_TRIANGLES {
        return None;
    }
    let limit = BASE_TIME + TIME_PER_TRIANGLE * bodies.triangles.len() as u32;
    let bodies = bodies.clone();
    within(limit, move |token| {
        if is_too_tangled(&bodies, token) {
            return None;
        }
        [Import::Loose, Import::Shaken, Import::Indexed].into_iter().find_map(|import| {
            guarded(|| {
                attempt(&bodies, import, scale, token).filter(|u| is_sound(u, &bodies, scale))
            })?
        })
    })
}

fn is_too_tangled(bodies: &Soup, token: &CancelToken) -> bool {
    let (view, mut crossings) = (bodies.view(), 0);
    Bvh::of_triangles(view, |triangle| triangle).pairs(0.0, |a, b| {
        let [first, second] = [a, b].map(|triangle| bodies.triangles[triangle as usize]);
        let are_neighbours = first.iter().any(|vertex| second.contains(vertex));
        crossings +=
            usize::from(!are_neighbours && proximity::cross(view.corners(a), view.corners(b)));
        let is_over = crossings > MAX_CROSSINGS || token.is_cancelled();
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    crossings > MAX_CROSSINGS
}

/// Runs `work` on its own thread, and after `limit` cancels it and leaves it behind.
fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce(&CancelToken) -> Option<T> + Send + 'static,
) -> Option<T> {
    let (token, (sender, receiver)) = (CancelToken::new(), mpsc::channel());
    let shared = token.clone();
    let run = move || _ = sender.send(guarded(|| work(&shared)).flatten());
    thread::Builder::new().stack_size(STACK_BYTES).spawn(run).ok()?;
    let result = receiver.recv_timeout(limit);
    token.cancel();
    result.ok()?
}

fn attempt(bodies: &Soup, import: Import, scale: Scale, token: &CancelToken) -> Option<Soup> {
    let position = |vertex: u32| {
        let noise = |axis: u64| (mix(3 * u64::from(vertex) + axis) % 2048) as f64 / 1024.0 - 1.0;
        let hair = if import == Import::Shaken { scale.tolerance / 1024.0 } else { 0.0 };
        (bodies.points[vertex as usize] + Point::from([0, 1, 2].map(noise)) * hair).to_array()
    };
    let corners = bodies.triangles.iter().flatten().copied();
    let (vert_properties, tri_verts) = if import == Import::Indexed {
        (
            (0..bodies.points.len() as u32).flat_map(position).collect(),
            corners.map(u64::from).collect(),
        )
    } else {
        (corners.flat_map(position).collect(), (0..3 * bodies.triangles.len() as u64).collect())
    };
    let face_id = bodies.view().all().map(u64::from).collect();
    let mesh = MeshGL64 { num_prop: 3, vert_properties, tri_verts, face_id, ..MeshGL64::default() };

    let solid = Manifold::from_mesh_gl64_robust(&mesh)
        .rebuild_solid_with_token(WindingRule::Positive, Some(token));
    if solid.status() != Error::NoError {
        return None;
    }
    let mesh = solid.get_mesh_gl64(-1);
    let points =
        mesh.vert_properties.chunks(mesh.num_prop as usize).map(|p| Point::new(p[0], p[1], p[2]));
    let mut union = Soup { points: points.collect(), ..Soup::default() };
    let mut places: Vec<u32> = (0..union.points.len() as u32).collect();
    for (&from, &to) in mesh.merge_from_vert.iter().zip(&mesh.merge_to_vert) {
        places[from as usize] = to as u32;
    }
    for (corners, &face) in mesh.tri_verts.as_chunks::<3>().0.iter().zip(&mesh.face_id) {
        union.push(
            corners.map(|vertex| places[vertex as usize]),
            *bodies.origins.get(face as usize)?,
        );
    }
    union.retain(|_, corners| has_three_corners(corners));
    Some(union)
}

/// Whether the union is closed, and agrees with the bodies on what is inside near their surface.
fn is_sound(union: &Soup, bodies: &Soup, scale: Scale) -> bool {
    let is_closed = Edges::of(&union.triangles).iter().all(|edge| edge.balance() == 0);
    let [before, after] =
        [bodies, union].map(|soup| (Bvh::of_triangles(soup.view(), |_| 0), soup.view()));
    let disagrees = |&(point, normal): &(Point, Point)| {
        let point = point - normal * (3.7 * scale.tolerance);
        (before.0.winding(before.1, point, None) > 0) != (after.0.winding(after.1, point, None) > 0)
    };
    is_closed
        && !union.triangles.is_empty()
        && union.points.iter().all(|point| point.is_finite())
        && samples(bodies.view()).into_iter().filter(disagrees).count() <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_failure() {
        assert_eq!(within(Duration::from_secs(600), |_| -> Option<()> { panic!("inside") }), None);
        assert_eq!(within(Duration::from_secs(600), |_| Some(7)), Some(7));
    }

    #[test]
    fn work_that_never_ends_is_cancelled() {
        let (sender, receiver) = mpsc::channel();
        let result = within(Duration::from_millis(1), move |token| {
            while !token.is_cancelled() {
                thread::yield_now();
            }
            sender.send(()).ok()
        });
        assert_eq!((result, receiver.recv()), (None, Ok(())));
    }
}
