//! The files that `brisance fracture` and `brisance bake` write.

use brisance::estimate;
use brisance_host::job::{Job, Pieces, Plan, Subject};
use brisance_host::write::{self, Export, Format};
use brisance_web::options::{Baking, Cut, Origin, SPECK};
use brisance_web::{Reply, Request, Result};

use crate::progress::{self, Doing};

fn cut(
    subject: &Subject,
    mut request: Request<'_>,
    job: Job<'_>,
    reply: &mut Reply,
) -> Result<(Plan, Pieces)> {
    let is_made_up = subject.parts().any(|part| part.kind().is_some() || !part.is_whole());
    let cut = Cut::take(&mut request, Origin(subject.model().origin), is_made_up)?;
    request.finish()?;
    progress::begin(Doing::Scattering);
    let plan = match cut.sites {
        Some(sites) => cut.cracks.plan_at(subject, sites),
        None => cut.cracks.plan(subject)?,
    };
    let job = cut.min_size.into_iter().fold(job, Job::min_size).threads(1).interior(cut.interior);
    let tell = |done, total| progress::tell(Doing::Cutting, done, total);
    let pieces = job.progress(&tell).follow(subject, &plan)?;
    reply.texts("notes", plan.notes());
    reply.count("lostCells", pieces.lost_cells());
    progress::begin(Doing::Writing);
    Ok((plan, pieces))
}

pub fn glb(subject: &Subject, request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let (plan, pieces) = cut(subject, request, Job::new(), reply)?;
    let mut bytes = Vec::new();
    Export::new(Format::Glb).write_to(&mut bytes, None, subject, &pieces)?;
    reply.bytes("bytes", &bytes);
    reply.text("digest", &format!("{:016x}", pieces.digest()));
    reply.count("pieceCount", pieces.count());
    reply.count("bondCount", pieces.bonds().len());
    reply.count("triangleCount", pieces.outlines().iter().map(|at| at.triangle_count()).sum());
    let (code_bytes, stack_bytes) = match plan.is_rough() {
        true => (estimate::ROUGH_CORTEX_M4_CODE_BYTES, estimate::ROUGH_STACK_BYTES),
        false => (estimate::CORTEX_M4_CODE_BYTES, estimate::STACK_BYTES),
    };
    reply.record("needs", |needs| {
        needs.count("solidBytes", subject.solid().as_bytes().len());
        needs.count("codeBytes", code_bytes);
        needs.count("workspaceBytes", pieces.workspace_bytes());
        needs.count("sitesBytes", pieces.sites().len() * size_of::<[f32; 3]>());
        needs.count("stackBytes", stack_bytes);
    });
    Ok(())
}

pub fn bake(subject: &Subject, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    subject.model().check_f32_pieces()?;
    let subject = subject.clone().placed()?;
    let has_own = subject.parts().any(|part| part.density().or(part.strength()).is_some());
    if has_own && request.number("density")?.or(request.number("strength")?).is_some() {
        Err("this model has its own density or strength: give others to `Model.read`")?;
    }
    let baking = Baking::take(&mut request)?;
    let (_, pieces) =
        cut(&subject, request, Job::new().usual_min_size(SPECK).surfaces(false), reply)?;
    let materials = subject.model().palette.materials.iter();
    let names: Vec<_> = materials.map(|material| material.name.as_str()).collect();
    let options = baking.options().material_names(&names);
    reply.bytes("asset", &brisance_host::bake::asset(&subject.solid(), &pieces, &options)?);
    Ok(())
}

pub fn header(mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let stem = request.need("name", Request::text)?;
    let asset = request.need("asset", Request::bytes)?;
    reply.text("text", str::from_utf8(&write::embedded(stem, "h", "asset", asset))?);
    Ok(())
}
