//! The phases of settling a body, and what they keep between steps.
//!
//! A round finds the parts, and solves each that has changed. Rounds repeat until one breaks
//! nothing. If the default strength is wanted, a round on the asset as it was baked comes first.

use brisance_arena::Slots;
use brisance_math::Vec3;

use super::Settled;
use super::algebra::{Lump, Six};
use super::pace::{Pace, Paused};
use super::space::Space;
use super::structure::{Frame, Structure};
use crate::Body;

/// One loop. Each has a method of [`Job`], which gives the phase that follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Separate,
    Join,
    ListNodes,
    ListLinks,
    Survey,
    NextPart,
    Weigh,
    Measure,
    Pick,
    Rank,
    Merge,
    Number,
    Fold,
    Clear,
    Couple,
    Factor,
    Load,
    Forward,
    Backward,
    Direct,
    Multiply,
    Advance,
    AddAnchors,
    EvenOut,
    Assess,
    Break,
    Done,
}

/// A [`Load`](super::Load) without its forces, which are in the workspace.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rules {
    pub gravity: Vec3,
    pub strength: Option<f32>,
    pub break_share: f32,
    pub tolerance: f32,
    pub max_iterations: u32,
}

/// Everything about a job that is not in the workspace.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State {
    pub rules: Rules,
    pub frame: Frame,
    pub phase: Phase,
    pub pace: Pace,
    /// The default strength for this asset under this gravity, once it is known.
    pub default_strength: Option<f32>,
    /// The greatest stress that the asset as baked is known to need.
    pub need: f32,
    /// The mass whose hidden stress is in `need` so far.
    pub surveyed_mass: f32,
    pub round: Round,
    pub part: Part,
    pub settled: Settled,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Round {
    /// Whether the nodes hold an earlier round's results.
    pub is_repeat: bool,
    pub has_broken: bool,
}

/// The part that is being solved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    /// Its first node.
    pub root: u32,
    pub node_count: u32,
    pub mass: Lump,
    /// The sum of the caller's forces, about the frame's origin.
    pub applied: Six,
    /// The size of its largest load. Loads are divided by it, to keep their squares in range.
    pub force_unit: f32,
    /// Of its centre of mass, less gravity: what its inertia resists.
    pub acceleration: Six,
    pub heaviest_mass: f32,
    /// The node that is held still in place of an anchor, or `NONE`.
    pub held: u32,
    pub cluster_count: u32,
    /// The merges that are waiting in the heap.
    pub queued: u32,
    pub search: Sums,
    /// The faces of its anchors as one, and the load on them about their centre.
    pub footing: Lump,
    pub reaction: Six,
    /// The greatest normal stress so far, and the greatest share of a bond's strength.
    pub peak_stress: f32,
    pub worst_ratio: f32,
}

/// The scalars of conjugate gradients.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub iterations: u32,
    /// The residual times its preconditioned self: about the energy that is still to be found.
    pub error: f32,
    pub last_error: f32,
    /// The direction times the load that it takes.
    pub curvature: f32,
    /// The energy that has been found, and how much of it in the last iteration.
    pub energy: f32,
    pub gain: f32,
}

impl State {
    /// The strength in force. `None` while the default is being worked out.
    pub fn strength(&self) -> Option<f32> {
        self.rules.strength.or(self.default_strength)
    }

    pub fn structure<'a>(&self, body: &'a Body<'_>) -> Structure<'a> {
        Structure { view: body.view(), as_baked: self.strength().is_none() }
    }

    /// A link's gauge times its length.
    pub fn gauge_length(&self) -> f32 {
        self.part.force_unit * self.frame.scale * self.frame.scale
    }

    /// Forgets all that has been read from the body.
    pub fn rewind(&mut self) {
        self.phase = Phase::Separate;
        self.pace.cursor = 0;
        self.need = 0.0;
        self.surveyed_mass = 0.0;
        self.round = Round::default();
        self.settled.forget_stresses();
    }
}

/// A job, for the length of one step.
pub(super) struct Job<'j> {
    pub space: Space<'j>,
    pub state: &'j mut State,
}

impl Job<'_> {
    /// Works until the body has settled, or the budget is spent.
    pub fn run(&mut self, body: &mut Body<'_>) -> Result<(), Paused> {
        while self.state.phase != Phase::Done {
            let next = self.run_phase(body)?;
            self.state.pace.charge(150);
            self.state.phase = next;
            self.state.pace.cursor = self.start_of(next);
        }
        Ok(())
    }

    fn run_phase(&mut self, body: &mut Body<'_>) -> Result<Phase, Paused> {
        let structure = &self.state.structure(body);
        match self.state.phase {
            Phase::Separate => self.separate(),
            Phase::Join => self.join(structure),
            Phase::ListNodes => self.list_nodes(),
            Phase::ListLinks => self.list_links(),
            Phase::Survey => self.survey(structure),
            Phase::NextPart => self.next_part(),
            Phase::Weigh => self.weigh(structure),
            Phase::Measure => self.measure(structure),
            Phase::Pick => self.pick(),
            Phase::Rank => self.rank(),
            Phase::Merge => self.merge(),
            Phase::Number => self.number(),
            Phase::Fold => self.fold(),
            Phase::Clear => self.clear(),
            Phase::Couple => self.couple(),
            Phase::Factor => self.factor(),
            Phase::Load => self.load(structure),
            Phase::Forward => self.forward(),
            Phase::Backward => self.backward(),
            Phase::Direct => self.direct(),
            Phase::Multiply => self.multiply(),
            Phase::Advance => self.advance(),
            Phase::AddAnchors => self.add_anchors(),
            Phase::EvenOut => self.even_out(structure),
            Phase::Assess => self.assess(structure),
            Phase::Break => self.break_overloaded(body),
            Phase::Done => Ok(Phase::Done),
        }
    }

    /// Where a phase's loop starts: at the part's first node or link, or at zero.
    fn start_of(&self, phase: Phase) -> u32 {
        use Phase::*;
        let root = self.state.part.root;
        match phase {
            NextPart | Weigh | Rank | Number | Load | Direct | Advance => root,
            Measure | Pick | Fold | Couple | Multiply | AddAnchors | EvenOut | Assess | Break => {
                self.space.nodes.at(root).first_link
            }
            Separate | Join | ListNodes | ListLinks | Survey | Merge | Clear | Factor | Forward
            | Backward | Done => 0,
        }
    }

    /// Ends the work on a part, with `flag` as its result.
    pub fn leave_part(&mut self, flag: u32) -> Phase {
        self.space.nodes.update(self.state.part.root, |root| root.flags |= flag);
        self.state.part.root += 1;
        Phase::NextPart
    }
}
