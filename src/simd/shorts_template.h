/* The dot-product tile on cells of two 16-bit integers. The including file also defines
 * TARGET_SHORTS and add_short_products(sum, a, b). Include it after the tile template. */
INLINE TARGET_SHORTS void short_dot_keys(const mlb_tile *tile, int32_t row, int32_t panel,
                                         reals keys[STRIP_ROWS][VECTORS])
{
    const mlb_cell *mine = first_cell(tile->rows.cells, row, tile->depth);
    const mlb_cell *theirs = first_cell(tile->others.cells, panel, tile->depth);
    words sums[STRIP_ROWS][VECTORS];
    UNROLLED
    for (int r = 0; r < STRIP_ROWS; r++) {
        UNROLLED
        for (int v = 0; v < VECTORS; v++)
            sums[r][v] = -(words)load_reals(&tile->others.offsets[panel + v * LANES]) -
                         tile->rows.offsets[row + r].bits;
    }
    for (int32_t left = tile->depth; left > 0; left--, mine += PANEL, theirs += PANEL) {
        UNROLLED
        for (int r = 0; r < STRIP_ROWS; r++) {
            UNROLLED
            for (int64_t v = 0; v < VECTORS; v++)
                sums[r][v] = add_short_products(sums[r][v], (words){0} + mine[r].bits,
                                                (words)load_reals(theirs + v * LANES));
        }
    }
    UNROLLED
    for (int r = 0; r < STRIP_ROWS; r++) {
        UNROLLED
        for (int v = 0; v < VECTORS; v++)
            keys[r][v] = -__builtin_convertvector((integers)sums[r][v], reals);
    }
}

static TARGET_SHORTS void short_dot_tile(const mlb_tile *tile)
{
    WALK_TILE(tile, short_dot_keys)
}
