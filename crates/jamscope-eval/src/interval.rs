//! A mean over runs, and how well it is known.

use std::fmt;

/// A mean with its 95% confidence interval, by Student's t.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The mean; NaN if there were no samples.
    pub mean: f64,
    /// Half the interval's width; NaN if there were fewer than two.
    pub margin: f64,
}

impl Interval {
    /// From independent samples. NaNs, such as the recall of a class that a run never drew, are left out.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let samples: Vec<f64> = samples.into_iter().filter(|sample| !sample.is_nan()).collect();
        let n = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / n;
        let variance =
            samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (n - 1.0);
        Self { mean, margin: t_quantile(n - 1.0) * (variance / n).sqrt() }
    }
}

/// The 97.5% point of Student's t, to within 0.01: exact at first, then by Cornish and Fisher's series.
fn t_quantile(freedom: f64) -> f64 {
    match freedom as usize {
        0 => f64::NAN,
        few @ 1..=4 => [12.706, 4.303, 3.182, 2.776][few - 1],
        _ => 1.959_96 + (2.372_27 + (2.822_5 + 2.555_8 / freedom) / freedom) / freedom,
    }
}

/// As a percentage, such as `97.31 ± 0.12`.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mean = 100.0 * self.mean;
        let margin = 100.0 * self.margin;
        f.pad(&if margin.is_nan() {
            format!("{mean:.2}")
        } else {
            format!("{mean:.2} ± {margin:.2}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_follow_the_t_table() {
        for (freedom, t) in [(5.0, 2.571), (9.0, 2.262), (29.0, 2.045), (99.0, 1.984)] {
            assert!((t_quantile(freedom) - t).abs() < 0.01);
        }
        assert_eq!(Interval::of([0.1, 0.2, f64::NAN, 0.3]).to_string(), "20.00 ± 24.84");
        assert_eq!(Interval::of([0.5]).to_string(), "50.00");
    }
}
