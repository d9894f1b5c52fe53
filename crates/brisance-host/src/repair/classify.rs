//! Deciding what each shell stands for: a solid, a cavity, or a sheet that needs a thickness.

use super::bvh::Bvh;
use super::holes::{self, Hole};
use super::shell::Shell;
use super::soup::{Measure, Scale, Soup, View};
use super::topology::Groups;
use crate::model::Point;

/// An open shell is a sheet if, once covered, it is thinner on average than twice this share of the
/// model's size.
const THIN: f64 = 1e-4;
/// A shell with a bent opening is cloth if its cover has over this share of its own area.
const CLOTH: f64 = 0.93;
const DOUBLE_SIDED_CLOTH: f64 = 0.75;
/// How many points of a shell are tested to learn where it lies.
const SAMPLES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Solid,
    Cavity,
    Sheet,
}

pub(super) struct Part {
    pub shell: Shell,
    pub role: Role,
    pub holes: Vec<Hole>,
    /// The shell with its holes covered.
    pub closed: Soup,
    pub area: f64,
    /// Of `closed`.
    pub measure: Measure,
}

impl Part {
    fn new(shell: Shell, scale: Scale) -> Self {
        let holes = holes::find(&shell.soup, scale);
        let mut closed = shell.soup.clone();
        holes::fill(&mut closed, &holes, scale);
        let (area, measure) = (shell.soup.measure().area, closed.measure());
        let mut part = Self { shell, role: Role::Solid, holes, closed, area, measure };
        if part.is_sheet(scale) {
            part.role = Role::Sheet;
        }
        part
    }

    /// The area of the covers, as a share of the shell's own.
    pub(super) fn openness(&self) -> f64 {
        self.measure.area / self.area - 1.0
    }

    /// Whether it is hollowed like a pit, so that its back is the model's outline.
    pub(super) fn is_sunken(&self) -> bool {
        !self.holes.is_empty() && self.measure.volume < 0.0 && self.openness() < CLOTH
    }

    /// Whether it is open at the top, be that Y or Z, or at two ends. Props are left open below and
    /// at the sides only because those are never seen.
    pub(super) fn is_like_a_vessel(&self) -> bool {
        let mouths = self.holes.iter().filter(|hole| hole.area() > 0.01 * self.area);
        match mouths.map(Hole::facing).collect::<Vec<_>>()[..] {
            [mouth] => mouth.y.max(mouth.z) > 0.7,
            [first, second] => first.dot(second) < 0.5 && self.holes.len() == 2,
            _ => false,
        }
    }

    /// The triangles over the holes of a solid.
    pub(super) fn covers(&self) -> &[[u32; 3]] {
        if self.role == Role::Solid {
            &self.closed.triangles[self.shell.soup.triangles.len()..]
        } else {
            &[]
        }
    }

    /// Whether its thickness goes to both sides. Any other keeps its face where it is.
    pub(super) fn grows_both_ways(&self) -> bool {
        self.role == Role::Sheet && (self.shell.double_sided > 0.5 || self.is_sunken())
    }

    fn is_sheet(&self, scale: Scale) -> bool {
        if self.holes.is_empty() {
            // Only what has no inside at all, or would be dropped as a speck.
            return self.measure.is_thinner_than(2.0 * scale.tolerance);
        }
        let limit = if self.shell.double_sided > 0.5 { DOUBLE_SIDED_CLOTH } else { CLOTH };
        let is_bent = self.holes.iter().any(|hole| !hole.is_flat);
        self.measure.is_thinner_than((THIN * scale.size).max(2.0 * scale.tolerance))
            || (is_bent && self.openness() > limit)
            || (self.openness() > 0.4 && self.weaves_through_cover(scale))
    }

    /// Whether much of the shell lies on the wrong side of its cover, as a waving flag does.
    fn weaves_through_cover(&self, scale: Scale) -> bool {
        let tree = Bvh::of_triangles(self.closed.view(), |_| 0);
        let side = self.measure.volume.signum();
        let holds = |&(point, normal): &(Point, Point)| {
            let inside = point - normal * (side * scale.tolerance);
            f64::from(tree.winding(self.closed.view(), inside, None)) * side < 0.0
                || f64::from(tree.winding(self.closed.view(), point * 2.0 - inside, None)) * side
                    < 0.0
        };
        samples(self.shell.soup.view()).iter().filter(|sample| holds(sample)).count() * 4 > SAMPLES
    }

    fn is_negative(&self) -> bool {
        self.role != Role::Sheet && self.measure.volume < 0.0
    }

    fn turn(&mut self, scale: Scale) {
        self.shell.turn();
        self.closed.turn_all();
        self.holes = holes::find(&self.shell.soup, scale);
        self.measure.volume = -self.measure.volume;
    }
}

/// Points spread over triangles by area, each with its unit normal.
pub(super) fn samples(view: View) -> Vec<(Point, Point)> {
    let share = view.measure(view.all()).area / SAMPLES as f64;
    let (mut samples, mut covered) = (Vec::new(), 0.0);
    for triangle in view.all() {
        let ([a, b, c], vector) = (view.corners(triangle), view.vector(triangle));
        covered += vector.length();
        while samples.len() < SAMPLES && (samples.len() as f64 + 0.5) * share < covered {
            // The R2 sequence, folded into the triangle.
            let [u, v] = [0.754_877_666, 0.569_840_291]
                .map(|step| (step * (samples.len() + 1) as f64).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            samples.push((a + (b - a) * u + (c - a) * v, vector.normalized().unwrap_or_default()));
        }
    }
    samples
}

/// Gives each shell a role, and winds it to suit: solids face out and cavities in.
pub(super) fn parts(shells: Vec<Shell>, scale: Scale) -> Vec<Part> {
    let mut parts: Vec<Part> = shells.into_iter().map(|shell| Part::new(shell, scale)).collect();
    if is_inside_out(&parts) {
        parts.iter_mut().for_each(|part| part.turn(scale));
    }
    // Where only some faces are double-sided, the artist chose those that are thin.
    let area = |share: fn(&Part) -> f64| parts.iter().map(|p| p.area * share(p)).sum::<f64>();
    let is_all_double = area(|part| part.shell.double_sided) > 0.95 * area(|_| 1.0);
    for part in &mut parts {
        if !is_all_double && part.shell.double_sided > 0.95 && !part.holes.is_empty() {
            part.role = Role::Sheet;
        } else if part.is_negative() && !part.shell.has_front && !part.holes.is_empty() {
            part.turn(scale);
        }
    }
    nest_double_sided(&mut parts, scale);
    let mut parts = join_bores(parts, scale);

    let mut solids = Soup::default();
    if parts.iter().any(Part::is_negative) {
        let positive = parts.iter().filter(|part| part.role == Role::Solid && !part.is_negative());
        positive.for_each(|part| solids.append(&part.closed));
    }
    // The largest first, since one that is turned may hold a cavity. Each costs a new tree.
    let mut tree = Bvh::of_triangles(solids.view(), |_| 0);
    let mut negative: Vec<&mut Part> = parts.iter_mut().filter(|part| part.is_negative()).collect();
    negative.sort_by(|a, b| a.measure.volume.total_cmp(&b.measure.volume));
    let mut rebuilds_left = 8;
    for part in negative {
        let samples = samples(part.shell.soup.view());
        let is_inside = |&&(point, normal): &&(Point, Point)| {
            tree.winding(solids.view(), point + normal * scale.tolerance, None) > 0
        };
        if samples.iter().filter(is_inside).count() * 20 > 19 * samples.len() {
            part.role = Role::Cavity;
        } else if part.holes.is_empty() || part.openness() < 0.05 {
            part.turn(scale);
            if rebuilds_left > 0 {
                rebuilds_left -= 1;
                solids.append(&part.closed);
                tree = Bvh::of_triangles(solids.view(), |_| 0);
            }
        } else {
            // A liner: the visible inside of something whose outside was never modelled.
            part.role = Role::Sheet;
        }
    }
    parts
}

/// Winds closed, double-sided shells by how deeply they nest, since their faces do not tell.
fn nest_double_sided(parts: &mut [Part], scale: Scale) {
    let is_undecided = |part: &&mut Part| {
        part.role == Role::Solid && part.holes.is_empty() && part.shell.double_sided > 0.95
    };
    let mut parts: Vec<&mut Part> = parts.iter_mut().filter(is_undecided).collect();
    if parts.len() < 2 {
        return;
    }
    let (mut all, mut owners) = (Soup::default(), Vec::new());
    for (part, index) in parts.iter_mut().zip(0..) {
        if part.is_negative() {
            part.turn(scale);
        }
        all.append(&part.closed);
        owners.resize(all.triangles.len(), index);
    }
    let tree = Bvh::of_triangles(all.view(), |triangle| owners[triangle as usize]);
    for (part, index) in parts.into_iter().zip(0..) {
        let outside = samples(part.closed.view())
            .into_iter()
            .map(|(point, normal)| point + normal * scale.tolerance);
        let points = outside.chain(part.closed.points.iter().copied());
        let mut depths = points.map(|point| tree.winding(all.view(), point, Some(index)));
        // One that crosses another shell has no one depth, and is a solid.
        if depths.next().is_some_and(|first| first % 2 == 1 && depths.all(|depth| depth == first)) {
            part.turn(scale);
        }
    }
}

/// Whether the shells that enclose something mostly face inward. Nearly closed ones count most,
/// since an open one that faces inward may be a liner, and size counts little for the same reason.
fn is_inside_out(parts: &[Part]) -> bool {
    let [(inward, inward_count), (outward, outward_count)] = [true, false].map(|negative| {
        let voters = parts.iter().filter(|part| {
            part.role != Role::Sheet && part.shell.has_front && part.is_negative() == negative
        });
        let weights =
            voters.clone().map(|part| part.area.sqrt() * (1.0 - part.openness()).max(0.0));
        (weights.sum::<f64>(), voters.count())
    });
    // One large mirrored part must not turn all the sound ones into liners.
    inward > outward * if inward_count > outward_count { 1.0 } else { 3.0 }
}

/// Joins each open, inward-facing shell to the solids in whose openings its own openings lie. The
/// two are the inside and outside of a pipe or a window, and one cover with a hole closes both.
fn join_bores(parts: Vec<Part>, scale: Scale) -> Vec<Part> {
    if !parts.iter().any(|part| part.is_negative() && !part.holes.is_empty()) {
        return parts;
    }
    let (mut owners, mut all) = (Vec::new(), Vec::new());
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| part.role != Role::Sheet) {
        all.extend(&part.holes);
        owners.resize(all.len(), index);
    }
    let mut links = vec![Vec::new(); parts.len()];
    for (hole, outline) in holes::outlines(&all, scale).into_iter().enumerate() {
        let (inner, Some(outer)) = (owners[hole], outline.map(|outline| owners[outline])) else {
            continue;
        };
        let fits = parts[outer].measure.volume > -parts[inner].measure.volume;
        if parts[inner].is_negative() && fits {
            links[inner].push(outer as u32);
            links[outer].push(inner as u32);
        }
    }
    let groups = Groups::of(parts.len(), |part| links[part as usize].iter().copied());
    let mut parts: Vec<Option<Part>> = parts.into_iter().map(Some).collect();
    let join = |group: &[u32]| {
        let mut members = group.iter().filter_map(|&member| parts[member as usize].take());
        let mut first = members.next()?;
        for other in members {
            first.shell.soup.append(&other.shell.soup);
            first.shell.turned += other.shell.turned;
        }
        Some(if group.len() > 1 { Part::new(first.shell, scale) } else { first })
    };
    groups.iter().filter_map(join).collect()
}
