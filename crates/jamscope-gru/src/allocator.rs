//! A setting of the process's allocator, which a program may choose to make.

/// Makes training on the CPU up to a third faster under glibc. Call it once, from `main`.
///
/// glibc hands candle's large temporaries back to the system after each update, and they must then
/// be faulted in again. Freeing one larger block raises the size from which it does so. That affects
/// the whole process, so nothing in this library calls it. Other allocators take no notice.
pub fn keep_freed_memory() {
    /// Just under the 32 MiB up to which glibc raises its thresholds; see mallopt(3).
    const BYTES: usize = 30 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(BYTES)));
}
