//! Holds every kernel, on every instruction set, to [`Rule::next_state`].

use super::simd::Isa;
use super::{Kernel, for_rule};
use crate::rule::{Rule, RuleFile};
use crate::tree::{Plane, leaf};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Cells = Vec<Vec<u8>>;

/// One generation, which loses the outermost ring. Cells are inverted on a live background.
fn step(rule: &Rule, cells: &Cells, odd: bool) -> Cells {
    let flips = rule.next_state(0, [0; 8]);
    let (before, after) = match rule.alternates() {
        true => (u8::from(odd), u8::from(!odd)),
        false => (flips, flips),
    };
    let next = |x: usize, y: usize| {
        let at = |i: usize| cells[y + i / 3][x + i % 3] ^ before;
        rule.next_state(at(4), [0, 1, 2, 3, 5, 6, 7, 8].map(at)) ^ after
    };
    let side = cells.len() - 2;
    (0..side)
        .map(|y| (0..side).map(|x| next(x, y)).collect())
        .collect()
}

/// The kernel's leaf of these cells, which go by way of the last corner of a tree's leaf.
fn pack(kernel: &dyn Kernel, cells: &Cells, left: usize, top: usize) -> Vec<u64> {
    let side = 1 << kernel.leaf_level();
    let corner = leaf::SIDE - side;
    let mut planes: Vec<Plane> = Vec::new();
    for (x, y) in (0..side * side).map(|i| (i % side, i / side)) {
        leaf::set(
            &mut planes,
            corner + x,
            corner + y,
            cells[top + y][left + x],
        );
    }
    let (mut words, mut unpacked) = (vec![u64::MAX; kernel.words()], Vec::new());
    kernel.pack(&planes, corner, corner, &mut words);
    kernel.unpack(&words, corner, corner, &mut unpacked);
    assert_eq!(leaf::trimmed(&unpacked), leaf::trimmed(&planes));
    words
}

/// Checks a soup, in which a third of the cells have any state.
fn check(rule: &Rule, mut seed: u64, odd: bool) {
    let mut random = |below: u16| {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        ((seed >> 33) % u64::from(below)) as u8
    };
    let density = 1 + random(9);
    check_cells(rule, odd, |_, _| match random(3) {
        0 => random(rule.states()),
        _ => u8::from(random(10) < density),
    });
}

/// Checks every number of generations on the square that has these states.
fn check_cells(rule: &Rule, odd: bool, mut state: impl FnMut(usize, usize) -> u8) {
    let kernels: Vec<_> = Isa::available()
        .into_iter()
        .map(|isa| (isa, for_rule(rule, isa)))
        .collect();
    let layout = &*kernels[0].1;
    let side = 1 << layout.leaf_level();
    let mut cells: Cells = (0..2 * side)
        .map(|y| (0..2 * side).map(|x| state(x, y)).collect())
        .collect();
    let corners = [(0, 0), (side, 0), (0, side), (side, side)];
    let leaves = corners.map(|(x, y)| pack(layout, &cells, x, y)).concat();
    for generations in 0..=side / 2 {
        let margin = side / 2 - generations;
        let expected = pack(layout, &cells, margin, margin);
        for (isa, kernel) in &kernels {
            let mut centre = vec![u64::MAX; kernel.words()];
            kernel.advance(&leaves, generations as u32, odd, &mut centre);
            assert!(centre == expected, "{rule} on {isa:?} after {generations}");
        }
        cells = step(rule, &cells, odd ^ (generations % 2 == 1));
    }
}

/// A long line grows at the speed of light, so it only just reaches the centre, or only just fails.
#[test]
fn life_stops_early_only_when_nothing_more_can_reach_the_centre() {
    let life: Rule = "Life".parse().unwrap();
    for at in (0..6).chain(58..64) {
        let blinker = |x: usize, y: usize| x == 32 && (31..34).contains(&y);
        check_cells(&life, false, |x, y| u8::from(x == at || blinker(x, y)));
        check_cells(&life, false, |x, y| u8::from(y == at || blinker(x, y)));
    }
    check_cells(&life, false, |x, y| {
        u8::from(x == 32 && (31..34).contains(&y))
    });
}

#[test]
fn well_known_rules() {
    let two = [
        "Life",
        "AntiLife",
        "B/S",
        "B/S012345678",
        "B012345678/S",
        "B2/S",
        "B03/S23",
        "W30",
    ];
    let more = [
        "LifeHistory",
        "B2/S34HHistory",
        "WireWorld",
        "23/3/2",
        "23/3/5",
        "B3/S2-i34qHistory",
        "/2/3",
        "/2/256",
    ];
    for text in two.iter().chain(&more) {
        for seed in 0..4 {
            check(&text.parse().unwrap(), seed, seed % 2 == 1);
        }
    }
}

const COUNTS: &str = "1?2?3?4?5?6?7?8?";
const LETTERS: &str = "(1[ce]?)?(2-?[aceikn]{0,3})?(3-?[aceijknqry]{0,4})?(4-?[aceijknqrtwyz]{0,5})?\
    (5-?[aceijknqry]{0,4})?(6-?[aceikn]{0,3})?(7[ce]?)?8?";

/// A two-state rule in any notation, which may have B0 only if that is asked for.
fn two_states(b0: bool) -> impl Strategy<Value = String> {
    let (zero, first) = if b0 {
        ("0?", "[A-Za-z]")
    } else {
        ("", "[A-Za-f]")
    };
    let digits = "[A-Za-z0-9+/]";
    let pattern = format!(
        "B{zero}({COUNTS}/S0?{COUNTS}|{LETTERS}/S0?{LETTERS}|1?2?3?4?/S0?1?2?3?4?(5?6?H|V))\
         |MAP{first}({digits}{{85}}|{digits}{{21}}|{digits}{{5}})"
    );
    proptest::string::string_regex(&pattern).unwrap()
}

/// A table in which the next state depends on the cell and on each neighbour.
fn table(states: u16, neighbourhood: &str, neighbours: usize, outputs: &[u8]) -> Rule {
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let mut text = format!("n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:none\n");
    for input in 0..=neighbours {
        text += &format!("var v{input}={{{}}}\n", all.join(","));
    }
    for (line, &output) in outputs.iter().enumerate() {
        let entry = |input: usize| match (input + line) % (neighbours + 1) {
            0 => "1,".to_owned(),
            2 => format!("{},", output % 2),
            _ => format!("v{input},"),
        };
        text.extend((0..=neighbours).map(entry));
        text += &format!("{}\n", u16::from(output) % states);
    }
    Rule::resolve("Test", |_| Ok(Some(RuleFile::new("Test.table", &text)))).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::with_cases(40)
    })]

    #[test]
    fn two_state_rules(text in two_states(true), seed: u64, odd: bool) {
        check(&text.parse().unwrap(), seed, odd);
    }

    #[test]
    fn generations_rules(text in two_states(false), states in prop_oneof![3..20u16, 3..=256u16], seed: u64) {
        check(&format!("{text}/{states}").parse().unwrap(), seed, false);
    }

    #[test]
    fn history_rules(text in two_states(false), seed: u64) {
        check(&format!("{text}History").parse().unwrap(), seed, false);
    }

    #[test]
    fn rule_tables(states in prop_oneof![2..5u16, Just(256)], shape in 0..4usize, outputs: [u8; 12], seed: u64) {
        let shapes = [("Moore", 8), ("hexagonal", 6), ("vonNeumann", 4), ("oneDimensional", 2)];
        let rule = table(states, shapes[shape].0, shapes[shape].1, &outputs);
        (0..4).for_each(|i| check(&rule, seed ^ i, false));
    }
}
