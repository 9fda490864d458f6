//! The common names of Life's usual objects.

/// A line for each object: its canonical apgcode, a space, and its name.
const NAMES: &str = include_str!("names.txt");

pub(crate) fn common_name(apgcode: &str) -> Option<&'static str> {
    let named = |line: &'static str| line.strip_prefix(apgcode)?.strip_prefix(' ');
    NAMES.lines().find_map(named)
}

#[cfg(test)]
mod tests {
    use super::NAMES;
    use crate::analysis::Analyzer;

    #[test]
    fn every_code_is_canonical_and_listed_once() {
        for line in NAMES.lines() {
            let (apgcode, name) = line.split_once(' ').unwrap();
            let identity = Analyzer::new().identify(&apgcode.parse().unwrap()).unwrap();
            let object = identity.kind.object().expect(line);
            assert_eq!(object.apgcode.as_deref(), Some(apgcode), "{name}");
            assert_eq!(object.name, Some(name));
        }
    }
}
