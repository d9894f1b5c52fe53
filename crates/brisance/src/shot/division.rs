//! Cuts one fragment of a live body, and stages its parts.
//!
//! The workspace holds, in order: the shot's sites, those that matter to this fragment, its parts,
//! the faces between them, its solid, the cutter's plan, and scratch. Each step finds them again.

use brisance_arena::{Arena, Full, Slots, Stack, sets};
use brisance_body as body;
use brisance_body::pool::Editor;
use brisance_clip::Planner;
use brisance_math::Vec3;

use super::part::{self, Part};
use super::{Fallback, bonds};
use crate::graph::{Face, FaceId, Pairing, find};
use crate::{Error, Fragment, Mesh, Solid};

/// Sites that one step adds to the diagram, which costs about as much as cutting a cell.
const SITES_A_STEP: usize = 4;
/// A fragment that would lose less than this share of a piece is left as it is.
const LEAST_LOSS: f32 = 0.25;

/// What all the divisions of a shot share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub sites: usize,
    /// The cells of the first so many sites take the damage. With none, all are only cut.
    pub struck: u32,
    pub piece_volume: f32,
    /// Whether the damage breaks any bond.
    pub breaks_all: bool,
}

pub(super) enum Progress {
    Working,
    /// Into so many parts.
    Divided(u32),
    /// It lies in struck cells, and need not be cut.
    AllStruck,
    Spared,
}

pub(super) enum Halt {
    /// There are more parts or faces than were allowed for.
    Crowded,
    Fallback(Fallback),
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Fallback(Fallback::WorkspaceTooSmall)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        if error == Error::WorkspaceTooSmall {
            Full.into()
        } else {
            Self::Fallback(Fallback::TooThin)
        }
    }
}

pub(super) const POOL_FULL: Halt = Halt::Fallback(Fallback::PoolFull);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Division {
    /// The room for parts and faces has been doubled this often.
    doublings: u32,
    /// The sites that matter, and how many of those are struck.
    sites: u32,
    struck: u32,
    solid_words: usize,
    planner: Option<Planner>,
    is_planned: bool,
    cells_cut: u32,
    parts: usize,
    pairing: Pairing,
}

impl Division {
    pub fn roomier(&self) -> Self {
        Self { doublings: (self.doublings + 1).min(28), ..Self::default() }
    }

    pub fn work(
        &mut self,
        editor: &mut Editor<'_, '_>,
        plan: &Plan,
        is_landed: bool,
        steps: u32,
        arena: &mut Arena<'_>,
    ) -> Result<Progress, Halt> {
        let all = arena.take::<[f32; 3]>(plan.sites)?;
        let sites = arena.take::<[f32; 3]>(plan.sites)?;
        let parent = editor.parent().ok_or(POOL_FULL)?;
        let tolerance = editor.view().asset().tolerance();
        if self.planner.is_none() {
            arena.scope(|arena| {
                self.choose_sites(
                    positions_of(&parent.mesh(), arena)?,
                    tolerance,
                    plan,
                    all,
                    sites,
                );
                Ok::<_, Full>(())
            })?;
            match (self.sites, self.struck) {
                (1, 1) => return Ok(Progress::AllStruck),
                (0 | 1, _) => return Ok(Progress::Spared),
                (_, 0) if plan.struck > 0 => return Ok(Progress::Spared),
                _ => {}
            }
        }
        let sites = sites.get_mut(..self.sites as usize).ok_or(Full)?;
        let room = (sites.len() + 2).saturating_mul(1 << self.doublings);
        let parts = arena.take::<Part>(room)?;
        let faces = arena.take::<Face>(room.saturating_mul(3))?;
        if self.planner.is_none() {
            // A sphere's sites are scattered, and no face lies between two of them.
            let aligned = if plan.struck == 0 { &*sites } else { &[] };
            self.solid_words = arena.scope(|arena| prepare(&parent, aligned, tolerance, arena))?;
        }
        let bytes = arena.take::<u32>(self.solid_words)?;
        let solid = &Solid::open_fragment(bytemuck::try_cast_slice(bytes).unwrap_or_default())?;

        for _ in 0..steps {
            if !self.is_planned {
                self.plan(solid, sites, if steps == 1 { SITES_A_STEP } else { usize::MAX }, arena)?;
            } else if self.cells_cut < self.sites {
                arena.scope(|arena| {
                    self.cut_cell(editor, (solid, plan.breaks_all), (parts, faces), arena)
                })?;
                let lost = parts.iter().take(self.parts).map(|part| part.volume).sum::<f32>();
                let least = if is_landed { 0.0 } else { LEAST_LOSS * plan.piece_volume };
                if self.cells_cut == self.struck
                    && lost <= least
                    && lost < 0.5 * solid.volume() as f32
                {
                    return Ok(Progress::Spared);
                }
            } else {
                let parts = parts.get(..self.parts).unwrap_or_default();
                let are_connected = arena.scope(|arena| self.are_connected(faces, arena))?;
                return self.commit(editor, solid, (sites, parts), are_connected, arena);
            }
        }
        Ok(Progress::Working)
    }

    /// Leaves out each site that another beats all over the fragment, or would but for rounding.
    #[inline(never)]
    fn choose_sites(
        &mut self,
        positions: &[[f32; 3]],
        tolerance: f32,
        plan: &Plan,
        all: &[[f32; 3]],
        kept: &mut [[f32; 3]],
    ) {
        let beats = |rival: &[f32; 3], site: Vec3| {
            let (rival, away) = (Vec3::from(*rival), site - Vec3::from(*rival));
            let allowed = 0.5 * away.length_squared() + tolerance * away.max_abs();
            positions.iter().all(|&position| (Vec3::from(position) - rival).dot(away) <= allowed)
        };
        let mut kept = Stack::new(kept);
        let mut later = all;
        while let Some(&site) = later.split_off_first() {
            if !kept.iter().chain(later).any(|rival| beats(rival, site.into())) {
                _ = kept.push(site);
                self.struck += u32::from(all.len() - later.len() <= plan.struck as usize);
            }
        }
        self.sites = kept.count();
    }

    #[inline(never)]
    fn plan(
        &mut self,
        solid: &Solid<'_>,
        sites: &[[f32; 3]],
        budget: usize,
        arena: &mut Arena<'_>,
    ) -> Result<(), Halt> {
        arena.lend(|words| {
            let planner = match &mut self.planner {
                Some(planner) => {
                    self.is_planned = planner.advance(budget, words)?;
                    planner
                }
                None => self.planner.insert(Planner::new(solid, sites, words)?),
            };
            Ok(planner.peak_words())
        })
    }

    #[inline(never)]
    fn cut_cell(
        &mut self,
        editor: &mut Editor<'_, '_>,
        (solid, breaks_all): (&Solid<'_>, bool),
        (parts, faces): (&mut [Part], &mut [Face]),
        arena: &mut Arena<'_>,
    ) -> Result<(), Halt> {
        let (planner, cell) = (self.planner.as_ref().ok_or(Full)?, self.cells_cut);
        let plan = planner.plan(solid, arena.take(planner.kept_words())?);
        let mut islands = Default::default();
        let mut used = 0;
        arena.lend(|words| {
            let own = &mut Arena::new(words);
            (islands, used) = (plan.cut(cell, &mut [], own)?, own.used());
            Ok::<_, Full>(own.peak())
        })?;
        let words = &*arena.take::<u32>(used)?;
        let fragments = (0..).map_while(|index| {
            Some(Fragment::from_island(solid, cell, islands.get(index, words)?))
        });
        self.stage(editor, fragments, breaks_all, (parts, faces), arena)?;
        self.cells_cut += 1;
        Ok(())
    }

    /// Stages a cell's fragments as parts, with their bonds to the earlier parts.
    #[inline(never)]
    fn stage<'f>(
        &mut self,
        editor: &mut Editor<'_, '_>,
        fragments: impl Iterator<Item = Fragment<'f>>,
        breaks_all: bool,
        (parts, faces): (&mut [Part], &mut [Face]),
        arena: &mut Arena<'_>,
    ) -> Result<(), Halt> {
        let cell = self.cells_cut;
        for fragment in fragments {
            let fragment = &fragment;
            let has_room = self.pairing.faces_with(fragment)? <= faces.len();
            let place = parts.get_mut(self.parts).filter(|_| has_room).ok_or(Halt::Crowded)?;
            let (volume, is_struck) = (fragment.volume() as f32, cell < self.struck);
            let index =
                arena.scope(|arena| part::stage(editor, (fragment, volume), is_struck, arena))?;
            let is_doomed = (breaks_all && is_struck).into();
            let part = Part { index, cell, volume, is_doomed };
            *place = part;
            self.parts += 1;
            self.pairing.add(fragment, faces, &mut [], |face, _| face);
            let earlier = self.pairing.earlier(faces);
            let contacts = fragment.contacts().iter().zip(0..);
            for (contact, number) in contacts.filter(|(contact, _)| contact.neighbour() < cell) {
                let face = find(earlier, FaceId::of(cell, contact)).map(|at| earlier.at(at as u32));
                if let Some(face) = face.filter(Face::is_bond) {
                    let ends = [part, parts.at(face.bond.fragments()[0])];
                    arena.scope(|arena| bonds::join(editor, fragment, number, ends, arena))?;
                }
            }
        }
        Ok(())
    }

    fn are_connected(&mut self, faces: &mut [Face], arena: &mut Arena<'_>) -> Result<bool, Full> {
        let parts = arena.take(self.parts)?;
        sets::separate(parts);
        let bonds = self.pairing.finish(faces).iter().filter(|face| face.is_bond());
        bonds.map(|face| face.bond.fragments()).for_each(|[a, b]| _ = sets::join(parts, a, b));
        Ok(sets::number(parts) == 1)
    }

    #[inline(never)]
    fn commit(
        &self,
        editor: &mut Editor<'_, '_>,
        solid: &Solid<'_>,
        (sites, parts): (&mut [[f32; 3]], &[Part]),
        are_connected: bool,
        arena: &mut Arena<'_>,
    ) -> Result<Progress, Halt> {
        let volume: f32 = parts.iter().map(|part| part.volume).sum();
        // The heir is the part most likely to stay where it is.
        let heir =
            parts.iter().max_by_key(|part| (part.cell >= self.struck, part.volume.to_bits()));
        let is_conserved = (volume / solid.volume() as f32 - 1.0).abs() < 1e-3;
        let heir = heir.filter(|_| is_conserved).ok_or(Halt::Fallback(Fallback::TooThin))?;
        if parts.len() == 1 {
            return Ok(if heir.cell < self.struck {
                Progress::AllStruck
            } else {
                Progress::Spared
            });
        }
        // Rounding sites that are close together turns their bisector, which shows far from them.
        let planner = self.planner.as_ref().ok_or(Full)?;
        sites.iter_mut().for_each(|site| *site = planner.rounded(*site).map(|along| along as f32));
        bonds::inherit(editor, sites, parts, arena)?;
        editor.commit(&mut parts.iter().map(|part| part.index), heir.index, are_connected);
        Ok(Progress::Divided(parts.len() as u32))
    }
}

fn positions_of<'a>(mesh: &body::Mesh<'_>, arena: &mut Arena<'a>) -> Result<&'a [[f32; 3]], Full> {
    let positions = arena.take(mesh.vertex_count() as usize)?;
    let read = (0..).map_while(|vertex| mesh.position(vertex));
    positions.iter_mut().zip(read).for_each(|(place, position)| *place = position);
    Ok(positions)
}

/// Leaves the fragment's solid at the front of the arena, and tells how many words it has.
#[inline(never)]
fn prepare(
    parent: &body::Fragment<'_>,
    sites: &[[f32; 3]],
    tolerance: f32,
    arena: &mut Arena<'_>,
) -> Result<usize, Halt> {
    let stored = parent.mesh();
    let counts = [stored.vertex_count(), stored.triangle_count()].map(|count| count as usize);
    let buffer = arena.take::<u32>(Mesh::prepare_bytes_for(counts[0], counts[1]).div_ceil(4))?;
    let (positions, triangles) = (positions_of(&stored, arena)?, arena.take(counts[1])?);
    triangles.iter_mut().zip(stored.triangles()).for_each(|(place, triangle)| *place = triangle);
    let buffer = bytemuck::try_cast_slice_mut(buffer).unwrap_or_default();
    // The indices are not checked until the solid is prepared.
    let position = |at: u32| positions.get(at as usize).copied().unwrap_or_default();
    let mut corners = triangles.iter().map(|&triangle: &[u32; 3]| triangle.map(position));
    let is_inset = !sites.is_empty()
        && corners.any(|corners| lies_in_bisector(corners.map(Vec3::from), sites, tolerance));
    let solid = Solid::prepare_fragment(&Mesh::new(positions, triangles), buffer, is_inset)?;
    Ok(solid.as_bytes().len().div_ceil(4))
}

/// Whether a triangle lies in the plane between the two sites nearest to its middle.
fn lies_in_bisector(corners @ [a, b, c]: [Vec3; 3], sites: &[[f32; 3]], tolerance: f32) -> bool {
    let middle = a + ((b - a) + (c - a)) * (1.0 / 3.0);
    let mut nearest = [(f32::INFINITY, Vec3::ZERO); 2];
    for site in sites.iter().map(|&site| Vec3::from(site)) {
        let mut entry = ((site - middle).length_squared(), site);
        for place in &mut nearest {
            if entry.0 < place.0 {
                core::mem::swap(place, &mut entry);
            }
        }
    }
    let [(_, first), (_, second)] = nearest;
    let height = |corner: Vec3| ((corner - first) + (corner - second)).dot(second - first);
    corners
        .into_iter()
        .all(|corner| height(corner).abs() <= 2.0 * tolerance * (second - first).max_abs())
}
