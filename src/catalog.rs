//! Classic Life patterns that are built in, so that examples and tests need no files.
//!
//! ```
//! let gun = hashlife::catalog::find("gosper").unwrap().pattern();
//! assert_eq!(gun.population(), 36u32.into());
//! assert_eq!(gun.metadata().author.as_deref(), Some("Bill Gosper"));
//! ```

use crate::pattern::Pattern;
use std::fmt;

/// What sort of thing a [`Classic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// It never changes.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats, having moved.
    Spaceship,
    /// It stays in place and sends out spaceships.
    Gun,
    /// It moves and leaves a trail.
    Puffer,
    /// It is small, and takes a long time to settle.
    Methuselah,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Family::StillLife => "still-life",
            Family::Oscillator => "oscillator",
            Family::Spaceship => "spaceship",
            Family::Gun => "gun",
            Family::Puffer => "puffer",
            Family::Methuselah => "methuselah",
        })
    }
}

/// One of the patterns that are built in.
#[derive(Clone, Copy, Debug)]
pub struct Classic {
    name: &'static str,
    family: Family,
    rle: &'static str,
}

impl Classic {
    /// The short name that [`find`] takes, such as `gosper`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What sort of thing it is.
    pub fn family(&self) -> Family {
        self.family
    }

    /// The text of its RLE file.
    pub fn rle(&self) -> &'static str {
        self.rle
    }

    /// Its cells, with its full name, discoverer and description as metadata.
    pub fn pattern(&self) -> Pattern {
        self.rle.parse().expect("the built-in files are valid")
    }
}

macro_rules! classics {
    ($($family:ident: $($name:literal),+;)+) => {
        &[$($(Classic {
            name: $name,
            family: Family::$family,
            rle: include_str!(concat!("../patterns/", $name, ".rle")),
        }),+),+]
    };
}

const CLASSICS: &[Classic] = classics! {
    StillLife: "block", "beehive", "loaf", "boat", "tub", "pond", "eater";
    Oscillator: "blinker", "toad", "beacon", "clock", "pulsar", "figure-eight", "galaxy",
        "pentadecathlon", "queen-bee-shuttle", "twin-bees-shuttle";
    Spaceship: "glider", "lwss", "mwss", "hwss", "loafer", "weekender", "copperhead";
    Gun: "gosper", "simkin";
    Puffer: "puffer-train", "switch-engine";
    Methuselah: "r-pentomino", "diehard", "acorn", "rabbits", "lidka";
};

/// Every pattern that is built in, family by family.
pub fn all() -> &'static [Classic] {
    CLASSICS
}

/// The pattern of this name, in any letter case, with or without `.rle`.
pub fn find(name: &str) -> Option<&'static Classic> {
    let name = name.to_ascii_lowercase();
    let name = name.strip_suffix(".rle").unwrap_or(&name);
    CLASSICS.iter().find(|classic| classic.name == name)
}
