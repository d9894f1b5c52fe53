//! Turning the models that artists ship into closed solids.
//!
//! A *clean* surface is closed once equal positions are welded, and its shells neither touch nor
//! overlap. It is passed through as it is. Any other goes through these steps, a file each:
//!
//! 1. `strays` drops scraps that lie far off, `stitch` closes hairline cracks, and `twins` keeps
//!    one side of double-sided faces.
//! 2. `shell` splits the surface into shells and winds each one way.
//! 3. `holes` finds and fills their openings, and `classify` decides which are solids, cavities or
//!    sheets. `offset` gives sheets a thickness, and grows solids so that those that touch overlap.
//! 4. `unite` merges them all, `finish` drops specks, and `paint` brings the attributes back.
//!
//! ```
//! use brisance_host::{model::Surface, repair::Repair};
//!
//! // A tetrahedron with a face missing.
//! let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! let open = Surface::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2]]);
//! let repaired = Repair::new().run(open)?;
//! assert_eq!(repaired.surface.triangles.len(), 4);
//! assert!(repaired.account.to_string().contains("filled 1 hole"));
//! # Ok::<(), brisance_host::repair::Error>(())
//! ```

mod account;
mod bvh;
mod classify;
mod diagnosis;
mod error;
mod finish;
mod holes;
mod near;
mod offset;
mod paint;
mod proximity;
mod rebuild;
mod shell;
mod soup;
mod stitch;
mod strays;
mod topology;
mod twins;
mod unite;

pub use account::Account;
pub use diagnosis::Diagnosis;
pub use error::Error;
#[doc(hidden)]
pub use near::near_bonds;

use crate::model::Surface;
use soup::Soup;

/// Options for repair.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repair {
    thickness: Option<f64>,
}

/// A closed surface, and how it came to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repaired {
    /// Closed once equal positions are welded, with the attributes and material ids of the input.
    pub surface: Surface,
    /// What was done.
    pub account: Account,
}

impl Repair {
    /// Fills what is open and leaves a clean solid as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the whole surface, closed or not, as the outside of a wall this thick, in the model's
    /// units. It is how a cup, a pipe or a hollow vase that was modelled with one skin stays hollow.
    #[must_use]
    pub fn thickness(mut self, thickness: f64) -> Self {
        self.thickness = Some(thickness);
        self
    }

    /// Repairs a surface. The result depends on nothing but the surface and the options, unless
    /// [`Account::is_united`] is false.
    ///
    /// The first call that needs the Boolean library wraps the process's panic hook, to keep that
    /// library's panics off the terminal. All others still reach the hook.
    ///
    /// # Errors
    ///
    /// If the surface breaks the rules of [`Surface`] or has no area, or the thickness is not a
    /// number that the model's precision can hold.
    pub fn run(&self, surface: Surface) -> Result<Repaired, Error> {
        let (diagnosis, mut welded) = Diagnosis::with_welding(&surface)?;
        let mut account = Account::of(&diagnosis, self.thickness);
        if diagnosis.is_clean() && self.thickness.is_none() {
            return Ok(Repaired { surface, account });
        }
        let mut parts = strays::Parts::of(&welded);
        account.strays_dropped = parts.drop_strays(&mut welded);
        let scale = welded.scale;
        let least = 10.0 * scale.tolerance;
        if let Some(given) = self.thickness.filter(|&given| !(least..=scale.size).contains(&given))
        {
            return Err(Error::Thickness { given, least, most: scale.size });
        }
        let solid = rebuild::solid(Soup::from(welded), self.thickness, scale, &mut account);
        let surface = finish::surface(solid, &surface, scale, &mut account)
            .ok_or_else(|| parts.why_nothing_is_left(scale.size))?;
        Ok(Repaired { surface, account })
    }
}

/// Refuses a surface that [`Repair`] would reshape.
///
/// # Errors
///
/// [`Error::NotClean`] with what is wrong, or as [`Diagnosis::of`].
pub fn require_clean(surface: &Surface) -> Result<(), Error> {
    let diagnosis = Diagnosis::of(surface)?;
    if diagnosis.is_clean() { Ok(()) } else { Err(Error::NotClean(Box::new(diagnosis))) }
}
