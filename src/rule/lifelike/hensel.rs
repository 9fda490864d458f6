//! Lists of neighbour counts, such as `23` or `2-i34q`, in Alan Hensel's notation.

use super::map::{CENTRE, FULL, Map, Neighbourhood, images};
use std::fmt;

/// For 1 to 4 live neighbours, each letter with one of its arrangements. The three octal digits
/// are the rows of the neighbourhood, from the top.
#[rustfmt::skip]
const LETTERS: [&[(char, usize)]; 4] = [
    &[('c', 0o400), ('e', 0o200)],
    &[('a', 0o600), ('c', 0o500), ('e', 0o240), ('i', 0o050), ('k', 0o410), ('n', 0o104)],
    &[
        ('a', 0o640), ('c', 0o504), ('e', 0o250), ('i', 0o700), ('j', 0o340),
        ('k', 0o214), ('n', 0o540), ('q', 0o304), ('r', 0o450), ('y', 0o414),
    ],
    &[
        ('a', 0o740), ('c', 0o505), ('e', 0o252), ('i', 0o550), ('j', 0o254),
        ('k', 0o614), ('n', 0o704), ('q', 0o314), ('r', 0o650), ('t', 0o454),
        ('w', 0o344), ('y', 0o514), ('z', 0o154),
    ],
];

/// Every letter that some count has.
pub(super) const ALPHABET: &str = "aceijknqrtwyz";

/// The letters of a count in alphabetical order, each with one of its arrangements.
pub(super) fn letters(count: u32) -> impl Iterator<Item = (char, usize)> {
    // Past four, a letter describes the dead neighbours.
    let (listed, invert) = match count {
        1..=4 => (LETTERS[count as usize - 1], 0),
        5..=7 => (LETTERS[7 - count as usize], FULL ^ CENTRE),
        _ => (&[][..], 0),
    };
    listed
        .iter()
        .map(move |&(letter, cells)| (letter, cells ^ invert))
}

/// One count in a list, with the letters that narrow it.
#[derive(Clone, Debug, Default)]
pub(super) struct Term {
    pub(super) count: u32,
    /// Whether the letters are the arrangements left out.
    pub(super) except: bool,
    pub(super) letters: String,
}

/// The map in which dead cells are born on the first list and live ones survive on the second.
pub(super) fn map(lists: [&[Term]; 2], neighbourhood: Neighbourhood) -> Map {
    let mut whole = [0u16; 2];
    let mut lettered = [false; FULL + 1];
    for (alive, terms) in lists.into_iter().enumerate() {
        for term in terms {
            if term.letters.is_empty() {
                whole[alive] |= 1 << term.count;
                continue;
            }
            let chosen =
                |&(letter, _): &(char, usize)| term.letters.contains(letter) != term.except;
            for (_, cells) in letters(term.count).filter(chosen) {
                for image in images(cells) {
                    lettered[image + alive * CENTRE] = true;
                }
            }
        }
    }
    Map::from_fn(|cells| {
        let count = (cells & neighbourhood.mask()).count_ones();
        lettered[cells] || whole[usize::from(cells & CENTRE != 0)] >> count & 1 == 1
    })
}

/// The birth or survival list of a map that has one. It displays in its shortest spelling.
pub(super) struct List<'a> {
    pub(super) map: &'a Map,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) alive: bool,
}

impl fmt::Display for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let holds = |cells: usize| self.map.get(cells + CENTRE * usize::from(self.alive));
        // An arrangement with `count` live neighbours. It loses one at each turn of the loop.
        let mut example = self.neighbourhood.mask();
        let mut terms: Vec<String> = Vec::new();
        for count in (0..=self.neighbourhood.size()).rev() {
            let (mut present, mut absent) = (String::new(), String::new());
            if self.neighbourhood == Neighbourhood::Moore {
                for (letter, cells) in letters(count) {
                    match holds(cells) {
                        true => present.push(letter),
                        false => absent.push(letter),
                    }
                }
            }
            if present.is_empty() || absent.is_empty() {
                terms.extend(holds(example).then(|| count.to_string()));
            } else if present.len() <= absent.len() + 1 {
                terms.push(format!("{count}{present}"));
            } else {
                terms.push(format!("{count}-{absent}"));
            }
            example &= example.wrapping_sub(1);
        }
        terms.iter().rev().try_for_each(|term| f.write_str(term))
    }
}
