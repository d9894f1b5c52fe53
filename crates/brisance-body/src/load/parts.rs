//! Finds the parts: fragments that can move, and that whole bonds connect.
//!
//! They are not the body's groups, which change only when the caller splits them, and which run
//! through fragments that are fixed. A part is a list of nodes and one of links, both ascending.

use brisance_arena::{NONE, Slots, sets};
use bytemuck::Zeroable;

use super::job::{Job, Part, Phase, Round};
use super::pace::Paused;
use super::space::Node;
use super::structure::Structure;
use crate::Bond;

impl Job<'_> {
    pub fn separate(&mut self) -> Result<Phase, Paused> {
        let is_repeat = self.state.round.is_repeat;
        while let Some(index) = self.state.pace.up_to(self.space.nodes.count(), 60)? {
            self.space.parts.set(index, index);
            self.space.nodes.update(index, |node| {
                if !is_repeat {
                    *node = Node { cluster: NONE, flags: Node::STALE, ..Node::zeroed() };
                }
                node.next = NONE;
                node.first_link = NONE;
                node.flags &= !(Node::GROUNDED | Node::ANCHORED | Node::BESIDE_ANCHORED);
            });
        }
        Ok(Phase::Join)
    }

    #[inline(never)]
    pub fn join(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        let ground = self.space.ground();
        let node = |end: u32| if structure.is_fixed(end) { ground } else { end.min(ground) };
        while let Some(index) = self.state.pace.up_to(self.space.links.count(), 180)? {
            let fragments = structure.ends(index);
            let ends = fragments.map_or([ground; 2], |[a, b]| [node(a), node(b)]);
            if let Some([_, Bond::GROUND]) = fragments {
                self.space.nodes.update(ends[0], |node| node.flags |= Node::ANCHORED);
            }
            if ends[0] != ground && ends[1] != ground {
                sets::join(self.space.parts, ends[0], ends[1]);
            }
            self.space.links.update(index, |link| link.ends = ends);
        }
        Ok(Phase::ListNodes)
    }

    pub fn list_nodes(&mut self) -> Result<Phase, Paused> {
        while let Some(index) = self.state.pace.down_from(self.space.ground(), 90)? {
            let root = sets::root(self.space.parts, index);
            self.space.parts.set(index, root);
            // A root is not apart from itself, so it is passed over.
            if let Ok([first, node]) =
                self.space.nodes.get_disjoint_mut([root as usize, index as usize])
            {
                node.next = core::mem::replace(&mut first.next, index);
                first.flags |= node.flags & Node::STALE;
                node.flags &= !Node::STALE;
            }
        }
        Ok(Phase::ListLinks)
    }

    pub fn list_links(&mut self) -> Result<Phase, Paused> {
        let ground = self.space.ground();
        while let Some(index) = self.state.pace.down_from(self.space.links.count(), 60)? {
            let Some(link) = self.space.links.get_mut(index as usize) else { break };
            let [first, second] = link.ends;
            if first == second {
                continue;
            }
            if let Ok([a, b]) = self.space.nodes.get_disjoint_mut([first as usize, second as usize])
                && a.has(Node::ANCHORED)
                && b.has(Node::ANCHORED)
            {
                a.flags |= Node::BESIDE_ANCHORED;
                b.flags |= Node::BESIDE_ANCHORED;
            }
            let is_grounded = first.max(second) == ground;
            self.space.nodes.update(self.space.parts.at(first.min(second)), |root| {
                link.next = core::mem::replace(&mut root.first_link, index);
                root.flags |= if is_grounded { Node::GROUNDED } else { 0 };
            });
        }
        self.state.part.root = 0;
        Ok(if self.state.strength().is_none() { Phase::Survey } else { Phase::NextPart })
    }

    /// Takes up the next part that has changed, or ends the round.
    pub fn next_part(&mut self) -> Result<Phase, Paused> {
        while let Some(index) = self.state.pace.up_to(self.space.ground(), 30)? {
            let Some(root) = self.space.nodes.get_mut(index as usize) else { break };
            if root.has(Node::STALE) && root.first_link != NONE {
                root.flags &= !(Node::STALE | Node::SOLVED | Node::FAILED);
                self.state.part = Part { root: index, ..Part::default() };
                return Ok(Phase::Weigh);
            }
        }
        let state = &mut *self.state;
        Ok(if state.strength().is_none() {
            state.adopt_default_strength()
        } else if state.round.has_broken {
            state.round = Round { is_repeat: true, has_broken: false };
            Phase::Separate
        } else {
            Phase::Done
        })
    }
}
