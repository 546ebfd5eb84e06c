/* What the two shapes' `fft` methods share. The including file defines `Doubles`: a double, or a
 * vector of them.
 *
 * Both cut the image into patches that overlap by the mask's size, and filter each by Fourier
 * transforms in doubles. Two patches are the real and the imaginary part of one transform; the mask
 * is real, so their results stay apart.
 *
 * A transform's error follows the size of the whole patch, but the error bound follows each pixel's
 * own window. So a result is kept only where it is large enough for the bound to hold. Any other
 * tile, as in a black area or in a patch with a NaN, is summed directly. */

typedef struct __attribute__((aligned(16))) {
    Doubles re, im;
} Complex;

/* The real and the imaginary part of a power of the first root of unity. */
#define ROOT_PARTS(power, length) cospi(2.0 * (power) / (length)), -sinpi(2.0 * (power) / (length))

INLINE Complex plus(Complex a, Complex b) {
    return (Complex){a.re + b.re, a.im + b.im};
}

INLINE Complex minus(Complex a, Complex b) {
    return (Complex){a.re - b.re, a.im - b.im};
}

INLINE Complex times(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

INLINE Complex times_minus_i(Complex a) {
    return (Complex){a.im, -a.re};
}

/* Swapping before and after a transform makes it the inverse, times its length. Swapping before the
 * product with the mask's spectrum also conjugates that, as the mask is not flipped. */
INLINE Complex swapped(Complex a) {
    return (Complex){a.im, a.re};
}

INLINE void transform4(Complex points[4]) {
    Complex even_sum = plus(points[0], points[2]), even_gap = minus(points[0], points[2]);
    Complex odd_sum = plus(points[1], points[3]);
    Complex odd_gap = times_minus_i(minus(points[1], points[3]));
    points[0] = plus(even_sum, odd_sum);
    points[1] = plus(even_gap, odd_gap);
    points[2] = minus(even_sum, odd_sum);
    points[3] = minus(even_gap, odd_gap);
}

/* The least magnitude of a result that can be kept, or NaN if there is none. `scale` is at least
 * the 2-norm of the pair of patches times that of the mask.
 *
 * With roots that are within 4 ulp, the patches' spectrum is off by under 2^-45 of its 2-norm, and
 * the mask's by under 2^-42. Each point of the inverse is off by under 2^-45 of the mean magnitude
 * of their product. By Cauchy-Schwarz, each of the three moves a result by at most that share of
 * `scale`: under 2^-41 in all. The bound allows taps * 2^-24 of the sum of |weight * pixel|, which
 * is no less than the result. This takes half of that. */
INLINE float least_trusted(double scale) {
    float least = scale * 0x1p-16 / (MASK_WIDTH * MASK_HEIGHT);
    if (!isfinite(least))
        return NAN;
#if OUT_TYPE == U8 || OUT_TYPE == I32
    /* A result under 1/4 then rounds to 0, as does the exact sum, which is within 2^-15 of it. */
    if (least <= 0.25f)
        return 0;
#endif
    return least;
}
