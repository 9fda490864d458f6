//! The colours that a terminal can show, and the nearest of them to any other.

use ratatui::style::Color;

/// The colours that the terminal can show.
#[derive(Clone, Copy, PartialEq)]
pub enum Colors {
    None,
    Indexed,
    True,
}

impl Colors {
    pub fn detect() -> Colors {
        let setting = |name| std::env::var(name).unwrap_or_default();
        if !setting("NO_COLOR").is_empty() {
            Colors::None
        } else if matches!(setting("COLORTERM").as_str(), "truecolor" | "24bit") {
            Colors::True
        } else {
            Colors::Indexed
        }
    }

    pub fn nearest(self, color @ [red, green, blue]: [u8; 3]) -> Color {
        match self {
            Colors::None => Color::Reset,
            Colors::True => Color::Rgb(red, green, blue),
            Colors::Indexed => Color::Indexed(nearest_indexed(color)),
        }
    }
}

/// The nearest of a terminal's 256 colours: one in its 6×6×6 cube, or one of its 24 greys.
fn nearest_indexed(color: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let nearest_level = |value: u8| {
        (0..6)
            .min_by_key(|&i| LEVELS[i].abs_diff(value))
            .unwrap_or(0)
    };
    let [red, green, blue] = color.map(nearest_level);
    let in_cube = (
        (16 + 36 * red + 6 * green + blue) as u8,
        [red, green, blue].map(|i| LEVELS[i]),
    );
    let mean = color.iter().map(|&value| u16::from(value)).sum::<u16>() / 3;
    let step = (mean.saturating_sub(3) / 10).min(23) as u8;
    let grey = (232 + step, [8 + 10 * step; 3]);
    let error = |other: [u8; 3]| {
        (0..3)
            .map(|i| u32::from(color[i].abs_diff(other[i])).pow(2))
            .sum::<u32>()
    };
    std::cmp::min_by_key(in_cube, grey, |&(_, other)| error(other)).0
}
