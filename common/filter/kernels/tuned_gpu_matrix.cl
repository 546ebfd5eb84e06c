/* u8 images on a GPU's matrix units. Along a row, a filter is a banded matrix: 8 results need
 * BAND_BLOCKS blocks of 8 pixels, and block d holds the weight of tap 8d + k - i at (i, k).
 *
 *     | high parts of the weights |   | 16 pixels  |     | high sums: 8 results by 8 rows |
 *     | low parts of the weights  | x | by 8 rows  | +=  | low sums                       |
 *
 * The units multiply halves exactly and add in f32. A pixel is exact as a half, and a weight is
 * split into two, which keeps 22 bits; tuned_gpu_matrix.c says when that meets the error bound.
 *
 * Each warp sums 64 x 16 results, and a group is WARPS_ACROSS x WARPS_DOWN warps. A block's 8 rows
 * are the warp's even rows or its odd ones, so pixels that are loaded for the even rows under one
 * mask row also serve the odd rows under the mask row before. */
#include "tuned_gpu_store.cl"

#define STORED 16
#define WARP 32
#define ITEMS (WARPS_ACROSS * WARPS_DOWN * WARP)
#define BLOCKS_ACROSS 8
#define WARP_WIDTH (8 * BLOCKS_ACROSS)
#define WARP_HEIGHT 16

#define BAND_BLOCKS (DIVIDE_UP((MASK_WIDTH - 1) * CHANNELS, 8) + 1)
#define PIXEL_BLOCKS ROUND_UP(BLOCKS_ACROSS + BAND_BLOCKS - 1, 2)
#define BAND_LENGTH (8 * BAND_BLOCKS + 8) /* A mask row, between zeros; it starts at 7. */

/* They keep both parts clear of a half's smallest numbers. */
#define HIGH_SCALE 16.0f
#define LOW_SCALE 2048.0f

#define STRIDE 8
#define STAGED_VALUES ((WARPS_ACROSS - 1) * WARP_WIDTH + 8 * PIXEL_BLOCKS)
#define STAGED_ROWS (WARPS_DOWN * WARP_HEIGHT + MASK_HEIGHT - 1)
#define STAGED_ROW(row) ((row) * STAGED_RUNS + (row) / 2) /* Rows two apart share no bank. */
typedef uint4 Staged;

INLINE Staged to_staged(const float *values) {
    return (uint4)(pack_halves(values[0], values[1]), pack_halves(values[2], values[3]),
                   pack_halves(values[4], values[5]), pack_halves(values[6], values[7]));
}

#include "tuned_gpu_stage.cl"

#define RESULT_PITCH (WARP_WIDTH + 4)

typedef union {
    struct {
        Staged pixels[STAGED_ROW(STAGED_ROWS)];
        uint bands[MASK_HEIGHT * BAND_LENGTH]; /* The high part, under the low part. */
    } factors;
    float4 results[ITEMS / WARP][WARP_HEIGHT * RESULT_PITCH / 4];
} Shared;

INLINE void split_weights(local uint *bands, global const float *weights) {
#pragma unroll 4
    for (int i = get_local_id(0); i < MASK_HEIGHT * BAND_LENGTH; i += ITEMS) {
        int place = i % BAND_LENGTH - 7, u = place / CHANNELS;
        bool is_tap = place >= 0 && place % CHANNELS == 0 && u < MASK_WIDTH;
        float weight = is_tap ? HIGH_SCALE * weights[i / BAND_LENGTH * MASK_WIDTH + u] : 0;
        float high = half_in_word(pack_halves(weight, 0), 0);
        bands[i] = pack_halves(high, LOW_SCALE * (weight - high));
    }
}

/* In each block, a lane has result lane / 4 of the block's rows 2 * (lane % 4) and the next: first
 * their high sums, then their low ones. */
typedef float4 Sums[BLOCKS_ACROSS];

#if PTX
INLINE uint pick_bytes(uint low, uint high, uint places) {
    __asm__("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(places));
    return low;
}

INLINE void multiply_two_blocks(float4 *sums, const uint2 *band, const uint *pixels) {
    float *s = (float *)sums;
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
                     : "r"(band[0].x), "r"(band[0].y), "r"(band[1].x), "r"(band[1].y),
                       "r"(pixels[0]), "r"(pixels[1]));
}

INLINE void multiply_block(float4 *sums, const uint2 *band, const uint *pixels) {
    float *s = (float *)sums;
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
                     : "r"(band[0].x), "r"(band[0].y), "r"(pixels[0]));
}

/* A lane's share of one mask row, and of 8 rows of pixels. */
typedef struct {
    uint2 blocks[BAND_BLOCKS];
} MaskRow;
typedef struct {
    uint blocks[PIXEL_BLOCKS];
} Pixels;

INLINE MaskRow load_mask_row(local const uint *band, int lane) {
    MaskRow row;
    UNROLL for (int d = 0; d < BAND_BLOCKS; d++) {
        local const uint *pair = band + 7 + 8 * d + lane % 4 * 2 - lane / 4;
        row.blocks[d] =
            (uint2)(pick_bytes(pair[0], pair[1], 0x5410), pick_bytes(pair[0], pair[1], 0x7632));
    }
    return row;
}

/* Each lane names one row of one of the two blocks that the warp loads together. */
INLINE Pixels load_pixels(local const Staged *corner, int lane) {
    Pixels pixels;
    const uint row = (size_t)(corner + lane % 8 * STAGED_ROW(2) + lane / 8 % 2);
    UNROLL for (int i = 0; i < PIXEL_BLOCKS; i += 2) {
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                         : "=r"(pixels.blocks[i]), "=r"(pixels.blocks[i + 1])
                         : "r"(row + 16 * i)
                         : "memory");
    }
    return pixels;
}

INLINE void multiply(Sums sums, const MaskRow *row, const Pixels *pixels, int lane) {
    UNROLL for (int d = 0; d < BAND_BLOCKS; d += 2) {
        UNROLL for (int i = 0; i < BLOCKS_ACROSS; i++) {
            if (d + 1 < BAND_BLOCKS)
                multiply_two_blocks(&sums[i], row->blocks + d, pixels->blocks + i + d);
            else
                multiply_block(&sums[i], row->blocks + d, pixels->blocks + i + d);
        }
    }
}
#else
typedef local const half *MaskRow;
typedef local const half *Pixels;
#define load_mask_row(band, lane) ((MaskRow)(band))
#define load_pixels(corner, lane) ((Pixels)((corner) + (lane) % 4 * 2 * STAGED_ROW(2)))

INLINE void multiply(Sums sums, const MaskRow *row, const Pixels *pixels, int lane) {
    for (int i = 0; i < BLOCKS_ACROSS; i++)
        for (int place = 0; place < MASK_WIDTH * CHANNELS; place += CHANNELS) {
            int x = 8 * i + lane / 4 + place;
            float2 pair =
                (float2)(vload_half(x, *pixels), vload_half(x + STRIDE * STAGED_ROW(2), *pixels));
            sums[i] += vload_half2(7 + place, *row).xxyy * pair.xyxy;
        }
}
#endif

/* `corner` is the warp's first pixel, which is in an even row. */
INLINE void sum_warp(Sums sums[2], local const uint *bands, local const Staged *corner, int lane) {
    MaskRow row = load_mask_row(bands, lane);
    Pixels pixels = load_pixels(corner, lane);
#if MASK_HEIGHT <= 11
#pragma unroll
#else
#pragma unroll 2
#endif
    for (uint v = 1; v <= MASK_HEIGHT; v++) {
        multiply(sums[0], &row, &pixels, lane);
        pixels = load_pixels(corner + STAGED_ROW(v), lane);
        multiply(sums[1], &row, &pixels, lane);
        row = load_mask_row(bands + min(v, MASK_HEIGHT - 1u) * BAND_LENGTH, lane);
    }
}

/* A lane's sums are scattered, so they pass through local memory into runs. */
INLINE void store_sums(Sums sums[2], local float4 *results, global Result *restrict output,
                       Band band, int x, int y, int lane) {
    local float *own = (local float *)results + lane % 4 * 2 * RESULT_PITCH + lane / 4;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < 2 * BLOCKS_ACROSS; i++) {
        int odd = i / BLOCKS_ACROSS, across = i % BLOCKS_ACROSS;
        float2 pair =
            (sums[odd][across].lo + sums[odd][across].hi * (1 / LOW_SCALE)) * (1 / HIGH_SCALE);
        own[8 * odd * RESULT_PITCH + 8 * across] = pair.x;
        own[(8 * odd + 1) * RESULT_PITCH + 8 * across] = pair.y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int odd = 0; odd < 2; odd++) {
        int down = 2 * (lane % 8) + odd, across = lane / 8 * STORED;
        float4 run[STORED / 4];
        UNROLL for (int i = 0; i < STORED / 4; i++) {
            run[i] = results[((8 * odd + lane % 8) * RESULT_PITCH + across) / 4 + i];
        }
        if (x + across < output_values(band) && y + down < band.rows)
            store_run((float *)run, STORED, output + (y + down) * band.pitch + x + across);
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
filter_matrix(INPUT input, global const float *restrict weights, global Result *restrict output,
              BAND_PARAMETERS) {
    local Shared shared;
    const Band band = BAND;
    const int warp = (uint)get_local_id(0) / WARP, lane = (uint)get_local_id(0) % WARP;
    const int left = get_group_id(0) * WARPS_ACROSS * WARP_WIDTH;
    const int top = get_group_id(1) * WARPS_DOWN * WARP_HEIGHT;
    const int across = warp % WARPS_ACROSS * WARP_WIDTH, down = warp / WARPS_ACROSS * WARP_HEIGHT;
    split_weights(shared.factors.bands, weights);
    stage_tile(shared.factors.pixels, input, band, left, top);

    Sums sums[2] = {{0}};
    sum_warp(sums, shared.factors.bands, shared.factors.pixels + STAGED_ROW(down) + across / STRIDE,
             lane);
    store_sums(sums, shared.results[warp], output, band, left + across, top + down, lane);
}
