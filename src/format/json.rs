//! JSON: an array of rows of booleans or of 0 and 1, alone or inside an object.
//!
//! The matrix is drawn as it is parsed, and never held.

use super::decode::read_error;
use super::draft::{Draft, MAX_TEXT};
use super::picture::{self, Style};
use super::sink::Sink;
use super::source::{Place, Source};
use super::syntax::{first_line, is_spent, printable, quoted};
use crate::tree::{RunBuilder, Tree};
use crate::{Error, Pattern, Point, Rect, Result};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use std::cell::Cell;
use std::{fmt, io};

const NULL: Unexpected = Unexpected::Other("null");
const STYLE: Style = Style {
    cells: ["false", "true"],
    between_cells: ",",
    between_rows: "],\n  [",
};

pub(super) fn write(pattern: &Pattern, bounds: Option<&Rect>, sink: &mut Sink) -> Result<()> {
    if bounds.is_none() {
        return sink.line("[]");
    }
    sink.put(b"[\n  [")?;
    picture::draw(pattern.tree(), bounds, &STYLE, sink)?;
    sink.line("]\n]")
}

pub(super) fn read(source: &mut Source, draft: &mut Draft) -> Result<Tree> {
    let token_length = Cell::new(0);
    let mut found = Found {
        start: source.place(0),
        draft,
        token_length: &token_length,
        matrix: None,
        failure: None,
    };
    let bytes = Bytes {
        source,
        is_lent: false,
        token_length: &token_length,
    };
    let whole = Value {
        found: &mut found,
        role: Role::Whole,
    };
    if let Err(error) = whole.deserialize(&mut serde_json::Deserializer::from_reader(bytes)) {
        let error = found.failure.unwrap_or_else(|| reword(error, source));
        return Err(source.locate(error));
    }
    let Some((_, builder)) = found.matrix else {
        return Err(found
            .start
            .error("found an object without a matrix, expected an array of rows in it"));
    };
    source.consume(1);
    let rest = source.line()?;
    if !is_spent(rest.strip_prefix(b";").unwrap_or(rest)) {
        source.skip_margin()?;
        return Err(source.unexpected(0, "nothing after the JSON value"));
    }
    source.skip_line()?;
    source.skip_blank_lines()?;
    if let [b'[', b'[' | b'\n' | b' ', ..] | [b'{', ..] = source.fill(64)? {
        let place = source.place(0);
        draft.warn_of_another(first_line(source.rest()), place);
        source.drain()?;
    }
    draft.read_epilogue(source)?;
    builder.finish()
}

/// The parser's complaint, in the manner of the other formats'.
fn reword(error: serde_json::Error, source: &Source) -> Error {
    let text = error.to_string();
    let text = text
        .rsplit_once(" at line ")
        .map_or(&text[..], |(text, _)| text);
    let text = printable(&text.chars().take(200).collect::<String>());
    match error.classify() {
        serde_json::error::Category::Io => read_error(error.into()),
        serde_json::error::Category::Eof => {
            Error::input("the JSON is cut off, expected it to close")
        }
        serde_json::error::Category::Data => Error::input(text),
        _ if text.contains("recursion") => Error::limit("the JSON is nested more than 128 deep"),
        _ => Error::input(format!(
            "found {} in the JSON: {text}",
            quoted(first_line(source.rest()))
        )),
    }
}

/// Lends the source's bytes one at a time, so that it stays at the byte that the parser is on.
struct Bytes<'a, 's> {
    source: &'a mut Source<'s>,
    is_lent: bool,
    /// The bytes since the last value. The parser holds a string whole, so this is limited.
    token_length: &'a Cell<usize>,
}

impl Bytes<'_, '_> {
    fn next(&mut self) -> Result<Option<u8>> {
        if self.is_lent {
            let ends_line = self.source.rest()[0] == b'\n';
            self.source.consume(1);
            if ends_line {
                self.source.skip_margin()?;
            }
        }
        self.token_length.update(|length| length + 1);
        if self.token_length.get() > MAX_TEXT / 8 {
            let limit = (MAX_TEXT / 8) >> 20;
            return Err(Error::limit(format!(
                "a JSON value is longer than {limit} MiB"
            )));
        }
        let byte = self.source.fill(1)?.first().copied();
        self.is_lent = byte.is_some();
        Ok(byte)
    }
}

impl io::Read for Bytes<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(first) = buffer.first_mut() else {
            return Ok(0);
        };
        let byte = self.next().map_err(io::Error::other)?;
        Ok(byte.map_or(0, |byte| {
            *first = byte;
            1
        }))
    }
}

/// What the parse has found so far.
struct Found<'a> {
    draft: &'a mut Draft,
    start: Place,
    token_length: &'a Cell<usize>,
    /// The matrix, and the key that it is under.
    matrix: Option<(String, RunBuilder)>,
    /// An error of ours, which stopped the parse.
    failure: Option<Error>,
}

/// What a value is to the pattern.
#[derive(Clone, Copy, PartialEq)]
enum Role<'k> {
    /// The whole file.
    Whole,
    /// The value of this key. It is the matrix if it is an array of arrays.
    Field(&'k str),
    /// An item of such a value, and whether it is the first.
    Item(&'k str, bool),
    Row,
    Cell,
}

struct Value<'a, 'f, 'k> {
    found: &'a mut Found<'f>,
    role: Role<'k>,
}

impl Found<'_> {
    fn check<E: de::Error>(&mut self, result: Result<()>) -> Result<(), E> {
        result.map_err(|error| {
            self.failure = Some(error);
            E::custom("stopped")
        })
    }

    fn draw<E: de::Error>(
        &mut self,
        stroke: impl FnOnce(&mut RunBuilder) -> Result<()>,
    ) -> Result<(), E> {
        let result = self
            .matrix
            .as_mut()
            .map_or(Ok(()), |(_, builder)| stroke(builder));
        self.check(result)
    }

    fn begin_matrix<E: de::Error>(&mut self, key: &str) -> Result<(), E> {
        if let Some((first, _)) = &self.matrix {
            let [first, second] = [first, key].map(|key| quoted(key.as_bytes()));
            return Err(E::custom(format!(
                "the JSON is ambiguous: both {first} and {second} could be the matrix"
            )));
        }
        self.matrix = Some((
            key.to_owned(),
            RunBuilder::new(&Point::default(), self.draft.budget),
        ));
        Ok(())
    }

    fn text(&mut self, key: &str, text: &str) -> Result<()> {
        self.draft.hold_line(text.as_bytes(), self.start)?;
        let metadata = &mut self.draft.metadata;
        let label = || Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        match &key.to_ascii_lowercase()[..] {
            "name" | "title" => metadata.name = label(),
            "author" => metadata.author = label(),
            "comment" | "comments" | "description" => {
                metadata.comments.extend(text.lines().map(str::to_owned))
            }
            "rule" => self.draft.set_rule(text.as_bytes(), self.start),
            "generation" => self.draft.set_generation(text.as_bytes(), self.start)?,
            _ => {}
        }
        Ok(())
    }
}

impl Value<'_, '_, '_> {
    /// Takes a value that is neither an array nor an object.
    fn scalar<E: de::Error>(self, state: Option<bool>, what: Unexpected) -> Result<bool, E> {
        match (self.role, state, what) {
            (Role::Cell, Some(alive), _) => {
                self.found.draw(|builder| builder.run(1, alive.into()))?
            }
            (Role::Field(key) | Role::Item(key, _), _, Unexpected::Str(text)) => {
                let result = self.found.text(key, text);
                self.found.check(result)?;
            }
            (Role::Field(key @ "generation"), _, Unexpected::Unsigned(count)) => {
                let result = self.found.text(key, &count.to_string());
                self.found.check(result)?;
            }
            (Role::Field(_) | Role::Item(..), ..) if !self.is_rule() || what == NULL => {}
            _ => return Err(self.misplaced(what)),
        }
        Ok(false)
    }

    /// Whether this is where the rule stands, which must not be passed over whatever its form.
    fn is_rule(&self) -> bool {
        matches!(self.role, Role::Field(key) if key.eq_ignore_ascii_case("rule"))
    }

    fn misplaced<E: de::Error>(&self, what: Unexpected) -> E {
        E::custom(format_args!(
            "found {what}, expected {}",
            self as &dyn de::Expected
        ))
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_, '_, '_> {
    /// Whether the value was a row.
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<bool, D::Error> {
        self.found.token_length.set(0);
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_, '_, '_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.role {
            Role::Cell => "a cell: true, false, 0 or 1",
            Role::Row => "a row: an array of cells",
            _ if self.is_rule() => "a rule as a string, such as \"B3/S23\"",
            _ => "an array of rows",
        })
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<bool, E> {
        self.scalar(Some(value), Unexpected::Bool(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<bool, E> {
        self.scalar(
            (value <= 1).then_some(value == 1),
            Unexpected::Unsigned(value),
        )
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<bool, E> {
        self.scalar(None, Unexpected::Signed(value))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<bool, E> {
        self.scalar(
            (value == 0.0 || value == 1.0).then_some(value == 1.0),
            Unexpected::Float(value),
        )
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<bool, E> {
        let state = matches!(value, "0" | "1").then_some(value == "1");
        self.scalar(state, Unexpected::Str(value))
    }

    fn visit_unit<E: de::Error>(self) -> Result<bool, E> {
        self.scalar(None, NULL)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        let mut role = match self.role {
            Role::Cell => return Err(self.misplaced(Unexpected::Other("an array nested too deep"))),
            _ if self.is_rule() => return Err(self.misplaced(Unexpected::Other("an array"))),
            Role::Whole => self.found.begin_matrix("").map(|()| Role::Row)?,
            Role::Item(key, true) => self.found.begin_matrix(key).map(|()| Role::Cell)?,
            Role::Field(key) => Role::Item(key, true),
            Role::Item(key, false) => Role::Item(key, false),
            Role::Row => Role::Cell,
        };
        let found = self.found;
        while let Some(was_row) = items.next_element_seed(Value { found, role })? {
            if let Role::Item(key, _) = role {
                role = if was_row {
                    Role::Row
                } else {
                    Role::Item(key, false)
                };
            }
        }
        if role == Role::Cell {
            found.draw(|builder| builder.down(1))?;
        }
        Ok(role == Role::Cell)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<bool, A::Error> {
        if matches!(self.role, Role::Row | Role::Cell) || self.is_rule() {
            return Err(self.misplaced(Unexpected::Other("an object")));
        }
        let found = self.found;
        while let Some(key) = fields.next_key::<String>()? {
            fields.next_value_seed(Value {
                found,
                role: Role::Field(&key),
            })?;
        }
        Ok(false)
    }
}
