//! The start of a `@TABLE` section: its states, its neighbourhood and its symmetry.

use super::lines::Line;
use crate::error::Result;
use std::iter::Peekable;

/// The order in which a table lists neighbours, and the symmetries that it may declare.
struct Layout {
    name: &'static str,
    /// Each neighbour's place in reading order. They go clockwise from north.
    places: &'static [usize],
    symmetries: &'static [Symmetry],
}

/// The orders of a transition's neighbours that it stands for.
#[derive(Clone, Copy)]
struct Symmetry {
    name: &'static str,
    /// How many evenly spaced rotations there are, the identity among them.
    turns: usize,
    /// Whether each rotation is also reflected, left to right.
    mirror: bool,
}

const fn symmetry(name: &'static str, turns: usize, mirror: bool) -> Symmetry {
    Symmetry {
        name,
        turns,
        mirror,
    }
}

const NONE: Symmetry = symmetry("none", 1, false);
/// Every order. The matcher tries those itself, so a transition is added only as it is written.
const PERMUTE: Symmetry = symmetry("permute", 1, false);

const LAYOUTS: [Layout; 4] = [
    Layout {
        name: "Moore",
        places: &[1, 2, 4, 7, 6, 5, 3, 0],
        symmetries: &[
            NONE,
            symmetry("rotate4", 4, false),
            symmetry("rotate8", 8, false),
            symmetry("reflect_horizontal", 1, true),
            symmetry("rotate4reflect", 4, true),
            symmetry("rotate8reflect", 8, true),
            PERMUTE,
        ],
    },
    Layout {
        name: "vonNeumann",
        places: &[1, 4, 6, 3],
        symmetries: &[
            NONE,
            symmetry("rotate4", 4, false),
            symmetry("reflect_horizontal", 1, true),
            symmetry("rotate4reflect", 4, true),
            PERMUTE,
        ],
    },
    Layout {
        name: "hexagonal",
        places: &[1, 4, 7, 6, 3, 0],
        symmetries: &[
            NONE,
            symmetry("rotate2", 2, false),
            symmetry("rotate3", 3, false),
            symmetry("rotate6", 6, false),
            symmetry("rotate6reflect", 6, true),
            PERMUTE,
        ],
    },
    Layout {
        name: "oneDimensional",
        places: &[3, 4],
        // Swapping west and east is half a turn.
        symmetries: &[NONE, symmetry("reflect", 2, false), PERMUTE],
    },
];

/// What a table declares before its transitions.
pub(super) struct Header {
    pub(super) states: u16,
    layout: &'static Layout,
    symmetry: Symmetry,
}

/// Takes the name of one of the choices.
fn choose<T>(line: Line, choices: &'static [T], name: fn(&T) -> &str) -> Result<&'static T> {
    let named = |choice: &&T| name(choice).eq_ignore_ascii_case(line.first_word());
    choices.iter().find(named).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(name).collect();
        line.unexpected(&format!("one of {}", names.join(", ")))
    })
}

const DESCRIPTORS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];

/// Which descriptor a line is, if it is one.
pub(super) fn descriptor(line: &Line) -> Option<usize> {
    let word = line.first_word();
    DESCRIPTORS
        .iter()
        .position(|name| name.eq_ignore_ascii_case(word))
}

impl Header {
    /// Takes the descriptors, in any order, from the start of a table.
    pub(super) fn read<'a>(
        heading: Line,
        body: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    ) -> Result<Header> {
        let mut values = [None; 3];
        while let Some(index) = body.peek().and_then(descriptor) {
            values[index] = body.next().map(|mut line| {
                line.word();
                line
            });
        }
        let value = |index: usize| {
            let missing = || format!("the table must start with {}", DESCRIPTORS[index]);
            values[index].ok_or_else(|| heading.error(missing()))
        };
        let states = value(0)?.number("a number of states", 2..=256)? as u16;
        let layout = choose(value(1)?, &LAYOUTS, |layout| layout.name)?;
        let symmetry = *choose(value(2)?, layout.symmetries, |symmetry| symmetry.name)?;
        Ok(Header {
            states,
            layout,
            symmetry,
        })
    }

    /// For each neighbour in the order of a transition, its place in reading order.
    pub(super) fn places(&self) -> &'static [usize] {
        self.layout.places
    }

    /// Whether a transition stands for its neighbours in any order.
    pub(super) fn permutes(&self) -> bool {
        self.symmetry.name == PERMUTE.name
    }

    pub(super) fn is_isotropic(&self) -> bool {
        let Symmetry { turns, mirror, .. } = self.symmetry;
        self.layout.places.len().is_multiple_of(4) && (self.permutes() || (turns >= 4 && mirror))
    }

    /// Each order of the neighbours that the symmetry gives.
    pub(super) fn orders(&self) -> Vec<Vec<usize>> {
        let count = self.layout.places.len();
        let directions = [1, count - 1]
            .into_iter()
            .take(1 + usize::from(self.symmetry.mirror));
        let starts = (0..count).step_by(count / self.symmetry.turns);
        let order = move |start, step| (0..count).map(|i| (start + step * i) % count).collect();
        directions
            .flat_map(|step| starts.clone().map(move |start| order(start, step)))
            .collect()
    }
}
