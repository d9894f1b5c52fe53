//! The three things that a mesh is written from.

use brisance_arena::{Arena, Full, Slots, Stack};
use brisance_body as body;
use brisance_body::format::INTERIOR;
use brisance_clip::SurfaceTriangle;

use super::Fault;
use super::vertex::Vertices;
use crate::{Contact, Fragment, Interior, Piece, Solid, Vertex, vertex};

/// A triangle's material, and two numbers by which its source knows it. They are stored in order.
pub(super) type Entry = [u32; 3];

pub(super) trait Source {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full>;

    /// Tells `visit` of a triangle's corners, with their attributes.
    fn each_vertex(&self, entry: Entry, interior: &Interior, visit: &mut dyn FnMut(&Vertex));

    /// Replaces each entry by the indices of its vertices. With no `interior`, those are bare
    /// positions.
    fn index(
        &self,
        entries: &mut [Entry],
        interior: Option<&Interior>,
        vertices: &mut Vertices<'_, '_>,
        _: &mut Arena<'_>,
    ) -> Result<(), Fault> {
        let interior = &interior.copied().unwrap_or_default();
        index_each(&|entry, visit| self.each_vertex(entry, interior, visit), entries, vertices)
    }
}

type EachVertex<'a> = &'a dyn Fn(Entry, &mut dyn FnMut(&Vertex));

/// As [`Source::index`], a corner at a time.
#[inline(never)]
fn index_each(
    each_vertex: EachVertex<'_>,
    entries: &mut [Entry],
    vertices: &mut Vertices<'_, '_>,
) -> Result<(), Fault> {
    let mut outcome = Ok(());
    for entry in entries {
        let (triangle, mut indices) = (*entry, entry.iter_mut());
        each_vertex(triangle, &mut |vertex| match (vertices.add(vertex), indices.next()) {
            (Ok(added), Some(index)) => *index = added,
            (added, _) => outcome = outcome.and(added.map(drop)),
        });
        outcome?;
    }
    Ok(())
}

/// Set on the fragment of a cut triangle's entry, so that cuts sort last.
const CUT: u32 = 1 << 31;

/// An entry has the fragment within the piece, and the triangle's index there.
impl Source for Piece<'_> {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full> {
        for (fragment, number) in self.fragments().zip(0..) {
            let (mut last, mut material) = (None, INTERIOR);
            let first_cut = fragment.triangles_of_contact(0).start;
            for (&source, triangle) in fragment.island.sources.iter().zip(0..first_cut) {
                if last.replace(source) != Some(source) {
                    material = fragment.material(triangle as usize).unwrap_or(INTERIOR);
                }
                entries.push([material, number, triangle])?;
            }
            for triangle in first_cut..fragment.triangles().count() {
                if self.shows(fragment, triangle as usize) {
                    entries.push([INTERIOR, CUT | number, triangle])?;
                }
            }
        }
        Ok(())
    }

    fn each_vertex(&self, entry: Entry, interior: &Interior, visit: &mut dyn FnMut(&Vertex)) {
        let [_, fragment, triangle] = entry;
        if let Some(fragment) = self.fragment(fragment & !CUT) {
            fragment.each_vertex(triangle as usize, interior, visit);
        }
    }

    fn index(
        &self,
        mut entries: &mut [Entry],
        interior: Option<&Interior>,
        vertices: &mut Vertices<'_, '_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Fault> {
        let most = self.fragments().map(|fragment| fragment.positions().len()).max();
        let latest = arena.take(most.unwrap_or_default())?;
        latest.fill(0);
        while let Some(&[_, number, first]) = entries.first() {
            let fragment = self.fragment(number & !CUT).ok_or(Full)?;
            let sources = fragment.island.sources;
            let source = sources.at(first);
            let is_alike = |&&[_, other, triangle]: &&Entry| {
                other == number && (interior.is_none() || sources.at(triangle) == source)
            };
            let length = entries.iter().take_while(is_alike).count();
            let entries = entries.split_off_mut(..length).ok_or(Full)?;
            let patch = Patch { fragment, entries, latest };
            match (interior, fragment.contact(first as usize)) {
                (None, _) => patch.index_alike(vertices),
                (Some(_), None) => patch.index_surface(first, vertices),
                (Some(interior), Some(_)) if fragment.is_rough() => {
                    let each: EachVertex<'_> = &|at, visit| self.each_vertex(at, interior, visit);
                    index_each(each, patch.entries, vertices)
                }
                (Some(interior), Some(contact)) => patch.index_cut(interior, contact, vertices),
            }?;
        }
        Ok(())
    }
}

/// Triangles of a fragment among which each position has one vertex.
struct Patch<'a> {
    fragment: &'a Fragment<'a>,
    entries: &'a mut [Entry],
    /// For each position, one more than the index of its latest vertex.
    latest: &'a mut [u32],
}

impl Patch<'_> {
    /// Its vertices differ from the draft in their positions alone.
    #[inline(never)]
    fn index_alike(self, vertices: &mut Vertices<'_, '_>) -> Result<(), Fault> {
        self.index(vertices, |vertices, position| vertices.share_at(position))
    }

    #[inline(never)]
    fn index_surface(self, triangle: u32, vertices: &mut Vertices<'_, '_>) -> Result<(), Fault> {
        let surface = self.fragment.surface_triangle(triangle as usize).ok_or(Full)?;
        let attributes = self.fragment.solid.attributes();
        if surface.values[0].is_empty() {
            vertices.set_looks(&vertex::on_surface([0.0; 3], &surface, attributes));
            return self.index_alike(vertices);
        }
        self.index(vertices, |vertices, at| {
            vertices.add(&vertex::on_surface(at, &surface, attributes))
        })
    }

    #[inline(never)]
    fn index_cut(
        self,
        interior: &Interior,
        contact: &Contact,
        vertices: &mut Vertices<'_, '_>,
    ) -> Result<(), Fault> {
        let vertex_at = interior.on_cut(contact.normal());
        // No other face has the normal of a flat cut at its corners, so none need be looked for.
        match vertices.are_plain() {
            true => self.index(vertices, |vertices, at| vertices.append_plain(&vertex_at(at))),
            false => self.index(vertices, |vertices, at| vertices.add(&vertex_at(at))),
        }
    }

    #[inline(always)]
    fn index(
        self,
        vertices: &mut Vertices<'_, '_>,
        add: impl Fn(&mut Vertices<'_, '_>, [f32; 3]) -> Result<u32, Fault>,
    ) -> Result<(), Fault> {
        let (positions, triangles) = (self.fragment.positions(), self.fragment.triangles());
        let earlier = vertices.count();
        for entry in self.entries {
            *entry = triangles.at(entry[2]);
            for corner in entry {
                let latest = self.latest.get_mut(*corner as usize).ok_or(Full)?;
                if *latest <= earlier {
                    *latest = 1 + add(vertices, positions.at(*corner))?;
                }
                *corner = *latest - 1;
            }
        }
        Ok(())
    }
}

impl Source for Solid<'_> {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full> {
        let mut all = (0..).map_while(|index| Some((index, SurfaceTriangle::of(self, index)?)));
        all.try_for_each(|(index, surface)| entries.push([surface.material, 0, index]))
    }

    fn each_vertex(&self, entry: Entry, _: &Interior, visit: &mut dyn FnMut(&Vertex)) {
        let Some(surface) = SurfaceTriangle::of(self, entry[2]) else { return };
        let corners = surface.points.map(|point| surface.grid.position(point));
        vertex::each_on_surface(&corners, &surface, self.attributes(), visit);
    }
}

impl Source for body::Fragment<'_> {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full> {
        self.mesh().parts().try_for_each(|part| {
            let material = part.material().unwrap_or(INTERIOR);
            part.triangles().try_for_each(|triangle| entries.push([material, 0, triangle]))
        })
    }

    fn each_vertex(&self, entry: Entry, _: &Interior, visit: &mut dyn FnMut(&Vertex)) {
        self.triangle_vertices(entry[2]).iter().flatten().for_each(visit);
    }
}
