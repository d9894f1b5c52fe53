//! From a mesh to a solid, to pieces or to an asset. Nothing is kept between requests.

use brisance::{Digest, Error, Fracture, Fragment, Graph, Piece, Rough, Solid, bake};
use brisance_host::job::{CRUMB, Plan, Style};

use crate::mesh::Arrays;
use crate::options::{Baking, Cut, Origin, SPECK};
use crate::{Drawing, Reply, Request, Result};

/// The solid that the request holds, or its mesh prepared in `buffer`.
fn solid<'a, 'r: 'a>(request: &mut Request<'r>, buffer: &'a mut Vec<u8>) -> Result<Solid<'a>> {
    if let Some(bytes) = request.bytes("solid")? {
        return Ok(Solid::open(bytes)?);
    }
    let arrays = Arrays::take(request)?;
    let mesh = arrays.mesh();
    *buffer = vec![0; mesh.prepare_bytes()];
    Ok(Solid::prepare(&mesh, buffer)?)
}

/// Gives the solid's bytes.
pub fn prepare(mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let mut buffer = Vec::new();
    reply.bytes("solid", solid(&mut request, &mut buffer)?.as_bytes());
    request.finish()
}

/// Gives the pieces, with their meshes, and the bonds.
pub fn fracture(mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let mut buffer = Vec::new();
    let solid = solid(&mut request, &mut buffer)?;
    let cut = Cut::take(&mut request, Origin::default(), false)?;
    request.finish()?;
    with_graph(&solid, &cut, 0.0, &mut |graph, facts| {
        reply.text("digest", &facts.digest.to_string());
        reply.count("workspaceBytes", facts.workspace_bytes);
        reply.count("lostCells", facts.lost_cells);
        reply.texts("notes", facts.notes);
        reply.floats("sites", facts.sites.as_flattened());
        reply.records("pieces", graph.pieces(), |reply, piece| put(reply, piece, &solid, &cut));
        reply.records("bonds", graph.bonds(), |reply, bond| {
            reply.numbers("pieces", bond.fragments());
            reply.number("area", bond.area());
            reply.numbers("centroid", bond.centroid());
            reply.numbers("normal", bond.normal());
        });
        Ok(())
    })
}

fn put(reply: &mut Reply, piece: Piece<'_>, solid: &Solid<'_>, cut: &Cut) {
    let has = solid.attributes();
    let mut drawing = Drawing::new(has.has_tangents(), has.has_colours(), has.uv_sets());
    for (fragment, triangle) in piece.triangles() {
        if let Some(vertices) = fragment.triangle_vertices(triangle, &cut.interior) {
            drawing.add(fragment.triangles()[triangle], &vertices, fragment.material(triangle));
        }
    }
    drawing.arrays.put(reply);
    let mut cells: Vec<_> = piece.fragments().map(Fragment::cell).collect();
    cells.dedup();
    reply.words("cells", &cells);
    let mass = piece.mass_properties();
    reply.number("volume", mass.volume());
    reply.numbers("centroid", mass.centroid());
    reply.matrix("inertia", mass.inertia());
}

/// Gives the asset's bytes.
pub fn bake(mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let mut buffer = Vec::new();
    let solid = solid(&mut request, &mut buffer)?;
    let cut = Cut::take(&mut request, Origin::default(), false)?;
    let baking = Baking::take(&mut request)?;
    request.finish()?;
    let options = baking.options().interior(cut.interior);
    with_graph(&solid, &cut, SPECK, &mut |graph, _| {
        let [mut output, mut workspace] = bake::graph_bytes(graph, &options);
        // That bound allows for no shared vertex, and a module's memory never shrinks.
        output = output.div_ceil(2);
        loop {
            match bake::graph(graph, &options, &mut vec![0; output], &mut vec![0; workspace]) {
                Err(Error::OutputTooSmall { .. }) => output = output.saturating_mul(2),
                Err(Error::BakerWorkspaceTooSmall { .. }) => {
                    workspace = workspace.saturating_mul(2)
                }
                baked => {
                    reply.bytes("asset", baked?.asset().as_bytes());
                    return Ok(());
                }
            }
        }
    })
}

/// What a fracture tells beside its fragments.
#[derive(Default)]
struct Facts<'a> {
    sites: &'a [[f32; 3]],
    notes: &'a [String],
    lost_cells: usize,
    digest: Digest,
    workspace_bytes: usize,
}

/// Cuts, in buffers that grow until they do, and shows `read` the graph with its specks merged.
fn with_graph(
    solid: &Solid<'_>,
    cut: &Cut,
    default_min_size: f64,
    read: &mut dyn FnMut(&Graph<'_>, Facts<'_>) -> Result<()>,
) -> Result<()> {
    let plan = if cut.sites.is_some() { Plan::default() } else { cut.cracks.plan_solid(solid)? };
    let sites = cut.sites.as_deref().unwrap_or(plan.sites());
    let rough = cut.cracks.roughness(solid);
    rough.check()?;
    let bytes_a_cell = if rough.is_flat() { 1 << 12 } else { 1 << 15 };
    let mut workspace = (1 << 18) + 100 * solid.triangle_count() + 500 * sites.len();
    let mut store = sites.len().saturating_mul(bytes_a_cell).saturating_add(workspace);
    loop {
        match keep_all(solid, sites, &rough, &mut vec![0; workspace], &mut vec![0; store]) {
            Err(Error::WorkspaceTooSmall) => workspace = workspace.saturating_mul(2),
            Err(Error::BufferTooSmall { .. }) => store = store.saturating_mul(2),
            kept => {
                let (fragments, facts) = kept?;
                if fragments.is_empty() {
                    Err("the model is too thin to hold a fragment")?;
                }
                let mut buffer = vec![0; Graph::bytes_for(&fragments, 0)];
                let mut graph = Graph::new(&fragments, &[], &mut buffer)?;
                if cut.cracks.style == Some(Style::Masonry) {
                    graph.merge_pairs();
                }
                let crumb = if rough.is_flat() { 0.0 } else { CRUMB };
                let share = cut.min_size.unwrap_or(default_min_size.max(crumb));
                if share > 0.0 {
                    graph.merge_specks(share, &mut vec![0; graph.merge_bytes()])?;
                }
                return read(&graph, Facts { sites, notes: plan.notes(), ..facts });
            }
        }
    }
}

fn keep_all<'k>(
    solid: &'k Solid<'k>,
    sites: &[[f32; 3]],
    rough: &Rough,
    workspace: &mut [u8],
    mut store: &'k mut [u8],
) -> std::result::Result<(Vec<Fragment<'k>>, Facts<'k>), Error> {
    let mut fracture = Fracture::rough(solid, sites, rough, workspace)?;
    let mut fragments = Vec::new();
    let mut digest = Digest::new();
    while let Some(fragment) = fracture.next_fragment()? {
        digest.add(&fragment);
        fragments.push(fragment.keep(solid, &mut store)?);
    }
    let workspace_bytes = fracture.workspace_bytes();
    let lost_cells = fracture.lost_cells();
    Ok((fragments, Facts { digest, workspace_bytes, lost_cells, ..Facts::default() }))
}
