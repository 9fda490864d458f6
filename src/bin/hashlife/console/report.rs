//! Results as JSON and as text for people.

use super::json;
use hashlife::{BigUint, Pattern, Rect, Rule};
use serde_json::{Value, json};
use std::path::Path;

/// What `run` and `info` both say about a pattern.
pub struct Summary {
    generation: BigUint,
    population: BigUint,
    rule: Rule,
    bounds: Option<Rect>,
}

impl Summary {
    /// Measures a pattern.
    pub fn of(pattern: &Pattern) -> Summary {
        Summary {
            generation: pattern.generation().clone(),
            population: pattern.population(),
            rule: pattern.rule().clone(),
            bounds: pattern.bounds(),
        }
    }

    /// An object, to which more keys can be added.
    pub fn json(&self) -> Value {
        json!({
            "generation": self.generation.to_string(),
            "population": self.population.to_string(),
            "rule": self.rule.to_string(),
            "bounds": bounds(self.bounds.as_ref()),
        })
    }

    /// Rows for a table.
    pub fn rows(&self) -> Vec<[String; 2]> {
        let bounds = self.bounds.as_ref().map_or("none".into(), |rect| {
            let (width, height) = (&rect.width, &rect.height);
            format!("{width} x {height} at ({}, {})", rect.left, rect.top)
        });
        vec![
            ["generation".into(), self.generation.to_string()],
            ["population".into(), self.population.to_string()],
            ["rule".into(), self.rule.to_string()],
            ["bounds".into(), bounds],
        ]
    }
}

/// The JSON for a pattern's bounds: `null` if it has no cells.
pub fn bounds(bounds: Option<&Rect>) -> Value {
    bounds.map_or(Value::Null, |rect| {
        json!({
            "left": rect.left.to_string(),
            "top": rect.top.to_string(),
            "width": rect.width.to_string(),
            "height": rect.height.to_string(),
        })
    })
}

/// One object with the keys of several, in order.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let entries = objects.into_iter().filter_map(|value| match value {
        Value::Object(entries) => Some(entries),
        _ => None,
    });
    Value::Object(entries.flatten().collect())
}

/// The line of JSON that stands for an input that failed among several.
pub fn failure_line(file: &Path, error: &str) -> String {
    json::line(&json!({"file": file.to_string_lossy(), "error": error}))
}
