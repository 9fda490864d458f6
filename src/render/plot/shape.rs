//! The shapes that a plot is made of. Their lengths are in points.

use crate::render::theme::Rgb;

/// The width and height of a plot.
pub(super) const SIZE: [u32; 2] = [600, 400];

/// A point, by how far it is right of and below the plot's top-left corner.
pub(super) type Place = [f32; 2];

pub(super) enum Shape {
    Line {
        through: Vec<Place>,
        width: f32,
        color: Rgb,
    },
    Dot {
        at: Place,
        radius: f32,
        color: Rgb,
    },
    Label(Label),
}

/// Text in the theme's ink.
pub(super) struct Label {
    /// A point on the baseline.
    pub at: Place,
    pub align: Align,
    pub text: String,
    /// What follows it, small and raised.
    pub exponent: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Align {
    Start,
    Middle,
    End,
    /// In the middle, and turned to read upward.
    Upward,
}

pub(super) fn label(at: Place, align: Align, text: &str, exponent: &str) -> Shape {
    Shape::Label(Label {
        at,
        align,
        text: text.to_owned(),
        exponent: exponent.to_owned(),
    })
}

pub(super) fn line(through: impl Into<Vec<Place>>, width: f32, color: Rgb) -> Shape {
    Shape::Line {
        through: through.into(),
        width,
        color,
    }
}
