//! What a model is made of, and whether its parts stay apart.
//!
//! ```
//! use brisance_host::job::{Cracks, Job, Subject};
//! use brisance_host::makeup::{Kind, Makeup};
//! use brisance_host::model::{Model, Surface};
//! use brisance_host::repair::Repair;
//!
//! # let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! # let triangles = vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
//! # let model = Model::new("jug", Surface::new(corners, triangles));
//! let makeup = Makeup::new().made_of(Kind::Ceramic);
//! let subject = Subject::made_of(model, Some(&Repair::new()), &makeup, &|_| ())?;
//! let mut cracks = Cracks::default();
//! cracks.cells = Some(12);
//! let pieces = Job::new().follow(&subject, &cracks.plan(&subject)?)?;
//! assert_eq!(pieces.count(), 12);
//! assert_eq!(pieces.list()[0].part().and_then(|part| part.density()), Some(2300.0));
//! # Ok::<(), brisance_host::job::Error>(())
//! ```

mod kind;
pub(crate) mod linings;

pub use kind::Kind;

use crate::model::Model;

/// What a model is made of. By default it is one solid of nothing in particular, but that each
/// transparent material stays apart from the rest and has transparent cuts.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Makeup {
    kind: Option<Kind>,
    named: Vec<(String, Kind)>,
    pub(crate) parts: bool,
    pub(crate) cuts: Cuts,
    density: Option<f64>,
    strength: Option<f64>,
}

/// Where opaque cut faces get their colour. Transparent ones take that of their material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cuts {
    /// From the part's kind, if it has one.
    #[default]
    OfKind,
    /// From the colour that most of the piece's own surface has, of up to 24 in the model.
    OfSurface,
    /// From whatever writes or draws them.
    Plain,
}

/// A name is that of no node and no material.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the model has no node or material {name:?} with faces; {}", choices(known))]
#[non_exhaustive]
pub struct UnknownName {
    /// What was asked for.
    pub name: String,
    /// The [`Model::part_names`].
    pub known: Vec<String>,
}

fn choices(known: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = known.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    match known.len() {
        0 => "it names none".into(),
        1..=SHOWN => format!("it has {}", shown.join(", ")),
        count => format!("it has {} and {} more", shown.join(", "), count - SHOWN),
    }
}

impl Makeup {
    /// That of water, for a part that has no kind beside one that has.
    const USUAL_DENSITY: f64 = 1000.0;

    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// The kind of all that is not [`named`](Self::named).
    pub fn made_of(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// The kind of the faces whose node or material has one of the [`Model::part_names`]. Where two
    /// names apply, the later one holds. Faces with neither take the kind of the nearest node above
    /// them that has one.
    pub fn named(mut self, name: impl Into<String>, kind: Kind) -> Self {
        self.named.push((name.into(), kind));
        self
    }

    /// Keeps each of the model's own parts apart, as wood, glass and brick are anyway. Each is one
    /// piece unless there are cells to share out, or a grain is asked for.
    pub fn parts(self, parts: bool) -> Self {
        Self { parts, ..self }
    }

    /// Where cut faces get their colour.
    pub fn cuts(self, cuts: Cuts) -> Self {
        Self { cuts, ..self }
    }

    /// The mass of a unit of volume of every part, whatever its kind.
    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }

    /// The tension in pascals that breaks every part, whatever its kind.
    pub fn strength(self, pascals: f64) -> Self {
        Self { strength: Some(pascals), ..self }
    }

    /// Whether it asks for parts or for a kind, so that each part gets sites of its own.
    pub(crate) fn is_given(&self) -> bool {
        self.parts || self.has_kinds()
    }

    fn has_kinds(&self) -> bool {
        self.kind.is_some() || !self.named.is_empty()
    }

    pub(crate) fn is_apart(&self, kind: Option<Kind>) -> bool {
        let has_parts = kind.is_some_and(|kind| kind.traits().has_parts);
        has_parts || self.parts && kind != Some(Kind::Unbreakable)
    }

    pub(crate) fn density_of(&self, kind: Option<Kind>) -> Option<f64> {
        let usual = self.has_kinds().then_some(Self::USUAL_DENSITY);
        self.density.or(kind.map(|kind| kind.traits().density)).or(usual)
    }

    pub(crate) fn strength_of(&self, kind: Option<Kind>) -> Option<f64> {
        self.strength.or(kind.map(|kind| kind.traits().strength))
    }

    /// The kind of each triangle.
    pub(crate) fn kinds(&self, model: &Model) -> Result<Vec<Option<Kind>>, UnknownName> {
        let known = model.part_names();
        if let Some((name, _)) = self.named.iter().find(|(name, _)| !known.contains(&&**name)) {
            let known = known.into_iter().map(str::to_owned).collect();
            return Err(UnknownName { name: name.clone(), known });
        }
        let latest = |name: &String| self.named.iter().rposition(|(given, _)| given == name);
        let of_nodes: Vec<_> = model.nodes.iter().map(latest).collect();
        let of_materials: Vec<_> =
            model.palette.materials.iter().map(|it| latest(&it.name)).collect();
        let mut of_branches: Vec<Option<usize>> = Vec::new();
        for branch in &model.branches {
            let of_node = of_nodes.get(branch.node).copied().flatten();
            of_branches.push(of_node.or_else(|| of_branches[branch.parent?]));
        }
        let kind = |triangle: usize| {
            let of_node = model.node_index(triangle).and_then(|node| *of_nodes.get(node)?);
            let id = model.surface.material_ids.get(triangle);
            let of_material = id.and_then(|&id| *of_materials.get(id as usize)?);
            let inherited = || of_branches[model.node_run(triangle)?.branch?];
            of_node
                .max(of_material)
                .or_else(inherited)
                .map(|place| self.named[place].1)
                .or(self.kind)
        };
        Ok((0..model.surface.triangles.len()).map(kind).collect())
    }
}
