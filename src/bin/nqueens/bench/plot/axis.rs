//! An axis with round ticks.

/// More ticks than this would run into each other.
const MOST_TICKS: usize = 9;

/// From this ratio of the most threads to the fewest, a linear axis crowds the powers of two.
const WIDE: f64 = 32.0;

pub struct Axis {
    name: &'static str,
    pub ends: [f64; 2],
    pub logarithmic: bool,
    pub ticks: Vec<f64>,
}

impl Axis {
    /// An axis from 0 to a little above `top`.
    pub fn from_zero(name: &'static str, top: f64) -> Self {
        Self::linear(name, [0.0, 1.06 * top], 0.01)
    }

    /// An axis whose ticks are whole numbers.
    pub fn whole(name: &'static str, [least, most]: [f64; 2]) -> Self {
        let margin = ((most - least) / 20.0).max(0.15);
        Self::linear(name, [least - margin, most + margin], 1.0)
    }

    pub fn threads(ends @ [fewest, most]: [f64; 2]) -> Self {
        if most >= WIDE * fewest {
            Self::doubling("threads", ends)
        } else {
            Self::whole("threads", ends)
        }
    }

    /// A logarithmic axis, with ticks at powers of two.
    pub fn doubling(name: &'static str, ends: [f64; 2]) -> Self {
        Self::logarithmic(name, ends, 2.0, &[1.0])
    }

    /// An axis for times. It is logarithmic, unless they lie so close that it would have too few
    /// ticks.
    pub fn seconds(name: &'static str, ends @ [least, most]: [f64; 2]) -> Self {
        match most / least {
            ..10.0 => Self::linear(name, [0.0, 1.06 * most], 1e-12),
            ..500.0 => Self::logarithmic(name, ends, 10.0, &[1.0, 2.0, 5.0]),
            _ => Self::logarithmic(name, ends, 10.0, &[1.0]),
        }
    }

    fn linear(name: &'static str, ends @ [low, high]: [f64; 2], least_step: f64) -> Self {
        let least_step = least_step.max((high - low) / MOST_TICKS as f64);
        let decade = 10f64.powf(least_step.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
        let step = steps.find(|&step| step >= least_step).unwrap_or(10.0 * decade);
        let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
        let ticks = multiples.map(|multiple| multiple as f64 * step).collect();
        Axis { name, ends, logarithmic: false, ticks }
    }

    fn logarithmic(name: &'static str, [least, most]: [f64; 2], base: f64, digits: &[f64]) -> Self {
        let margin = (most / least).powf(0.05);
        let ends @ [low, high] = [least / margin, most * margin];
        let powers = (low.log(base).floor() as i32..=high.log(base) as i32).map(|e| base.powi(e));
        let round = powers.flat_map(|power| digits.iter().map(move |digit| digit * power));
        let all = Vec::from_iter(round.filter(|tick| (low..=high).contains(tick)));
        let ticks =
            all.iter().copied().step_by(all.len().div_ceil(MOST_TICKS + 1).max(1)).collect();
        Axis { name, ends, logarithmic: true, ticks }
    }

    /// How far along an axis of this length a value lies.
    pub fn pixels(&self, value: f64, length: i32) -> i32 {
        let stretch = |value: f64| if self.logarithmic { value.ln() } else { value };
        let [low, high] = self.ends.map(stretch);
        (f64::from(length) * (stretch(value) - low) / (high - low)).round() as i32
    }

    pub fn title(&self) -> String {
        format!("{}{}", self.name, if self.logarithmic { " (log scale)" } else { "" })
    }
}
