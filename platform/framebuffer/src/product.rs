//! The product of two channel levels, which is most of the work of blending. On x86 one instruction that
//! the portable vectors lack does half of it.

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

#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::x86_64::{_mm_mulhi_epu16, _mm256_mulhi_epu16, _mm512_mulhi_epu16};
    use fearless_simd::{Level, kernel, prelude::*, u16x8, u16x16, u16x32};

    #[inline(always)]
    pub fn high_half_times_257<S: Simd>(x: S::u16s) -> Option<S::u16s> {
        macro_rules! with {
            ($token:expr, $level:ident, $vector:ident, $instruction:ident) => {{
                use fearless_simd::$level;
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
