//! Bakes levels: each piece is divided ahead of time, as a shot would divide it, and its parts again.

use brisance::bake::{self, Options};
use brisance::body::format::MAX_LEVELS;
use brisance::body::{Asset, Body, Fragment};
use brisance::shot::{self, Fallback};
use brisance::{Error, Mesh, Pattern, Solid};

use crate::job::Pieces;

/// As [`asset`](super::asset), with each piece a chunk of about `counts[0]` parts, each of those a
/// chunk of about `counts[1]`, and so on. The last parts are the asset's fragments. A concave chunk
/// may have more parts, and a sliver stays in one.
///
/// # Errors
///
/// Those of [`asset`](super::asset), and [`Error::InvalidArgument`] for over four counts.
pub fn levels(
    solid: &Solid<'_>,
    pieces: &Pieces,
    options: &Options<'_>,
    counts: &[u32],
    seed: u64,
) -> Result<Vec<u8>, Error> {
    if counts.is_empty() {
        return super::asset(solid, pieces, options);
    } else if counts.len() > MAX_LEVELS as usize {
        return Err(Error::invalid_argument("levels", "at most four"));
    }
    let bytes = super::asset(solid, pieces, &options.compact(false).whole_mesh(false))?;
    let chunks = Asset::open(&bytes).expect("an asset that was just baked opens");
    let leaves: usize = counts.iter().map(|&count| count as usize).product();
    let (mut pool, mut workspace) =
        (bytes.len() + 4096 * leaves * pieces.count(), vec![0; 1 << 20]);
    loop {
        let mut memory = vec![0; Body::state_bytes(&chunks) + pool];
        let mut body = Body::with_pool(chunks, &mut memory).expect("the pool is large enough");
        let Some(paths) = divide(&mut body, counts, seed, &mut workspace) else {
            pool = Some(2 * pool).filter(|&bytes| bytes < 2 << 30).ok_or(TOO_MANY)?;
            continue;
        };
        let order: Vec<_> = paths.iter().map(|path| path.fragment).collect();
        let table: Vec<_> = paths.into_iter().flat_map(|path| path.chunks).collect();
        let (options, of_pieces) = super::made_of(pieces, *options);
        let parts = order.iter().filter_map(|&index| body.view().fragment(index));
        let substances: Vec<_> = parts.map(|part| of_pieces[part.baked_index() as usize]).collect();
        let options = options.substances(&substances);
        return super::grown([2 * pool, pool], |output, workspace| {
            bake::levels((solid, body.view()), (&order, &table), &options, output, workspace)
        });
    }
}

const TOO_MANY: Error = Error::invalid_argument("levels", "fewer parts, which fit in 1 GiB");

/// A fragment of the body, and its chunk at each level so far.
struct Path {
    fragment: u32,
    chunks: Vec<u32>,
}

/// The last parts, with those of one chunk together. `None` if the pool is full.
fn divide(
    body: &mut Body<'_>,
    counts: &[u32],
    seed: u64,
    workspace: &mut Vec<u8>,
) -> Option<Vec<Path>> {
    let whole = |fragment| Path { fragment, chunks: Vec::new() };
    let mut paths: Vec<_> = (0..body.asset().fragment_count()).map(whole).collect();
    for (&count, level) in counts.iter().zip(1u64..) {
        for (Path { fragment, mut chunks }, chunk) in
            std::mem::take(&mut paths).into_iter().zip(0..)
        {
            let pattern = Pattern::even().seed(seed ^ level << 56 ^ u64::from(chunk) << 24);
            let sites =
                scatter(&body.view().fragment(fragment)?, &pattern, count).unwrap_or_default();
            loop {
                match shot::divide(body, fragment, &sites, workspace).ok()?.fallback() {
                    Some(Fallback::WorkspaceTooSmall) => workspace.resize(2 * workspace.len(), 0),
                    Some(Fallback::PoolFull) => return None,
                    _ => break,
                }
            }
            chunks.push(chunk);
            let mut parts: Vec<_> =
                body.changes().map(|change| change.fragment()).chain([fragment]).collect();
            parts.sort_unstable();
            parts.dedup();
            paths.extend(
                parts.into_iter().map(|fragment| Path { fragment, chunks: chunks.clone() }),
            );
        }
    }
    Some(paths)
}

fn scatter(fragment: &Fragment<'_>, pattern: &Pattern, count: u32) -> Option<Vec<[f32; 3]>> {
    let stored = fragment.mesh();
    let positions: Vec<_> = (0..).map_while(|vertex| stored.position(vertex)).collect();
    let triangles: Vec<_> = stored.triangles().collect();
    let mesh = Mesh::new(&positions, &triangles);
    let mut buffer = vec![0; mesh.prepare_bytes()];
    let solid = Solid::prepare_fragment(&mesh, &mut buffer, false).ok()?;
    Some(pattern.scatter(&solid, &mut vec![[0.0; 3]; count as usize]).ok()?.to_vec())
}
