//! Where a pattern's `.rule` file is found, and how it travels with a saved pattern.

use crate::{read, refusal, write, zip};
use hashlife::{Format, Pattern, ReadOptions};
use std::fs;

/// A rule that shows which copy of it was found, by its number of states.
fn rule(states: u16) -> String {
    format!(
        "@RULE Still\n\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n1,1,1,1,1,0\n"
    )
}

const PATTERN: &str = "x = 2, y = 1, rule = Still\n2A!\n";

#[test]
fn the_nearest_definition_wins() {
    let (home, library) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = home.path().join("pattern");
    let states = |file: &[u8]| {
        fs::write(&path, file).unwrap();
        let loaded = ReadOptions::new().rule_dir(library.path()).load(&path);
        loaded.map(|loaded| loaded.pattern.rule().states()).ok()
    };
    assert_eq!(states(PATTERN.as_bytes()), None);
    fs::write(library.path().join("Still.rule"), rule(3)).unwrap();
    assert_eq!(states(PATTERN.as_bytes()), Some(3));
    fs::write(
        home.path().join("Still.rule"),
        format!("\u{feff}{}", rule(4).replace('\n', "\r\n")),
    )
    .unwrap();
    assert_eq!(states(PATTERN.as_bytes()), Some(4));
    let zipped = |pattern: &str| {
        zip(&[
            ("a.rle", pattern.as_bytes()),
            ("rules/Still.rule", rule(5).as_bytes()),
        ])
    };
    assert_eq!(states(&zipped(PATTERN)), Some(5));
    assert_eq!(states(&zipped(&format!("{PATTERN}\n{}", rule(6)))), Some(6));
    let other = format!("{PATTERN}{}", rule(6).replace("Still", "Other"));
    assert_eq!(states(other.as_bytes()), Some(4));

    fs::write(&path, "o!").unwrap();
    let overridden = ReadOptions::new().rule("Still").load(&path).unwrap();
    assert_eq!(overridden.pattern.rule().states(), 4);
}

#[test]
fn a_name_cannot_leave_the_folder() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("in")).unwrap();
    fs::write(home.path().join("Still.rule"), rule(3)).unwrap();
    let path = home.path().join("in/a.rle");
    fs::write(&path, PATTERN.replace("Still", "../Still")).unwrap();
    assert!(
        Pattern::load(&path)
            .unwrap_err()
            .message()
            .contains("../Still")
    );
}

#[test]
fn a_fault_in_a_rule_file_names_that_file() {
    let broken = rule(3).replace("1,1,1,1,1,0", "1,1,7,1,1,0");
    let error = refusal(zip(&[
        ("a.rle", PATTERN.as_bytes()),
        ("Still.rule", broken.as_bytes()),
    ]));
    assert_eq!(
        (error.file(), error.position().unwrap().0),
        (Some("Still.rule"), 7)
    );
}

#[test]
fn a_rule_in_latin1_still_runs_unless_its_variables_look_alike() {
    let latin1 = |text: &str| -> Vec<u8> { text.chars().map(|c| c as u8).collect() };
    let table = rule(3) + "var é\u{a0}= {1,2} # René's\n0,é,0,0,0,é\n";
    let zipped = |table: &[u8]| zip(&[("a.rle", PATTERN.as_bytes()), ("Still.rule", table)]);
    let inside = format!("{PATTERN}{table}").replace("Still", "Café");
    for file in [zipped(&latin1(&table)), latin1(&inside)] {
        let loaded = read(file);
        assert_eq!(
            loaded
                .pattern
                .rule()
                .next_state(0, [0, 2, 0, 0, 0, 0, 0, 0]),
            2
        );
        assert!(loaded.warnings[0].contains("not UTF-8"));
    }
    let error = refusal(zipped(&latin1(&(table + "var è = {0,1}"))));
    assert_eq!(error.position(), Some((10, 5)), "{error}");

    let unmarked: Vec<u8> = rule(3).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(
        refusal(zipped(&unmarked))
            .message()
            .contains("byte-order mark")
    );
}

#[test]
fn a_saved_pattern_carries_its_rule() {
    let pattern = read(format!("{PATTERN}{}", rule(3))).pattern;
    for format in [
        Format::Rle,
        Format::Macrocell,
        Format::Life105,
        Format::Life106,
    ] {
        let (text, _) = write(&pattern, format).unwrap();
        let again = read(&text).pattern;
        assert_eq!(
            (&again, again.metadata()),
            (&pattern, pattern.metadata()),
            "{text}"
        );
        assert_eq!(write(&again, format).unwrap().0, text);
    }
}
