//! Whether some cells' states suit a rule, and what becomes of them under another rule.

use super::definition::{Family, Rule};
use super::lifelike::{BOUNDARY, States};
use crate::error::{Error, Result};
use crate::tree::{Tree, leaf};

/// Whether any cell is in this state, which is not 0.
fn has_state(tree: &Tree, state: u8) -> bool {
    tree.leaves().iter().any(|planes| {
        let agree = |y: usize, bit: usize| match state >> bit & 1 {
            0 => !leaf::plane(planes, bit)[y],
            _ => leaf::plane(planes, bit)[y],
        };
        (0..leaf::SIDE).any(|y| (0..8).fold(u32::MAX, |all, bit| all & agree(y, bit)) != 0)
    })
}

impl Rule {
    fn history_states(&self) -> Option<States> {
        match self.family() {
            Family::LifeLike(rule) if rule.states.has_history() => Some(rule.states),
            _ => None,
        }
    }

    /// Refuses cells in states that the rule lacks. Otherwise gives the highest state.
    fn check_states(&self, tree: &Tree) -> Result<u8> {
        let (highest, last) = (tree.max_state(), self.states() - 1);
        if u16::from(highest) > last {
            return Err(Error::input(format!(
                "the pattern has cells in state {highest}, but the states of {self} are 0 to {last}"
            )));
        }
        Ok(highest)
    }

    /// Refuses cells that cannot be run under this rule. Every run starts with this.
    pub(crate) fn check_runs(&self, tree: &Tree) -> Result<()> {
        let highest = self.check_states(tree)?;
        if self.history_states() == Some(States::Super) && highest > BOUNDARY {
            return Err(Error::input(format!(
                "running {self} with states above {BOUNDARY} is not supported, and the pattern \
                 has state {highest}; under a two-state rule its odd states run as live cells"
            )));
        }
        Ok(())
    }

    /// Moves cells from this rule to another. If their states have to be reduced, it returns the
    /// new cells and a note for the user, and otherwise nothing.
    pub(crate) fn reduce_states(&self, tree: &Tree, to: &Rule) -> Result<Option<(Tree, String)>> {
        if self.history_states().is_none() || to.states() > 2 {
            return to.check_states(tree).map(|_| None);
        }
        let mut note =
            format!("kept the odd states of {self} as live cells and dropped the even ones");
        if has_state(tree, BOUNDARY) {
            note += "; without the boundary cells (state 6) the pattern may evolve differently";
        }
        let odd = tree.map_leaves(|planes, out| out.extend(planes.first()));
        Ok(Some((odd, note)))
    }
}
