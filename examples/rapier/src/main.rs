//! Bakes a stone column, strikes it twice, and lets Rapier simulate the pieces.
//!
//! Each group is one rigid body in the asset's coordinates, with a collider for each hull. Rapier's
//! contacts load the groups, so that they snap when they land.

use std::collections::BTreeMap;
use std::error::Error;

use brisance::bake::{Baker, Options};
use brisance::body::load::{Force, Load, Solver};
use brisance::body::{Asset, Body, Group, Hit, Scope};

use brisance::{Fracture, Mesh, Pattern, Solid};
use rapier3d::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HEIGHT: f32 = 4.0;
const RADIUS: f32 = 0.4;

fn main() -> Result<()> {
    // A game would load the bytes that `brisance bake` wrote.
    let bytes = bake_column()?;
    let asset = Asset::open(&bytes)?;
    let mut state = vec![0; Body::state_bytes(&asset)];
    let mut world = PhysicsWorld::new();
    let ground = ColliderBuilder::cuboid(30.0, 1.0, 30.0).friction(0.8);
    world.insert_collider(ground.translation(Vector::NEG_Y), None);
    let mut column = Breakable::new(Body::new(asset, &mut state)?, &mut world)?;
    let whole = column.body.group(0).ok_or("no fragment")?.mass().mass();

    column.strike(&mut world, Vector::new(-0.2, 1.7, 0.0), 0.5, Vector::new(3.0, 0.0, 0.5))?;
    column.run(&mut world, 25, "struck")?;
    // The top is falling, so this hit has to be brought into its coordinates.
    let falling = column.bodies.values().map(|&handle| &world.bodies[handle]);
    let top = falling.filter(|body| body.is_dynamic()).max_by(|a, b| a.mass().total_cmp(&b.mass()));
    let target = top.ok_or("nothing came loose")?.center_of_mass();
    let before = column.bodies.len();
    column.strike(&mut world, target, 0.3, Vector::new(1.0, 0.0, -2.0))?;
    assert!(column.bodies.len() > before, "the second hit broke nothing");
    let before = column.bodies.len();
    column.run(&mut world, 420, "at rest")?;

    let bodies = || column.bodies.values().map(|&handle| &world.bodies[handle]);
    let mass: f32 = bodies().map(RigidBody::mass).sum();
    assert!((mass / whole - 1.0).abs() < 1e-4, "Rapier has {mass} kg of {whole}");
    assert!(column.bodies.len() > before, "nothing snapped as it landed");
    assert!(bodies().any(RigidBody::is_fixed), "the foot has gone");
    for body in bodies().filter(|body| body.is_dynamic()) {
        let (height, speed) = (body.center_of_mass().y, body.linvel().length());
        assert!((0.0..0.5 * HEIGHT).contains(&height), "a piece is at a height of {height}");
        assert!(speed < 0.5, "a piece still moves at {speed} m/s");
    }
    Ok(())
}

/// A Brisance body, and Rapier's rigid body for each of its groups.
struct Breakable<'a> {
    body: Body<'a>,
    bodies: BTreeMap<u32, RigidBodyHandle>,
}

impl<'a> Breakable<'a> {
    fn new(body: Body<'a>, world: &mut PhysicsWorld) -> Result<Self> {
        let mut bodies = BTreeMap::new();
        for group in body.groups() {
            let handle = spawn(world, body.asset(), &group, RigidBodyBuilder::dynamic())?;
            bodies.insert(group.id(), handle);
        }
        Ok(Self { body, bodies })
    }

    /// Breaks the bonds within `radius` of a point of the world, and gives new groups a `kick`.
    fn strike(
        &mut self,
        world: &mut PhysicsWorld,
        at: Vector,
        radius: f32,
        kick: Vector,
    ) -> Result<()> {
        for (&id, &handle) in &self.bodies {
            let local = world.bodies[handle].position().inverse() * at;
            self.body.hit(&Hit::sphere(local.into(), radius).scope(Scope::Group(id)))?;
        }
        self.split(world, |centre| kick / (1.0 + centre.distance(at)))
    }

    /// Replaces the rigid bodies of groups that have come apart. `kick` adds to a piece's velocity.
    fn split(&mut self, world: &mut PhysicsWorld, kick: impl Fn(Vector) -> Vector) -> Result<()> {
        let asset = *self.body.asset();
        while let Some(group) = self.body.split() {
            // The group that replaces its parent comes last, so the parent is still there.
            let parent = &world.bodies[self.bodies[&group.parent()]];
            let centre = parent.position() * Vector::from(group.mass().centroid());
            let velocity = parent.velocity_at_point(centre) + kick(centre);
            let motion = RigidBodyBuilder::dynamic().pose(*parent.position());
            let motion = motion.linvel(velocity).angvel(parent.angvel());
            let handle = spawn(world, &asset, &group, motion)?;
            if let Some(replaced) = self.bodies.insert(group.id(), handle) {
                world.remove_body(replaced);
            }
        }
        Ok(())
    }

    /// What Rapier's last step did to the groups that are awake: how contacts pushed, and their spin.
    fn forces(&self, world: &PhysicsWorld) -> Vec<Force> {
        let mut forces = Vec::new();
        for (&id, &handle) in &self.bodies {
            let body = &world.bodies[handle];
            if body.is_dynamic() && body.is_sleeping() {
                continue;
            }
            let to_asset = body.position().rotation.inverse();
            forces.push(Force::spin(id, (to_asset * body.angvel()).into()));
            for &collider in body.colliders() {
                let fragment = world.colliders[collider].user_data as u32;
                for pair in world.contact_pairs_with(collider) {
                    let is_first = pair.collider1 == collider;
                    for manifold in pair.solver_manifolds() {
                        // The normal points away from the first collider.
                        let push =
                            to_asset * manifold.data.normal * if is_first { -1.0 } else { 1.0 };
                        forces.extend(manifold.points.iter().map(|contact| {
                            let point = if is_first { contact.local_p1 } else { contact.local_p2 };
                            Force::impulse(
                                fragment,
                                point.into(),
                                (push * contact.data.impulse).into(),
                            )
                        }));
                    }
                }
            }
        }
        forces
    }

    fn run(&mut self, world: &mut PhysicsWorld, steps: u32, label: &str) -> Result<()> {
        // Rapier's step is fixed, and it spreads every impulse over one.
        let load = Load::new().contact_time(world.integration_parameters.dt);
        let mut workspace = vec![0; Solver::workspace_bytes(&self.body)];
        let mut solver = Solver::new(&self.body, &load, &mut workspace)?;
        for _ in 0..steps {
            world.step();
            solver.restart(&self.body, &load.forces(&self.forces(world)))?;
            assert!(solver.settle(&mut self.body)?.has_converged());
            self.split(world, |_| Vector::ZERO)?;
        }
        let bodies = self.bodies.values().map(|&handle| &world.bodies[handle]);
        let heights: Vec<_> =
            bodies.filter(|body| body.is_dynamic()).map(|body| body.center_of_mass().y).collect();
        let (loose, highest) = (heights.len(), heights.into_iter().fold(0.0, f32::max));
        let anchored = self.bodies.len() - loose;
        println!("{label}: {anchored} anchored and {loose} loose, the highest at {highest:.2} m");
        Ok(())
    }
}

/// Adds a group to the world. It moves as `motion` says, unless it is anchored.
fn spawn(
    world: &mut PhysicsWorld,
    asset: &Asset<'_>,
    group: &Group<'_>,
    motion: RigidBodyBuilder,
) -> Result<RigidBodyHandle> {
    let mass = group.mass();
    let inertia = Matrix::from_cols_array_2d(&mass.inertia());
    let mass = MassProperties::with_inertia_matrix(mass.centroid().into(), mass.mass(), inertia);
    let builder = if group.is_anchored() { RigidBodyBuilder::fixed() } else { motion };
    let handle = world.insert_body(builder.additional_mass_properties(mass));
    let fragments = group.fragments().filter_map(|index| asset.fragment(index));
    for (index, hull) in fragments.flat_map(|it| it.hulls().map(move |hull| (it.index(), hull))) {
        let triangles: Vec<_> = hull.triangles().collect();
        let shape =
            ColliderBuilder::convex_mesh(hull.vertices().map(Vector::from).collect(), &triangles);
        // The mass is the fragments' own, so the hulls must add none.
        let collider = shape.ok_or("Rapier refused a hull")?.density(0.0);
        world.insert_collider(collider.user_data(index.into()), Some(handle));
    }
    Ok(handle)
}

/// A twelve-sided column of stone in 60 fragments, anchored at its base.
fn bake_column() -> Result<Vec<u8>> {
    const SIDES: u32 = 12;
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for side in 0..SIDES {
        let (sine, cosine) = (std::f32::consts::TAU * side as f32 / SIDES as f32).sin_cos();
        positions.extend([0.0, HEIGHT].map(|y| [RADIUS * sine, y, RADIUS * cosine]));
        let (this, next) = (2 * side, 2 * ((side + 1) % SIDES));
        triangles.extend([[this, next, next + 1], [this, next + 1, this + 1]]);
        if this != 0 && next != 0 {
            triangles.extend([[0, next, this], [1, this + 1, next + 1]]);
        }
    }
    let mesh = Mesh::new(&positions, &triangles);
    let mut buffer = vec![0; mesh.prepare_bytes()];
    let solid = Solid::prepare(&mesh, &mut buffer)?;
    let mut sites = [[0.0; 3]; 60];
    let sites = Pattern::even().scatter(&solid, &mut sites)?;

    let [mut cutting, mut baking, mut output] = [(); 3].map(|()| vec![0; 1 << 20]);
    let options = Options::new().density(2400.0).strength(1e6).anchor_below(0.0);
    let mut fracture = Fracture::new(&solid, sites, &mut cutting)?;
    let mut baker = Baker::new(&solid, &options, &mut output, &mut baking)?;
    while let Some(fragment) = fracture.next_fragment()? {
        baker.add(&fragment)?;
    }
    Ok(baker.finish()?.asset().as_bytes().to_vec())
}
