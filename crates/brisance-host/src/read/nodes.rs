//! Choosing the meshes to take from a tree of nodes, as glTF and FBX have.

use std::collections::HashMap;

use super::reading::Reading;
use super::undrawn::{Undrawn, level_of_detail};
use super::{Error, ErrorKind, MAX_NODE_DEPTH};
use crate::model::Branch;

pub(super) struct Node<'a> {
    pub name: Option<&'a str>,
    pub parent: Option<usize>,
    pub mesh: Option<Mesh<'a>>,
    /// Whether the scene lists it. Its descendants are then in the scene too.
    pub is_in_scene: bool,
    /// What the file says of it, other than by its name.
    pub undrawn: Option<Undrawn>,
}

#[derive(Clone, Copy)]
pub(super) struct Mesh<'a> {
    pub name: Option<&'a str>,
    pub has_triangles: bool,
}

/// A node whose mesh is taken.
pub(super) struct Taken {
    pub node: usize,
    /// Its own [`Branch`] if it has a name, or else that of the nearest one above it.
    pub branch: Option<usize>,
}

impl<'a> Node<'a> {
    /// Its name, then its mesh's.
    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.name.into_iter().chain(self.mesh.and_then(|mesh| mesh.name))
    }

    fn shown_name(&self) -> &'a str {
        self.names().next().unwrap_or_default()
    }

    fn has_triangles(&self) -> bool {
        self.mesh.is_some_and(|mesh| mesh.has_triangles)
    }
}

pub(super) struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Every node, with parents before their children.
    pub order: Vec<usize>,
}

impl<'a> Tree<'a> {
    /// The nodes with a mesh that are asked for and drawn, in order.
    pub(super) fn take(&self, reading: &mut Reading) -> Vec<Taken> {
        let holds_triangles = self.holders();
        let branches = self.note_names(&holds_triangles, reading);
        let is_chosen = self.choose(&holds_triangles, reading);
        let undrawn = self.undrawn(&is_chosen, reading);
        let mut taken = Vec::new();
        for &node in &self.order {
            let skips = |(why, name)| reading.skips(name, why);
            if is_chosen[node]
                && self.nodes[node].mesh.is_some()
                && !undrawn[node].is_some_and(skips)
            {
                taken.push(Taken { node, branch: branches[node] });
            }
        }
        taken
    }

    /// Which nodes have triangles, in themselves or below.
    fn holders(&self) -> Vec<bool> {
        let mut holds: Vec<bool> = self.nodes.iter().map(Node::has_triangles).collect();
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                holds[parent] |= holds[node];
            }
        }
        holds
    }

    fn note_names(&self, holds_triangles: &[bool], reading: &mut Reading) -> Vec<Option<usize>> {
        let mut branches = vec![None; self.nodes.len()];
        for &index in self.order.iter().filter(|&&node| holds_triangles[node]) {
            let name = self.nodes[index].shown_name();
            reading.note_node(name);
            let parent = self.nodes[index].parent.and_then(|parent| branches[parent]);
            let own =
                reading.node_index(name).map(|node| reading.note_branch(Branch { node, parent }));
            branches[index] = own.or(parent);
        }
        branches
    }

    /// Which nodes pass a test, or have an ancestor that does.
    fn branches(&self, test: impl Fn(&Node) -> bool) -> Vec<bool> {
        let mut marks: Vec<bool> = self.nodes.iter().map(test).collect();
        for &node in &self.order {
            marks[node] |= self.nodes[node].parent.is_some_and(|parent| marks[parent]);
        }
        marks
    }

    /// The nodes of the scene; or the wanted ones and their descendants, from that scene if it has
    /// any and from the whole file if not.
    fn choose(&self, holds_triangles: &[bool], reading: &mut Reading) -> Vec<bool> {
        let is_in_scene = self.branches(|node| node.is_in_scene);
        if reading.wanted_nodes().is_empty() {
            if self
                .nodes
                .iter()
                .zip(&is_in_scene)
                .any(|(node, is_in)| node.has_triangles() && !is_in)
            {
                reading.note_loss("meshes outside the default scene");
            }
            return is_in_scene;
        }
        let mut is_chosen = vec![false; self.nodes.len()];
        for wanted in reading.wanted_nodes() {
            let mut is_named = self.branches(|node| node.shown_name() == wanted);
            if !is_named.contains(&true) {
                is_named = self.branches(|node| node.names().any(|name| name == wanted));
            }
            let named = || self.order.iter().copied().filter(|&node| is_named[node]);
            let is_shown = named().any(|node| is_in_scene[node]);
            for node in named().filter(|&node| is_in_scene[node] || !is_shown) {
                is_chosen[node] = true;
                if holds_triangles[node] {
                    reading.note_node(wanted);
                }
            }
        }
        is_chosen
    }

    /// Why each chosen node is not drawn, with the name that shows it.
    fn undrawn(&self, is_chosen: &[bool], reading: &Reading) -> Vec<Option<(Undrawn, &'a str)>> {
        let chosen = || self.order.iter().copied().filter(|&node| is_chosen[node]);
        let mut finest = HashMap::new();
        for (stem, level) in chosen().filter_map(|k| level_of_detail(self.nodes[k].shown_name())) {
            let least = finest.entry(stem).or_insert(level);
            *least = level.min(*least);
        }
        let mut undrawn: Vec<Option<(Undrawn, &str)>> = vec![None; self.nodes.len()];
        for index in chosen() {
            let node = &self.nodes[index];
            if node.names().any(|name| reading.is_wanted(name)) {
                continue;
            }
            let name = node.shown_name();
            let is_coarser =
                level_of_detail(name).is_some_and(|(stem, level)| level > finest[stem]);
            let own = node.undrawn.or(is_coarser.then_some(Undrawn::LowerDetail));
            let above = node.parent.and_then(|parent| undrawn[parent]);
            undrawn[index] = (above.filter(|(why, _)| why.is_inherited()))
                .or(own.map(|why| (why, name)))
                .or_else(|| node.names().find_map(|name| Some((Undrawn::by_name(name)?, name))));
        }
        undrawn
    }
}

pub(super) fn too_deep() -> Error {
    let message = format!("its node depth passes the limit of {MAX_NODE_DEPTH}; flatten the scene");
    Error::new(ErrorKind::TooLarge, message)
}
