//! Walking the tree of nodes to find which meshes stand where.

use gltf::json;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::extensions::{INSTANCING, VISIBILITY, on_node};
use super::primitive::{Builder, Pose, triangle_count};
use super::{Document, entry, losses};
use crate::model::Point;
use crate::read::error::check_counts;
use crate::read::nodes::{Mesh, Node, Taken, Tree, too_deep};
use crate::read::reading::Reading;
use crate::read::transform::Transform;
use crate::read::undrawn::Undrawn;
use crate::read::{Error, MAX_NODE_DEPTH};

/// The meshes to take. Their triangles are within the limit.
pub(super) struct Instances<'a> {
    document: &'a Document,
    /// A mesh, and the node that shows it.
    taken: Vec<(usize, Taken)>,
    /// Each mesh's primitives that have triangles.
    primitives: Vec<Vec<&'a json::mesh::Primitive>>,
    world: Vec<Transform>,
}

/// The nodes with every parent before its children, and each node's parent.
fn hierarchy(document: &Document) -> Result<(Vec<usize>, Vec<Option<usize>>), Error> {
    let nodes = &document.nodes;
    let children = |node: usize| nodes[node].children.iter().flatten().map(|child| child.value());
    let mut parents = vec![None; nodes.len()];
    for node in 0..nodes.len() {
        for child in children(node) {
            entry(nodes, child, "node")?;
            if parents[child].replace(node).is_some() {
                return Err(Error::damaged(format!(
                    "node {child} is a child twice over, so the nodes form a cycle or share a \
                     branch where they must form a tree"
                )));
            }
        }
    }
    let mut order = Vec::with_capacity(nodes.len());
    let roots = (0..nodes.len()).rev().filter(|&node| parents[node].is_none());
    let mut pending: Vec<(usize, usize)> = roots.map(|root| (root, 1)).collect();
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_NODE_DEPTH {
            return Err(too_deep());
        }
        order.push(node);
        pending.extend(children(node).rev().map(|child| (child, depth + 1)));
    }
    if order.len() < nodes.len() {
        return Err(Error::damaged("its nodes form a cycle: one is its own ancestor"));
    }
    Ok((order, parents))
}

fn tree<'a>(document: &'a Document, triangles: &[u64]) -> Result<Tree<'a>, Error> {
    let (order, parents) = hierarchy(document)?;
    let mut nodes = Vec::with_capacity(order.len());
    for (node, parent) in document.nodes.iter().zip(parents) {
        let mesh = node.mesh.map(|index| {
            let name = entry(&document.meshes, index.value(), "mesh")?.name.as_deref();
            Ok(Mesh { name, has_triangles: triangles[index.value()] > 0 })
        });
        nodes.push(Node {
            name: node.name.as_deref(),
            parent,
            mesh: mesh.transpose()?,
            is_in_scene: document.scenes.is_empty(),
            undrawn: (on_node(node, VISIBILITY)["visible"] == false).then_some(Undrawn::Hidden),
        });
    }
    if !document.scenes.is_empty() {
        for &root in &entry(&document.scenes, document.scene, "scene")?.nodes {
            entry(&nodes, root, "node")?;
            nodes[root].is_in_scene = true;
        }
    }
    Ok(Tree { nodes, order })
}

/// The accessors of translation, rotation and scale, for a node that shows its mesh many times.
fn copy_accessors(node: &json::Node) -> [Option<usize>; 3] {
    let attributes = &on_node(node, INSTANCING)["attributes"];
    ["TRANSLATION", "ROTATION", "SCALE"].map(|name| attributes[name].as_u64().map(|k| k as usize))
}

fn copy_count(document: &Document, node: &json::Node) -> Result<u64, Error> {
    let first = copy_accessors(node).into_iter().flatten().next();
    first.map_or(Ok(1), |index| Ok(entry(&document.accessors, index, "accessor")?.count.0))
}

pub(super) fn instances<'a>(
    document: &'a Document,
    reading: &mut Reading,
) -> Result<Instances<'a>, Error> {
    let (mut primitives, mut triangles) = (Vec::new(), Vec::new());
    for mesh in &document.meshes {
        let (mut kept, mut sum) = (Vec::new(), 0_u64);
        for primitive in &mesh.primitives {
            let count = triangle_count(document, primitive)?;
            kept.extend((count > 0).then_some(primitive));
            sum = sum.saturating_add(count);
        }
        primitives.push(kept);
        triangles.push(sum);
    }
    let tree = tree(document, &triangles)?;
    let mut world = vec![Transform::IDENTITY; tree.nodes.len()];
    // A far node may have a child that leads back, so the model's own place does not tell.
    let mut distances = vec![0.0; tree.nodes.len()];
    for &node in &tree.order {
        let parent = tree.nodes[node].parent;
        let above = parent.map_or(Transform::IDENTITY, |parent| world[parent]);
        world[node] = above.after(&document.placements[node].transform(reading.frame));
        let own = world[node].point(Point::ZERO).max_abs();
        distances[node] = parent.map_or(own, |parent| own.max(distances[parent]));
    }

    let mut taken = Vec::new();
    let mut total = 0_u64;
    for shown in tree.take(reading) {
        let node = &document.nodes[shown.node];
        let Some(mesh) = node.mesh.map(|mesh| mesh.value()) else { continue };
        reading.node_distance = reading.node_distance.max(distances[shown.node]);
        total = total.saturating_add(triangles[mesh].saturating_mul(copy_count(document, node)?));
        let left_out = document.meshes[mesh].primitives.len() - primitives[mesh].len();
        reading.warn_of_lines_and_points(left_out);
        taken.extend((triangles[mesh] > 0).then_some((mesh, shown)));
    }
    check_counts(0, total)?;
    losses::note_in_nodes(document, &tree, taken.iter().map(|(_, shown)| shown.node), reading);
    Ok(Instances { document, taken, primitives, world })
}

impl Instances<'_> {
    pub(super) fn build(
        &self,
        builder: &mut Builder,
        buffers: &Buffers,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let document = self.document;
        let open = |index, width| Accessor::open(document, buffers, index, width);
        for &(mesh, Taken { node, branch }) in &self.taken {
            let world = self.world[node];
            let node = &document.nodes[node];
            let weights = node.weights.as_ref().or(document.meshes[mesh].weights.as_ref());
            let skin = node.skin.map(|skin| entry(&document.skins, skin.value(), "skin"));
            let skin = skin.transpose()?;
            let binds = skin.and_then(|skin| skin.inverse_bind_matrices);
            let binds = binds.map(|index| open(index.value(), 16)).transpose()?;
            let joint = |joint: usize| {
                let node = entry(skin.map_or(&[], |skin| &skin.joints), joint, "joint")?;
                let bind = binds.as_ref().map(|binds| Transform::of_matrix(binds.get(joint)));
                Ok(entry(&self.world, node.value(), "node")?
                    .after(&bind.unwrap_or(Transform::IDENTITY)))
            };
            let [translations, rotations, scales] =
                copy_accessors(node).map(|index| index.map(|index| open(index, 3)).transpose());
            let (translations, rotations, scales) = (translations?, rotations?, scales?);
            for copy in 0..copy_count(document, node)? as usize {
                let placed = Transform::of_parts(
                    translations.as_ref().map_or([0.0; 3], |list| list.get(copy)),
                    rotations.as_ref().map_or([0.0; 4], |list| list.get(copy)),
                    scales.as_ref().map_or([1.0; 3], |list| list.get(copy)),
                );
                let pose = Pose {
                    transform: world.after(&placed),
                    morph_weights: weights.map_or(&[], Vec::as_slice),
                    joint: skin.is_some().then_some(&joint),
                };
                for primitive in &self.primitives[mesh] {
                    builder.add(primitive, &pose)?;
                }
            }
            reading.note_triangles_in(branch, builder.assembly.triangle_count());
        }
        Ok(())
    }
}
