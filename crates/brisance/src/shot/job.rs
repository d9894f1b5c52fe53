//! Takes a shot through the fragments that it touches, a step at a time.

use brisance_arena::{Arena, bytes_for_words, words_in};
use brisance_body::format::in_range;
use brisance_body::pool::Editor;
use brisance_body::{Body, Error, Hit, Scope};
use brisance_math::Vec3;

use super::division::{Division, Halt, Plan, Progress};
use super::hole::Hole;
use super::{Fallback, Report, Shape, Shot};

/// A shot under way.
///
/// Between its steps the body can be drawn, hit, split and saved, and its debris released. Until the
/// last step, fragments are only divided: every new bond holds, so nothing is left half broken.
#[derive(Debug)]
pub struct Shooting<'w> {
    words: &'w mut [u32],
    hit: Hit,
    number: u32,
    plan: Plan,
    /// The centre and the radius of a sphere.
    sphere: Option<(Vec3, f32)>,
    /// No lower fragment is yet to be taken.
    next: u32,
    division: Option<Division>,
    /// The id of the divided fragment's group, as of the last step.
    group: u32,
    report: Report,
}

impl<'w> Shooting<'w> {
    /// Finds the fragments that the shot touches, and places its sites. Any other shot at this body
    /// ends there, with no damage done.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] if the body has no pool, for a number of pieces out of range, or
    /// as for [`Body::hit`]. The body is then as it was.
    #[inline(never)]
    pub fn new(body: &mut Body<'_>, shot: &Shot, workspace: &'w mut [u8]) -> Result<Self, Error> {
        if !(1..=Shot::MAX_PIECES).contains(&shot.pieces) {
            return Err(Error::invalid_argument("the pieces", "from 1 to 256"));
        }
        let mut job = Self::begin(body, shot.hit, workspace)?;
        match shot.shape {
            Shape::Sphere { centre, radius } => {
                job.sphere = Some((centre, radius));
                let Some(editor) = Editor::resume(body, job.number) else { return Ok(job) };
                let hole = Hole::new(&editor, centre, radius);
                job.plan.struck = shot.pieces;
                job.plan.breaks_all = shot.hit == shot.hit.damage(f32::INFINITY);
                job.plan.piece_volume = hole.volume() / shot.pieces as f32;
                job.place(|sites| hole.scatter(shot.pieces, shot.seed, sites));
            }
            Shape::Slash { point, normal } => {
                let (normal, bounds) =
                    (normal.normalized().unwrap_or(normal), body.asset().bounds());
                // Near the body and far apart, so that rounding the sites hardly turns the plane.
                let middle = bounds.centre() + normal * (point - bounds.centre()).dot(normal);
                let step = normal * (0.25 * bounds.size().max_abs());

                job.place(|visit| [middle - step, middle + step].into_iter().for_each(visit));
            }
        }
        Ok(job)
    }

    pub(super) fn dividing(
        body: &mut Body<'_>,
        fragment: u32,
        sites: &[[f32; 3]],
        workspace: &'w mut [u8],
    ) -> Result<Self, Error> {
        if !sites.iter().all(|&site| in_range(site.into())) {
            return Err(Error::invalid_argument("the sites", "numbers between -1e9 and 1e9"));
        }
        let mut job = Self::begin(body, Hit::fragment(fragment).scope(Scope::All), workspace)?;

        job.place(|visit| sites.iter().for_each(|&site| visit(site.into())));
        Ok(job)
    }

    fn begin(body: &mut Body<'_>, hit: Hit, workspace: &'w mut [u8]) -> Result<Self, Error> {
        let (number, outcome) = Editor::begin(body, &hit)?;
        let (words, report) = (words_in(workspace), Report { outcome, ..Report::default() });
        let plan = Plan::default();
        Ok(Self {
            words,
            hit,
            number,
            plan,
            sphere: None,
            next: 0,
            division: None,
            group: 0,
            report,
        })
    }

    /// Keeps the sites at the front of the workspace. If they do not fit, each division finds that.
    fn place(&mut self, each_site: impl FnOnce(&mut dyn FnMut(Vec3))) {
        let mut places = self.words.as_chunks_mut::<3>().0.iter_mut();
        each_site(&mut |site| {
            places.next().into_iter().for_each(|place| *place = site.to_array().map(f32::to_bits));
            self.plan.sites += 1;
        });
    }

    /// Does a bounded piece of work: it prepares one fragment, adds a few sites to its diagram, cuts
    /// one cell of it, or shares out its bonds. Each takes time in proportion to that fragment's
    /// triangles. The last step does the damage, and gives the report, as does every later call.
    pub fn step(&mut self, body: &mut Body<'_>) -> Option<Report> {
        self.work(body, 1)
    }

    /// Does all the steps that are left.
    pub fn finish(&mut self, body: &mut Body<'_>) -> Report {
        loop {
            if let Some(report) = self.work(body, u32::MAX) {
                return report;
            }
        }
    }

    #[inline(never)]
    fn work(&mut self, body: &mut Body<'_>, steps: u32) -> Option<Report> {
        let Some(mut editor) = Editor::resume(body, self.number) else { return Some(self.report) };
        if editor.parent().is_none() || self.division.is_none() {
            let Some(fragment) = editor.touched(self.next).next() else {
                self.report.outcome = editor.finish(&self.hit, self.report.outcome);
                return Some(self.report);
            };
            editor.take(fragment);
            (self.next, self.division) = (fragment + 1, Some(Division::default()));
            if editor.parent().is_some_and(|parent| parent.is_unbreakable()) {
                self.division = None;
            } else if self.is_small_and_within(&editor) {
                editor.strike(fragment);
                self.division = None;
            }
        }
        let fragment = editor.parent()?.index();
        let group = editor.view().group(fragment)?.id();
        if core::mem::replace(&mut self.group, group) != group {
            // Parts must have indices above their group's id, which a split may have raised.
            editor.take(fragment);
            self.division = self.division.map(|_| Division::default());
        }
        let is_landed = self.report.outcome.landed_on() == Some(fragment);
        let mut arena = Arena::new(self.words);
        let progress =
            self.division.as_mut()?.work(&mut editor, &self.plan, is_landed, steps, &mut arena);
        self.report.workspace_bytes =
            self.report.workspace_bytes.max(bytes_for_words(arena.peak()));
        match progress {
            Ok(Progress::Working) => return None,
            Ok(Progress::Divided(parts)) => {
                self.report.divided += 1;
                self.report.parts += parts;
            }
            Ok(Progress::AllStruck) => editor.strike(fragment),
            Ok(Progress::Spared) => {}
            Err(Halt::Crowded) => {
                editor.take(fragment);
                self.division = self.division.as_ref().map(Division::roomier);
                return None;
            }
            Err(Halt::Fallback(reason)) => self.fall_back(&mut editor, reason, is_landed),
        }
        self.division = None;
        None
    }

    #[inline(never)]
    fn has_centre_within(&self, editor: &Editor<'_, '_>) -> bool {
        self.sphere.zip(editor.parent()).is_some_and(|((centre, radius), parent)| {
            (Vec3::from(parent.mass().centroid()) - centre).length_squared() <= radius * radius
        })
    }

    /// Such a fragment is as good as a piece already. This also bounds how small fragments get.
    #[inline(never)]
    fn is_small_and_within(&self, editor: &Editor<'_, '_>) -> bool {
        let is_small = editor.parent().zip(self.sphere).is_some_and(|(parent, (_, radius))| {
            parent.mass().volume() <= self.plan.piece_volume && parent.radius() <= radius
        });
        is_small && self.has_centre_within(editor)
    }

    fn fall_back(&mut self, editor: &mut Editor<'_, '_>, reason: Fallback, is_landed: bool) {
        self.report.fallback.get_or_insert(reason);
        if is_landed || self.has_centre_within(editor) {
            editor.strike(self.next - 1);
        }
    }
}
