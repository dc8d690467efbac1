/* Every kernel that is written once for all vector widths. */
#include "simd/bitset_template.h"
#include "simd/dual_template.h"
#include "simd/gram_template.h"
#include "simd/lanes_template.h"
#include "simd/product_template.h"
#include "simd/slices_template.h"
#include "simd/smo_template.h"
#include "simd/tile_template.h"

#define LEARNING_KERNELS \
    { \
        measure_reals, measure_bits, apply, weigh, add_to_lines, gather_sums, smo_step, \
            smo_partner, multiply, accumulate, curve, descend_dual, pack_panel, add_tile, \
            STRIP_ROWS, TILE_COLUMNS \
    }
