//! From a model and its makeup to closed parts, each with a material for its cuts.

use std::ops::Range;

use super::part::CutMaterial;
use super::prepared::Prepared;
use super::{Error, INTERIOR};
use crate::makeup::linings::{self, Lining};
use crate::makeup::{Cuts, Kind, Makeup};
use crate::model::{Material, Model};
use crate::repair::{Account, Diagnosis, Repair, parts};

/// What keeps triangles out of one part.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class {
    pub kind: Option<Kind>,
    /// The material, if it is a transparent one, or the first of several that are joined.
    glass: Option<u32>,
}

/// A part before it is prepared.
pub(super) struct Draft {
    pub class: Class,
    pub name: Option<String>,
    pub triangles: Range<usize>,
}

/// What [`make_parts`] makes.
pub(super) struct Parts {
    pub drafts: Vec<Draft>,
    pub account: Option<Account>,
    /// The whole, if it was prepared to see that it is clean.
    pub prepared: Option<Prepared>,
}

/// The classes, and the index of each triangle's. With one class, there may be no indices.
pub(super) fn classify(
    model: &Model,
    makeup: &Makeup,
    transparent: &[Option<Lining>],
    may_repair: bool,
) -> Result<(Vec<Class>, Vec<u32>), Error> {
    const OPAQUE: u32 = u32::MAX;
    let has_glass = transparent.iter().any(Option::is_some);
    if !has_glass && !makeup.is_given() {
        return Ok((vec![Class { kind: None, glass: None }], Vec::new()));
    }
    let kinds = makeup.kinds(model)?;
    let mut glass = vec![OPAQUE; kinds.len()];
    if has_glass {
        let ids = glass.iter_mut().zip(&model.surface.material_ids);
        ids.filter(|(_, id)| transparent.get(**id as usize).is_some_and(Option::is_some))
            .for_each(|(glass, &id)| *glass = id);
        parts::unite_labels(&model.surface, &mut glass, transparent.len())?;
        parts::level_shells(&model.surface, &mut glass, may_repair)?;
    }
    let mut classes = Vec::new();
    let label = |(kind, glass): (Option<Kind>, u32)| {
        let class = Class { kind, glass: (glass != OPAQUE).then_some(glass) };
        classes.iter().position(|&known| known == class).unwrap_or_else(|| {
            classes.push(class);
            classes.len() - 1
        }) as u32
    };
    let labels = kinds.into_iter().zip(glass).map(label).collect();
    Ok((classes, labels))
}

/// Replaces the model's surface by its closed parts, end to end.
pub(super) fn make_parts(
    model: &mut Model,
    makeup: &Makeup,
    (classes, labels): (&[Class], &[u32]),
    repair: Option<&Repair>,
) -> Result<Parts, Error> {
    let rule = |class: &Class| parts::Rule {
        is_apart: makeup.is_apart(class.kind),
        may_fill: makeup.is_given() && class.glass.is_none(),
    };
    let rules: Vec<_> = classes.iter().map(rule).collect();
    let is_one = matches!(rules[..], [parts::Rule { is_apart: false, .. }]);
    let may_stay = is_one && repair.is_none_or(Repair::keeps_clean_surfaces);
    let prepared = may_stay.then(|| Prepared::if_plainly_clean(&model.surface)).flatten();
    if prepared.is_none() && repair.is_none() && (is_one || !makeup.is_given()) {
        Diagnosis::of_model(model)?.require_clean()?;
    }
    if is_one {
        let mut account = None;
        if let Some(repair) = repair.filter(|_| prepared.is_none()) {
            let repaired = repair.run_in(std::mem::take(&mut model.surface), model)?;
            model.surface = repaired.surface;
            account = Some(repaired.account);
        }
        let triangles = 0..model.surface.triangles.len();
        let drafts = vec![Draft { class: classes[0], name: None, triangles }];
        return Ok(Parts { drafts, account, prepared });
    }
    let (repaired, found) = parts::repair(model, (labels, &rules), repair)?;
    let draft = |parts::Found { triangles, source }| {
        let id = model.surface.material_ids.get(source);
        let material = id.and_then(|&id| model.palette.materials.get(id as usize));
        let name = model.node_of(source).or(material.map(|material| &*material.name));
        Draft { class: classes[labels[source] as usize], name: name.map(str::to_owned), triangles }
    };
    let drafts = found.into_iter().map(draft).collect();
    model.surface = repaired.surface;
    Ok(Parts { drafts, account: Some(repaired.account), prepared })
}

/// Adds the materials of cut faces to the palette. Gives each part's, and each triangle's swatch.
pub(super) fn line(
    model: &mut Model,
    cuts: Cuts,
    drafts: &[Draft],
    transparent: &[Option<Lining>],
) -> (Vec<CutMaterial>, Vec<u32>) {
    let lining = |draft: &Draft| {
        let of_kind = draft.class.kind.filter(|_| cuts == Cuts::OfKind).map(Lining::Of);
        draft.class.glass.and_then(|id| transparent[id as usize]).or(of_kind)
    };
    let is_cut = |draft: &&Draft| draft.class.kind != Some(Kind::Unbreakable);
    let linings: Vec<_> = drafts.iter().filter(is_cut).map(lining).collect();
    let has_swatches = cuts == Cuts::OfSurface && linings.contains(&None);
    if model.palette.materials.is_empty() && (has_swatches || linings.iter().any(Option::is_some)) {
        model.palette.materials.push(Material::exterior(!model.surface.colours.is_empty()));
        model.surface.material_ids = vec![0; model.surface.triangles.len()];
    }
    let (swatches, nearest) =
        if has_swatches { linings::swatches(model) } else { Default::default() };

    // Where no cut is plain, the first opaque look takes the plain one's name, or else the first.
    let all = linings.iter().flatten().copied();
    let is_opaque = |lining: &Lining| !matches!(lining, Lining::Glass { .. });
    let main = swatches.first().copied().or(all.clone().find(is_opaque)).or(all.clone().next());
    let main = main.filter(|_| has_swatches || !linings.contains(&None));
    let mut add = |lining: Lining| lining.add_to(&mut model.palette, Some(lining) == main);
    let ids: Vec<u32> = swatches.into_iter().map(&mut add).collect();
    let cut_material = |draft| match lining(draft) {
        _ if !is_cut(&draft) => CutMaterial::Id(INTERIOR),
        Some(lining) => CutMaterial::Id(add(lining)),
        None if has_swatches => CutMaterial::OfSurface,
        None => CutMaterial::Id(INTERIOR),
    };
    let of_parts = drafts.iter().map(cut_material).collect();
    (of_parts, nearest.into_iter().map(|index| ids[usize::from(index)]).collect())
}
