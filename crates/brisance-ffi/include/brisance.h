// Brisance breaks 3D models into rigid fragments. MIT OR Apache-2.0.
//
// Compatibility. The promise is of source: code that compiles now compiles and means the same with
// later releases. Any struct may gain fields at its end, and any handle may grow. So compile
// against the header of the library that you link, and start each struct that has `struct_size`
// from its `_default` function, which gives later fields their defaults.
//
// Memory. Nothing is allocated and nothing is global. Byte buffers may have any alignment and
// contents; other pointers are aligned for their types. No pointer may be null unless its
// description says so. Null, misaligned and short buffers are errors, as is a buffer or an array
// that overlaps another which the call uses, if either is written. A pointer must reach as many
// items as its count says, and a point or a direction is three floats.
//
// Handles. BrisanceSolid, BrisanceFracture and the like are storage of yours that a `_prepare`,
// `_open` or `_begin` call fills. They refer to the buffers that they were given, which must stay
// in place and be left alone while they are in use. The handle of a solid or an asset need not
// outlive what was begun from it; its bytes must. There is nothing to free. A handle that is
// zeroed, or whose opening failed, gives BRISANCE_ERROR_NOT_OPEN.
//
// A solid, an asset, a fragment, a digest or a body may be moved or copied; copies of a body share
// its state. A fracture, a shooting, a solver, a baker or bonds must stay where they were begun,
// and anywhere else give BRISANCE_ERROR_NOT_OPEN. Threads may share a solid, an asset, or a body
// that none of them changes; any other handle serves one at a time.
//
// Errors. A negative status is a failure, and nothing is written to the results. `error` may be
// null; otherwise it receives the details of a failure.

#ifndef BRISANCE_H
#define BRISANCE_H

// Generated from crates/brisance-ffi by `cargo xtask pin`.

#include <stddef.h>
#include <stdint.h>

// Enough for the `state_bytes` and `saved_bytes` of an asset with this many fragments and bonds,
// however many are anchored. An asset that uses a feature of a later release may need more.
#define BRISANCE_BODY_STATE_BYTES(fragments, bonds) \
    (16 + 12 * (size_t)(fragments) + 4 * (size_t)(bonds))
#define BRISANCE_BODY_SAVED_BYTES(fragments, bonds) \
    (32 + 8 * (size_t)(fragments) + 4 * (size_t)(bonds))

// The release that this header belongs to, as major * 1000000 + minor * 1000 + patch.
#define BRISANCE_VERSION 1000

// The least workspace for `brisance_self_test`.
#define BRISANCE_SELF_TEST_BYTES 8192

// The most sets of texture coordinates.
#define BRISANCE_MAX_UV_SETS 8

// Fragments of mixed sizes.
#define BRISANCE_PATTERN_UNIFORM 0

// Fragments of similar sizes.
#define BRISANCE_PATTERN_EVEN 1

// Fine near `point` and coarse away from it. It takes `radius`.
#define BRISANCE_PATTERN_IMPACT 2

// Rings and spokes about `point`, as in glass. It takes `radius`, `spokes`, `normal`, `jitter`.
#define BRISANCE_PATTERN_RADIAL 3

// Cuts straight through a slab. It takes `normal`.
#define BRISANCE_PATTERN_PLANAR 4

// Blocks in rows and columns. It takes `proportions`, `normal` and `jitter`.
#define BRISANCE_PATTERN_BRICKS 5

// Bricks in running bond, as two sites each, which `brisance_masonry_bake` joins. It takes
// `proportions` and `normal`.
#define BRISANCE_PATTERN_MASONRY 6

// Stands for an index or a material where there is none.
#define BRISANCE_NONE 0xFFFFFFFFu

// The point `origin`.
#define BRISANCE_LINEAR_POINT 0

// From `origin`, where the parameter is 0, to the point `towards`, where it is 1.
#define BRISANCE_LINEAR_SEGMENT 1

// `origin + s * towards` for `s` from zero up.
#define BRISANCE_LINEAR_RAY 2

// `origin + s * towards` for every `s`.
#define BRISANCE_LINEAR_LINE 3

// In place of a fragment, this names the model's own triangles: see the asset's `has_whole_mesh`.
#define BRISANCE_WHOLE_MESH 0xFFFFFFFEu

// All within `radius` of `points[0]`.
#define BRISANCE_HIT_SPHERE 0

// All within `radius` of the segment from `points[0]` to `points[1]`.
#define BRISANCE_HIT_CAPSULE 1

// All within `radius` of what a blade sweeps, from a hilt and tip at `points[0]` and `points[1]`
// to a hilt and tip at `points[2]` and `points[3]`.
#define BRISANCE_HIT_BLADE 2

// The bonds across the endless plane through `points[0]` whose normal is `direction`.
#define BRISANCE_HIT_PLANE 3

// The bonds of the first fragment that the ray from `points[0]` along `direction` enters.
#define BRISANCE_HIT_RAY 4

// The bonds of the fragment `index`.
#define BRISANCE_HIT_FRAGMENT 5

// The bond or the anchor `index`.
#define BRISANCE_HIT_BOND 6

// All the fragments, as if none had moved.
#define BRISANCE_SCOPE_ALL 0xFFFFFFFEu

// The fragments that are still in place: those that anchors hold or, if the asset has none, the
// heaviest piece of each part that has come apart. This is the default.
#define BRISANCE_SCOPE_ANCHORED 0xFFFFFFFDu

// A hole of about the volume that is within `radius` of `point`.
#define BRISANCE_SHOT_SPHERE 0

// A clean cut along the endless plane through `point` with this `normal`.
#define BRISANCE_SHOT_SLASH 1

// Each fragment that the shot touched was cut, or had no need to be.
#define BRISANCE_FALLBACK_NONE 0

// The pool is full. Release debris, or give a larger one.
#define BRISANCE_FALLBACK_POOL_FULL 1

// The workspace is too small for a fragment's triangles.
#define BRISANCE_FALLBACK_WORKSPACE_TOO_SMALL 2

// A fragment is a sliver that rounding has left no sound shape.
#define BRISANCE_FALLBACK_TOO_THIN 3

// `vector` is a force on the fragment at `point`, in newtons.
#define BRISANCE_FORCE_STEADY 0

// `vector` is an impulse on the fragment at `point`, in newton seconds.
#define BRISANCE_FORCE_IMPULSE 1

// `vector` is the angular velocity of the fragment's group, in radians a second.
#define BRISANCE_FORCE_SPIN 2

// What a call came to. Later releases may add failures.
typedef int32_t BrisanceStatus;

// The details of a failure.
typedef struct BrisanceError {
    BrisanceStatus status;
    // The place, for a status that says it has one. Otherwise zero.
    uint32_t index;
    // The size that a buffer needs, in the units that the call takes it in, or zero.
    size_t needed;
    // What was wrong, such as "radius: finite and above 0" with what it must be. It may be empty.
    char detail[112];
} BrisanceError;

// A closed triangle mesh in tightly packed arrays. Vertices may be split at seams. All but
// `positions` and `triangles` may be null.
typedef struct BrisanceMesh {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t triangle_count;
    // Three floats a vertex.
    const float *positions;
    // Three indices a triangle, anticlockwise seen from outside.
    const uint32_t *triangles;
    // Three floats a vertex.
    const float *normals;
    // Four floats a vertex, the bitangent's sign last.
    const float *tangents;
    // Four floats a vertex: red, green, blue and alpha.
    const float *colours;
    // For each set, two floats a vertex. No set may follow a null one.
    const float *uvs[BRISANCE_MAX_UV_SETS];
    // One number a triangle. BRISANCE_NONE marks a face that an earlier fracture cut.
    const uint32_t *materials;
} BrisanceMesh;

// A prepared mesh, which can be fractured any number of times.
typedef struct BrisanceSolid {
    uint64_t opaque_tag;
    size_t opaque[64];
} BrisanceSolid;

// What a solid is. Each `has_` is 0 or 1.
typedef struct BrisanceSolidInfo {
    // The bytes to store for `brisance_solid_open`, the same on every target.
    const void *bytes;
    size_t byte_count;
    uint32_t triangle_count;
    double volume;
    // The corners of the box around it.
    float min[3];
    float max[3];
    uint32_t has_normals;
    uint32_t has_tangents;
    uint32_t has_colours;
    uint32_t has_materials;
    uint32_t uv_sets;
} BrisanceSolidInfo;

// A rule that scatters sites. The same solid, pattern and count give the same on every target,
// and in every release. Fields that its kind does not take are ignored.
typedef struct BrisancePattern {
    uint32_t struct_size;
    // A BRISANCE_PATTERN_ constant.
    uint32_t kind;
    uint64_t seed;
    float point[3];
    // Of an impact's finest zone, or of the outermost ring. Zero suits it to the solid.
    float radius;
    // Three or more. Zero suits it to the number of sites.
    uint32_t spokes;
    // The direction through the slab. Zero takes that in which the solid is thinnest.
    float normal[3];
    // A brick's length, height and depth, relative to each other. Zero takes 2, 1 and 1.
    float proportions[3];
    // How far sites stray, from 0 to 1. The default of -1 takes 0.5 for rings and 0 for bricks.
    float jitter;
} BrisancePattern;

// Scattering in progress.
typedef struct BrisanceScatter {
    uint64_t opaque_tag;
    size_t opaque[400];
} BrisanceScatter;

// How to fracture. It has no choices yet.
typedef struct BrisanceFractureOptions {
    uint32_t struct_size;
} BrisanceFractureOptions;

// How rough the cuts are.
typedef struct BrisanceRough {
    uint32_t struct_size;
    // From 0 to 2. The default, 1, looks natural; with 0 and no grain, cuts are flat.
    float amount;
    // How many facets lie across an average cell: from 2 to 40, and 5 by default.
    float detail;
    // The direction along which cells are stretched and splintered, or all zeros for none.
    float grain[3];
    // Chooses the bumps.
    uint64_t seed;
} BrisanceRough;

// A fracture in progress.
typedef struct BrisanceFracture {
    uint64_t opaque_tag;
    size_t opaque[160];
} BrisanceFracture;

// One closed lump of the solid within one cell. It and its arrays last until the fracture is next
// advanced or begun; calls then give BRISANCE_ERROR_NOT_OPEN. They look at the fracture's handle
// to know, so that must outlive it.
//
// To fracture its bare shape again, prepare a mesh of its positions and triangles. To keep its
// looks as well, give each triangle the three vertices and the material of its BrisanceTriangle.
typedef struct BrisanceFragment {
    uint64_t opaque_tag;
    size_t opaque[32];
    // The index of its site. A cell may have several fragments, or none.
    uint32_t cell;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t contact_count;
    // Three floats a vertex, in the model's coordinates.
    const float *positions;
    // Three indices a triangle, anticlockwise seen from outside: the surface's, then the cuts'.
    const uint32_t *triangles;
    double volume;
} BrisanceFragment;

// A fragment's volume, its centre of mass, and its inertia about that centre at a density of one.
typedef struct BrisanceMassProperties {
    double volume;
    double centroid[3];
    // The tensor. Entries off the diagonal carry their minus sign: `[0][1]` is -sum(m x y).
    double inertia[3][3];
} BrisanceMassProperties;

// One patch of a fragment's cut against another cell. The unit normal points out of the fragment.
// With default options the patch is flat.
typedef struct BrisanceContact {
    // The cell on the other side.
    uint32_t neighbour;
    // Tells it from the other patches between the same two cells.
    uint32_t patch;
    // Zero if rounding left it none.
    float area;
    float centroid[3];
    float normal[3];
} BrisanceContact;

// A hash of fragments in order. One release gives the same on every target, and it is the
// `digest` of the command's report.
typedef struct BrisanceDigest {
    uint64_t opaque_tag;
    size_t opaque[8];
} BrisanceDigest;

// How cut faces are textured.
typedef struct BrisanceInterior {
    uint32_t struct_size;
    // How often a texture that is projected onto the cut repeats. Zero takes `atlas_uv` instead.
    float repeats_per_unit;
    // One point of a texture atlas.
    float atlas_uv[2];
} BrisanceInterior;

// A vertex to draw. The tangent's last float is the bitangent's sign.
typedef struct BrisanceVertex {
    float position[3];
    float normal[3];
    float tangent[4];
    float colour[4];
    float uvs[BRISANCE_MAX_UV_SETS][2];
} BrisanceVertex;

// A triangle to draw.
typedef struct BrisanceTriangle {
    // The triangle of the mesh that it is part of, or BRISANCE_NONE for a cut.
    uint32_t source;
    // The mesh's material, or BRISANCE_NONE for a cut, whether of this fracture or an earlier one.
    uint32_t material;
    // For a cut, the cell on the other side. Otherwise BRISANCE_NONE.
    uint32_t neighbour;
    struct BrisanceVertex vertices[3];
} BrisanceTriangle;

// Collects bonds as fragments stream by. A baker does this by itself.
typedef struct BrisanceBonds {
    uint64_t opaque_tag;
    size_t opaque[16];
} BrisanceBonds;

// All the cut surface that two fragments share.
typedef struct BrisanceBond {
    // Numbered in the order that they were added. The lower comes first.
    uint32_t fragments[2];
    float area;
    float centroid[3];
    // A unit vector from the first fragment to the second.
    float normal[3];
} BrisanceBond;

// A point, a segment, a ray or a line. With no length or direction, it is the point at its origin.
typedef struct BrisanceLinear {
    // A BRISANCE_LINEAR_ constant.
    uint32_t kind;
    float origin[3];
    // A segment's other end, or the direction of a ray or a line. A point ignores it.
    float towards[3];
} BrisanceLinear;

// The parameter and the point on each of two shapes that are closest, and their distance.
typedef struct BrisanceApproach {
    float parameters[2];
    float points[2][3];
    float distance;
} BrisanceApproach;

// UTF-8 text that does not end in a zero byte: print it with "%.*s".
typedef struct BrisanceText {
    const char *text;
    size_t length;
} BrisanceText;

// How to bake.
typedef struct BrisanceBakeOptions {
    uint32_t struct_size;
    // The mass of a unit of volume.
    float density;
    // The most vertices that a hull may have, from 4 to 255.
    uint32_t hull_vertices;
    // Not zero: each component of a vertex takes 16 bits.
    uint32_t compact;
    // Not zero: normals, UVs, colours and tangents are left out.
    uint32_t positions_only;
    // Each fragment that reaches down to this Y is anchored. The default is -INFINITY.
    float anchor_below;
    // Each fragment that touches one of these boxes is anchored. A box is six floats: its lowest
    // corner and its highest. They stay in use until the bake is finished.
    const float *anchor_boxes;
    size_t anchor_box_count;
    // How the cut faces are textured, or null for the default.
    const struct BrisanceInterior *interior;
    // Names for materials 0, 1 and so on. They stay in use until the bake is finished.
    const struct BrisanceText *material_names;
    uint32_t material_name_count;
    // 1 to keep BRISANCE_WHOLE_MESH, or 0 not to. The default of -1 keeps up to 4,096 triangles.
    int32_t whole_mesh;
    // The tension in pascals that breaks a whole bond under load. With the default of 0, the asset
    // is three times as strong as it needs to be.
    float strength;
    // The most hulls that a concave fragment may have, from 1 to 255.
    uint32_t max_hulls;
} BrisanceBakeOptions;

// A bake in progress.
typedef struct BrisanceBaker {
    uint64_t opaque_tag;
    size_t opaque[128];
} BrisanceBaker;

// A breakable object as it was baked: a checked view of bytes that never change.
typedef struct BrisanceAsset {
    uint64_t opaque_tag;
    size_t opaque[40];
} BrisanceAsset;

// Where in a stored vertex each attribute starts, or BRISANCE_NONE. Components are little-endian
// floats. In a compact asset they take 16 bits: positions and UVs are unsigned codes on a grid,
// normals and tangents signed over 32767, and colours unsigned over 65535.
typedef struct BrisanceLayout {
    // 0 or 1.
    uint32_t compact;
    // The bytes from one vertex to the next.
    uint32_t stride;
    uint32_t position;
    uint32_t normal;
    uint32_t colour;
    uint32_t tangent;
    uint32_t uvs[BRISANCE_MAX_UV_SETS];
} BrisanceLayout;

// What an asset is.
typedef struct BrisanceAssetInfo {
    // The bytes to store for `brisance_asset_open`, the same on every target.
    const void *bytes;
    size_t byte_count;
    // The size of the state of one body.
    size_t state_bytes;
    // The size of a saved body that has not been shot.
    size_t saved_bytes;
    uint32_t fragment_count;
    uint32_t bond_count;
    uint32_t material_name_count;
    // By this, two machines can see that they hold the same asset.
    uint32_t checksum;
    float density;
    // The corners of a box around it.
    float min[3];
    float max[3];
    struct BrisanceLayout layout;
    // The bonds with the ground. A body numbers them from `bond_count` on.
    uint32_t anchor_count;
    // How many levels of chunks lie above the fragments.
    uint32_t levels;
    // 1 if it has BRISANCE_WHOLE_MESH, or 0.
    uint32_t has_whole_mesh;
    // The strength in pascals that it was baked with, or 0.
    float strength;
} BrisanceAssetInfo;

// The mass, volume and centre of mass of a fragment or a group, and its inertia about that centre.
typedef struct BrisanceMass {
    float mass;
    float volume;
    float centroid[3];
    // The tensor. Entries off the diagonal carry their minus sign: `[0][1]` is -sum(m x y).
    float inertia[3][3];
} BrisanceMass;

// One rigid piece of an asset, where it lies in the unbroken object.
typedef struct BrisanceAssetFragment {
    // The site whose cell it was cut from.
    uint32_t cell;
    // 1 if it had an anchor when it was made, or 0.
    uint32_t anchored;
    // Of a sphere about its centre of mass that holds it.
    float radius;
    struct BrisanceMass mass;
} BrisanceAssetFragment;

// What sets a fragment apart from the rest of an asset that is made of several things.
typedef struct BrisanceSubstance {
    // Its own strength in pascals, or 0 if it has the asset's.
    float strength;
    // The material with which to draw its cut faces, or BRISANCE_NONE.
    uint32_t cut_material;
    // 1 if no shot cuts it, or 0.
    uint32_t unbreakable;
} BrisanceSubstance;

// A fragment's triangles, anticlockwise seen from outside and sorted by material. Give the buffers
// to a GPU, or read them through `brisance_asset_vertex` and `brisance_asset_triangle`.
typedef struct BrisanceAssetMesh {
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t part_count;
    // The bytes of an index: 2 or 4, or 1 in a small fragment that a shot made.
    uint32_t index_size;
    // As `layout` describes. This and `indices` are aligned to four bytes only if the
    // asset's bytes are.
    const void *vertices;
    // Three little-endian indices a triangle.
    const void *indices;
    // In a compact asset, a position is `grid[0] + code * grid[1]` on each axis. Otherwise zero.
    float position_grid[2][3];
    // The same for each set of UVs.
    float uv_grids[BRISANCE_MAX_UV_SETS][2][2];
    // The asset's, but a fragment that a shot made has only positions: see `brisance_asset_corners`.
    struct BrisanceLayout layout;
} BrisanceAssetMesh;

// Consecutive triangles of one material: one draw call.
typedef struct BrisancePart {
    // The model's material, or BRISANCE_NONE for cut faces.
    uint32_t material;
    uint32_t first_triangle;
    uint32_t triangle_count;
} BrisancePart;

// A convex shape that stands for a fragment, or a part of one, in a physics engine.
typedef struct BrisanceHull {
    uint32_t vertex_count;
    uint32_t triangle_count;
    // 1 if it is too small for floats to keep it out of another fragment's, or a shot made it concave.
    uint32_t may_overlap;
} BrisanceHull;

// One instance of an asset. Give it hits, then split it until BRISANCE_DONE. The same calls give
// the same state on every target.
typedef struct BrisanceBody {
    uint64_t opaque_tag;
    size_t opaque[56];
} BrisanceBody;

// Fragments that whole bonds connect: one rigid body of a physics engine.
typedef struct BrisanceGroup {
    // Its lowest fragment, which no other group has. After a split the id stays with that
    // fragment, which may be in the smallest chip: a stored id may then name another piece.
    uint32_t id;
    // After a split, the id of the group that it was part of. Otherwise its own.
    uint32_t parent;
    // 1 if one of its fragments has an anchor that holds. With 0 it should fall.
    uint32_t anchored;
    uint32_t fragment_count;
    struct BrisanceMass mass;
} BrisanceGroup;

// A group that has come apart from another, without what it takes time to add up.
typedef struct BrisanceSplit {
    // These are as a BrisanceGroup's.
    uint32_t id;
    uint32_t parent;
    uint32_t anchored;
} BrisanceSplit;

// Where a ray enters a fragment: the triangle of its mesh, and that triangle's outward normal.
typedef struct BrisancePick {
    uint32_t fragment;
    uint32_t triangle;
    // From the ray's origin, in the model's units, however long the direction is.
    float distance;
    float point[3];
    float normal[3];
} BrisancePick;

// A blow, in the asset's coordinates. One that touches no fragment changes nothing, and one that
// does lands on the nearest, and damages all of that one's bonds. Fields that its kind does not take are
// ignored.
typedef struct BrisanceHit {
    uint32_t struct_size;
    // A BRISANCE_HIT_ constant, which says what the next four fields mean.
    uint32_t kind;
    float points[4][3];
    float direction[3];
    float radius;
    uint32_t index;
    // The health that it takes from each bond. One of mean area has 1. The default is INFINITY.
    float damage;
    // For a sphere, a capsule or a blade, the distance from which damage falls, to nothing at the
    // radius. The damage must then be finite. With the default of -1 it does not fall.
    float inner_radius;
    // What it may touch: a BRISANCE_SCOPE_ constant, or one group, named by its id or any other of
    // its fragments. BRISANCE_NONE is refused. Once groups move, bring the hit into each one's
    // coordinates and apply it to that group alone.
    uint32_t scope;
    // Null, or called with `context` and each bond between fragments that breaks. It must not use
    // this body.
    void (*on_break)(void *context, uint32_t bond);
    void *context;
    // Null, or receives the point and the normal where it landed, if it did.
    struct BrisancePick *landing;
} BrisanceHit;

// What a hit did.
typedef struct BrisanceOutcome {
    // The number of bonds between fragments that it damaged, and how many of those it broke.
    uint32_t damaged;
    uint32_t broken;
    uint32_t anchors_broken;
    // The fragment that it landed on. BRISANCE_NONE for a miss, a plane or a hit on a bond.
    uint32_t landed_on;
} BrisanceOutcome;

// A blow that cuts the fragments which it touches, in the asset's coordinates. Fields that its kind
// does not take are ignored.
typedef struct BrisanceShot {
    uint32_t struct_size;
    // A BRISANCE_SHOT_ constant.
    uint32_t kind;
    float point[3];
    float normal[3];
    float radius;
    // The number of cells in a sphere, from 1 to 256. The default is 5.
    uint32_t pieces;
    // Picks another of the patterns for this place.
    uint32_t seed;
    // The health that it takes from each bond of its pieces. The default is INFINITY.
    float damage;
    // As a hit's.
    uint32_t scope;
} BrisanceShot;

// What a shot did.
typedef struct BrisanceShotReport {
    struct BrisanceOutcome outcome;
    // Where a sphere landed, on the fragment as it was. All zero if `outcome.landed_on` is none.
    struct BrisancePick landing;
    // How many fragments it cut, and how many it made of them.
    uint32_t divided;
    uint32_t parts;
    // A BRISANCE_FALLBACK_ constant: why it first broke a fragment whole in place of cutting it.
    uint32_t fallback;
    // The least workspace that gives this result, on every target.
    size_t workspace_bytes;
} BrisanceShotReport;

// A shot under way.
typedef struct BrisanceShooting {
    uint64_t opaque_tag;
    size_t opaque[160];
} BrisanceShooting;

// What a body is now.
typedef struct BrisanceBodyInfo {
    // All its fragments have lower indices. After shots or releases, some of those are vacant.
    uint32_t fragment_count;
    // `fragment_count` is never more, so this can size a game's arrays.
    uint32_t fragment_capacity;
    // All its bonds have lower indices: the asset's, then its anchors, then those that shots made.
    uint32_t bond_count;
    // 1 while nothing has come off, so that BRISANCE_WHOLE_MESH shows it truly.
    uint32_t whole;
    // The bytes of the pool that new fragments and bonds can still have.
    size_t pool_free_bytes;
    // What `brisance_body_save` needs now.
    size_t saved_bytes;
} BrisanceBodyInfo;

// What shots have done to one index of a body's fragments.
typedef struct BrisanceChange {
    uint32_t fragment;
    // 1 if there is a new fragment there, or 0 if the one that was there is no more.
    uint32_t came;
} BrisanceChange;

// What acts on a body beside gravity, in the asset's coordinates.
typedef struct BrisanceForce {
    // A BRISANCE_FORCE_ constant.
    uint32_t kind;
    uint32_t fragment;
    float point[3];
    float vector[3];
} BrisanceForce;

// Gravity, forces, and the strength to hold them against.
typedef struct BrisanceLoad {
    uint32_t struct_size;
    // It loads only what is anchored. The default is 9.81 along -Y.
    float gravity[3];
    // The tensile strength of a whole bond in pascals. With INFINITY nothing breaks. With the
    // default of 0 it is the asset's, or else three times what the intact asset needs.
    float strength;
    // The seconds that an impulse lasts. Keep it apart from the frame time.
    float contact_time;
    // From 0 to 1. An overloaded bond breaks at once if it is loaded to this share of the worst.
    float break_share;
    // A solve has converged when this share of the strain energy is left to find.
    float tolerance;
    // The iterations after which a solve is given up.
    uint32_t max_iterations;
    // They are copied.
    const struct BrisanceForce *forces;
    size_t force_count;
} BrisanceLoad;

// Settles a body under a load. The result is the same on every target, in steps of any budget.
typedef struct BrisanceSolver {
    uint64_t opaque_tag;
    uint64_t opaque[64];
} BrisanceSolver;

// What a solver did to a body, and how the rest stands.
typedef struct BrisanceSettled {
    // The bonds that broke. `brisance_body_split` reports what came loose.
    uint32_t broken;
    // 0 if a solve did not converge. That one broke nothing, and is left out of the peaks.
    uint32_t converged;
    // The greatest tension or compression in the bonds that are left.
    float peak_stress;
    // The greatest share of its strength that one of them uses, from 0 to 1.
    float peak_ratio;
    // The strength that was used, or 0 if the default could not be worked out.
    float strength;
    uint32_t solves;
    uint32_t iterations;
} BrisanceSettled;

// The greatest stresses on a bond's face, bending and twisting included, in pascals.
typedef struct BrisanceStress {
    // 0 if the bond is broken or its solve did not converge. The rest is then 0 too.
    uint32_t known;
    float tension;
    float compression;
    float shear;
    // The least strength that bears them.
    float demand;
} BrisanceStress;

// The call did what was asked.
#define BRISANCE_OK 0

// There is nothing more to give.
#define BRISANCE_DONE 1

// There is nothing yet: step again.
#define BRISANCE_WORKING 2

// A pointer is null that may not be. The error's `detail` names it.
#define BRISANCE_ERROR_NULL (-1)

// A pointer is not aligned for its type. The error's `detail` names it.
#define BRISANCE_ERROR_MISALIGNED (-2)

// A buffer overlaps something else that is in use. The error's `detail` names it.
#define BRISANCE_ERROR_OVERLAP (-3)

// A handle is zeroed, failed to open, is finished or was moved when it may not be, or a fragment
// is no longer its fracture's latest.
#define BRISANCE_ERROR_NOT_OPEN (-4)

// An argument is out of range. The error's `detail` names it, and says what it must be.
#define BRISANCE_ERROR_INVALID_ARGUMENT (-5)

// A buffer is short. The error's `needed` is the size that will do, if that is known.
#define BRISANCE_ERROR_BUFFER_TOO_SMALL (-6)

// A fracture's workspace ran out.
#define BRISANCE_ERROR_WORKSPACE_TOO_SMALL (-7)

// An index is past the last. The error's `index` is the triangle, for a mesh.
#define BRISANCE_ERROR_INDEX_OUT_OF_RANGE (-8)

// A value is a NaN or an infinity. The error's `index` is the vertex or the site.
#define BRISANCE_ERROR_NOT_FINITE (-9)

// The mesh has a hole or a turned face. The error's `index` is a triangle at the open edge.
#define BRISANCE_ERROR_NOT_CLOSED (-10)

// Part of the mesh is inside out. The error's `index` is a triangle that bounds that part.
#define BRISANCE_ERROR_SHELL_INSIDE_OUT (-11)

// The mesh is empty, or on average thinner than a millionth of its size.
#define BRISANCE_ERROR_NO_VOLUME (-12)

// The mesh's longest side is outside about 1e-10 to 7e16.
#define BRISANCE_ERROR_SCALE_OUT_OF_RANGE (-13)

// The mesh has over 2^26 triangles, or three times as many vertices.
#define BRISANCE_ERROR_MESH_TOO_LARGE (-14)

// A site is over 1,000 model sizes away. The error's `index` is the site.
#define BRISANCE_ERROR_SITE_TOO_FAR (-15)

// Stored bytes are of another kind, cut short or damaged. The error's `detail` says which.
#define BRISANCE_ERROR_CORRUPT (-16)

// Stored bytes need a later release.
#define BRISANCE_ERROR_TOO_NEW (-17)

// A state or a saved body belongs to another asset.
#define BRISANCE_ERROR_WRONG_ASSET (-18)

// A baker's workspace ran out.
#define BRISANCE_ERROR_BAKER_WORKSPACE_TOO_SMALL (-19)

// This build gives wrong results on this target. The error's `detail` says where to look.
#define BRISANCE_ERROR_SELF_TEST (-20)

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The BRISANCE_VERSION of the library that is linked.
uint32_t brisance_version(void);

// A static English message for any status.
const char *brisance_status_message(BrisanceStatus status);

// Checks the target's arithmetic, and then prepares and fractures a small solid, against known
// answers. Call it once at start-up on a new target, and do not use Brisance there if it gives
// BRISANCE_ERROR_SELF_TEST.
BrisanceStatus brisance_self_test(void *workspace,
                                  size_t workspace_bytes,
                                  struct BrisanceError *error);

// An empty mesh.
struct BrisanceMesh brisance_mesh_default(void);

// The size of the buffer that `brisance_solid_prepare` needs for this mesh.
BrisanceStatus brisance_mesh_prepare_bytes(const struct BrisanceMesh *mesh,
                                           size_t *bytes,
                                           struct BrisanceError *error);

// Prepares a mesh. Equal positions are welded, and an inside-out mesh is turned; any other fault
// is an error that names its place. The solid is the first `byte_count` bytes of `buffer`. The
// rest of it, and the mesh, are free afterwards.
BrisanceStatus brisance_solid_prepare(struct BrisanceSolid *solid,
                                      const struct BrisanceMesh *mesh,
                                      void *buffer,
                                      size_t buffer_bytes,
                                      struct BrisanceError *error);

// Checks the solid at the start of `bytes`, such as `brisance prepare` writes, and reads it
// in place.
BrisanceStatus brisance_solid_open(struct BrisanceSolid *solid,
                                   const void *bytes,
                                   size_t byte_count,
                                   struct BrisanceError *error);

// Describes a solid.
BrisanceStatus brisance_solid_info(const struct BrisanceSolid *solid,
                                   struct BrisanceSolidInfo *info);

// Writes the three corners of a triangle as nine floats, anticlockwise seen from outside.
// Preparing sorts the triangles, so `index` is not the triangle's index in the mesh.
BrisanceStatus brisance_solid_triangle(const struct BrisanceSolid *solid,
                                       uint32_t index,
                                       float *corners);

// Sets `inside` to 1 if the point is inside the solid, and otherwise to 0.
BrisanceStatus brisance_solid_contains(const struct BrisanceSolid *solid,
                                       const float *point,
                                       uint32_t *inside);

// A pattern of this kind, with seed 0.
struct BrisancePattern brisance_pattern_default(uint32_t kind);

// Writes up to `wanted` points inside the solid to `sites`, which holds `3 * wanted` floats, and
// how many to `site_count`. Only bricks, masonry, and a solid that is hardly thicker than a float
// can tell, give fewer than are wanted.
BrisanceStatus brisance_scatter(const struct BrisanceSolid *solid,
                                const struct BrisancePattern *pattern,
                                float *sites,
                                size_t wanted,
                                size_t *site_count,
                                struct BrisanceError *error);

// As `brisance_scatter`, and writes to `substitutes` how many of the sites, at the end, follow a
// simpler pattern because this one did not fit: even for bricks and masonry, and planar for radial.
BrisanceStatus brisance_scatter_with_substitutes(const struct BrisanceSolid *solid,
                                                 const struct BrisancePattern *pattern,
                                                 float *sites,
                                                 size_t wanted,
                                                 size_t *site_count,
                                                 size_t *substitutes,
                                                 struct BrisanceError *error);

// Starts what `brisance_scatter` does, so that it can be spread over frames. The sites and the
// solid's bytes stay in use until it is finished. The first step checks the pattern's values.
BrisanceStatus brisance_scatter_begin(struct BrisanceScatter *scatter,
                                      const struct BrisanceSolid *solid,
                                      const struct BrisancePattern *pattern,
                                      float *sites,
                                      size_t wanted,
                                      struct BrisanceError *error);

// Does a bounded piece of work. It gives BRISANCE_WORKING, or BRISANCE_DONE once
// `brisance_scatter_finish` has nothing left to do. The sites mean nothing until then.
BrisanceStatus brisance_scatter_step(struct BrisanceScatter *scatter, struct BrisanceError *error);

// Does what is left, writes the counts of `brisance_scatter_with_substitutes`, and ends the
// scattering. `substitutes` may be null.
BrisanceStatus brisance_scatter_finish(struct BrisanceScatter *scatter,
                                       size_t *site_count,
                                       size_t *substitutes,
                                       struct BrisanceError *error);

// The options that a null pointer stands for.
struct BrisanceFractureOptions brisance_fracture_options_default(void);

// The roughness that a null pointer stands for.
struct BrisanceRough brisance_rough_default(void);

// A workspace that is nearly always enough for this many uniform sites. It is an estimate: be
// ready for BRISANCE_ERROR_WORKSPACE_TOO_SMALL.
BrisanceStatus brisance_fracture_estimate_bytes(const struct BrisanceSolid *solid,
                                                size_t site_count,
                                                size_t *bytes);

// Starts a fracture. Sites are three floats each, in the model's coordinates, and may lie outside
// it. `options` may be null. The sites, the workspace and the solid's bytes stay in use until the
// last fragment is done with.
BrisanceStatus brisance_fracture_begin(struct BrisanceFracture *fracture,
                                       const struct BrisanceSolid *solid,
                                       const float *sites,
                                       size_t site_count,
                                       const struct BrisanceFractureOptions *options,
                                       void *workspace,
                                       size_t workspace_bytes,
                                       struct BrisanceError *error);

// As `brisance_fracture_begin`, with rough or splintered cuts. `rough` may be null. A program that
// never calls it links none of their code.
BrisanceStatus brisance_fracture_begin_rough(struct BrisanceFracture *fracture,
                                             const struct BrisanceSolid *solid,
                                             const float *sites,
                                             size_t site_count,
                                             const struct BrisanceRough *rough,
                                             void *workspace,
                                             size_t workspace_bytes,
                                             struct BrisanceError *error);

// Works until it can give the next fragment with BRISANCE_OK, or gives BRISANCE_DONE and leaves
// `fragment` empty and not open.
//
// After BRISANCE_ERROR_WORKSPACE_TOO_SMALL the fragments so far are right, but not all: begin
// again with more bytes or fewer sites.
BrisanceStatus brisance_fracture_next(struct BrisanceFracture *fracture,
                                      struct BrisanceFragment *fragment,
                                      struct BrisanceError *error);

// As `brisance_fracture_next`, but it does a bounded piece of work: a few sites, or one cell. If
// that made no fragment, it gives BRISANCE_WORKING and leaves `fragment` empty and not open. The
// fragments are the same either way.
BrisanceStatus brisance_fracture_step(struct BrisanceFracture *fracture,
                                      struct BrisanceFragment *fragment,
                                      struct BrisanceError *error);

// The workspace needed so far. After BRISANCE_DONE it is exact: on every target this fracture
// succeeds in that many bytes, and fails in fewer. After a failure it is a lower bound, which
// leaves out the step that failed.
BrisanceStatus brisance_fracture_workspace_bytes(const struct BrisanceFracture *fracture,
                                                 size_t *bytes);

// How many rough cells so far gave no fragment, though their sites are inside the solid. They were
// smaller than a facet, and their neighbours have their volume.
BrisanceStatus brisance_fracture_lost_cells(const struct BrisanceFracture *fracture, size_t *count);

// Weighs a fragment.
BrisanceStatus brisance_fragment_mass_properties(const struct BrisanceFragment *fragment,
                                                 struct BrisanceMassProperties *properties);

// One of a fragment's contacts.
BrisanceStatus brisance_fragment_contact(const struct BrisanceFragment *fragment,
                                         uint32_t index,
                                         struct BrisanceContact *contact);

// Starts a digest of no fragments.
BrisanceStatus brisance_digest_begin(struct BrisanceDigest *digest);

// Takes in the next fragment.
BrisanceStatus brisance_digest_add(struct BrisanceDigest *digest,
                                   const struct BrisanceFragment *fragment);

// The hash so far.
BrisanceStatus brisance_digest_value(const struct BrisanceDigest *digest, uint64_t *value);

// Planar, with one repeat a unit.
struct BrisanceInterior brisance_interior_default(void);

// One of a fragment's triangles, with the mesh's attributes interpolated over it. Without them,
// and on cuts, the normal is the face's and the colour is white. A null `interior` is the default.
BrisanceStatus brisance_fragment_triangle(const struct BrisanceFragment *fragment,
                                          uint32_t index,
                                          const struct BrisanceInterior *interior,
                                          struct BrisanceTriangle *triangle,
                                          struct BrisanceError *error);

// As `brisance_fragment_triangle`, for the `count` triangles from `first` on.
BrisanceStatus brisance_fragment_triangles(const struct BrisanceFragment *fragment,
                                           uint32_t first,
                                           uint32_t count,
                                           const struct BrisanceInterior *interior,
                                           struct BrisanceTriangle *triangles,
                                           struct BrisanceError *error);

// The size of a buffer for this many patches, each a contact of two fragments counted once.
// Scattered sites make at most about eight a cell.
size_t brisance_bonds_bytes(uint32_t patches);

// Starts with no bonds. The buffer must not be the fracture's workspace.
BrisanceStatus brisance_bonds_begin(struct BrisanceBonds *bonds,
                                    void *buffer,
                                    size_t buffer_bytes,
                                    struct BrisanceError *error);

// Takes in a fragment. Add them in the order that the fracture gives them. One that you skip gets
// no number and no bonds. On failure nothing is changed.
BrisanceStatus brisance_bonds_add(struct BrisanceBonds *bonds,
                                  const struct BrisanceFragment *fragment,
                                  struct BrisanceError *error);

// Ends the adding, and gives the number of bonds.
BrisanceStatus brisance_bonds_finish(struct BrisanceBonds *bonds, uint32_t *count);

// One of the bonds, once they are finished.
BrisanceStatus brisance_bonds_get(const struct BrisanceBonds *bonds,
                                  uint32_t index,
                                  struct BrisanceBond *bond);

// Finds where two shapes come closest. Of the many closest pairs of parallel shapes, it gives that
// with the second parameter nearest zero.
// BRISANCE_ERROR_NOT_FINITE if an input or the answer is not.
BrisanceStatus brisance_closest(const struct BrisanceLinear *first,
                                const struct BrisanceLinear *second,
                                struct BrisanceApproach *approach,
                                struct BrisanceError *error);

// Options for an object of density one that nothing anchors.
struct BrisanceBakeOptions brisance_bake_options_default(void);

// Starts an asset for the fragments of a solid. It grows in `output`. The workspace holds about
// `20 * hull_vertices + 88` bytes for each hull and 56 for each patch that two share, with
// some scratch. Neither may be the fracture's workspace.
BrisanceStatus brisance_baker_begin(struct BrisanceBaker *baker,
                                    const struct BrisanceSolid *solid,
                                    const struct BrisanceBakeOptions *options,
                                    void *output,
                                    size_t output_bytes,
                                    void *workspace,
                                    size_t workspace_bytes,
                                    struct BrisanceError *error);

// Adds a fragment. Their indices in the asset count up from zero. Add those of one fracture of the
// baker's solid, each at most once and in order; any may be skipped. A fragment of another solid,
// of an earlier cell, or that was just added gives BRISANCE_ERROR_INVALID_ARGUMENT and changes
// nothing. Once a buffer has run out, the bake cannot go on.
BrisanceStatus brisance_baker_add(struct BrisanceBaker *baker,
                                  const struct BrisanceFragment *fragment,
                                  struct BrisanceError *error);

// Does a small part of `brisance_baker_finish`. It gives BRISANCE_WORKING, or BRISANCE_DONE once
// that call has next to nothing left to do. No fragment can be added afterwards.
BrisanceStatus brisance_baker_step(struct BrisanceBaker *baker, struct BrisanceError *error);

// Completes the asset at the start of the output and opens it, which ends the baker and frees its
// workspace. `workspace_bytes` may be null, or receives the least that would have done. A baker
// that is not open leaves `asset` as it was.
BrisanceStatus brisance_baker_finish(struct BrisanceBaker *baker,
                                     struct BrisanceAsset *asset,
                                     size_t *workspace_bytes,
                                     struct BrisanceError *error);

// Runs a fracture of `solid` to its end, joins cells `2k` and `2k + 1` where they touch, and bakes
// the bricks into an asset at the start of `output`. The fracture was begun with the sites of
// BRISANCE_PATTERN_MASONRY. The workspace is not the fracture's. It holds every half brick as well as
// what a baker's does, in about 2 KiB each in a plain wall, and is free again afterwards.
BrisanceStatus brisance_masonry_bake(struct BrisanceAsset *asset,
                                     struct BrisanceFracture *fracture,
                                     const struct BrisanceSolid *solid,
                                     const struct BrisanceBakeOptions *options,
                                     void *output,
                                     size_t output_bytes,
                                     void *workspace,
                                     size_t workspace_bytes,
                                     struct BrisanceError *error);

// Checks the asset at the start of `bytes`, such as `brisance bake` writes, and reads it in place.
BrisanceStatus brisance_asset_open(struct BrisanceAsset *asset,
                                   const void *bytes,
                                   size_t byte_count,
                                   struct BrisanceError *error);

// As `brisance_asset_open` in a small part of the time, for bytes that are known to be whole, such as
// those in the program's own flash. Damaged contents give wrong results, and indices out of range.
BrisanceStatus brisance_asset_open_trusted(struct BrisanceAsset *asset,
                                           const void *bytes,
                                           size_t byte_count,
                                           struct BrisanceError *error);

// Describes an asset.
BrisanceStatus brisance_asset_info(const struct BrisanceAsset *asset,
                                   struct BrisanceAssetInfo *info);

// One of an asset's fragments.
BrisanceStatus brisance_asset_fragment(const struct BrisanceAsset *asset,
                                       uint32_t index,
                                       struct BrisanceAssetFragment *fragment);

// What one of an asset's fragments is made of.
BrisanceStatus brisance_asset_substance(const struct BrisanceAsset *asset,
                                        uint32_t index,
                                        struct BrisanceSubstance *substance);

// One of an asset's bonds. Of a body's, an anchor has BRISANCE_NONE for its second fragment.
BrisanceStatus brisance_asset_bond(const struct BrisanceAsset *asset,
                                   uint32_t index,
                                   struct BrisanceBond *bond);

// The damage that breaks a bond when it is whole: its area over the mean area of the bonds.
BrisanceStatus brisance_asset_bond_strength(const struct BrisanceAsset *asset,
                                            uint32_t index,
                                            float *strength);

// The chunk that holds a fragment at a level, where level 0 has the largest.
BrisanceStatus brisance_asset_chunk(const struct BrisanceAsset *asset,
                                    uint32_t fragment,
                                    uint32_t level,
                                    uint32_t *chunk);

// The name of a material.
BrisanceStatus brisance_asset_material_name(const struct BrisanceAsset *asset,
                                            uint32_t material,
                                            struct BrisanceText *name);

// A fragment's mesh.
BrisanceStatus brisance_asset_mesh(const struct BrisanceAsset *asset,
                                   uint32_t fragment,
                                   struct BrisanceAssetMesh *mesh);

// Decodes a vertex of a fragment's mesh. What the asset does not hold is zero, or white.
BrisanceStatus brisance_asset_vertex(const struct BrisanceAsset *asset,
                                     uint32_t fragment,
                                     uint32_t index,
                                     struct BrisanceVertex *vertex);

// Writes the three vertex indices of a triangle of a fragment's mesh.
BrisanceStatus brisance_asset_triangle(const struct BrisanceAsset *asset,
                                       uint32_t fragment,
                                       uint32_t index,
                                       uint32_t *vertices);

// Writes the three vertices of a fragment's triangle, with all that the asset's vertices hold, even
// if a shot made it.
BrisanceStatus brisance_asset_corners(const struct BrisanceAsset *asset,
                                      uint32_t fragment,
                                      uint32_t triangle,
                                      struct BrisanceVertex *vertices);

// One of the parts of a fragment's mesh. Cut faces come last.
BrisanceStatus brisance_asset_part(const struct BrisanceAsset *asset,
                                   uint32_t fragment,
                                   uint32_t index,
                                   struct BrisancePart *part);

// How many hulls a fragment collides with: one, or for a concave one several that follow its
// shape. They are clear of those of any other fragment.
BrisanceStatus brisance_asset_hull_count(const struct BrisanceAsset *asset,
                                         uint32_t fragment,
                                         uint32_t *count);

// One of those hulls.
BrisanceStatus brisance_asset_nth_hull(const struct BrisanceAsset *asset,
                                       uint32_t fragment,
                                       uint32_t nth,
                                       struct BrisanceHull *hull);

// Writes a corner of it.
BrisanceStatus brisance_asset_nth_hull_vertex(const struct BrisanceAsset *asset,
                                              uint32_t fragment,
                                              uint32_t nth,
                                              uint32_t index,
                                              float *point);

// Writes the three corner indices of a face of it, anticlockwise seen from outside.
BrisanceStatus brisance_asset_nth_hull_triangle(const struct BrisanceAsset *asset,
                                                uint32_t fragment,
                                                uint32_t nth,
                                                uint32_t index,
                                                uint32_t *vertices);

// One hull for the whole of a fragment, where several would cost too much. It spans any hollow,
// and is cut back to be clear of that which this gives for any other fragment.
BrisanceStatus brisance_asset_hull(const struct BrisanceAsset *asset,
                                   uint32_t fragment,
                                   struct BrisanceHull *hull);

// Writes a corner of that hull.
BrisanceStatus brisance_asset_hull_vertex(const struct BrisanceAsset *asset,
                                          uint32_t fragment,
                                          uint32_t index,
                                          float *point);

// Writes the three corner indices of a face of that hull, anticlockwise seen from outside.
BrisanceStatus brisance_asset_hull_triangle(const struct BrisanceAsset *asset,
                                            uint32_t fragment,
                                            uint32_t index,
                                            uint32_t *vertices);

// Starts an unbroken body in `state`, which needs the asset's `state_bytes`. If the asset is in
// several parts that do not touch, the first split reports them.
BrisanceStatus brisance_body_begin(struct BrisanceBody *body,
                                   const struct BrisanceAsset *asset,
                                   void *state,
                                   size_t state_bytes,
                                   struct BrisanceError *error);

// Starts an unbroken body that can be shot. What `memory` has beyond the asset's `state_bytes` is
// its pool, which needs at least 36 bytes and 8 for each fragment of the asset.
BrisanceStatus brisance_body_begin_with_pool(struct BrisanceBody *body,
                                             const struct BrisanceAsset *asset,
                                             void *memory,
                                             size_t memory_bytes,
                                             struct BrisanceError *error);

// Takes up the body that is already in `state`, at no cost. The state holds no pointer, so it may
// have been moved or copied. It is trusted: for files and networks, use `brisance_body_save`.
BrisanceStatus brisance_body_attach(struct BrisanceBody *body,
                                    const struct BrisanceAsset *asset,
                                    void *state,
                                    size_t state_bytes,
                                    struct BrisanceError *error);

// Makes the body whole again.
BrisanceStatus brisance_body_reset(struct BrisanceBody *body);

// Gives the next group that hits have made with BRISANCE_OK, or gives BRISANCE_DONE.
//
// Each piece of a group that comes apart is reported once. The last keeps the parent's id, and
// replaces it. Nothing is lost by stopping early, by more hits, or by saving and restoring.
BrisanceStatus brisance_body_split(struct BrisanceBody *body, struct BrisanceGroup *group);

// As `brisance_body_split`, without the mass or the count. `brisance_body_group` adds those up.
BrisanceStatus brisance_body_next_split(struct BrisanceBody *body, struct BrisanceSplit *split);

// Writes the id of each group in ascending order, and how many to `count`. The body's
// `fragment_count` is always capacity enough. It includes groups that `brisance_body_split` is yet
// to report, so split until BRISANCE_DONE first, also after a restore.
BrisanceStatus brisance_body_groups(const struct BrisanceBody *body,
                                    uint32_t *ids,
                                    uint32_t capacity,
                                    uint32_t *count,
                                    struct BrisanceError *error);

// The id of the group that holds a fragment, as of the last split.
BrisanceStatus brisance_body_group_id(const struct BrisanceBody *body,
                                      uint32_t fragment,
                                      uint32_t *id);

// The group that holds a fragment. Its mass is added up on each call.
BrisanceStatus brisance_body_group(const struct BrisanceBody *body,
                                   uint32_t fragment,
                                   struct BrisanceGroup *group);

// Writes the fragments of the group that holds `fragment`, in ascending order. `capacity` must be
// at least the group's `fragment_count`.
BrisanceStatus brisance_body_group_fragments(const struct BrisanceBody *body,
                                             uint32_t fragment,
                                             uint32_t *fragments,
                                             uint32_t capacity,
                                             struct BrisanceError *error);

// The damage that a bond can still take, which is zero once it is broken.
BrisanceStatus brisance_body_bond_health(const struct BrisanceBody *body,
                                         uint32_t bond,
                                         float *health);

// A checksum of the state. Machines that exchange only hits can compare it.
BrisanceStatus brisance_body_checksum(const struct BrisanceBody *body, uint32_t *checksum);

// Writes the body's `saved_bytes` to `buffer`. Every target and later release reads them.
BrisanceStatus brisance_body_save(const struct BrisanceBody *body,
                                  void *buffer,
                                  size_t buffer_bytes,
                                  struct BrisanceError *error);

// Replaces the state by a saved one. On failure the body is as it was.
BrisanceStatus brisance_body_restore(struct BrisanceBody *body,
                                     const void *saved,
                                     size_t saved_bytes,
                                     struct BrisanceError *error);

// A hit of this kind that breaks every bond it reaches, in what is still in place.
struct BrisanceHit brisance_hit_default(uint32_t kind);

// Damages the bonds that the hit reaches. Groups do not change until `brisance_body_split`.
// `outcome` may be null. On failure the body is as it was.
BrisanceStatus brisance_body_hit(struct BrisanceBody *body,
                                 const struct BrisanceHit *hit,
                                 struct BrisanceOutcome *outcome,
                                 struct BrisanceError *error);

// Gives the first fragment in `scope` that a ray enters with BRISANCE_OK, or BRISANCE_DONE for a
// miss. It tests the meshes, so it passes through holes. `scope` is as a hit's.
BrisanceStatus brisance_body_pick(const struct BrisanceBody *body,
                                  const float *origin,
                                  const float *direction,
                                  uint32_t scope,
                                  struct BrisancePick *pick,
                                  struct BrisanceError *error);

// A shot of this kind that frees all its pieces, at what is still in place.
struct BrisanceShot brisance_shot_default(uint32_t kind);

// Fires a shot at a body that has a pool. Then take `brisance_body_changes`, and split. Running out
// of memory is no failure: see the report's `fallback`. `report` may be null.
BrisanceStatus brisance_shot_fire(struct BrisanceBody *body,
                                  const struct BrisanceShot *shot,
                                  void *workspace,
                                  size_t workspace_bytes,
                                  struct BrisanceShotReport *report,
                                  struct BrisanceError *error);

// Starts a shot that is spread over frames, with the result of `brisance_shot_fire`. Any other
// shot at this body ends there, with no damage done. The workspace stays in use until the last step.
BrisanceStatus brisance_shot_begin(struct BrisanceShooting *shooting,
                                   struct BrisanceBody *body,
                                   const struct BrisanceShot *shot,
                                   void *workspace,
                                   size_t workspace_bytes,
                                   struct BrisanceError *error);

// Does a bounded piece of the work, and gives BRISANCE_WORKING, or BRISANCE_DONE with the report,
// which may be null. Between steps the body can be drawn, hit, split and saved, and its debris
// released. Until the last step, every bond that the shot makes holds.
BrisanceStatus brisance_shot_step(struct BrisanceShooting *shooting,
                                  struct BrisanceBody *body,
                                  struct BrisanceShotReport *report,
                                  struct BrisanceError *error);

// Describes a body. It takes time in proportion to the body's size.
BrisanceStatus brisance_body_info(const struct BrisanceBody *body, struct BrisanceBodyInfo *info);

// Opens `live` as the asset of the body that is in `state`, with that body's fragments and bonds in
// place of its own. So the `brisance_asset_` calls read the meshes, hulls and masses of what shots
// made. It follows the body as that changes, and only reads `state`. A vacant index gives
// BRISANCE_ERROR_INDEX_OUT_OF_RANGE, and a pointer into a mesh lasts until the body is next changed.
BrisanceStatus brisance_asset_of_body(struct BrisanceAsset *live,
                                      const struct BrisanceAsset *asset,
                                      const void *state,
                                      size_t state_bytes,
                                      struct BrisanceError *error);

// Writes the fragments that shots have replaced and made since it was last called, in the order of
// their indices, and how many to `count`. One of a fragment's parts takes its index, which then goes
// before it comes. Those beyond `capacity` are kept for the next call.
BrisanceStatus brisance_body_changes(struct BrisanceBody *body,
                                     struct BrisanceChange *changes,
                                     uint32_t capacity,
                                     uint32_t *count,
                                     struct BrisanceError *error);

// Takes the group that holds `fragment` out of the body, and frees what it has of the pool. A group
// that a split is yet to report is refused.
BrisanceStatus brisance_body_release(struct BrisanceBody *body,
                                     uint32_t fragment,
                                     struct BrisanceError *error);

// Writes the triangles of a fragment's mesh that no fragment of its group lies against, and how many
// to `count`. They change only when its group is reported, or a shot replaces it. The mesh's
// `triangle_count` is always capacity enough.
BrisanceStatus brisance_body_visible_triangles(const struct BrisanceBody *body,
                                               uint32_t fragment,
                                               uint32_t *triangles,
                                               uint32_t capacity,
                                               uint32_t *count,
                                               struct BrisanceError *error);

// The body's own weight, at the asset's strength.
struct BrisanceLoad brisance_load_default(void);

// The workspace for a body of at most this many fragments and bonds, anchors among them.
size_t brisance_solver_workspace_bytes_for(uint32_t fragments, uint32_t bonds);

// The exact workspace that a body needs as it is now. Shots add to that.
BrisanceStatus brisance_solver_workspace_bytes(const struct BrisanceBody *body, size_t *bytes);

// Starts to settle a body. A null `load` is the default.
BrisanceStatus brisance_solver_begin(struct BrisanceSolver *solver,
                                     const struct BrisanceBody *body,
                                     const struct BrisanceLoad *load,
                                     void *workspace,
                                     size_t workspace_bytes,
                                     struct BrisanceError *error);

// Drops what is under way, and starts on any body with another load. While the asset and gravity
// stay the same, the default strength is not worked out again. On failure nothing changes.
BrisanceStatus brisance_solver_restart(struct BrisanceSolver *solver,
                                       const struct BrisanceBody *body,
                                       const struct BrisanceLoad *load,
                                       struct BrisanceError *error);

// Does about `budget` of work, in the instructions of a Cortex-M4, and always some. It gives
// BRISANCE_WORKING, or BRISANCE_DONE once the body has settled. It then fills `settled`, which may
// be null. Between steps the body may be split; if it is hit or shot, the solve starts again.
BrisanceStatus brisance_solver_step(struct BrisanceSolver *solver,
                                    struct BrisanceBody *body,
                                    uint32_t budget,
                                    struct BrisanceSettled *settled,
                                    struct BrisanceError *error);

// Writes the stresses of each bond at its index. `capacity` must be at least the body's number of
// bonds, anchors among them. None is known until the body has settled, nor once it is hit again.
BrisanceStatus brisance_solver_stresses(const struct BrisanceSolver *solver,
                                        const struct BrisanceBody *body,
                                        struct BrisanceStress *stresses,
                                        uint32_t capacity,
                                        struct BrisanceError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BRISANCE_H */
