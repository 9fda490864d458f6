//! The names that rules go by, and the families that are recognised only to be refused.

use nom::character::complete::{char, digit1, one_of};
use nom::{IResult, Parser};

/// Names, reduced to lower-case letters and digits, with their notation.
const NAMES: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("amoeba", "B357/S1358"),
    ("anneal", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("dayandnight", "B3678/S34678"),
    ("daynight", "B3678/S34678"),
    ("diamoeba", "B35678/S5678"),
    ("dotlife", "B3/S023"),
    ("drylife", "B37/S23"),
    ("eightlife", "B3/S238"),
    ("flock", "B3/S12"),
    ("fredkin", "B1357/S02468"),
    ("gnarl", "B1/S1"),
    ("highlife", "B36/S23"),
    ("honeylife", "B38/S238"),
    ("justfriends", "B2-a/S12"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("livefreeordie", "B2/S0"),
    ("longlife", "B345/S5"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("pedestrianlife", "B38/S23"),
    ("persianrug", "B234/S"),
    ("pseudolife", "B357/S238"),
    ("replicator", "B1357/S1357"),
    ("seeds", "B2/S"),
    ("serviettes", "B234/S"),
    ("stains", "B3678/S235678"),
    ("tlife", "B3/S2-i34q"),
    ("walledcities", "B45678/S2345"),
    ("banners", "2367/3457/5"),
    ("bloomerang", "234/34678/24"),
    ("briansbrain", "/2/3"),
    ("caterpillars", "124567/378/4"),
    ("cooties", "23/2/8"),
    ("fireworks", "2/13/21"),
    ("frogs", "12/34/3"),
    ("lava", "12345/45678/8"),
    ("starwars", "345/2/4"),
    ("sticks", "3456/2/6"),
    ("transers", "345/26/5"),
    ("xtasy", "1456/2356/16"),
];

/// Whether the text is this name, letter case, spaces and punctuation aside.
pub(super) fn is(text: &str, name: &str) -> bool {
    let kept = text.chars().filter(|&c| !" -_&'’".contains(c));
    kept.map(|c| c.to_ascii_lowercase()).eq(name.chars())
}

/// The notation of the rule that has this name.
pub(super) fn spelling(text: &str) -> Option<&'static str> {
    let named = NAMES.iter().find(|(name, _)| is(text, name));
    named.map(|&(_, spelling)| spelling)
}

/// The family of a rule that Golly or LifeViewer runs and this library does not.
pub(super) fn unsupported_family(text: &str) -> Option<&'static str> {
    let numbered = |letters: &'static str| {
        let start: IResult<&str, _> = (one_of(letters), digit1, char(',')).parse(text);
        start.is_ok()
    };
    let five_numbers = text
        .split(',')
        .map(|n| n.parse::<u32>().is_ok())
        .eq([true; 5]);
    if numbered("Rr") || five_numbers {
        Some("Larger than Life")
    } else if numbered("Mm") || text.starts_with("MS,D") {
        Some("Margolus")
    } else if ["jvn29", "nobili32", "hutton32"]
        .iter()
        .any(|name| is(text, name))
    {
        Some("von Neumann 29-state")
    } else if text.to_ascii_lowercase().ends_with("investigator") {
        Some("Investigator")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_name_is_a_rule_in_canonical_form() {
        for (name, spelling) in super::NAMES {
            assert_eq!(
                name.parse::<crate::rule::Rule>().unwrap().to_string(),
                *spelling
            );
        }
    }
}
