//! Splits a period into its prime factors, with a bounded amount of work.
//!
//! A claimed period can have thousands of digits, so this must be able to give up. The `num-prime`
//! crate's factoring never does, and it needs a source of randomness that WebAssembly lacks.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

/// Every factor below this is found by division. Its square is the limit of a `u32`.
const TRIAL_LIMIT: u32 = 1 << 16;
/// Miller–Rabin with these bases is exact below 2^[`EXACT_BITS`]. A larger number that passes is
/// left whole, but is not called prime.
const WITNESSES: [u32; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const EXACT_BITS: u64 = 81;
/// Larger cofactors are left whole. This is a chosen bound on time: each step of a test or a split
/// multiplies two numbers of this size.
const MAX_TESTED_BITS: u64 = 512;
/// Pollard's rho takes about √p steps to find a factor p, so this finds one of some 36 bits.
const RHO_STEPS: u32 = 1 << 19;

pub(crate) struct Factor {
    pub(crate) value: BigUint,
    /// Whether it is certainly prime. One that is too hard to split is not.
    pub(crate) prime: bool,
}

/// The distinct factors of a positive number.
pub(crate) fn factors(number: &BigUint) -> Vec<Factor> {
    let (mut rest, mut found) = (number.clone(), Vec::new());
    for divisor in 2..TRIAL_LIMIT {
        if rest < BigUint::from(divisor * divisor) {
            break;
        }
        let value = BigUint::from(divisor);
        if rest.is_multiple_of(&value) {
            while rest.is_multiple_of(&value) {
                rest /= divisor;
            }
            found.push(Factor { value, prime: true });
        }
    }
    let mut pending = vec![rest];
    while let Some(value) = pending.pop() {
        if value.is_one() || found.iter().any(|known| known.value == value) {
            continue;
        }
        let testable = value.bits() <= MAX_TESTED_BITS;
        if value.bits() < 32 || testable && passes_miller_rabin(&value) {
            let prime = value.bits() <= EXACT_BITS;
            found.push(Factor { value, prime });
        } else if let Some(part) = testable.then(|| split(&value)).flatten() {
            pending.extend([&value / &part, part]);
        } else {
            let prime = false;
            found.push(Factor { value, prime });
        }
    }
    found
}

fn passes_miller_rabin(number: &BigUint) -> bool {
    let last = number - 1u32;
    let twos = last.trailing_zeros().unwrap_or(0);
    WITNESSES.into_iter().all(|witness| {
        let first = BigUint::from(witness).modpow(&(&last >> twos), number);
        first.is_one()
            || std::iter::successors(Some(first), |value| Some(value * value % number))
                .take(twos as usize)
                .any(|value| value == last)
    })
}

/// A proper factor of a composite number, by Pollard's rho.
fn split(number: &BigUint) -> Option<BigUint> {
    /// The steps whose differences are multiplied together, to share the cost of one gcd.
    const BATCH: u32 = 64;
    let step = |value: &BigUint| (value * value + 1u32) % number;
    let (mut slow, mut fast) = (BigUint::from(2u32), BigUint::from(2u32));
    for _ in 0..RHO_STEPS / BATCH {
        let mut product = BigUint::one();
        for _ in 0..BATCH {
            (slow, fast) = (step(&slow), step(&step(&fast)));
            let next = &product * (number + &slow - &fast) % number;
            if next == BigUint::ZERO {
                break;
            }
            product = next;
        }
        let common = product.gcd(number);
        if !common.is_one() {
            return Some(common);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn primes(number: u128) -> Vec<u128> {
        let found = factors(&number.into());
        assert!(found.iter().all(|factor| factor.prime));
        let values = found.iter().map(|f| u128::try_from(&f.value).unwrap());
        let mut values: Vec<u128> = values.collect();
        values.sort_unstable();
        values
    }

    #[test]
    fn finds_small_and_large_primes() {
        assert_eq!(primes(1), []);
        assert_eq!(primes(1 << 21), [2]);
        assert_eq!(primes(360), [2, 3, 5]);
        assert_eq!(primes((1 << 61) - 1), [(1 << 61) - 1]);
        assert_eq!(primes(6 * 65_537 * 1_000_003), [2, 3, 65_537, 1_000_003]);
    }

    #[test]
    fn does_not_call_a_huge_cofactor_prime() {
        let mersenne = (BigUint::one() << 521u32) - 1u32;
        let found = factors(&(&mersenne * &mersenne));
        assert!(matches!(found[..], [Factor { prime: false, .. }]));
    }
}
