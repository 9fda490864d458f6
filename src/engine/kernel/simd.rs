//! Vector instructions, chosen when the program runs.
//!
//! A kernel is written once, on [`Lanes`], and compiled for each instruction set by
//! [`Isa::run`]. Everything that the closure calls must be `#[inline(always)]`, or it is compiled
//! for the baseline only.
#![allow(unsafe_code)]

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// An instruction set. Holding one proves that this processor has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    /// Whatever the build's target has: SSE2 on x86-64, NEON on 64-bit Arm.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// The same 256-bit lanes, with twice the registers and three-input logic.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Isa {
    /// Every instruction set that this processor offers, the best last.
    pub fn available() -> Vec<Isa> {
        let levels = [
            Some(Level::Portable),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512vl").then_some(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Isa).collect()
    }

    pub fn best() -> Isa {
        Isa::available().pop().unwrap_or(Isa(Level::Portable))
    }

    /// Runs a closure, marked `#[inline(always)]`, as code for this instruction set.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `available` makes this level, after detecting the feature.
            Level::Avx2 => unsafe { with_avx2(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Four rows of 64 cells. Bit x of a row is column x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub [u64; 4]);

macro_rules! lanewise {
    ($trait:ident, $method:ident) => {
        impl $trait for Lanes {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                let (a, b) = (self.0, other.0);
                Lanes([
                    a[0].$method(b[0]),
                    a[1].$method(b[1]),
                    a[2].$method(b[2]),
                    a[3].$method(b[3]),
                ])
            }
        }
    };
}

lanewise!(BitAnd, bitand);
lanewise!(BitOr, bitor);
lanewise!(BitXor, bitxor);

impl Not for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn not(self) -> Lanes {
        self ^ Lanes([u64::MAX; 4])
    }
}

impl Lanes {
    /// Each lane's previous lane. Of a square's last vector, this is the rows above its first.
    #[inline(always)]
    pub fn previous(self) -> Lanes {
        let [a, b, c, d] = self.0;
        Lanes([d, a, b, c])
    }

    /// Each lane's next lane. Of a square's first vector, this is the rows below its last.
    #[inline(always)]
    pub fn next(self) -> Lanes {
        let [a, b, c, d] = self.0;
        Lanes([b, c, d, a])
    }
}

/// [`Lanes`] in a register. The compiler's own vectorizing of `Lanes` is good enough for most
/// kernels, but costs Life's a third of its speed.
pub(crate) trait Vector:
    Copy
    + From<Lanes>
    + Into<Lanes>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// Each lane shifted left, which gives each cell the one so many columns to its west.
    fn left<const N: i32>(self) -> Self;
    fn right<const N: i32>(self) -> Self;
    /// The even lanes of both, and then the odd lanes of both.
    fn deal(self, other: Self) -> [Self; 2];
    /// Undoes `deal`.
    fn gather(dealt: [Self; 2]) -> [Self; 2];
    /// Lane 1 of `self`, lane 0 of `next`, lane 3 of `self` and lane 2 of `next`.
    fn straddle(self, next: Self) -> Self;
    fn reversed(self) -> Self;

    /// Each cell's western neighbour, and its eastern one.
    #[inline(always)]
    fn sides(self) -> (Self, Self) {
        (self.left::<1>(), self.right::<1>())
    }
}

/// Work that is written once for any [`Vector`]. Mark `run` as `#[inline(always)]`.
pub(crate) trait Routine {
    fn run<V: Vector>(self);
}

impl Isa {
    /// Runs a routine on this instruction set's vectors.
    #[inline(always)]
    pub fn run_routine(self, routine: impl Routine) {
        self.run(
            #[inline(always)]
            || match self.0 {
                Level::Portable => routine.run::<Lanes>(),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 | Level::Avx512 => routine.run::<avx2::Register>(),
            },
        );
    }
}

impl Vector for Lanes {
    #[inline(always)]
    fn left<const N: i32>(self) -> Lanes {
        let [a, b, c, d] = self.0;
        Lanes([a << N, b << N, c << N, d << N])
    }

    #[inline(always)]
    fn right<const N: i32>(self) -> Lanes {
        let [a, b, c, d] = self.0;
        Lanes([a >> N, b >> N, c >> N, d >> N])
    }

    #[inline(always)]
    fn deal(self, other: Lanes) -> [Lanes; 2] {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        [Lanes([a, c, e, g]), Lanes([b, d, f, h])]
    }

    #[inline(always)]
    fn gather([even, odd]: [Lanes; 2]) -> [Lanes; 2] {
        let ([a, c, e, g], [b, d, f, h]) = (even.0, odd.0);
        [Lanes([a, b, c, d]), Lanes([e, f, g, h])]
    }

    #[inline(always)]
    fn straddle(self, next: Lanes) -> Lanes {
        Lanes([self.0[1], next.0[0], self.0[3], next.0[2]])
    }

    #[inline(always)]
    fn reversed(self) -> Lanes {
        let [a, b, c, d] = self.0;
        Lanes([d, c, b, a])
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{BitAnd, BitOr, BitXor, Lanes, Not, Vector};
    use std::arch::x86_64::*;

    const SWAP_MIDDLE: i32 = 0b11_01_10_00;

    /// Only `Isa::run_routine` names this type, and only with an `Isa` that has AVX2.
    #[derive(Clone, Copy)]
    pub(super) struct Register(__m256i);

    impl From<Lanes> for Register {
        #[inline(always)]
        fn from(lanes: Lanes) -> Register {
            // SAFETY: both are 32 bytes, any of which are valid.
            Register(unsafe { std::mem::transmute::<Lanes, __m256i>(lanes) })
        }
    }

    impl From<Register> for Lanes {
        #[inline(always)]
        fn from(register: Register) -> Lanes {
            // SAFETY: both are 32 bytes, any of which are valid.
            unsafe { std::mem::transmute::<__m256i, Lanes>(register.0) }
        }
    }

    macro_rules! operator {
        ($trait:ident, $method:ident, $intrinsic:ident) => {
            impl $trait for Register {
                type Output = Register;

                #[inline(always)]
                fn $method(self, other: Register) -> Register {
                    // SAFETY: a `Register` exists only where the processor has AVX2.
                    Register(unsafe { $intrinsic(self.0, other.0) })
                }
            }
        };
    }

    operator!(BitAnd, bitand, _mm256_and_si256);
    operator!(BitOr, bitor, _mm256_or_si256);
    operator!(BitXor, bitxor, _mm256_xor_si256);

    impl Not for Register {
        type Output = Register;

        #[inline(always)]
        fn not(self) -> Register {
            self ^ Lanes([u64::MAX; 4]).into()
        }
    }

    impl Vector for Register {
        #[inline(always)]
        fn left<const N: i32>(self) -> Register {
            // SAFETY: a `Register` exists only where the processor has AVX2.
            Register(unsafe { _mm256_slli_epi64::<N>(self.0) })
        }

        #[inline(always)]
        fn right<const N: i32>(self) -> Register {
            // SAFETY: a `Register` exists only where the processor has AVX2.
            Register(unsafe { _mm256_srli_epi64::<N>(self.0) })
        }

        #[inline(always)]
        fn deal(self, other: Register) -> [Register; 2] {
            // SAFETY: a `Register` exists only where the processor has AVX2.
            unsafe {
                let even = _mm256_unpacklo_epi64(self.0, other.0);
                let odd = _mm256_unpackhi_epi64(self.0, other.0);
                [
                    Register(_mm256_permute4x64_epi64::<SWAP_MIDDLE>(even)),
                    Register(_mm256_permute4x64_epi64::<SWAP_MIDDLE>(odd)),
                ]
            }
        }

        #[inline(always)]
        fn gather([even, odd]: [Register; 2]) -> [Register; 2] {
            // SAFETY: a `Register` exists only where the processor has AVX2.
            unsafe {
                let even = _mm256_permute4x64_epi64::<SWAP_MIDDLE>(even.0);
                let odd = _mm256_permute4x64_epi64::<SWAP_MIDDLE>(odd.0);
                [
                    Register(_mm256_unpacklo_epi64(even, odd)),
                    Register(_mm256_unpackhi_epi64(even, odd)),
                ]
            }
        }

        #[inline(always)]
        fn straddle(self, next: Register) -> Register {
            // SAFETY: a `Register` exists only where the processor has AVX2.
            Register(unsafe { _mm256_alignr_epi8::<8>(next.0, self.0) })
        }

        #[inline(always)]
        fn reversed(self) -> Register {
            // SAFETY: a `Register` exists only where the processor has AVX2.
            Register(unsafe { _mm256_permute4x64_epi64::<0b00_01_10_11>(self.0) })
        }
    }
}
