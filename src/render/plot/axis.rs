//! A logarithmic axis. Its values are common logarithms, so one unit is a decade.

/// The most steps between labels, which leaves each label at least 28 points of the shorter axis.
const MAX_STEPS: f64 = 10.0;
/// The share of the data's range that is left clear at each end.
const PADDING: f64 = 0.03;

pub(super) struct Axis {
    /// The values at its two ends.
    pub low: f64,
    pub high: f64,
    /// Where those ends are drawn.
    ends: [f32; 2],
    /// The decades from one label to the next: 1, 2 or 5 times a power of ten.
    step: i64,
}

impl Axis {
    /// An axis that holds these values and at least two labels.
    pub fn new(values: impl Iterator<Item = f64> + Clone, low_end: f32, high_end: f32) -> Axis {
        // Rounding keeps an exact power of ten, whose logarithm may be slightly off, in its decade.
        let values = values.map(|value| (value * 1e9).round() / 1e9);
        let least = values.clone().reduce(f64::min).unwrap_or(0.0).floor();
        let most = values.fold(least + 1.0, f64::max);
        let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
        let mut steps = steps.filter(|&step| most - least <= step as f64 * MAX_STEPS);
        let step = steps.next().unwrap_or(1);
        let low = least - least % step as f64;
        let padding = (most - low) * PADDING;
        Axis {
            low: low - padding,
            high: most + padding,
            ends: [low_end, high_end],
            step,
        }
    }

    pub fn place(&self, value: f64) -> f32 {
        let share = (value - self.low) / (self.high - self.low);
        self.ends[0] + (self.ends[1] - self.ends[0]) * share as f32
    }

    /// Where each tick is drawn and, if it has a label, the power of ten that it stands for.
    pub fn ticks(&self) -> Vec<(f32, Option<String>)> {
        let between: Vec<f64> = match self.step {
            1 => (2..10).map(|digit| f64::from(digit).log10()).collect(),
            step => {
                let parts = if step == 2 * 10i64.pow(step.ilog10()) {
                    2
                } else {
                    5
                };
                (1..parts)
                    .map(|part| (step / parts * part) as f64)
                    .collect()
            }
        };
        let first = (self.low.max(0.0) / self.step as f64).floor() as i64 * self.step;
        (first..=self.high as i64)
            .step_by(self.step as usize)
            .flat_map(|power| {
                let minor = between
                    .iter()
                    .map(move |offset| (power as f64 + offset, None));
                minor.chain([(power as f64, Some(power.to_string()))])
            })
            .filter(|(value, _)| (self.low..=self.high).contains(value))
            // Each is moved to the middle of a pixel of the bitmap, where a thin line is crisp.
            .map(|(value, label)| ((self.place(value) * 2.0).floor() / 2.0 + 0.25, label))
            .collect()
    }
}
