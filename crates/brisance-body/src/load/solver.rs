//! The solver as its callers see it.

use brisance_arena::{Slots, words_in};
use bytemuck::Zeroable;

use super::job::{Job, Phase, State};
use super::space::{Applied, Node, Space};
use super::structure::{Frame, counts, fingerprint};
use super::{Load, Settled, Stress};
use crate::{Body, Bond, Error};

/// Settles a body under a [`Load`]: it breaks the bonds that are overloaded, and solves again until
/// what is left stands. [`Body::split`] then reports the groups that have come apart.
///
/// The result depends only on the body and the load. It is the same on every target, in a
/// workspace of any size that is enough, and in steps of any budget.
pub struct Solver<'w> {
    words: &'w mut [u32],
    workspace_bytes: usize,
    /// The checksum of the body's asset.
    asset: u32,
    /// The body as the solver last saw it.
    fingerprint: u32,
    counts: [u32; 2],
    state: State,
}

impl<'w> Solver<'w> {
    /// The workspace for a body of at most this many fragments and bonds, on every target.
    pub const fn workspace_bytes_for(fragments: u32, bonds: u32) -> usize {
        Space::bytes([fragments, bonds])
    }

    /// The exact workspace that `body` needs as it is now. Shots add to that.
    pub fn workspace_bytes(body: &Body<'_>) -> usize {
        Space::bytes(counts(body))
    }

    /// Starts to settle `body`. The load is copied into `workspace`, which may have any alignment
    /// and contents.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::InvalidArgument`] for a number that is out of range or
    /// a force on a fragment that is not there.
    #[inline(never)]
    pub fn new(body: &Body<'_>, load: &Load<'_>, workspace: &'w mut [u8]) -> Result<Self, Error> {
        let mut solver = Self {
            workspace_bytes: workspace.len(),
            words: words_in(workspace),
            asset: 0,
            fingerprint: 0,
            counts: [0; 2],
            state: State::default(),
        };
        solver.restart(body, load)?;
        Ok(solver)
    }

    /// Drops what is under way, and starts on any body with another load. While the asset, gravity
    /// and tolerance stay the same, the default strength is not worked out again.
    ///
    /// # Errors
    ///
    /// Those of [`Solver::new`].
    #[inline(never)]
    pub fn restart(&mut self, body: &Body<'_>, load: &Load<'_>) -> Result<(), Error> {
        let rules = load.rules(body)?;
        load.latch(body, carve(self.words, self.workspace_bytes, counts(body))?.applied);
        let asset = body.asset();
        let is_same = self.asset == asset.checksum()
            && self.state.rules.gravity == rules.gravity
            && self.state.rules.tolerance == rules.tolerance;
        let default_strength = self.state.default_strength.filter(|_| is_same);
        self.state = State { rules, frame: Frame::of(asset), default_strength, ..State::default() };
        self.asset = asset.checksum();
        self.fingerprint = fingerprint(body);
        self.counts = counts(body);
        Ok(())
    }

    /// Does about `budget` of work, in the instructions of a Cortex-M4, and always some. It gives
    /// `None` until the body has settled, and from then on does nothing more.
    ///
    /// Between steps the body may be split. If it is hit or shot, the solve starts again by itself,
    /// without the forces on any fragments that have gone.
    ///
    /// # Errors
    ///
    /// [`Error::WrongAsset`] for a body of another asset than the one that it was started on, and
    /// [`Error::BufferTooSmall`] if shots have made it too large for the workspace.
    pub fn step(&mut self, body: &mut Body<'_>, budget: u32) -> Result<Option<Settled>, Error> {
        if body.asset().checksum() != self.asset {
            return Err(Error::WrongAsset);
        }
        if self.state.phase != Phase::Done {
            let [fragments, bonds] = counts(body);
            let counts = [fragments.max(self.counts[0]), bonds.max(self.counts[1])];
            let space = carve(self.words, self.workspace_bytes, counts)?;
            let seen = fingerprint(body);
            if seen != self.fingerprint || counts != self.counts {
                let added = space.applied.get_mut(self.counts[0] as usize..).unwrap_or_default();
                added.fill(Applied::zeroed());
                // The asset as baked has not changed, unless its place in the workspace has.
                if self.state.strength().is_some() || counts != self.counts {
                    self.state.rewind();
                }
                self.counts = counts;
            }
            let broken = self.state.settled.broken();
            self.state.pace.budget = budget.max(1);
            let _ = Job { space, state: &mut self.state }.run(body);
            let is_same = self.state.settled.broken() == broken;
            self.fingerprint = if is_same { seen } else { fingerprint(body) };
        }
        Ok((self.state.phase == Phase::Done).then_some(self.state.settled))
    }

    /// Does all the steps that are left.
    ///
    /// # Errors
    ///
    /// Those of [`Solver::step`].
    pub fn settle(&mut self, body: &mut Body<'_>) -> Result<Settled, Error> {
        loop {
            if let Some(settled) = self.step(body, u32::MAX)? {
                return Ok(settled);
            }
        }
    }

    /// The tensile strength of a whole bond: the load's, the asset's or the default. `None` until
    /// the default has been worked out.
    pub fn strength(&self) -> Option<f32> {
        self.state.strength()
    }

    /// Each whole bond of the settled body with its stresses, but for those whose solve did not
    /// converge. There are none until the body has settled, nor once it has been damaged again.
    pub fn stresses<'s>(&'s self, body: &'s Body<'_>) -> impl Iterator<Item = (Bond<'s>, Stress)> {
        let is_current =
            body.asset().checksum() == self.asset && fingerprint(body) == self.fingerprint;
        let is_solved = is_current && self.state.phase == Phase::Done && self.strength().is_some();
        let (parts, nodes, links) = Space::results(self.words, self.counts);
        let links = if is_solved { links } else { &[] };
        links.iter().zip(0..).filter_map(move |(link, index)| {
            let bond = body.view().bond(index).filter(|_| body.health(index) > Some(0.0))?;
            let root = nodes.at(parts.at(link.ends[0].min(link.ends[1])));
            let stress = if root.has(Node::SOLVED) {
                Stress::of(link, nodes, bond.normal().into())
            } else {
                (!root.has(Node::FAILED)).then_some(Stress::default())
            };
            Some((bond, stress?))
        })
    }
}

fn carve(words: &mut [u32], found: usize, counts: [u32; 2]) -> Result<Space<'_>, Error> {
    Space::carve(words, counts)
        .map_err(|_| Error::BufferTooSmall { needed: Space::bytes(counts), found })
}

impl core::fmt::Debug for Solver<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Solver")
            .field("phase", &self.state.phase)
            .field("so_far", &self.state.settled)
            .finish_non_exhaustive()
    }
}
