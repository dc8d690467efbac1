/* What each kernel file provides to the chooser. */
#ifndef MLB_SIMD_SETS_H
#define MLB_SIMD_SETS_H

#include "simd/kernels.h"

extern const mlb_kernels mlb_portable_kernels;
#ifdef __x86_64__
extern const mlb_kernels mlb_avx2_kernels;
extern const mlb_kernels mlb_avx512_kernels; /* bit counts need VPOPCNTDQ, and shorts VNNI */
#endif

#endif
