//! The C API from a mesh to a broken and a shot body, with any argument spoilt. Every call is made whether or
//! not those before it succeeded.
#![no_main]
#![allow(unsafe_op_in_unsafe_fn)]

use std::mem::zeroed;

use brisance_ffi::{asset::*, bake::*, body::*, bonds::*, distance::*, fracture::*, fragment::*};
use brisance_ffi::{
    geometry::*, hit::*, live::*, pattern::*, shot::*, solid::*, status::*, triangle::*,
};
use brisance_fuzz::caller::Caller;
use brisance_fuzz::stored::{ASSETS, POSITIONS, SITES, SOLIDS, TRIANGLES, damaged};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let c = &mut Caller::new(script);
    // SAFETY: `Caller` keeps to the header's contract in all that the library cannot check.
    unsafe {
        let (mut solid, mut asset) = (zeroed(), zeroed());
        let first = c.byte() % 3;
        if first == 0 {
            prepare(c, &mut solid);
            cut_and_bake(c, &mut solid, &mut asset);
        } else if first == 1 {
            let bytes = damaged(&SOLIDS[1], script.get(200..).unwrap_or_default());
            brisance_solid_open(c.spoil(&mut solid), c.copy(&bytes).cast(), bytes.len(), c.out());
            cut_and_bake(c, &mut solid, &mut asset);
        } else {
            let bytes = &ASSETS[usize::from(c.byte()) % ASSETS.len()];
            let length = bytes.len().min(c.whole(u32::MAX) as usize);
            brisance_asset_open(c.spoil(&mut asset), c.copy(bytes).cast(), length, c.out());
        }
        let status = fight(c, &mut asset);
        assert!(script.len() > 1 || status == BRISANCE_OK, "sound arguments gave {status}");
        query(c, &mut asset);
        let status = shoot(c, &mut asset);
        assert!(script.len() > 1 || status == BRISANCE_DONE, "a sound shot gave {status}");
    }
});

unsafe fn prepare(c: &mut Caller, solid: *mut BrisanceSolid) {
    let positions = POSITIONS.map(|point| c.point(point));
    let triangles = TRIANGLES.map(|corners| corners.map(|vertex| c.whole(vertex)));
    let mut mesh = brisance_mesh_default();
    mesh.struct_size = c.whole(mesh.struct_size).min(mesh.struct_size);
    (mesh.vertex_count, mesh.triangle_count) = (c.whole(6).min(6), c.whole(8).min(8));
    (mesh.positions, mesh.triangles) = (c.copy(&positions).cast(), c.copy(&triangles).cast());
    (mesh.normals, mesh.materials) = (c.copy(&positions).cast(), c.copy(&triangles).cast());
    mesh.uvs[usize::from(c.byte()) / 32] = c.copy(&positions).cast();
    brisance_mesh_prepare_bytes(c.spoil(&mut mesh), c.out(), c.out());
    let (buffer, bytes) = c.buffer(4096);
    brisance_solid_prepare(c.spoil(solid), c.spoil(&mut mesh), buffer, bytes, c.out());
}

unsafe fn cut_and_bake(c: &mut Caller, solid: *mut BrisanceSolid, asset: *mut BrisanceAsset) {
    brisance_solid_info(c.spoil(solid), c.out());
    brisance_solid_triangle(c.spoil(solid), c.whole(0), c.list(9));
    let point = c.point([0.0; 3]);
    brisance_solid_contains(c.spoil(solid), c.copy(&point), c.out());
    brisance_fracture_estimate_bytes(c.spoil(solid), c.whole(5) as usize, c.out());

    let mut sites = SITES.map(|site| c.point(site));
    let count = c.whole(5).min(5) as usize;
    if c.byte() % 2 == 1 {
        let mut pattern = brisance_pattern_default(u32::from(c.byte() % 7));
        (pattern.seed, pattern.spokes) = (c.whole(0).into(), c.whole(pattern.spokes));
        (pattern.radius, pattern.jitter) = (c.float(pattern.radius), c.float(pattern.jitter));
        (pattern.point, pattern.normal) = (c.point(pattern.point), c.point(pattern.normal));
        pattern.proportions = c.point(pattern.proportions);
        let into = c.spoil(sites.as_mut_ptr().cast());
        brisance_scatter(c.spoil(solid), c.spoil(&mut pattern), into, count, c.out(), c.out());
        let mut job = zeroed();
        let into = c.spoil(sites.as_mut_ptr().cast());
        brisance_scatter_begin(c.spoil(&mut job), c.spoil(solid), &pattern, into, count, c.out());
        brisance_scatter_step(c.spoil(&mut job), c.out());
        brisance_scatter_finish(c.spoil(&mut job), c.out(), c.out(), c.out());
    }
    let (mut job, mut baker, mut bonds, mut digest, mut fragment) = zeroed();
    let (workspace, bytes) = c.buffer(16384);
    let mut choices = brisance_fracture_options_default();
    choices.struct_size = c.whole(choices.struct_size);
    brisance_fracture_begin(
        c.spoil(&mut job),
        c.spoil(solid),
        c.copy(&sites).cast(),
        count,
        c.spoil(&mut choices),
        workspace,
        bytes,
        c.out(),
    );

    let mut options = brisance_bake_options_default();
    (options.density, options.anchor_below) = (c.float(options.density), c.float(-0.9));
    options.max_hulls = c.whole(4);
    (options.hull_vertices, options.compact) = (c.whole(8), c.whole(0));
    let mut interior = brisance_interior_default();
    interior.repeats_per_unit = c.float(1.0);
    options.interior = c.copy(std::slice::from_ref(&interior));
    let name =
        BrisanceText { text: c.copy(&[b'a', 0xff]).cast(), length: c.whole(1).min(2) as usize };
    (options.material_names, options.material_name_count) = (c.copy(&[name]), 1);
    let corners = [c.point([0.0; 3]), c.point([1.0; 3])];
    (options.anchor_boxes, options.anchor_box_count) = (c.copy(&corners).cast(), 1);
    let [(output, output_bytes), (workspace, bytes), (buffer, buffer_bytes)] =
        [16384, 16384, 2048].map(|n| c.buffer(n));
    brisance_baker_begin(
        c.spoil(&mut baker),
        c.spoil(solid),
        c.spoil(&mut options),
        output,
        output_bytes,
        workspace,
        bytes,
        c.out(),
    );
    brisance_bonds_begin(c.spoil(&mut bonds), buffer, buffer_bytes, c.out());
    brisance_digest_begin(c.spoil(&mut digest));

    let advance =
        if c.byte().is_multiple_of(2) { brisance_fracture_next } else { brisance_fracture_step };
    for _ in 0..32 {
        if advance(c.spoil(&mut job), c.spoil(&mut fragment), c.out()) == BRISANCE_OK {
            brisance_baker_step(c.spoil(&mut baker), c.out());
            brisance_fragment_mass_properties(c.spoil(&mut fragment), c.out());
            brisance_fragment_contact(c.spoil(&mut fragment), c.whole(0), c.out());
            brisance_fragment_triangle(
                c.spoil(&mut fragment),
                c.whole(0),
                c.spoil(&mut interior),
                c.out(),
                c.out(),
            );
            let (first, count) = (c.whole(0), c.whole(2) % 8);
            brisance_fragment_triangles(
                c.spoil(&mut fragment),
                first,
                count,
                std::ptr::null(),
                c.list(count as usize),
                c.out(),
            );
            brisance_digest_add(c.spoil(&mut digest), c.spoil(&mut fragment));
            brisance_bonds_add(c.spoil(&mut bonds), c.spoil(&mut fragment), c.out());
            brisance_baker_add(c.spoil(&mut baker), c.spoil(&mut fragment), c.out());
        }
    }
    brisance_fragment_mass_properties(c.spoil(&mut fragment), c.out());
    brisance_fracture_workspace_bytes(c.spoil(&mut job), c.out());
    brisance_digest_value(c.spoil(&mut digest), c.out());
    brisance_bonds_finish(c.spoil(&mut bonds), c.out());
    brisance_bonds_get(c.spoil(&mut bonds), c.whole(0), c.out());
    brisance_baker_finish(c.spoil(&mut baker), c.spoil(asset), c.out(), c.out());
}

/// Returns the status of the last hit.
unsafe fn fight(c: &mut Caller, asset: *mut BrisanceAsset) -> BrisanceStatus {
    let (mut body, mut status) = (zeroed(), BRISANCE_OK);
    let (state, bytes) = c.buffer(1024);
    let begin = if c.byte() < 240 { brisance_body_begin } else { brisance_body_attach };
    begin(c.spoil(&mut body), c.spoil(asset), state, bytes, c.out());
    for _ in 0..2 {
        let mut hit = brisance_hit_default(u32::from(c.byte() % 8));
        hit.points = hit.points.map(|point| c.point(point));
        (hit.direction, hit.radius) = (c.point([0.0, 1.0, 0.0]), c.float(0.5));
        (hit.damage, hit.inner_radius) = (c.float(hit.damage), c.float(hit.inner_radius));
        (hit.index, hit.scope) = (c.whole(0), c.whole(hit.scope));
        status = brisance_body_hit(c.spoil(&mut body), c.spoil(&mut hit), c.out(), c.out());
        brisance_body_pick(
            c.spoil(&mut body),
            c.copy(&hit.points[0]),
            c.copy(&hit.direction),
            hit.scope,
            c.out(),
            c.out(),
        );
        brisance_body_split(c.spoil(&mut body), c.out());
        let (saved, bytes) = c.buffer(1024);
        brisance_body_save(c.spoil(&mut body), saved, bytes, c.out());
        brisance_body_restore(c.spoil(&mut body), saved, bytes, c.out());
    }
    let (index, capacity) = (c.whole(0), c.whole(8) % 64);
    brisance_body_group(c.spoil(&mut body), index, c.out());
    brisance_body_group_id(c.spoil(&mut body), index, c.out());
    brisance_body_group_fragments(
        c.spoil(&mut body),
        index,
        c.list(capacity as usize),
        capacity,
        c.out(),
    );
    brisance_body_groups(c.spoil(&mut body), c.list(capacity as usize), capacity, c.out(), c.out());
    brisance_body_bond_health(c.spoil(&mut body), index, c.out());
    brisance_body_checksum(c.spoil(&mut body), c.out());
    brisance_body_reset(c.spoil(&mut body));
    status
}

/// Returns the status of the last step.
unsafe fn shoot(c: &mut Caller, asset: *mut BrisanceAsset) -> BrisanceStatus {
    let (mut body, mut live, mut shooting) = zeroed();
    let (state, state_bytes) = c.buffer(16384);
    brisance_body_begin_with_pool(c.spoil(&mut body), c.spoil(asset), state, state_bytes, c.out());
    brisance_asset_of_body(c.spoil(&mut live), c.spoil(asset), state, state_bytes, c.out());

    let mut shot = brisance_shot_default(c.whole(BRISANCE_SHOT_SPHERE));
    shot.struct_size = c.whole(shot.struct_size).min(shot.struct_size);
    (shot.point, shot.normal) = (c.point([0.0, 0.9, 0.0]), c.point([0.0, 1.0, 0.0]));
    (shot.radius, shot.damage) = (c.float(0.2), c.float(shot.damage));
    (shot.pieces, shot.seed, shot.scope) = (c.whole(2), c.whole(0), c.whole(shot.scope));
    // Now and then the workspace is the body's own memory, which must be refused.
    let (workspace, bytes) = if c.byte() < 250 { c.buffer(24576) } else { (state, state_bytes) };
    let (target, shot) = (&raw mut body, &raw mut shot);
    if c.byte() % 2 == 1 {
        brisance_shot_fire(c.spoil(target), c.spoil(shot), workspace, bytes, c.out(), c.out());
    }
    let job = &raw mut shooting;
    brisance_shot_begin(c.spoil(job), c.spoil(target), c.spoil(shot), workspace, bytes, c.out());
    let mut status = BRISANCE_WORKING;
    while status == BRISANCE_WORKING {
        status = brisance_shot_step(c.spoil(job), c.spoil(target), c.out(), c.out());
        if c.byte() >= 240 {
            follow(c, target);
        }
    }
    follow(c, target);
    query(c, &mut live);
    status
}

/// Does what a game does after a shot.
unsafe fn follow(c: &mut Caller, body: *mut BrisanceBody) {
    let (fragment, capacity) = (c.whole(0), c.whole(32) % 64);
    brisance_body_info(c.spoil(body), c.out());
    brisance_body_changes(c.spoil(body), c.list(capacity as usize), capacity, c.out(), c.out());
    while brisance_body_next_split(c.spoil(body), c.out()) == BRISANCE_OK {}
    let triangles = c.list(capacity as usize);
    brisance_body_visible_triangles(c.spoil(body), fragment, triangles, capacity, c.out(), c.out());
    brisance_body_release(c.spoil(body), c.whole(1), c.out());
    let (saved, bytes) = c.buffer(16384);
    brisance_body_save(c.spoil(body), saved, bytes, c.out());
    brisance_body_restore(c.spoil(body), saved, bytes, c.out());
}

unsafe fn query(c: &mut Caller, asset: *mut BrisanceAsset) {
    let (fragment, index) = (c.whole(0), c.whole(0));
    brisance_asset_info(c.spoil(asset), c.out());
    brisance_asset_fragment(c.spoil(asset), fragment, c.out());
    brisance_asset_bond(c.spoil(asset), index, c.out());
    brisance_asset_bond_strength(c.spoil(asset), index, c.out());
    brisance_asset_material_name(c.spoil(asset), index, c.out());
    brisance_asset_mesh(c.spoil(asset), fragment, c.out());
    brisance_asset_vertex(c.spoil(asset), fragment, index, c.out());
    brisance_asset_triangle(c.spoil(asset), fragment, index, c.list(3));
    brisance_asset_corners(c.spoil(asset), fragment, index, c.list(3));
    brisance_asset_chunk(c.spoil(asset), fragment, index, c.out());
    brisance_asset_mesh(c.spoil(asset), BRISANCE_WHOLE_MESH, c.out());
    brisance_asset_part(c.spoil(asset), fragment, index, c.out());
    brisance_asset_hull_count(c.spoil(asset), fragment, c.out());
    brisance_asset_nth_hull(c.spoil(asset), fragment, c.whole(0), c.out());
    brisance_asset_nth_hull_vertex(c.spoil(asset), fragment, c.whole(0), index, c.list(3));
    brisance_asset_nth_hull_triangle(c.spoil(asset), fragment, c.whole(0), index, c.list(3));
    brisance_asset_hull(c.spoil(asset), fragment, c.out());
    brisance_asset_hull_vertex(c.spoil(asset), fragment, index, c.list(3));
    brisance_asset_hull_triangle(c.spoil(asset), fragment, index, c.list(3));

    let [mut first, mut second] =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|towards| BrisanceLinear {
            kind: u32::from(c.byte() % 5),
            origin: c.point([0.0; 3]),
            towards: c.point(towards),
        });
    brisance_closest(c.spoil(&mut first), c.spoil(&mut second), c.out(), c.out());
    assert!(!brisance_status_message(c.whole(0) as BrisanceStatus).is_null());
}
