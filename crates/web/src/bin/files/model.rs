//! Reading and repairing.

use brisance_host::job::Subject;
use brisance_host::makeup::{Kind, Makeup};
use brisance_host::model::Surface;
use brisance_host::read::Reader;
use brisance_host::repair::{Account, Repair};
use brisance_web::mesh::Arrays;
use brisance_web::{Handles, Reply, Request, Result};

use crate::progress::{self, Doing};

fn repair_options(request: &mut Request<'_>) -> Result<Repair> {
    Ok(request.number("thickness")?.into_iter().fold(Repair::new(), Repair::thickness))
}

fn makeup(request: &mut Request<'_>) -> Result<Makeup> {
    let kind = |word| {
        let words = Kind::ALL.map(Kind::name).join(", ");
        Kind::from_name(word).ok_or(format!("invalid madeOf: expected one of {words}"))
    };
    let mut makeup = Makeup::new().parts(request.flag("parts")?.unwrap_or_default());
    if let Some(word) = request.text("madeOf")? {
        makeup = makeup.made_of(kind(word)?);
    }
    let names = request.all("names", Request::text)?;
    for (name, word) in names.into_iter().zip(request.all("kinds", Request::text)?) {
        makeup = makeup.named(name, kind(word)?);
    }
    makeup = request.number("density")?.into_iter().fold(makeup, Makeup::density);
    Ok(request.number("strength")?.into_iter().fold(makeup, Makeup::strength))
}

fn put_account(reply: &mut Reply, account: &Account) {
    reply.record("repair", |reply| {
        reply.text("text", &account.to_string());
        reply.flag("changed", account.changed());
        reply.flag("inDoubt", account.is_in_doubt());
        reply.number("lostShare", account.lost_share());
    });
}

fn put_surface(reply: &mut Reply, surface: Surface) {
    let Surface { positions, triangles, normals, tangents, colours, uvs, material_ids, .. } =
        surface;
    let materials = material_ids;
    Arrays { positions, triangles, normals, tangents, colours, uvs, materials }.put(reply);
}

pub fn read(
    models: &mut Handles<Subject>,
    mut request: Request<'_>,
    reply: &mut Reply,
) -> Result<()> {
    let name = request.need("name", Request::text)?;
    let bytes = request.need("bytes", Request::bytes)?;
    let paths = request.all("paths", Request::text)?;
    let contents = request.all("files", Request::bytes)?;
    let nodes = request.all("nodes", Request::text)?;
    let makeup = makeup(&mut request)?;
    let repair = repair_options(&mut request)?;
    request.finish()?;

    progress::begin(Doing::Reading);
    let reader = nodes.into_iter().fold(Reader::new().full_precision(true), Reader::node);
    let referred = |path: &str| {
        // Files that are dropped on a page have lost their folders.
        let names = [path, path.rsplit('/').next()?];
        let index = names.iter().find_map(|name| paths.iter().position(|given| given == name))?;
        contents.get(index).copied()
    };
    // The reader's own cure is a feature of its crate, which needs a C library.
    let model =
        reader.read_bytes(name, bytes, referred).map_err(|error| match error.to_string() {
            text if text.contains("`fbx` feature") => {
                format!("{name}: only the brisance command reads FBX; export the model as GLB")
            }
            text => text,
        })?;
    let subject = Subject::made_of(model, Some(&repair), &makeup, &progress::of_stage)
        .map_err(|error| format!("{name}: {error}"))?;

    let (model, solid) = (subject.model(), subject.solid());
    reply.text("name", &model.name);
    reply.texts("warnings", &model.warnings);
    reply.texts("nodes", &model.nodes);
    reply.texts("materialNames", model.palette.materials.iter().map(|material| &material.name));
    reply.numbers("origin", model.origin);
    reply.bounds("bounds", solid.bounds());
    reply.count("triangleCount", solid.triangle_count());
    put_account(reply, subject.repair().unwrap_or(&Account::default()));
    reply.number("handle", models.add(subject));
    Ok(())
}

pub fn repair(mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let arrays = Arrays::take(&mut request)?;
    let repair = repair_options(&mut request)?;
    request.finish()?;
    let mut surface = Surface::new(arrays.positions, arrays.triangles);
    surface.normals = arrays.normals;
    surface.tangents = arrays.tangents;
    surface.colours = arrays.colours;
    surface.uvs = arrays.uvs;
    surface.material_ids = arrays.materials;
    let repaired = repair.run(surface)?;
    put_account(reply, &repaired.account);
    reply.record("mesh", |reply| put_surface(reply, repaired.surface));
    Ok(())
}

pub fn mesh(subject: &Subject, _: Request<'_>, reply: &mut Reply) -> Result<()> {
    put_surface(reply, subject.model().surface.clone());
    Ok(())
}

pub fn marks(subject: &Subject, _: Request<'_>, reply: &mut Reply) -> Result<()> {
    let surface = &subject.model().surface;
    put_surface(reply, subject.repair().unwrap_or(&Account::default()).coloured(surface));
    Ok(())
}
