//! A body that owns its bytes, and what can be asked of it.

use brisance::body::{Asset, Body, Change, Error, Group};
use brisance_web::{Handles, Reply, Request, Result};

use crate::surface::Visible;

/// A new body's pool has this, and half as much as its asset. It grows when it must.
const FIRST_POOL_BYTES: usize = 1 << 16;

self_cell::self_cell! {
    /// Opening checks every byte, so it is done once.
    struct OpenAsset {
        owner: Vec<u8>,
        #[covariant]
        dependent: Asset,
    }
}

pub struct LiveBody {
    asset: OpenAsset,
    /// The state, and then the pool.
    memory: Vec<u8>,
    /// What its shots have needed so far.
    pub workspace_bytes: usize,
    /// The gravity for which the solver last worked out a strength, and that strength.
    pub default_strength: Option<([f32; 3], f32)>,
    /// By the fragments' indices.
    pub visible: Vec<Visible>,
}

impl LiveBody {
    pub fn body(&mut self) -> Result<Body<'_>> {
        Ok(Body::attach(*self.asset.borrow_dependent(), &mut self.memory)?)
    }

    pub fn memory_bytes(&self) -> usize {
        self.memory.len()
    }

    pub fn saved(&mut self) -> Result<Vec<u8>> {
        let body = self.body()?;
        Ok(body.save(&mut vec![0; body.view().saved_bytes()])?.to_vec())
    }

    /// Takes up a saved state in `bytes` of new memory, or as much more as it needs.
    pub fn restore(&mut self, saved: &[u8], mut bytes: usize) -> Result<()> {
        loop {
            let mut memory = vec![0; bytes];
            let mut body = Body::with_pool(*self.asset.borrow_dependent(), &mut memory)?;
            match body.restore(saved) {
                Err(Error::BufferTooSmall { needed, .. }) if needed > bytes => bytes = needed,
                restored => {
                    restored?;
                    while body.split().is_some() {}
                    self.memory = memory;
                    return Ok(());
                }
            }
        }
    }
}

pub fn open(
    bodies: &mut Handles<LiveBody>,
    mut request: Request<'_>,
    reply: &mut Reply,
) -> Result<()> {
    let bytes = request.need("asset", Request::bytes)?.to_vec();
    let asset = OpenAsset::try_new(bytes, |bytes| Asset::open(bytes))?;
    let opened = *asset.borrow_dependent();
    reply.bounds("bounds", opened.bounds());
    reply.texts("materialNames", opened.material_names());
    let pool = FIRST_POOL_BYTES + opened.as_bytes().len() / 2;
    let mut memory = vec![0; Body::state_bytes(&opened) + pool];
    let mut body = Body::with_pool(opened, &mut memory)?;
    while body.split().is_some() {}
    let live = LiveBody {
        asset,
        memory,
        workspace_bytes: 1 << 20,
        default_strength: None,
        visible: Vec::new(),
    };
    reply.number("handle", bodies.add(live));
    Ok(())
}

/// The group that a request names by any of its fragments.
pub fn group_of<'a>(body: &'a Body<'_>, request: &mut Request<'_>) -> Result<Group<'a>> {
    Ok(body.group(request.need("group", Request::count)?).ok_or("there is no such group")?)
}

fn put_group(reply: &mut Reply, group: Group<'_>) {
    reply.number("id", group.id());
    reply.number("parent", group.parent());
    reply.flag("anchored", group.is_anchored());
    reply.words("fragments", &group.fragments().collect::<Vec<_>>());
    let mass = group.mass();
    reply.number("mass", mass.mass());
    reply.number("volume", mass.volume());
    reply.numbers("centroid", mass.centroid());
    reply.matrix("inertia", mass.inertia());
}

/// Splits the body, and writes the groups that are new, or whose fragments a shot has replaced.
pub fn put_changes(reply: &mut Reply, body: &mut Body<'_>) {
    let mut came = Vec::new();
    for change in body.changes() {
        if let Change::Came(fragment) = change {
            came.push(fragment);
        }
    }
    reply.words("newFragments", &came);
    reply.list("groups", |list| {
        let mut told = Vec::new();
        while let Some(group) = body.split() {
            told.push(group.id());
            list.record("", |record| put_group(record, group));
        }
        for group in came.iter().filter_map(|&fragment| body.group(fragment)) {
            if !told.contains(&group.id()) {
                told.push(group.id());
                list.record("", |record| put_group(record, group));
            }
        }
    });
}

pub fn groups(live: &mut LiveBody, _: Request<'_>, reply: &mut Reply) -> Result<()> {
    reply.records("groups", live.body()?.groups(), put_group);
    Ok(())
}

pub fn hulls(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let body = live.body()?;
    let view = body.view();
    let fragments = group_of(&body, &mut request)?.fragments().filter_map(|at| view.fragment(at));
    let hulls = fragments.flat_map(|at| at.hulls().map(move |hull| (at.index(), hull)));
    reply.records("hulls", hulls, |reply, (fragment, hull)| {
        reply.number("fragment", fragment);
        reply.floats("positions", hull.vertices().collect::<Vec<_>>().as_flattened());
        reply.words("indices", hull.triangles().collect::<Vec<_>>().as_flattened());
    });
    Ok(())
}

pub fn release(live: &mut LiveBody, mut request: Request<'_>, _: &mut Reply) -> Result<()> {
    Ok(live.body()?.release(request.need("group", Request::count)?)?)
}

pub fn reset(live: &mut LiveBody, _: Request<'_>, _: &mut Reply) -> Result<()> {
    let mut body = live.body()?;
    body.reset();
    while body.split().is_some() {}
    Ok(())
}

pub fn save(live: &mut LiveBody, _: Request<'_>, reply: &mut Reply) -> Result<()> {
    reply.bytes("saved", &live.saved()?);
    Ok(())
}

pub fn restore(live: &mut LiveBody, mut request: Request<'_>, _: &mut Reply) -> Result<()> {
    live.restore(request.need("saved", Request::bytes)?, live.memory_bytes())
}

pub fn checksum(live: &mut LiveBody, _: Request<'_>, reply: &mut Reply) -> Result<()> {
    reply.number("checksum", live.body()?.checksum());
    Ok(())
}
