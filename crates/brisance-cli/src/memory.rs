//! Refuses at once a job that cannot fit. The figures are a little under those measured on a block,
//! so as seldom to refuse one that would; `exit` catches those that pass and do not.

use anyhow::{Result, ensure};

/// The most in a GLB file.
const MOST_FILE_BYTES: u64 = 1 << 32;

/// A number of pieces, and their triangles in all.
#[derive(Clone, Copy)]
pub struct Size {
    pub pieces: u64,
    pub triangles: u64,
}

/// Bytes for each piece and for each triangle.
#[derive(Clone, Copy, Default)]
pub struct Rate(u64, u64);

impl Rate {
    /// The fragments, their graph and their bonds.
    const CUT: Self = Self(700, 44);
    pub const PICTURE: Self = Self(1500, 120);
    pub const ASSET: Self = Self(3000, 50);
    /// One that is compact, or has positions alone.
    pub const LEAN_ASSET: Self = Self(1500, 20);
    pub const GLB_FILE: Self = Self(1000, 100);
    pub const HULLS_IN_GLB: Self = Self(1000, 0);

    pub fn hulls(vertices: u32) -> Self {
        Self(20 * u64::from(vertices), 0)
    }

    /// For pieces that are each divided into this many, in a pool.
    pub fn in_parts(self, parts: u64) -> Self {
        Self(parts * (self.0 + 8000), self.1)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    fn bytes(self, size: Size) -> u64 {
        self.0.saturating_mul(size.pieces).saturating_add(self.1 * size.triangles)
    }
}

/// What the outputs take, beyond the cut.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub memory: Rate,
    /// The size of a GLB file.
    pub glb: Rate,
}

impl Needs {
    /// Before the cut, for the size that is expected.
    pub fn check_ahead(self, size: Size) -> Result<()> {
        let file = self.glb.bytes(size);
        ensure!(
            file < MOST_FILE_BYTES,
            "{} cells need a GLB file of over {} MB, and one holds at most 4 GiB; use fewer, or \
             write OBJ",
            size.pieces,
            file / 1_000_000
        );
        check_free(self.memory.and(Rate::CUT).bytes(size), size.pieces, "cells")
    }

    /// After the cut, for the size that came out.
    pub fn check_rest(self, size: Size) -> Result<()> {
        check_free(self.memory.bytes(size), size.pieces, "fragments")
    }
}

fn check_free(bytes: u64, count: u64, things: &str) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let fits = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    // An allocation that nothing uses would be optimised away.
    std::hint::black_box(probe);
    ensure!(
        fits,
        "{count} {things} need over {} MB of memory for these outputs, which is not free; use \
         fewer cells",
        bytes / 1_000_000
    );
    Ok(())
}

/// Has the allocator use its memory again, in large pages. Fresh small pages for each stage would
/// otherwise take a fifth of the time of a usual job.
#[allow(unsafe_code, reason = "no safe library advises on the heap")]
pub fn keep_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use nix::sys::mman::{MmapAdvise, madvise};

        const BYTES: usize = 24 << 20;
        const LARGE_PAGE: usize = 2 << 20;
        // Under a tight limit on addresses, the stacks of threads need them more.
        if most_threads() == 1 {
            return;
        }
        let block = || {
            let mut block = Vec::<u8>::new();
            block.try_reserve_exact(BYTES).ok().map(|()| std::hint::black_box(block))
        };
        // Once it has freed a block this large, it takes the like from its heap and keeps them there.
        drop(block());
        let Some(mut block) = block() else { return };
        let skipped = block.as_ptr().align_offset(LARGE_PAGE);
        let pages = &mut block.spare_capacity_mut()[skipped..][..BYTES - LARGE_PAGE];
        let length = pages.len();
        // SAFETY: the pages are the block's, and this advice changes no byte of them.
        let _ = unsafe {
            madvise(std::ptr::NonNull::from(pages).cast(), length, MmapAdvise::MADV_HUGEPAGE)
        };
        // The small pages before the first large one stay taken, and are never touched.
        block.shrink_to(skipped);
        std::mem::forget(block);
    }
}

/// The allocator sets 64 MiB of addresses aside for each thread. Under a limit on addresses, that
/// may come to a quarter of them.
pub fn most_threads() -> usize {
    #[cfg(target_os = "linux")]
    if let Ok((limit, _)) = nix::sys::resource::getrlimit(nix::sys::resource::Resource::RLIMIT_AS) {
        return usize::try_from(limit >> 28).unwrap_or(usize::MAX).max(1);
    }
    usize::MAX
}
