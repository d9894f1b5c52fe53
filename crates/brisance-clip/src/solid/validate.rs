//! Checks stored bytes once, so that nothing later has to.

use brisance_arena::Slots;
use brisance_math::kd::Node;

use super::format::{CoarseBox, FIRST_USE, Sections, Vertex};
use super::tree;

/// Whether the sections are a closed mesh within the grid, with the right boxes.
pub fn is_sound(sections: &Sections<'_>, attribute_vertices: usize) -> bool {
    let mut attribute_corners = sections.attribute_corners.as_flattened().iter();
    sections.vertices.iter().all(Vertex::is_in_range)
        && is_numbered_by_first_use(sections)
        && is_closed(sections)
        && has_right_boxes(sections)
        && attribute_corners.all(|vertex| (vertex.get() as usize) < attribute_vertices)
        && sections.values.iter().all(|value| value.get().is_finite())
}

fn is_numbered_by_first_use(sections: &Sections<'_>) -> bool {
    let mut seen = 0;
    sections.corners.as_flattened().iter().all(|corner| {
        let is_new = corner.get() == seen | FIRST_USE;
        seen += u32::from(is_new);
        is_new || corner.get() < seen
    }) && seen == sections.vertices.count()
}

fn is_closed(sections: &Sections<'_>) -> bool {
    let edge = |name: u32| {
        let (triangle, corner) = (name as usize / 4, name as usize % 4);
        let vertex = |corner: usize| {
            Some(sections.corners.get(triangle)?.get(corner).copied()?.get() & !FIRST_USE)
        };
        let opposite = sections.opposites.get(triangle)?.get(corner)?.get();
        Some((vertex(corner)?, vertex((corner + 1) % 3)?, opposite))
    };
    (0..4 * sections.corners.count()).filter(|name| name % 4 < 3).all(|name| {
        edge(name).is_some_and(|(from, to, opposite)| {
            from != to && edge(opposite) == Some((to, from, name))
        })
    })
}

fn has_right_boxes(sections: &Sections<'_>) -> bool {
    let boxes = sections.boxes;
    let is_at = |slot: u32, bounds: &CoarseBox| boxes.get(slot as usize) == Some(bounds);
    let mut right = true;
    for (leaf, slot) in sections.corners.chunks(tree::LEAF as usize).zip((0..).map(|leaf| 2 * leaf))
    {
        right &= is_at(slot, &tree::leaf_box(leaf, sections.vertices));
    }
    Node::bottom_up(sections.corners.count().div_ceil(tree::LEAF), &mut |parent, left, other| {
        right &= is_at(parent, &tree::parent_box(boxes, [left, other]));
    });
    right
}
