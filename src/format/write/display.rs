//! A pattern as a string of `-` and `X`.

use super::plan::too_many_cells;
use crate::error::Result;
use crate::format::picture;
use crate::geometry::Rect;
use crate::io::sink::Sink;
use crate::pattern::Pattern;
use crate::tree::Budget;
use std::fmt;

/// The most cells in a picture that is held in memory. It is a chosen bound: a square of 4,096
/// cells a side, which is more than anybody reads and takes 16 MiB.
const MAX_DRAWN_CELLS: u64 = 1 << 24;

impl Pattern {
    /// The cells within the bounds, drawn as `-` for state 0 and `X` for any other, without a
    /// final line end. An empty pattern is one `-`.
    ///
    /// A picture of more than 2^24 cells is an [`ErrorKind::Limit`](crate::ErrorKind::Limit) error.
    ///
    /// ```
    /// let glider: hashlife::Pattern = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.picture()?, "-X-\n--X\nXXX");
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn picture(&self) -> Result<String> {
        let bounds = self.bounds();
        if let Some(Rect { width, height, .. }) = &bounds
            && width * height > MAX_DRAWN_CELLS.into()
        {
            return Err(too_many_cells(format!(
                "to draw, at {width} by {height} cells"
            )));
        }
        let mut text = Vec::new();
        let mut sink = Sink::new(&mut text);
        picture::draw(
            self.tree(),
            bounds.as_ref(),
            &picture::TEXT,
            Budget::default(),
            &mut sink,
        )?;
        sink.flush()?;
        Ok(text.into_iter().map(char::from).collect())
    }
}

impl fmt::Display for Pattern {
    /// Shows [`Pattern::picture`], or in brackets why there is none.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.picture() {
            Ok(picture) => f.write_str(&picture),
            Err(error) => write!(f, "({error})"),
        }
    }
}
