//! From a [`Simd`](super::Simd) to the type that has its operations.
//!
//! Each macro takes a closure, and calls it with that type, or gives `None` if the processor lacks the
//! instruction set. They are macros because a closure cannot be generic.

/// AVX-512 has a type for each kind of operations, so the caller says what to do there.
macro_rules! with_isa {
    ($simd:expr, $kernel:expr, $on_avx512:expr) => {
        match $simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => $on_avx512,
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => $crate::simd::avx2::Avx2::detect().map($kernel),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => $crate::simd::neon::Neon::detect().map($kernel),
            Simd::Portable => Some($crate::simd::portable::Portable).map($kernel),
            _ => None,
        }
    };
}

/// For [`WordOps`](super::WordOps).
macro_rules! with_words {
    ($simd:expr, $kernel:expr) => {
        $crate::simd::with_isa!($simd, $kernel, $crate::simd::avx512::Words::detect().map($kernel))
    };
}

/// For [`LaneOps`](super::LaneOps).
macro_rules! with_lanes {
    ($simd:expr, $kernel:expr) => {
        $crate::simd::with_isa!(
            $simd,
            $kernel,
            match $crate::simd::avx512::Lanes::<true>::detect() {
                None => $crate::simd::avx512::Lanes::<false>::detect().map($kernel),
                with_bitalg => with_bitalg.map($kernel),
            }
        )
    };
}

/// For [`CountOps`](super::CountOps), which AVX-512 has with BITALG, and portable code.
macro_rules! with_counts {
    ($simd:expr, $kernel:expr) => {
        match $simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => $crate::simd::avx512::Counts::detect().map($kernel),
            Simd::Portable => Some($crate::simd::portable::PortableCacheLines).map($kernel),
            _ => None,
        }
    };
}

pub(crate) use {with_counts, with_isa, with_lanes, with_words};
