//! Counts, populations and coordinates far past any machine word, known by arithmetic.

use crate::{glider, gun};
use hashlife::{BigInt, BigUint, Pattern, Point, Rect, Universe};

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

#[test]
fn the_gun_adds_five_cells_every_thirty_generations() {
    let population = |count: BigUint| gun().advance(count).unwrap().population();
    assert_eq!(population(power(10, 9)), 166_666_713u32.into());
    assert_eq!(population(power(2, 60)), 192_153_584_101_141_204u64.into());
    assert_eq!(
        population(power(10, 1000)),
        (power(10, 1000) - power(10, 9)) / 6u32 + 166_666_713u32
    );
    assert_eq!(
        population(power(7, 77) * 30u32),
        power(7, 77) * 5u32 + 36u32
    );
}

#[test]
fn a_glider_travels_a_quarter_of_any_count() {
    for distance in [
        power(2, 29),
        power(2, 62) - 1u32,
        power(2, 64),
        power(3, 200),
    ] {
        let later = glider().advance(&distance * 4u32).unwrap();
        assert_eq!(later, glider().shift((distance.clone(), distance)));
    }
}

#[test]
fn a_pattern_runs_the_same_however_far_away_it_is() {
    let far = Point::new(-BigInt::from(power(10, 40)), power(3, 50));
    let later = gun().advance(1000u32).unwrap();
    let both = gun().union(&gun().shift(&far));
    assert_eq!(
        both.advance(1000u32).unwrap(),
        later.union(&later.shift(&far))
    );
}

#[test]
fn the_counter_carries_on_from_the_patterns_generation() {
    let mut universe = Universe::new(&glider().with_generation(power(10, 30))).unwrap();
    universe.advance(4u32).unwrap();
    assert_eq!(*universe.pattern().generation(), power(10, 30) + 4u32);
}

/// Under this rule a cell is the parity of its neighbours, so after 2^k generations a single
/// cell has become its eight neighbours at a distance of 2^k: the speed of light.
#[test]
fn a_replicator_keeps_up_with_light() {
    let cell = Pattern::from_coordinates([(0, 0)]).with_rule("B1357/S1357".parse().unwrap());
    for exponent in [0, 4, 5, 6, 31, 64, 150] {
        let distance = BigInt::from(power(2, exponent));
        let copies = Point::new(0, 0)
            .neighbours()
            .map(|at| (at.x * &distance, at.y * &distance));
        let want = Pattern::from_coordinates(copies).with_rule(cell.rule().clone());
        assert_eq!(cell.advance(power(2, exponent)).unwrap(), want);
    }
}

#[test]
fn a_square_that_grows_at_the_speed_of_light_fills_its_light_cone() {
    let rule = "B12345678/S012345678".parse().unwrap();
    let count = power(10, 25) + 1u32;
    let cell = Pattern::from_coordinates([(0, 0)]).with_rule(rule);
    let later = cell.advance(count.clone()).unwrap();
    let (corner, side) = (-BigInt::from(count.clone()), count * 2u32 + 1u32);
    assert_eq!(later.population(), side.pow(2));
    assert_eq!(
        later.bounds(),
        Some(Rect::new(corner.clone(), corner, side.clone(), side))
    );
}

#[test]
fn a_jump_too_deep_for_the_memory_limit_is_refused_and_a_shallower_one_runs() {
    let mut universe = Universe::builder()
        .memory(8 << 20)
        .build(&glider())
        .unwrap();
    let error = universe.advance(power(10, 10_000)).unwrap_err();
    assert_eq!(error.kind(), hashlife::ErrorKind::Memory);
    universe.advance(power(2, 500)).unwrap();
    let distance = power(2, 498);
    assert_eq!(
        universe.pattern(),
        glider().shift((distance.clone(), distance))
    );
}

#[test]
fn threads_share_a_jump_that_is_deeper_than_their_stacks() {
    let builder = Universe::builder().threads(4).memory(2 << 30);
    let mut universe = builder.build(&gun()).unwrap();
    universe.advance(power(2, 6000) * 30u32).unwrap();
    assert_eq!(universe.population(), power(2, 6000) * 5u32 + 36u32);
}

#[test]
fn a_vast_run_whose_results_do_not_fit_ends_at_a_complete_generation() {
    let mut universe = Universe::builder().memory(1 << 20).build(&gun()).unwrap();
    let error = universe.advance(power(10, 100)).unwrap_err();
    assert_eq!(error.kind(), hashlife::ErrorKind::Memory);
    let generation = universe.generation().clone();
    assert_eq!(universe.pattern(), gun().advance(generation).unwrap());
}
