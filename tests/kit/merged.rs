//! The invariants of a fracture's graph, before and after merging.

use brisance::bake::{self, Options};
use brisance::{Bond, Graph};
use brisance_host::cut::Cut;

/// Merges what is under `share` of the mean volume, and describes the first invariant that breaks.
pub fn check(cut: &Cut<'_>, share: f64) -> Result<(), Box<dyn std::error::Error>> {
    let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
    let fragments: Vec<_> = cut.fragments().collect();
    let mut buffer = vec![0xA5; Graph::bytes_for(&fragments, 0)];
    let mut graph = Graph::new(&fragments, &[], &mut buffer)?;
    let mut streamed = cut.bonds().to_vec();
    streamed.sort_by_key(Bond::fragments);
    require(graph.bonds().eq(streamed), "the graph's bonds are not the cut's")?;

    graph.merge_specks(share, &mut vec![0xA5; graph.merge_bytes()])?;
    let members: usize = graph.pieces().map(|piece| piece.fragments().count()).sum();
    require(members == fragments.len(), "merging lost a fragment")?;
    for piece in graph.pieces() {
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        for (fragment, index) in piece.triangles() {
            let bits = |vertex: u32| fragment.positions()[vertex as usize].map(f32::to_bits);
            let [a, b, c] = fragment.triangles()[index].map(bits);
            forward.extend([[a, b], [b, c], [c, a]]);
            backward.extend([[b, a], [c, b], [a, c]]);
        }
        forward.sort_unstable();
        backward.sort_unstable();
        require(forward == backward, "a merged piece is open")?;
    }

    // A larger model's inertia may not fit an asset.
    if !fragments.is_empty() && cut.solid().bounds().size().max_abs() < 1e6 {
        let options = Options::new().positions_only(true).hull_vertices(4);
        // Parts that touch, with no cut between them, get bonds that the graph does not have.
        let all = baked_bonds(&graph, &options)?;
        if !graph.bonds().eq(all.iter().copied()) {
            require(graph.bonds().all(|bond| all.contains(&bond)), "the asset lacks a bond")?;
            let of_cuts = baked_bonds(&graph, &options.bond_touching(false))?;
            require(graph.bonds().eq(of_cuts), "the asset's bonds are not the graph's")?;
        }
    }
    Ok(())
}

fn baked_bonds(graph: &Graph<'_>, options: &Options<'_>) -> Result<Vec<Bond>, brisance::Error> {
    let [mut output, mut workspace] = bake::graph_bytes(graph, options).map(|n| vec![0; n]);
    let stored = bake::graph(graph, options, &mut output, &mut workspace)?.asset().bonds();
    Ok(stored.map(|b| Bond::new(b.fragments(), b.area(), b.centroid(), b.normal())).collect())
}
