/* The whole-number sums of `dot`. A word of the panel has two pixels, one above the other, and a
 * tile has two rows of results. These are the weights that each pair meets, for a column a b c d e:
 *
 *     rows      upper        lower
 *     4, 1           e, a               The ends: once, for both rows
 *     0, 1    a, b - a
 *     2, 3      c, d         b, c
 *     4, 5                 d - e, e
 *
 * For a column of even length, the ends serve the lower row alone, and the last pair is left out.
 *
 * A row of the panel is dealt out to four runs: the first has words 0, 4, 8 and so on. One pixel
 * further on is then the same place in the next run, so each tap needs only one new vector. */
#include "filter_cpu_dot_mask.cl"
#include "filter_cpu_dot_words.cl"

#define HANDS 4
#define HAND_WORDS (PLANE_WIDTH / HANDS)

typedef Words Tile[2][HANDS];

INLINE void fill_panel(Rows plane, global int *panel) {
#pragma unroll 1
    for (int pair = 0; pair < BLOCK_ROWS / 2; pair++, plane.first += 2 * plane.pitch)
#pragma unroll
        for (size_t x = 0; x < PLANE_WIDTH; x += TILE_VALUES) {
            Words upper = read_words(plane.first + x);
            Words lower = read_words(plane.first + plane.pitch + x);
            Words halves[2] = {mix_halves(upper, lower << 16), mix_halves(high_half(upper), lower)};
            global int *words = panel + pair * PLANE_WIDTH + x / HANDS;
#pragma unroll
            for (int hand = 0; hand < HANDS; hand++)
                *(global volatile Words *)(words + hand * HAND_WORDS) =
                    byte_of_halves(halves[hand / 2], hand % 2);
        }
}

typedef enum { ENDS, FIRST_PAIR, MIDDLE_PAIR, LAST_PAIR } Place;

/* The pairs that are `x` pixels right of those in the tile's first vector. */
INLINE Words read_pairs(global const int *row, int x, Place place) {
    global const int *words = row + x % HANDS * HAND_WORDS + x / HANDS;
    if (place == ENDS)
        return mix_halves(load_words(words + (PAIRS - 1) * PLANE_WIDTH), load_words(words));
    return load_words(words);
}

/* Being volatile, the weights are not read ahead, into registers that are not there. */
INLINE void add_pairs(Tile sums, global const int *row, global const volatile int (*weights)[2],
                      Place place) {
    const bool serves[2] = {place == FIRST_PAIR || place == MIDDLE_PAIR, place != FIRST_PAIR};
    Words pairs[MASK_WIDTH + HANDS - 1];
#pragma unroll
    for (int u = 0; u < MASK_WIDTH; u++) {
        const int turn = place == MIDDLE_PAIR ? MASK_WIDTH + u : u;
        const int held[2] = {serves[0] ? weights[u][0] : 0, serves[1] ? weights[u][1] : 0};
#pragma unroll
        for (int i = 0; i < HANDS; i++) {
            if (u == 0 || i == HANDS - 1)
                pairs[u + i] = read_pairs(row, u + i, place);
#pragma unroll
            for (int r = 0; r < 2; r++)
                if (serves[r])
                    sums[r][i] = add_in_turn(sums[r][i], dot_halves(pairs[u + i], held[r]), turn);
        }
    }
}

INLINE void sum_tile(Tile sums, global const int *panel, global const Mask *mask) {
#pragma unroll
    for (int i = 0; i < HANDS; i++)
        sums[1][i] = mask->start;
    add_pairs(sums, panel, mask->ends, ENDS);
#pragma unroll
    for (int i = 0; i < HANDS; i++)
        sums[0][i] = MASK_HEIGHT % 2 ? sums[1][i] : (Words)mask->start;
#pragma unroll 1
    for (int pair = 1; pair < PAIRS - 1; pair++)
        add_pairs(sums, panel + pair * PLANE_WIDTH, mask->pairs[pair], MIDDLE_PAIR);
    add_pairs(sums, panel, mask->pairs[0], FIRST_PAIR);
    if (MASK_HEIGHT % 2)
        add_pairs(sums, panel + (PAIRS - 1) * PLANE_WIDTH, mask->pairs[PAIRS - 1], LAST_PAIR);
}

/* Stores one row of a tile, and returns a byte for each result, whose top bit says that it is in
 * doubt. A result of 0 never is, as the other candidate would saturate to that. */
INLINE Words round_row(const Words sums[HANDS], global const Mask *mask, global Result *results) {
    Words fixed[HANDS], wholes, fractions;
#pragma unroll
    for (int i = 0; i < HANDS; i++)
        fixed[i] = sums[i] >> (SHIFT - 8);
    part_bytes(fixed, &wholes, &fractions);
    *(global Words *)results = wholes;
    return flag_bytes(fractions, mask->doubtful, wholes);
}
