//! Operations for which x86 has an instruction that the portable vectors lack.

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

/// 32 colours, in as many of these vectors as they need.
pub type Table<S> = [<S as Simd>::u32s; 4];

/// The colour in `table` at each index modulo 32, if the processor can do that faster than by loads.
#[inline(always)]
pub fn shuffle<S: Simd>(table: &Table<S>, indices: S::u32s) -> Option<S::u32s> {
    core::cfg_select! {
        target_arch = "x86_64" => { x86::shuffle::<S>(table, indices) }
        _ => { let _ = (table, indices); None }
    }
}

/// The lane of `colors` at each index, if the processor can do that faster than by shuffling bytes.
#[inline(always)]
pub fn permute<S: Simd>(colors: S::u32s, indices: S::u32s) -> Option<S::u32s> {
    core::cfg_select! {
        target_arch = "x86_64" => { x86::permute::<S>(colors, indices) }
        _ => { let _ = (colors, indices); None }
    }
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
        _MM_HINT_T0, _mm_mulhi_epu16, _mm_prefetch, _mm256_mulhi_epu16, _mm256_permutevar8x32_epi32,
        _mm512_mulhi_epu16, _mm512_permutex2var_epi32,
    };
    use fearless_simd::{
        Avx2, Avx512, Level, Sse2, kernel, prelude::*, u16x8, u16x16, u16x32, u32x8, u32x16,
    };

    #[inline(always)]
    pub fn permute<S: Simd>(colors: S::u32s, indices: S::u32s) -> Option<S::u32s> {
        kernel!(
            #[inline(always)]
            fn of_8(token: Avx2, colors: u32x8<Avx2>, at: u32x8<Avx2>) -> u32x8<Avx2> {
                _mm256_permutevar8x32_epi32(colors.into(), at.into()).simd_into(token)
            }
        );
        if const { S::u32s::LEN != 8 } {
            return None;
        }
        let token = indices.token().level().as_avx2()?;
        let picked = of_8(
            token,
            u32x8::from_slice(token, colors.as_slice()),
            u32x8::from_slice(token, indices.as_slice()),
        );
        Some(S::u32s::from_slice(indices.token(), picked.as_slice()))
    }

    #[inline(always)]
    pub fn shuffle<S: Simd>(table: &super::Table<S>, indices: S::u32s) -> Option<S::u32s> {
        kernel!(
            #[inline(always)]
            fn of_32(
                token: Avx512,
                low: u32x16<Avx512>,
                high: u32x16<Avx512>,
                at: u32x16<Avx512>,
            ) -> u32x16<Avx512> {
                _mm512_permutex2var_epi32(low.into(), at.into(), high.into()).simd_into(token)
            }
        );
        let simd = indices.token();
        if const { S::u32s::LEN == 16 } {
            let token = simd.level().as_avx512()?;
            let low = u32x16::from_slice(token, table[0].as_slice());
            let high = u32x16::from_slice(token, table[1].as_slice());
            let colors = of_32(token, low, high, u32x16::from_slice(token, indices.as_slice()));
            Some(S::u32s::from_slice(simd, colors.as_slice()))
        } else if const { S::u32s::LEN == 8 } {
            let mut picked = *table;
            for vector in &mut picked {
                *vector = permute::<S>(*vector, indices)?;
            }
            let odd = (indices << 28).bitcast::<S::i32s>().simd_lt(0);
            let high = (indices << 27).bitcast::<S::i32s>().simd_lt(0);
            Some(high.select(odd.select(picked[3], picked[2]), odd.select(picked[1], picked[0])))
        } else {
            None
        }
    }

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
