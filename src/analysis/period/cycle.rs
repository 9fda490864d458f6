//! A period and a displacement, and the speed that they make.

use crate::geometry::Point;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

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
    pub(crate) fn new(period: impl Into<BigUint>, displacement: impl Into<Point>) -> Cycle {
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

    /// The greatest common divisor of the period and both parts of the displacement.
    pub(super) fn common_divisor(&self) -> BigUint {
        let Point { x, y } = &self.displacement;
        self.period.gcd(x.magnitude()).gcd(y.magnitude())
    }
}
