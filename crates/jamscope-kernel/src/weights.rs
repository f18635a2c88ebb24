//! The network's sizes, and its parameters as one flat vector.

use std::ops::Range;

/// Why sizes or values do not make a network.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A size is zero or past its limit.
    #[error("the number of {what} must be from 1 to {limit}, not {size}")]
    Size {
        /// Which size.
        what: &'static str,
        /// The size asked for.
        size: usize,
        /// The largest size allowed.
        limit: usize,
    },
    /// The vector does not fit the shape.
    #[error("the network needs {expected} parameters, not {found}")]
    Count {
        /// What the shape needs.
        expected: usize,
        /// What was given.
        found: usize,
    },
    /// A parameter is infinite or not a number.
    #[error("a weight is not finite")]
    NotFinite,
}

pub(crate) fn check_size(what: &'static str, size: usize, limit: usize) -> Result<usize, Error> {
    if (1..=limit).contains(&size) { Ok(size) } else { Err(Error::Size { what, size, limit }) }
}

/// One of the five row-major matrices in the flat vector.
///
/// Where a row holds 3 × hidden values, they feed the gates in the order r, z, c.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// `[Wxr Wxz Wxc]`: inputs × 3 hidden.
    Input,
    /// `[Whr Whz Whc]`: hidden × 3 hidden.
    Recurrent,
    /// `[br bz bc]`: 1 × 3 hidden.
    Bias,
    /// `Wy`: hidden × classes.
    Head,
    /// `by`: 1 × classes.
    HeadBias,
}

impl Part {
    /// Every part, in the order of the flat vector.
    pub const ALL: [Self; 5] =
        [Self::Input, Self::Recurrent, Self::Bias, Self::Head, Self::HeadBias];
}

/// The numbers of inputs, hidden units and classes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    inputs: usize,
    hidden: usize,
    classes: usize,
}

impl Shape {
    /// The most hidden units. Their weights then take 50 MB.
    pub const MAX_HIDDEN: usize = 2048;

    /// Checks the sizes.
    ///
    /// # Errors
    /// If one is zero, or there are over 4,096 inputs, 2,048 hidden units or 255 classes.
    pub fn new(inputs: usize, hidden: usize, classes: usize) -> Result<Self, Error> {
        Ok(Self {
            inputs: check_size("inputs", inputs, 4096)?,
            hidden: check_size("hidden units", hidden, Self::MAX_HIDDEN)?,
            classes: check_size("classes", classes, 255)?,
        })
    }

    /// The length of one input.
    pub fn inputs(self) -> usize {
        self.inputs
    }

    /// The length of the state.
    pub fn hidden(self) -> usize {
        self.hidden
    }

    /// The length of one output.
    pub fn classes(self) -> usize {
        self.classes
    }

    /// The length of the flat vector.
    pub fn parameters(self) -> usize {
        self.range(Part::HeadBias).end
    }

    /// A part's rows and columns.
    pub fn dims(self, part: Part) -> (usize, usize) {
        match part {
            Part::Input => (self.inputs, 3 * self.hidden),
            Part::Recurrent => (self.hidden, 3 * self.hidden),
            Part::Bias => (1, 3 * self.hidden),
            Part::Head => (self.hidden, self.classes),
            Part::HeadBias => (1, self.classes),
        }
    }

    /// Where a part lies in the flat vector.
    pub fn range(self, part: Part) -> Range<usize> {
        let len = |&part: &Part| self.dims(part).0 * self.dims(part).1;
        let start = Part::ALL[..part as usize].iter().map(len).sum();
        start..start + len(&part)
    }
}

/// Finite parameters that fit a [`Shape`], laid out as [`Part::ALL`].
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    shape: Shape,
    values: Vec<f32>,
}

impl Weights {
    /// Checks the values against the shape.
    ///
    /// # Errors
    /// If there are too many or too few, or one is not finite.
    pub fn new(shape: Shape, values: Vec<f32>) -> Result<Self, Error> {
        let expected = shape.parameters();
        let found = values.len();
        if found != expected {
            return Err(Error::Count { expected, found });
        }
        // Without an early exit the check vectorises; training makes it at every step.
        if !values.iter().fold(true, |all, v| all & v.is_finite()) {
            return Err(Error::NotFinite);
        }
        Ok(Self { shape, values })
    }

    /// The sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The flat vector.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// One matrix, row by row.
    pub fn part(&self, part: Part) -> &[f32] {
        &self.values[self.shape.range(part)]
    }
}
