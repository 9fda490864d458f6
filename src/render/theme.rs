//! The colours of pictures and plots.

use crate::rule::Rule;

/// Red, green and blue.
pub(super) type Rgb = [u8; 3];

/// For the states of a multi-state rule that gives them no colours.
const SPARE_COLORS: [Rgb; 8] = [
    [0, 114, 178],
    [230, 159, 0],
    [0, 158, 115],
    [213, 94, 0],
    [204, 121, 167],
    [86, 180, 233],
    [140, 90, 220],
    [150, 150, 40],
];

/// A choice of background, and of the colours that go with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on white, for paper.
    #[default]
    Light,
    /// Light cells on near black, for screens.
    Dark,
}

impl Theme {
    /// The colour of empty space, as red, green and blue.
    pub fn background(self) -> [u8; 3] {
        self.pick([255, 255, 255], [13, 17, 23])
    }

    /// The colour of a cell, as red, green and blue.
    ///
    /// It is the rule's own colour for the state, if it has one. A colour that would be lost on
    /// the background, such as white on white, is darkened or lightened until it shows.
    pub fn color(self, rule: &Rule, state: u8) -> [u8; 3] {
        match (state, rule.color(state)) {
            (0, _) => self.background(),
            (_, Some(color)) => self.made_visible(color),
            (1, None) => self.ink(),
            (_, None) => SPARE_COLORS[usize::from(state - 2) % SPARE_COLORS.len()],
        }
    }

    /// Live cells, and text.
    pub(super) fn ink(self) -> Rgb {
        self.pick([20, 23, 28], [240, 243, 246])
    }

    /// The lines between cells, and across a plot.
    pub(super) fn grid(self) -> Rgb {
        self.pick([222, 226, 230], [42, 48, 57])
    }

    /// The space beyond a bounded grid.
    pub(super) fn beyond(self) -> Rgb {
        self.pick([206, 211, 217], [56, 63, 73])
    }

    /// The measured curve of a plot.
    pub(super) fn curve(self) -> Rgb {
        self.pick([0, 103, 178], [88, 176, 255])
    }

    /// The fitted line of a plot.
    pub(super) fn fit(self) -> Rgb {
        self.pick([213, 94, 0], [255, 166, 87])
    }

    fn pick<T>(self, light: T, dark: T) -> T {
        match self {
            Theme::Light => light,
            Theme::Dark => dark,
        }
    }

    fn made_visible(self, color: Rgb) -> Rgb {
        // Rules choose their colours for a dark background, so those need less help there. Both
        // distances are chosen for looks, on the scale of `distance`.
        let enough = self.pick(105.0, 34.0);
        (0..20u8)
            .map(|step| mix(color, self.ink(), f32::from(step) / 20.0))
            .find(|&mixed| distance(mixed, self.background()) >= enough)
            .unwrap_or(self.ink())
    }
}

/// The colour that is `amount`, from 0 to 1, of the way from one to another.
pub(super) fn mix(from: Rgb, to: Rgb, amount: f32) -> Rgb {
    std::array::from_fn(|i| {
        let (from, to) = (f32::from(from[i]), f32::from(to[i]));
        (from + (to - from) * amount).round() as u8
    })
}

/// How unlike two colours look, from 0 to 255. Each channel counts as it does toward brightness.
pub(super) fn distance(a: Rgb, b: Rgb) -> f32 {
    let term = |i: usize, weight: f32| weight * f32::from(a[i].abs_diff(b[i])).powi(2);
    (term(0, 0.30) + term(1, 0.59) + term(2, 0.11)).sqrt()
}
