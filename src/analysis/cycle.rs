//! Whether a pattern recurs, and its least period.

use super::factor::factors;
use super::fingerprint::fingerprint;
use super::lab::{Attempt, Halt, Lab};
use crate::tree::HashMap;
use crate::{Pattern, Point};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

/// The most generations that a search remembers, so it finds periods up to the square of this.
const MOST_REMEMBERED: u64 = 1 << 20;

/// How something repeats: after how long, and how far away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The least number of generations after which it repeats.
    pub period: BigUint,
    /// How far it moves in that time.
    pub displacement: Point,
}

impl Cycle {
    pub(super) fn new(period: impl Into<BigUint>, displacement: impl Into<Point>) -> Cycle {
        Cycle {
            period: period.into(),
            displacement: displacement.into(),
        }
    }

    /// Whether it repeats anywhere but in place.
    pub fn moves(&self) -> bool {
        self.displacement != Point::default()
    }

    /// The speed as people write it, in lowest terms: `c/4 diagonal`, `2c/7 orthogonal` or
    /// `(2,1)c/6`. It is `None` for something that stays in place.
    pub fn speed(&self) -> Option<String> {
        let Point { x, y } = &self.displacement;
        let common = self.common_divisor();
        let (x, y) = (x.magnitude() / &common, y.magnitude() / &common);
        let (most, least) = if x > y { (x, y) } else { (y, x) };
        let unless_one = |before: &str, number: &BigUint| {
            if number.is_one() {
                String::new()
            } else {
                format!("{before}{number}")
            }
        };
        let (cells, time) = (
            unless_one("", &most),
            unless_one("/", &(&self.period / common)),
        );
        self.moves().then(|| match least {
            _ if least.is_zero() => format!("{cells}c{time} orthogonal"),
            _ if least == most => format!("{cells}c{time} diagonal"),
            _ => format!("({most},{least})c{time}"),
        })
    }

    fn common_divisor(&self) -> BigUint {
        let Point { x, y } = &self.displacement;
        self.period.gcd(x.magnitude()).gcd(y.magnitude())
    }

    /// The shortest cycle that divides this one and that `holds`, and whether it is certainly
    /// the shortest, which it is unless the period is too hard to factor.
    pub(super) fn reduced(
        mut self,
        mut holds: impl FnMut(&Cycle) -> Attempt<bool>,
    ) -> Attempt<(Cycle, bool)> {
        let mut certain = true;
        for factor in factors(&self.common_divisor()) {
            let signed = BigInt::from(factor.value.clone());
            while self.common_divisor().is_multiple_of(&factor.value) {
                let Point { x, y } = &self.displacement;
                let shorter = Cycle::new(&self.period / &factor.value, (x / &signed, y / &signed));
                if !holds(&shorter)? {
                    certain &= factor.prime;
                    break;
                }
                self = shorter;
            }
        }
        Ok((self, certain))
    }
}

/// The top-left of the bounds, along each axis that is endless. Along a bounded axis it is 0,
/// since a pattern that has moved there need not go on as it did before.
pub(super) fn anchor(pattern: &Pattern) -> Point {
    let Some(bounds) = pattern.bounds() else {
        return Point::default();
    };
    let grid = pattern.rule().grid();
    let along = |side: Option<u32>, at: BigInt| if side.is_some() { BigInt::ZERO } else { at };
    Point::new(
        along(grid.and_then(|grid| grid.width()), bounds.left),
        along(grid.and_then(|grid| grid.height()), bounds.top),
    )
}

/// The shift that makes one pattern equal to the other, if there is one.
pub(super) fn displacement(from: &Pattern, to: &Pattern) -> Option<Point> {
    if from.population() != to.population() {
        return None;
    }
    let (here, there) = (anchor(from), anchor(to));
    let by = Point::new(there.x - here.x, there.y - here.y);
    (from.shift(&by) == *to).then_some(by)
}

/// How far a pattern has moved after this many generations, if it recurs then.
pub(super) fn recurs_after(
    lab: &mut Lab,
    start: &Pattern,
    period: &BigUint,
) -> Attempt<Option<Point>> {
    let later = lab.advance(start, period.clone())?;
    lab.charge_tree(start, 4)?;
    Ok(displacement(start, &later))
}

/// The least cycle of a pattern, if it recurs after this many generations, and whether that
/// cycle is certainly the least.
pub(super) fn check(
    lab: &mut Lab,
    start: &Pattern,
    period: &BigUint,
) -> Attempt<Option<(Cycle, bool)>> {
    let Some(moved) = recurs_after(lab, start, period)? else {
        return Ok(None);
    };
    let holds = |shorter: &Cycle| Ok(recurs_after(lab, start, &shorter.period)?.is_some());
    Cycle::new(period.clone(), moved).reduced(holds).map(Some)
}

/// What a [`Recurrence`] search finds.
pub(super) enum Recurs {
    Yes(Cycle),
    /// The pattern falls into a cycle that it is no part of.
    Never,
    NotWithinLimit,
}

/// A search for the generation at which a pattern recurs, which can pause.
///
/// It remembers the first n generations, then jumps n at a time until it lands on one of them.
/// So it looks at only about 2n generations to find a period of n², and lets the engine jump.
pub(super) struct Recurrence {
    start: Pattern,
    /// The greatest period looked for.
    limit: u64,
    /// The generation of each remembered fingerprint.
    seen: HashMap<u64, u64>,
    /// The last generation remembered, and the last jumped to. No period is as short as either.
    stepped: (u64, Pattern),
    jumped: (u64, Pattern),
}

impl Recurrence {
    pub(super) fn new(start: &Pattern, limit: u64) -> Recurrence {
        Recurrence {
            start: start.clone(),
            limit,
            seen: [(fingerprint(start), 0)].into_iter().collect(),
            stepped: (0, start.clone()),
            jumped: (0, start.clone()),
        }
    }

    /// The generations ruled out as a period.
    pub(super) fn searched(&self) -> u64 {
        self.jumped.0
    }

    pub(super) fn run(&mut self, lab: &mut Lab) -> Attempt<Recurs> {
        self.run_for(lab, u64::MAX)?.ok_or(Halt::Spent)
    }

    /// Runs until it ends, or gives `None` at the first pause after this much work.
    pub(super) fn run_for(&mut self, lab: &mut Lab, work: u64) -> Attempt<Option<Recurs>> {
        let began = lab.spent();
        while self.jumped.0 < self.limit {
            if lab.spent() - began > work {
                return Ok(None);
            }
            let remembered = self.stepped.0;
            let stride = 1 << remembered.max(1).ilog2();
            // Most periods are short, so jumps begin only once the steps have covered those.
            let jumps = remembered == MOST_REMEMBERED || self.jumped.0 < stride * stride / 64;
            let (from, by) = match jumps {
                true => (&self.jumped, stride.min(self.limit - self.jumped.0)),
                false => (&self.stepped, 1),
            };
            let (time, pattern) = (from.0 + by, lab.advance(&from.1, by)?);
            lab.charge_tree(&pattern, 1)?;
            let print = fingerprint(&pattern);
            if let Some(&earlier) = self.seen.get(&print) {
                let period = BigUint::from(time - earlier);
                if let Some((cycle, _)) = check(lab, &self.start, &period)? {
                    return Ok(Some(Recurs::Yes(cycle)));
                }
                if recurs_after(lab, &pattern, &period)?.is_some() {
                    return Ok(Some(Recurs::Never));
                }
            }
            if !jumps {
                self.seen.insert(print, time);
                self.stepped = (time, pattern.clone());
            }
            if time > self.jumped.0 {
                self.jumped = (time, pattern);
            }
        }
        Ok(Some(Recurs::NotWithinLimit))
    }
}
