//! A plot's shapes as SVG.

use super::shape::{Align, Label, SIZE, Shape};
use crate::error::Result;
use crate::render::encode::svg::{Escaped, Hex, Svg};
use crate::render::theme::Theme;
use std::io::{self, Write};

const STYLE: &str = r#"font-family="Helvetica, Arial, sans-serif" font-size="13" stroke-linecap="round" stroke-linejoin="round""#;

pub(super) fn write(
    shapes: &[Shape],
    theme: Theme,
    title: Option<&str>,
    out: impl Write,
) -> Result<()> {
    let mut svg = Svg::new(out, SIZE, theme.background(), title)?;
    let out = &mut svg.out;
    writeln!(out, r#"<g fill="{}" {STYLE}>"#, Hex(theme.ink()))?;
    for shape in shapes {
        match shape {
            Shape::Line {
                through,
                width,
                color,
            } => {
                let points: Vec<String> = through
                    .iter()
                    .map(|[x, y]| format!("{x:.2},{y:.2}"))
                    .collect();
                let stroke = format!(r#"stroke="{}" stroke-width="{width}""#, Hex(*color));
                writeln!(
                    out,
                    r#"<polyline fill="none" {stroke} points="{}"/>"#,
                    points.join(" ")
                )?;
            }
            Shape::Dot {
                at: [x, y],
                radius,
                color,
            } => {
                writeln!(
                    out,
                    r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius}" fill="{}"/>"#,
                    Hex(*color)
                )?;
            }
            Shape::Label(label) => write_label(label, out)?,
        }
    }
    writeln!(out, "</g>")?;
    svg.finish()
}

fn write_label(label: &Label, out: &mut impl Write) -> io::Result<()> {
    let [x, y] = label.at;
    let anchor = match label.align {
        Align::Start => "start",
        Align::Middle | Align::Upward => "middle",
        Align::End => "end",
    };
    write!(out, r#"<text x="{x:.2}" y="{y:.2}" text-anchor="{anchor}""#)?;
    if label.align == Align::Upward {
        write!(out, r#" transform="rotate(-90 {x:.2} {y:.2})""#)?;
    }
    write!(out, ">{}", Escaped(&label.text))?;
    if !label.exponent.is_empty() {
        write!(
            out,
            r#"<tspan dy="-5" font-size="10">{}</tspan>"#,
            Escaped(&label.exponent)
        )?;
    }
    writeln!(out, "</text>")
}
