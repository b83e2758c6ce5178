//! Two operations for which x86 has an instruction that the portable vectors lack.

use fearless_simd::prelude::*;

/// [`Color::mul`](brimful_engine::platform::Color::mul) of each pair of lanes.
#[inline(always)]
pub fn product<S: Simd>(x: S::u16s, y: S::u16s) -> S::u16s {
    // For any product p of two levels, (p + 127) / 255 is the high half of (p + 128) * 257.
    let rounded = x * y + 128;
    #[cfg(target_arch = "x86_64")]
    if let Some(high) = x86::high_half_times_257::<S>(rounded) {
        return high;
    }
    (rounded + (rounded >> 8)) >> 8
}

/// Asks for `value` to be brought into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, value: &T) {
    core::cfg_select! {
        target_arch = "x86_64" => { x86::prefetch(simd, core::ptr::from_ref(value).cast()); }
        _ => { let _ = (simd, value); }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::x86_64::{
        _MM_HINT_T0, _mm_mulhi_epu16, _mm_prefetch, _mm256_mulhi_epu16, _mm512_mulhi_epu16,
    };
    use fearless_simd::{Avx2, Avx512, Level, Sse2, kernel, prelude::*, u16x8, u16x16, u16x32};

    #[inline(always)]
    pub fn prefetch<S: Simd>(simd: S, address: *const i8) {
        kernel!(
            #[inline(always)]
            fn fetch(token: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        if let Some(token) = simd.level().as_sse2() {
            fetch(token, address);
        }
    }

    #[inline(always)]
    pub fn high_half_times_257<S: Simd>(x: S::u16s) -> Option<S::u16s> {
        macro_rules! with {
            ($token:expr, $level:ident, $vector:ident, $instruction:ident) => {{
                kernel!(
                    #[inline(always)]
                    fn multiply(token: $level, x: $vector<$level>) -> $vector<$level> {
                        $instruction(x.into(), $vector::splat(token, 257).into()).simd_into(token)
                    }
                );
                let high = multiply($token, $vector::from_slice($token, x.as_slice()));
                Some(S::u16s::from_slice(x.token(), high.as_slice()))
            }};
        }
        // The lengths are constants, so only one arm is compiled for each level.
        let level: Level = x.token().level();
        if const { S::u16s::LEN == 32 } {
            let token = level.as_avx512()?;
            with!(token, Avx512, u16x32, _mm512_mulhi_epu16)
        } else if const { S::u16s::LEN == 16 } {
            let token = level.as_avx2()?;
            with!(token, Avx2, u16x16, _mm256_mulhi_epu16)
        } else if level.is_fallback() {
            None
        } else {
            let token = level.as_sse2()?;
            with!(token, Sse2, u16x8, _mm_mulhi_epu16)
        }
    }
}
