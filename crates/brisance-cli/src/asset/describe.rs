//! What an asset holds, for `inspect` and for the summary of `bake`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use brisance::body::{Asset, Attribute, Body};
use serde_json::json;

use super::file;
use crate::console::counted;
use crate::facts::{self, shortest};

/// The description of the asset at `path`, as text or JSON.
pub fn describe(path: &Path, as_json: bool) -> Result<String> {
    let mut bytes = Vec::new();
    let facts = Facts::of(file::open(path, &mut bytes)?)?;
    Ok(if as_json { facts.json() } else { facts.text(path) })
}

pub(super) struct Facts<'a> {
    asset: Asset<'a>,
    pub anchored: usize,
    /// The groups of an unbroken body, and how many of them nothing anchors.
    pub groups: usize,
    pub loose_groups: usize,
    triangles: u64,
    hull_count: usize,
    hull_vertices: usize,
    pub overlapping_hulls: usize,
    volume: f32,
    mass: f32,
}

impl<'a> Facts<'a> {
    pub fn of(asset: Asset<'a>) -> Result<Self> {
        let mut state = vec![0; Body::state_bytes(&asset)];
        let body = Body::new(asset, &mut state)?;
        let masses = || asset.fragments().map(|fragment| fragment.mass());
        let hulls = || asset.fragments().flat_map(|fragment| fragment.hulls());
        let wholes = asset.fragments().map(|fragment| fragment.hull());
        Ok(Self {
            asset,
            anchored: asset.fragments().filter(|fragment| fragment.is_anchored()).count(),
            groups: body.groups().count(),
            loose_groups: body.groups().filter(|group| !group.is_anchored()).count(),
            triangles: asset.fragments().map(|at| u64::from(at.mesh().triangle_count())).sum(),
            hull_count: hulls().count(),
            hull_vertices: hulls()
                .chain(wholes)
                .map(|hull| hull.vertices().len())
                .max()
                .unwrap_or_default(),
            overlapping_hulls: hulls().filter(|hull| hull.may_overlap()).count(),
            volume: masses().map(|mass| f64::from(mass.volume())).sum::<f64>() as f32,
            mass: masses().map(|mass| f64::from(mass.mass())).sum::<f64>() as f32,
        })
    }

    fn attributes(&self) -> Vec<String> {
        let all: Vec<_> = self.asset.layout().attributes().collect();
        let present = [Attribute::Normal, Attribute::Tangent, Attribute::Colour];
        let uv_sets = all.iter().filter(|attribute| matches!(attribute, Attribute::Uv(_))).count();
        facts::attribute_names(present.map(|attribute| all.contains(&attribute)), uv_sets)
    }

    fn chunk_counts(&self) -> Vec<u32> {
        let chunks = |level| (0..).map_while(move |fragment| self.asset.chunk(fragment, level));
        (0..self.asset.levels())
            .map(|level| chunks(level).collect::<BTreeSet<_>>().len() as u32)
            .collect()
    }

    /// Each once, rising.
    fn own_strengths(&self) -> Vec<f32> {
        let own =
            (0..self.asset.fragment_count()).filter_map(|index| self.asset.strength_of(index));
        own.map(f32::to_bits).collect::<BTreeSet<_>>().into_iter().map(f32::from_bits).collect()
    }

    pub fn text(&self, path: &Path) -> String {
        let Self { asset, anchored, triangles, hull_vertices, volume, mass, .. } = self;
        let (bounds, layout) = (asset.bounds(), asset.layout());
        let mut lines = vec![
            format!(
                "{}: an asset of {} and {}, {} bytes",
                path.display(),
                counted(asset.fragment_count() as usize, "fragment"),
                counted(asset.bond_count() as usize, "bond"),
                asset.as_bytes().len()
            ),
            format!(
                "  body       {}, {anchored} of the fragments anchored, {} bytes of state",
                counted(self.groups, "group"),
                Body::state_bytes(asset)
            ),
            format!("  bounds     {:?} to {:?}", bounds.min.to_array(), bounds.max.to_array()),
            format!("  mass       {mass}, of volume {volume} at density {}", asset.density()),
            format!(
                "  meshes     {triangles} triangles; {} in {} bytes a vertex{}",
                [vec!["positions".into()], self.attributes()].concat().join(", "),
                layout.stride(),
                if layout.is_compact() { " (compact)" } else { "" }
            ),
            format!("  hulls      {}, of up to {hull_vertices} vertices", self.hull_count),
        ];
        if asset.levels() > 0 {
            let chunks: Vec<_> = self.chunk_counts().iter().map(u32::to_string).collect();
            lines.push(format!("  levels     {} chunks", chunks.join(", then ")));
        }
        lines.extend(asset.strength().map(|pascals| format!("  strength   {pascals} Pa")));
        if let Some((least, most)) = self.own_strengths().first().zip(self.own_strengths().last()) {
            lines.push(format!(
                "  parts      with strengths of their own, from {least} to {most} Pa"
            ));
        }
        if asset.material_names().next().is_some() {
            lines.push(format!("  materials  {:?}", asset.material_names().collect::<Vec<_>>()));
        }
        lines.join("\n")
    }

    fn json(&self) -> String {
        let (asset, bounds) = (&self.asset, self.asset.bounds());
        let facts = json!({
            "kind": "asset",
            "bytes": asset.as_bytes().len(),
            "checksum": format!("{:08x}", asset.checksum()),
            "fragment_count": asset.fragment_count(),
            "bond_count": asset.bond_count(),
            "anchored_count": self.anchored,
            "chunk_counts": self.chunk_counts(),
            "whole_mesh": asset.whole_mesh().is_some(),
            "group_count": self.groups,
            "state_bytes": Body::state_bytes(asset),
            "bounds": facts::bounds([bounds.min.to_array(), bounds.max.to_array()], [0.0; 3]),
            "volume": shortest(self.volume),
            "mass": shortest(self.mass),
            "density": shortest(asset.density()),
            "strength": asset.strength().map(shortest),
            "part_strengths": self.own_strengths(),
            "triangles": self.triangles,
            "attributes": self.attributes(),
            "compact": asset.layout().is_compact(),
            "hull_count": self.hull_count,
            "hull_vertices": self.hull_vertices,
            "materials": asset.material_names().collect::<Vec<_>>(),
        });
        format!("{facts:#}")
    }
}
