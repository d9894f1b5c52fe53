//! Patterns: where the sites go, and so what the fragments look like.
//!
//! `space` shows the solid at unit size, `sample` finds points inside it however thin it is, and
//! each pattern is a few rules on top. Only `+ - * /` and square roots are used, so a seed means
//! the same on every target. `scatter` runs a pattern, and `budget` says how each can pause.

mod bricks;
mod budget;
mod even;
mod flat;
mod frame;
mod impact;
mod masonry;
mod occupancy;
pub(crate) mod random;
mod ruler;
mod sample;
mod scatter;
mod space;
mod spread;
mod tree;

use brisance_math::Vec3;

use crate::{Error, Solid};
use budget::Resumable;
use random::Random;
use scatter::Run;
pub use scatter::Scatter;
use space::Space;

type Sites = [[f32; 3]];

/// Two ways into the one function that writes a pattern's sites, in the coordinates of the [`Space`].
#[derive(Clone, Copy, Debug)]
struct Rule {
    /// Keeps its place on the stack, and so takes no room for that of another pattern.
    whole: fn(&Pattern, &Space<'_>, &mut Random, &mut Sites) -> Resumable<Filled>,
    step: fn(&Pattern, &Space<'_>, &mut Random, &mut Progress, &mut Sites) -> Resumable<Filled>,
}

/// How far a pattern has come.
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
enum Progress {
    NotBegun,
    Uniform(Option<sample::Filling>),
    Even(even::Relaxation),
    Impact(impact::Balls),
    Flat(flat::Slab),
    Wall(bricks::Building),
}

/// The pattern of a function that keeps its place in this variant of [`Progress`].
macro_rules! pattern {
    ($variant:ident, $fill:expr) => {
        Pattern::of(Rule {
            whole: |pattern, space, random, sites| {
                $fill(pattern, space, random, &mut Default::default(), sites)
            },
            step: |pattern, space, random, progress, sites| loop {
                match progress {
                    Progress::$variant(own) => break $fill(pattern, space, random, own, sites),
                    _ => *progress = Progress::$variant(Default::default()),
                }
            },
        })
    };
}

/// How many sites were written, and how many of those follow a simpler pattern.
#[derive(Clone, Copy)]
struct Filled {
    sites: usize,
    substitutes: usize,
}

impl From<usize> for Filled {
    fn from(sites: usize) -> Self {
        Self { sites, substitutes: 0 }
    }
}

/// A rule that scatters sites inside a solid. It needs no memory but the sites themselves.
///
/// The same solid, pattern, seed and count give the same bits on every target, and the same
/// prepared solid gives them in every release. An option that a pattern has no use for has no
/// effect, but is still refused if it is out of range.
///
/// ```
/// use brisance::{Mesh, Pattern, Solid};
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// let mut bytes = vec![0; mesh.prepare_bytes()];
/// let solid = Solid::prepare(&mesh, &mut bytes)?;
///
/// let mut sites = [[0.0; 3]; 24];
/// let sites = Pattern::impact([0.3, 0.3, 0.0]).seed(7).scatter(&solid, &mut sites)?;
/// assert_eq!(sites.len(), 24);
/// assert!(sites.iter().all(|&site| solid.contains(site)));
/// # Ok::<(), brisance::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Pattern {
    // Pointers and not an enum, so that firmware links only the patterns that it names.
    rule: Rule,
    seed: u64,
    point: [f32; 3],
    radius: Option<f32>,
    spokes: Option<u32>,
    normal: Option<[f32; 3]>,
    proportions: [f32; 3],
    jitter: Option<f32>,
}

impl Pattern {
    /// Sites anywhere, each without regard to the others: fragments of mixed sizes. The cheapest.
    pub const fn uniform() -> Self {
        pattern!(Uniform, sample::uniform)
    }

    /// Sites spread apart: fragments of similar sizes.
    pub const fn even() -> Self {
        pattern!(Even, even::fill)
    }

    /// Fine fragments near `point` and coarse ones away from it. A point outside the solid stands
    /// for the nearest point of its surface. It takes [`radius`](Self::radius).
    pub const fn impact(point: [f32; 3]) -> Self {
        Self { point, ..pattern!(Impact, impact::fill) }
    }

    /// Rings and spokes about `point`, cut straight through a slab, as glass breaks. It takes
    /// [`radius`](Self::radius), [`spokes`](Self::spokes), [`normal`](Self::normal) and
    /// [`jitter`](Self::jitter).
    pub const fn radial(point: [f32; 3]) -> Self {
        Self { point, ..pattern!(Flat, flat::radial) }
    }

    /// Sites in one plane, so that every cut goes straight through a slab. It takes
    /// [`normal`](Self::normal).
    pub const fn planar() -> Self {
        pattern!(Flat, flat::planar)
    }

    /// Blocks in rows and columns: as many as a whole lattice gives, which may be fewer than asked
    /// for. A solid so thin that lattices miss it gets [`even`](Self::even) sites instead. It takes
    /// [`proportions`](Self::proportions), [`normal`](Self::normal) and [`jitter`](Self::jitter).
    pub const fn bricks() -> Self {
        pattern!(Wall, bricks::fill)
    }

    /// Bricks in running bond, which no cell can be. So sites `2k` and `2k + 1` are the halves of
    /// brick `k`, and [`Graph::merge_pairs`](crate::Graph::merge_pairs) joins them. A half brick has
    /// its site twice. There may be fewer than asked for, and a solid so thin that lattices miss it
    /// gets [`even`](Self::even) sites, each twice. It takes [`proportions`](Self::proportions) and
    /// [`normal`](Self::normal).
    pub const fn masonry() -> Self {
        pattern!(Wall, masonry::fill)
    }

    const fn of(rule: Rule) -> Self {
        Self {
            rule,
            seed: 0,
            point: [0.0; 3],
            radius: None,
            spokes: None,
            normal: None,
            proportions: [2.0, 1.0, 1.0],
            jitter: None,
        }
    }

    /// Picks one of the pattern's many arrangements. The default is 0.
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The radius of an impact's finest zone, or of the outermost ring, in the solid's units. By
    /// default these are 0.15 and 0.85 of the distance to the farthest corner of the solid's box.
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// How many cracks run out from the centre: 3 or more. The default grows with the sites.
    pub const fn spokes(self, spokes: u32) -> Self {
        Self { spokes: Some(spokes), ..self }
    }

    /// The direction through the slab, of any length. The default is the one in which the solid is
    /// thinnest, whether or not that is an axis.
    pub const fn normal(self, normal: [f32; 3]) -> Self {
        Self { normal: Some(normal), ..self }
    }

    /// A brick's length, height and depth, relative to each other. Depth lies along the
    /// [`normal`](Self::normal), and height along Y, or Z in a floor. The default is `[2, 1, 1]`.
    pub const fn proportions(self, proportions: [f32; 3]) -> Self {
        Self { proportions, ..self }
    }

    /// How far sites stray from their regular places, from 0 to 1. The default is 0.5 for rings
    /// and spokes, and 0 for bricks.
    pub const fn jitter(self, jitter: f32) -> Self {
        Self { jitter: Some(jitter), ..self }
    }

    /// Fills `sites` with points for which [`Solid::contains`] holds, and returns those filled.
    ///
    /// That is all of them, except for [`bricks`](Self::bricks) and [`masonry`](Self::masonry), and
    /// where the solid or its section is hardly thicker than `f32` can tell. The work is bounded
    /// for any solid, and [`Scatter`] spreads it over frames.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if an option is out of range or not finite, or if no point inside
    /// the solid is found.
    pub fn scatter<'s>(
        &self,
        solid: &Solid<'_>,
        sites: &'s mut [[f32; 3]],
    ) -> Result<&'s [[f32; 3]], Error> {
        self.scatter_with_substitutes(solid, sites).map(|(sites, _)| sites)
    }

    /// As [`scatter`](Self::scatter), and tells how many of the sites, at the end, follow a simpler
    /// pattern because this one did not fit: `even` for `bricks` and `masonry`, and `planar` for
    /// `radial`.
    ///
    /// # Errors
    /// Those of [`scatter`](Self::scatter).
    pub fn scatter_with_substitutes<'s>(
        &self,
        solid: &Solid<'_>,
        sites: &'s mut [[f32; 3]],
    ) -> Result<(&'s [[f32; 3]], usize), Error> {
        let filled = Run::new(self).work(solid, self, None, sites)?.unwrap_or(0.into());
        Ok((sites.get(..filled.sites).unwrap_or_default(), filled.substitutes))
    }

    fn validate(&self, sites: usize) -> Result<(), Error> {
        let positive = |value: f32| value.is_finite() && value > 0.0;
        let direction = |v: [f32; 3]| Vec3::from(v).is_finite() && v != [0.0; 3];
        require(Vec3::from(self.point).is_finite(), "point", "finite")?;
        require(self.radius.is_none_or(positive), "radius", "finite and above 0")?;
        require(self.spokes.is_none_or(|spokes| spokes >= 3), "spokes", "3 or more")?;
        require(self.normal.is_none_or(direction), "normal", "finite and not zero")?;
        require(self.proportions.into_iter().all(positive), "proportions", "finite and above 0")?;
        let share = |jitter| (0.0..=1.0).contains(&jitter);
        require(self.jitter.is_none_or(share), "jitter", "from 0 to 1")?;
        require(u32::try_from(sites).is_ok(), "sites", "fewer than 2^32")
    }
}

fn require(holds: bool, name: &'static str, expected: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::invalid_argument(name, expected)) }
}

/// `value` brought into the range. Unlike `f32::clamp` it cannot panic, and NaN becomes `low`.
fn limit(value: f32, low: f32, high: f32) -> f32 {
    if value > high {
        high
    } else if value > low {
        value
    } else {
        low
    }
}
