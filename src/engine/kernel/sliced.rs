//! The bit-parallel kernel for every built-in rule: a two-state map, under a family's states.

use super::circuit::Circuit;
use super::interface::Kernel;
use super::life;
use super::planes::{self, NONE, SMALL, Square, WORDS};
use super::program::Program;
use super::simd::{Isa, Lanes};
use super::states::States;
use crate::rule::map::{Map, Neighbourhood};
use crate::tree::Plane;
use std::cell::RefCell;
use std::sync::Arc;

thread_local! {
    /// Space for a program's signals, kept because clearing it for each square would cost as much
    /// as several generations.
    static SCRATCH: RefCell<Vec<Lanes>> = const { RefCell::new(Vec::new()) };
}

/// A circuit this short, as totalistic ones are, gets full-sized leaves, which are two or three
/// times as fast on soups. A longer one gets small leaves, so that the memo saves more of its
/// work: up to four times as fast on the Hensel patterns in `benches/rules.rs`.
const FEW_GATES: usize = 10;

/// A kernel on leaves of `PLANES` bit planes.
pub(super) fn kernel<S: States<PLANES>, const PLANES: usize>(
    isa: Isa,
    map: &Map,
    neighbourhood: Neighbourhood,
    states: S,
) -> Arc<dyn Kernel> {
    let stored = &map.stored()[..=usize::from(map.alternates())];
    if stored == [Map::LIFE] {
        return Arc::new(Sliced::<S, PLANES, WORDS> {
            isa,
            states,
            stepper: Box::new(LifeStep),
        });
    }
    let circuits: Vec<Circuit> = stored
        .iter()
        .map(|map| Circuit::new(map, neighbourhood))
        .collect();
    if !S::REPETITIVE
        && circuits
            .iter()
            .all(|circuit| circuit.gates.len() <= FEW_GATES)
    {
        let programs: Vec<Program<WORDS>> = circuits.iter().map(Program::new).collect();
        Arc::new(Sliced {
            isa,
            states,
            stepper: Box::new(programs),
        })
    } else {
        let programs: Vec<Program<SMALL>> = circuits.iter().map(Program::new).collect();
        Arc::new(Sliced {
            isa,
            states,
            stepper: Box::new(programs),
        })
    }
}

/// Applies a map to squares of `N` vectors.
trait Stepper<const N: usize>: Send + Sync {
    fn prepare(&self, _scratch: &mut Vec<Lanes>) {}

    fn step(&self, isa: Isa, odd: bool, cells: &mut Square<N>, scratch: &mut [Lanes]);
}

/// Life has its own logic, which stays in registers.
struct LifeStep;

impl Stepper<WORDS> for LifeStep {
    fn step(&self, isa: Isa, _odd: bool, cells: &mut Square, _scratch: &mut [Lanes]) {
        isa.run(
            #[inline(always)]
            || life::step(cells),
        );
    }
}

/// The program for each generation in turn: one, or two if the background alternates.
impl<const N: usize> Stepper<N> for Vec<Program<N>> {
    fn prepare(&self, scratch: &mut Vec<Lanes>) {
        self.iter().for_each(|program| program.prepare(scratch));
    }

    fn step(&self, isa: Isa, odd: bool, cells: &mut Square<N>, scratch: &mut [Lanes]) {
        self[usize::from(odd && self.len() > 1)].step(isa, cells, scratch);
    }
}

struct Sliced<S, const PLANES: usize, const N: usize> {
    isa: Isa,
    stepper: Box<dyn Stepper<N>>,
    states: S,
}

impl<S: States<PLANES>, const PLANES: usize, const N: usize> Kernel for Sliced<S, PLANES, N> {
    fn leaf_level(&self) -> u32 {
        planes::side(N).ilog2()
    }

    fn words(&self) -> usize {
        PLANES * N
    }

    fn pack(&self, planes: &[Plane], x: usize, y: usize, leaf: &mut [u64]) {
        planes::pack::<N>(planes, x, y, leaf);
    }

    fn unpack(&self, leaf: &[u64], x: usize, y: usize, planes: &mut Vec<Plane>) {
        planes::unpack::<N>(leaf, x, y, planes);
    }

    fn advance(&self, leaves: &[u64], generations: u32, mut odd: bool, centre: &mut [u64]) {
        SCRATCH.with_borrow_mut(|scratch| {
            self.stepper.prepare(scratch);
            let step = |cells: &mut Square<N>| {
                self.stepper.step(self.isa, odd, cells, scratch);
                odd = !odd;
            };
            self.isa.run(
                #[inline(always)]
                || {
                    let mut squares = [[NONE; N]; PLANES];
                    for (plane, square) in squares.iter_mut().enumerate() {
                        planes::load(leaves, plane, square);
                    }
                    self.states.advance(&mut squares, generations, step);
                    for (plane, square) in squares.iter().enumerate() {
                        planes::store(square, plane, centre);
                    }
                },
            );
        });
    }
}
