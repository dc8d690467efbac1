#include <string.h>

#include "core/text.h"
#include "simd/sets.h"

mlb_status mlb_kernels_choose(mlb_context *context, mlb_kernels *out)
{
    const mlb_kernels *usable[3] = {&mlb_portable_kernels};
    int32_t count = 1;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &mlb_avx2_kernels;
    if (count == 2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl"))
        usable[count++] = &mlb_avx512_kernels;
#endif
    mlb_suggestion suggestion = {.wrong = context->kernels};
    for (int32_t i = count - 1; i >= 0; i--) {
        mlb_suggestion_offer(&suggestion, usable[i]->name);
        if (context->kernels[0] != '\0' && strcmp(context->kernels, usable[i]->name) != 0)
            continue;
        *out = *usable[i];
#ifdef __x86_64__
        if (usable[i] == &mlb_avx512_kernels && !__builtin_cpu_supports("avx512vpopcntdq")) {
            out->tally = mlb_avx2_kernels.tally;
            out->learning.measure_bits = mlb_avx2_kernels.learning.measure_bits;
        }
        if (usable[i] == &mlb_avx512_kernels && !__builtin_cpu_supports("avx512vnni"))
            out->short_dot = NULL; /* those of AVX2 have another panel */
#endif
        return MLB_OK;
    }
    return MLB_FAIL(context, MLB_ERROR_USAGE,
                    "MANYLABEL_KERNELS is '%s', which this CPU does not offer; %s",
                    context->kernels, mlb_suggestion_advice(&suggestion));
}
