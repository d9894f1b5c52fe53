//! Walking the tree of nodes to find which meshes stand where.

use gltf::json;
use serde_json::Value;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::primitive::{Builder, Pose, triangle_count};
use super::transform::Transform;
use super::{Document, entry};
use crate::model::Point;
use crate::read::error::check_counts;
use crate::read::reading::Reading;
use crate::read::{Error, ErrorKind, MAX_NODE_DEPTH};

/// The meshes to take. Their triangles are within the limit.
pub(super) struct Instances<'a> {
    document: &'a Document,
    /// A mesh, and the node that shows it, if the file has nodes.
    taken: Vec<(usize, Option<usize>)>,
    /// Each mesh's primitives that have triangles.
    primitives: Vec<Vec<&'a json::mesh::Primitive>>,
    world: Vec<Transform>,
    /// For each node, the index of its name or of the nearest one above it.
    name_indices: Vec<Option<usize>>,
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
            let message =
                format!("its node depth passes the limit of {MAX_NODE_DEPTH}; flatten the scene");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        order.push(node);
        pending.extend(children(node).rev().map(|child| (child, depth + 1)));
    }
    if order.len() < nodes.len() {
        return Err(Error::damaged("its nodes form a cycle: one is its own ancestor"));
    }
    Ok((order, parents))
}

fn extension<'a>(node: &'a json::Node, name: &str) -> &'a Value {
    let found = node.extensions.as_ref().and_then(|extensions| extensions.others.get(name));
    found.unwrap_or(&Value::Null)
}

/// The accessors of translation, rotation and scale, for a node that shows its mesh many times.
fn copy_accessors(node: &json::Node) -> [Option<usize>; 3] {
    let attributes = &extension(node, "EXT_mesh_gpu_instancing")["attributes"];
    ["TRANSLATION", "ROTATION", "SCALE"].map(|name| attributes[name].as_u64().map(|k| k as usize))
}

fn copy_count(document: &Document, node: &json::Node) -> Result<u64, Error> {
    let first = copy_accessors(node).into_iter().flatten().next();
    first.map_or(Ok(1), |index| Ok(entry(&document.accessors, index, "accessor")?.count.0))
}

pub(super) fn instances<'a>(
    document: &'a Document,
    transforms: &[Transform],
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
    let (order, parents) = hierarchy(document)?;
    let mut world = vec![Transform::IDENTITY; order.len()];
    // A far node may have a child that leads back, so the model's own place does not tell.
    let mut distances = vec![0.0; order.len()];
    let mut has_triangles = vec![false; order.len()];
    for &node in &order {
        let above = parents[node].map_or(Transform::IDENTITY, |parent| world[parent]);
        world[node] = above.after(&transforms[node]);
        let own = world[node].point(Point::ZERO).max_abs();
        distances[node] = parents[node].map_or(own, |parent| own.max(distances[parent]));
    }
    for &node in order.iter().rev() {
        if let Some(mesh) = document.nodes[node].mesh {
            has_triangles[node] |= *entry(&triangles, mesh.value(), "mesh")? > 0;
        }
        if let Some(parent) = parents[node] {
            has_triangles[parent] |= has_triangles[node];
        }
    }
    let mut name_indices = vec![None; order.len()];
    for &node in order.iter().filter(|&&node| has_triangles[node]) {
        let name = names(document, node).next().unwrap_or_default();
        reading.note_node(name);
        name_indices[node] = reading.node_index(name).or_else(|| name_indices[parents[node]?]);
    }

    let mut is_chosen = vec![false; order.len()];
    let wanted = reading.wanted_nodes().iter().map(|name| Some(name.as_str()));
    for name in wanted.chain(reading.wanted_nodes().is_empty().then_some(None)) {
        let chosen = choose(document, &order, &parents, name)?;
        if chosen.iter().any(|&node| has_triangles[node]) {
            reading.note_node(name.unwrap_or_default());
        }
        chosen.into_iter().for_each(|node| is_chosen[node] = true);
    }
    let mut taken = Vec::new();
    for &node in order.iter().filter(|&&node| is_chosen[node]) {
        let Some(mesh) = document.nodes[node].mesh else { continue };
        let is_asked_for = names(document, node).any(|name| reading.is_wanted(name));
        if is_asked_for || !names(document, node).any(|name| reading.skips_collision(name)) {
            taken.push((mesh.value(), Some(node)));
            reading.node_distance = reading.node_distance.max(distances[node]);
        }
    }
    if document.nodes.is_empty() {
        taken = (0..document.meshes.len()).map(|mesh| (mesh, None)).collect();
    }
    let mut total = 0_u64;
    for &(mesh, node) in &taken {
        let copies = node.map_or(Ok(1), |node| copy_count(document, &document.nodes[node]))?;
        total = total.saturating_add(triangles[mesh].saturating_mul(copies));
        let left_out = document.meshes[mesh].primitives.len() - primitives[mesh].len();
        reading.warn_of_lines_and_points(left_out);
    }
    check_counts(0, total)?;
    taken.retain(|&(mesh, _)| triangles[mesh] > 0);
    Ok(Instances { document, taken, primitives, world, name_indices })
}

/// A node's name, then its mesh's.
fn names(document: &Document, node: usize) -> impl Iterator<Item = &str> {
    let node = &document.nodes[node];
    let mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh.value())?.name.as_deref());
    node.name.as_deref().into_iter().chain(mesh)
}

/// The visible nodes of the default scene; or the wanted ones and their descendants, from that
/// scene if it has any and from the whole file if not.
fn choose(
    document: &Document,
    order: &[usize],
    parents: &[Option<usize>],
    wanted: Option<&str>,
) -> Result<Vec<usize>, Error> {
    let inherit = |marks: &mut [bool]| {
        for &node in order {
            marks[node] |= parents[node].is_some_and(|parent| marks[parent]);
        }
    };
    let mut in_scene = vec![document.scenes.is_empty(); order.len()];
    if !document.scenes.is_empty() {
        for &root in &entry(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes {
            entry(&document.nodes, root, "node")?;
            in_scene[root] = true;
        }
    }
    inherit(&mut in_scene);
    let marked = |test: &dyn Fn(usize) -> bool| {
        let mut marks: Vec<bool> = (0..order.len()).map(test).collect();
        inherit(&mut marks);
        marks
    };
    let those = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
        order.iter().copied().filter(|&node| test(node)).collect()
    };
    let Some(wanted) = wanted else {
        let hides =
            |node| extension(&document.nodes[node], "KHR_node_visibility")["visible"] == false;
        let hidden = marked(&hides);
        return Ok(those(&|node| in_scene[node] && !hidden[node]));
    };
    let mut named = marked(&|node| names(document, node).next() == Some(wanted));
    if !named.contains(&true) {
        named = marked(&|node| names(document, node).any(|name| name == wanted));
    }
    let shown = those(&|node| named[node] && in_scene[node]);
    Ok(if shown.is_empty() { those(&|node| named[node]) } else { shown })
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
        for &(mesh, index) in &self.taken {
            let nowhere = json::Node::default();
            let node = index.map_or(&nowhere, |index| &document.nodes[index]);
            let world = index.map_or(Transform::IDENTITY, |index| self.world[index]);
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
                    builder.add(primitive, &pose, reading)?;
                }
            }
            let name = index.and_then(|index| self.name_indices[index]);
            reading.note_triangles(name, builder.triangle_count());
        }
        Ok(())
    }
}
