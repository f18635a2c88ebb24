//! Rows of floats, padded and aligned so that no loop needs a scalar tail.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

/// Floats in a [`Block`].
pub(crate) const LANES: usize = 16;

/// Rows that are worked on together: enough to fill the tiles, few enough to stay in cache.
pub(crate) const GROUP: usize = 32;

/// One cache line: one AVX-512 register, two of AVX2 or four of NEON. Every instruction set thus
/// shares one memory layout.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// The blocks that hold `floats` values.
pub(crate) fn blocks(floats: usize) -> usize {
    floats.div_ceil(LANES)
}

/// Rows that lie `stride` blocks apart. With a stride of zero, every row is the first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Strided<T> {
    data: T,
    stride: usize,
}

pub(crate) type View<'a> = Strided<&'a [Block]>;
pub(crate) type ViewMut<'a> = Strided<&'a mut [Block]>;

/// An owned matrix of blocks.
pub(crate) type Grid = Strided<Vec<Block>>;

impl Grid {
    pub(crate) fn zeros(rows: usize, width: usize) -> Self {
        Self { data: vec![Block::default(); rows * width], stride: width }
    }

    pub(crate) fn copy_row(&mut self, from: usize, to: usize) {
        let width = self.stride;
        self.data.copy_within(from * width..(from + 1) * width, to * width);
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Block]> {
        self.data.chunks_exact(self.stride)
    }

    pub(crate) fn clear(&mut self) {
        self.data.fill(Block::default());
    }

    /// The rows before `row`, to read, and the rest, to write.
    #[inline(always)]
    pub(crate) fn split(&mut self, row: usize) -> (View<'_>, ViewMut<'_>) {
        let stride = self.stride;
        let (before, data) = self.data.split_at_mut(row * stride);
        let before = Strided { data: &*before, stride };
        (before, Strided { data, stride })
    }
}

impl View<'_> {
    /// The same rows, each from block `column` on.
    #[inline(always)]
    pub(crate) fn skip(self, column: usize) -> Self {
        Self { data: &self.data[column..], ..self }
    }

    /// The first row, over and over.
    #[inline(always)]
    pub(crate) fn repeated(self) -> Self {
        Self { stride: 0, ..self }
    }
}

impl<T: AsRef<[Block]>> Strided<T> {
    /// The rows from `row` on.
    #[inline(always)]
    pub(crate) fn at(&self, row: usize) -> View<'_> {
        Strided { data: &self.data.as_ref()[row * self.stride..], stride: self.stride }
    }

    /// The first `width` blocks of a row.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize, width: usize) -> &[Block] {
        &self.data.as_ref()[row * self.stride..][..width]
    }

    /// The first `rows` rows, end to end.
    #[inline(always)]
    pub(crate) fn flat(&self, rows: usize) -> &[Block] {
        self.row(0, rows * self.stride)
    }

    /// The `len` floats from the start of a row.
    #[inline(always)]
    pub(crate) fn floats(&self, row: usize, len: usize) -> &[f32] {
        &bytemuck::cast_slice(&self.data.as_ref()[row * self.stride..])[..len]
    }
}

impl<T: AsMut<[Block]>> Strided<T> {
    #[inline(always)]
    pub(crate) fn at_mut(&mut self, row: usize) -> ViewMut<'_> {
        Strided { data: &mut self.data.as_mut()[row * self.stride..], stride: self.stride }
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize, width: usize) -> &mut [Block] {
        &mut self.data.as_mut()[row * self.stride..][..width]
    }

    #[inline(always)]
    pub(crate) fn flat_mut(&mut self, rows: usize) -> &mut [Block] {
        self.row_mut(0, rows * self.stride)
    }

    /// Copies `values` into a row from block `column` on, and zeroes the rest of their last block.
    #[inline(always)]
    pub(crate) fn set_row(&mut self, row: usize, column: usize, values: &[f32]) {
        let width = blocks(values.len());
        let row = &mut self.row_mut(row, column + width)[column..];
        row[width - 1] = Block::default();
        bytemuck::cast_slice_mut(row)[..values.len()].copy_from_slice(values);
    }
}

/// Splits `0..len` into the fewest ranges of at most `most`, as evenly as possible: a short last
/// range would leave the multipliers waiting on each other.
#[inline(always)]
pub(crate) fn even_ranges(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    (1..=len.div_ceil(most)).rev().map(move |left| {
        let size = ((len - start) as u32).div_ceil(left as u32) as usize;
        start += size;
        start - size..start
    })
}
