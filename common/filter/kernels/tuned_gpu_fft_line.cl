/* Fourier transforms of SIDE points. RADIX items share a line: item `t` holds its points t,
 * t + RADIX, t + 2 RADIX..., both before and after.
 *
 *     transform16 in registers --turn--> transpose through local memory --> transform16
 *
 * LINES  Lines that a group transforms at once */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "filter.cl"
#include "words.cl"

typedef double Doubles;
#include "filter_fft.cl"

#define RADIX 16
#define SIDE (RADIX * RADIX)
#define LINE_ITEMS (LINES * RADIX)

/* A line's local memory. Both its rows and its whole are odd in length, so neither neighbouring
 * items nor neighbouring lines share a bank. */
#define EXCHANGE_POINTS (RADIX * (RADIX + 1) + 1)

/* turns[k][t] is the SIDE-th root of unity to the power k * t. */
typedef Complex Turns[RADIX][RADIX];

/* By the 16th root of unity, to a power under 12. */
INLINE Complex turned(Complex a, int power) {
    const double cosine = 0.92387953251128675613, sine = 0.38268343236508977173;
    if (power % 4 == 1)
        a = times(a, (Complex){cosine, -sine});
    if (power % 4 == 2)
        a = (Complex){(a.re + a.im) * M_SQRT1_2, (a.im - a.re) * M_SQRT1_2};
    if (power % 4 == 3)
        a = times(a, (Complex){sine, -cosine});
    return power >= 8 ? (Complex){-a.re, -a.im} : power >= 4 ? times_minus_i(a) : a;
}

INLINE void transform16(Complex points[RADIX]) {
    Complex parts[4][4];
    UNROLL for (int i = 0; i < 4; i++) {
        UNROLL for (int k = 0; k < 4; k++) parts[i][k] = points[i + 4 * k];
        transform4(parts[i]);
    }
    UNROLL for (int k = 0; k < 4; k++) {
        Complex across[4];
        UNROLL for (int i = 0; i < 4; i++) across[i] = turned(parts[i][k], i * k);
        transform4(across);
        UNROLL for (int i = 0; i < 4; i++) points[k + 4 * i] = across[i];
    }
}

/* The whole group calls it. A barrier must come before `exchange` is used again. */
INLINE void transform_line(Complex points[RADIX], int t, global const Turns *turns,
                           local Complex *exchange) {
    transform16(points);
    UNROLL for (int k = 0; k < RADIX; k++) {
        exchange[k * (RADIX + 1) + t] = k > 0 ? times(points[k], (*turns)[k][t]) : points[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int k = 0; k < RADIX; k++) points[k] = exchange[t * (RADIX + 1) + k];
    transform16(points);
}
