//! Turning the models that artists ship into closed solids, by one principle: what a player saw
//! before, they see after, and what is plainly inside is solid.
//!
//! A [clean](Diagnosis::is_clean) surface is passed through as it is. Any other goes through the
//! steps in `rebuild`:
//!
//! 1. `strays`, `twins` and `stitch` drop far scraps and repeated faces, and close seams. `shell`
//!    and `facing` wind the rest.
//! 2. `holes` finds the openings, and `covers` spans them. `contact` closes hairlines between
//!    parts.
//! 3. `arrangement` cuts space into regions along the faces and the covers, and `label` finds by
//!    rays which regions are solid. `boundary` is the surface between those and the air.
//! 4. `bare` finds the faces that have no solid behind them, `sheets` thickens them, and
//!    `unite` joins them on.
//! 5. `check` looks for what was lost, `finish` rounds, and `paint` brings the attributes back.
//!
//! Where a model's `parts` are to stay apart, it is `split`, each is repaired alone, and `carve` gives
//! the space that two share to one of them.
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
mod arrangement;
mod bare;
mod boundary;
pub(crate) mod budget;
pub(crate) mod bvh;
mod carve;
mod check;
mod contact;
mod context;
mod covers;
mod crossing;
mod diagnosis;
mod error;
mod facing;
mod finish;
mod grid;
mod holes;
mod label;
mod marks;
mod offset;
mod paint;
pub(crate) mod panes;
pub(crate) mod parts;
pub(crate) mod proximity;
mod rays;
mod rebuild;
mod sheets;
mod shell;
mod sight;
pub(crate) mod soup;
mod split;
mod stitch;
mod strays;
mod topology;
mod twins;
mod unite;
mod vessel;

pub use account::Account;
pub use diagnosis::Diagnosis;
pub(crate) use diagnosis::is_far_from_flat;
pub use error::Error;
pub(crate) use soup::check_lists;

use crate::model::{Model, Surface};
use budget::Budget;
use grid::Grid;
use rebuild::Rebuild;

/// Parts are bonded if they come within this share of the diagonal of the solid's box.
pub(crate) const NEARNESS: f64 = 1e-3;

/// Options for repair.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repair {
    thickness: Option<f64>,
    /// For a part that only looks like a cup, since its end is hidden in another.
    fills_vessels: bool,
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
    /// units. The wall stays within the model's box. It is how a pipe with one skin stays hollow.
    #[must_use]
    pub fn thickness(mut self, thickness: f64) -> Self {
        self.thickness = Some(thickness);
        self
    }

    pub(crate) fn keeps_clean_surfaces(&self) -> bool {
        self.thickness.is_none()
    }

    /// Repairs a surface. The result depends on nothing but the surface and the options.
    ///
    /// # Errors
    ///
    /// If the surface breaks the rules of [`Surface`] or has no area, if the thickness is not a
    /// number that the model's precision can hold, or if the work would pass its limits.
    pub fn run(&self, surface: Surface) -> Result<Repaired, Error> {
        self.run_in(surface, &Model::default())
    }

    /// The same for the surface of a model, which gives the names and coordinates in messages.
    pub(crate) fn run_in(&self, surface: Surface, model: &Model) -> Result<Repaired, Error> {
        let (diagnosis, mut soup) = Diagnosis::with_welding(&surface, model.origin.into())?;
        let mut account = Account::of(&diagnosis, self.thickness);
        if !account.reshaped {
            return Ok(Repaired { surface, account });
        }
        let parts;
        (account.strays_dropped, parts) = strays::drop(&mut soup);
        let grid = Grid::around(soup.bounds());
        let (least, most) = (10.0 * grid.scale.tolerance * grid.step, grid.scale.size * grid.step);
        if let Some(given) = self.thickness.filter(|given| !(least..=most).contains(given)) {
            return Err(Error::Thickness { given, least, most });
        }
        let budget = Budget::for_triangles(soup.triangles.len());
        let fills_vessels = self.fills_vessels;
        let rebuild =
            Rebuild { model, grid: &grid, budget: &budget, account: &mut account, fills_vessels };
        let solid = rebuild.run(soup)?;
        if account.parts == 0 {
            return Err(strays::why_nothing_is_left(&parts, most, model.origin.into()));
        }
        Ok(Repaired { surface: paint::paint(&solid, &surface), account })
    }
}

/// Refuses a surface that [`Repair`] would reshape.
///
/// # Errors
///
/// [`Error::NotClean`] with what is wrong, or as [`Diagnosis::of`].
pub fn require_clean(surface: &Surface) -> Result<(), Error> {
    Diagnosis::of(surface)?.require_clean()
}
