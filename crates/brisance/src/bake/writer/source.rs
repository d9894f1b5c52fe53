//! The three things that a mesh is written from.

use brisance_arena::{Full, Slots, Stack};
use brisance_body as body;
use brisance_body::format::INTERIOR;
use brisance_clip::SurfaceTriangle;

use crate::{Interior, Piece, Solid, Vertex, vertex};

/// A triangle's material, and two numbers by which its source knows it. They are stored in order.
pub(super) type Entry = [u32; 3];

pub(super) trait Source {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full>;

    fn corners(&self, entry: Entry) -> Option<[[f32; 3]; 3]>;

    /// A number for each of a triangle's corners, and the patch that it is part of. Within a patch,
    /// corners with one number have one position, and with `looks` all else too.
    fn places(&self, [_, first, second]: Entry, _looks: bool) -> ([u32; 3], [u32; 2]) {
        ([0, 1, 2], [first, second])
    }

    /// Tells `visit` of a triangle's corners, with their attributes.
    fn each_vertex(&self, entry: Entry, interior: &Interior, visit: &mut dyn FnMut(&Vertex));
}

/// Set on the fragment of a cut triangle's entry, so that cuts sort last.
const CUT: u32 = 1 << 31;

/// An entry has the fragment within the piece, and the triangle's index there.
impl Source for Piece<'_> {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full> {
        for (fragment, number) in self.fragments().zip(0..) {
            for triangle in (0..fragment.triangles().len()).filter(|&at| self.shows(fragment, at)) {
                let cut = if fragment.contact(triangle).is_some() { CUT } else { 0 };
                let material = fragment.material(triangle).unwrap_or(INTERIOR);
                entries.push([material, cut | number, triangle as u32])?;
            }
        }
        Ok(())
    }

    fn corners(&self, [_, fragment, triangle]: Entry) -> Option<[[f32; 3]; 3]> {
        let fragment = self.fragment(fragment & !CUT)?;
        Some(fragment.corners(fragment.triangles().at(triangle)))
    }

    fn places(&self, [_, number, triangle]: Entry, looks: bool) -> ([u32; 3], [u32; 2]) {
        let Some(fragment) = self.fragment(number & !CUT) else { return Default::default() };
        let patch = match (looks, fragment.is_rough()) {
            (false, _) => [number & !CUT, 0],
            (true, false) => [number, fragment.island.sources.at(triangle)],
            (true, true) => [number, triangle],
        };
        (fragment.triangles().at(triangle), patch)
    }

    fn each_vertex(&self, entry: Entry, interior: &Interior, visit: &mut dyn FnMut(&Vertex)) {
        let [_, fragment, triangle] = entry;
        if let Some(fragment) = self.fragment(fragment & !CUT) {
            fragment.each_vertex(triangle as usize, interior, visit);
        }
    }
}

impl Source for Solid<'_> {
    fn list(&self, entries: &mut Stack<'_, Entry>) -> Result<(), Full> {
        let mut all = (0..).map_while(|index| Some((index, SurfaceTriangle::of(self, index)?)));
        all.try_for_each(|(index, surface)| entries.push([surface.material, 0, index]))
    }

    fn corners(&self, [.., triangle]: Entry) -> Option<[[f32; 3]; 3]> {
        self.triangle(triangle as usize)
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

    fn corners(&self, [.., triangle]: Entry) -> Option<[[f32; 3]; 3]> {
        self.mesh().corners(triangle)
    }

    fn each_vertex(&self, entry: Entry, _: &Interior, visit: &mut dyn FnMut(&Vertex)) {
        self.triangle_vertices(entry[2]).iter().flatten().for_each(visit);
    }
}
