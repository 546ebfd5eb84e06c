/* Fourier transforms of SIDE points in doubles, a whole vector of them side by side.
 *
 * The forward transform works in place and leaves its points in a scrambled order, which a product
 * of two spectra does not mind. Running its steps backwards takes that order to the natural one,
 * and is again a forward transform.
 *
 *     forward:    wide steps of radix 4  -->  `transform8` on every 8 neighbours
 *     backwards:  wide steps of radix 4  <--  `transform8` */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "filter_cpu.cl"

#define SIDE (4 * 4 * 8)

#if LANES == 16
#define DOUBLES 8
#elif LANES == 8
#define DOUBLES 4
#else
#define DOUBLES 2
#endif

typedef VECTOR(double, DOUBLES) Doubles;

#include "filter_fft.cl"

/* The powers of the SIDE-th root of unity. */
INLINE void find_roots(double2 roots[SIDE]) {
    for (int k = 0; k < SIDE; k++)
        roots[k] = (double2)(ROOT_PARTS(k, SIDE));
}

INLINE void transform8(Complex points[8]) {
    Complex even[4] = {points[0], points[2], points[4], points[6]};
    Complex odd[4] = {points[1], points[3], points[5], points[7]};
    transform4(even);
    transform4(odd);
#pragma unroll
    for (int k = 0; k < 4; k++) {
        /* Turning by an eighth is a sum, and a factor that joins the next addition. */
        Complex turned = k < 2 ? odd[k] : times_minus_i(odd[k]);
        turned = k % 2 ? plus(turned, times_minus_i(turned)) : turned;
        double factor = k % 2 ? M_SQRT1_2 : 1;
        points[k] = (Complex){even[k].re + factor * turned.re, even[k].im + factor * turned.im};
        points[k + 4] = (Complex){even[k].re - factor * turned.re, even[k].im - factor * turned.im};
    }
}

/* The four points from `first` on of a step whose groups have `span` points. */
INLINE void butterfly(Complex points[4], const double2 *roots, int first, int span,
                      bool backwards) {
    if (!backwards)
        transform4(points);
#pragma unroll
    for (int k = 1; k < 4; k++) {
        const double2 *root = roots + k * first * (SIDE / span);
        points[k] = times(points[k], (Complex){(Doubles)root->x, (Doubles)root->y});
    }
    if (backwards)
        transform4(points);
}

INLINE void take_step(global Complex *line, const double2 *roots, int span, bool backwards) {
#pragma unroll 1
    for (int first = 0; first < span / 4; first++)
#pragma unroll
        for (int group = 0; group < SIDE; group += span) {
            global Complex *places = line + group + first;
            Complex points[4];
#pragma unroll
            for (int k = 0; k < 4; k++)
                points[k] = places[k * span / 4];
            butterfly(points, roots, first, span, backwards);
#pragma unroll
            for (int k = 0; k < 4; k++)
                places[k * span / 4] = points[k];
        }
}

INLINE void take_wide_steps(global Complex *line, const double2 *roots, bool backwards) {
    take_step(line, roots, backwards ? SIDE / 4 : SIDE, backwards);
    take_step(line, roots, backwards ? SIDE : SIDE / 4, backwards);
}

/* Compilers turn moves between lanes into shuffles. */
typedef union {
    Doubles all;
    double lanes[DOUBLES];
} DoubleLanes;

/* Cuts both into runs of `size` lanes, and swaps the odd runs of `a` with the even runs of `b`. */
INLINE void exchange(Doubles *a, Doubles *b, int size) {
    DoubleLanes one = {*a}, other = {*b}, evens, odds;
#pragma unroll
    for (int lane = 0; lane < DOUBLES; lane++) {
        evens.lanes[lane] = lane & size ? other.lanes[lane ^ size] : one.lanes[lane];
        odds.lanes[lane] = lane & size ? other.lanes[lane] : one.lanes[lane ^ size];
    }
    *a = evens.all;
    *b = odds.all;
}

/* Lane `i` of point `k` becomes lane `k` of point `i`. */
INLINE void transpose(Complex points[DOUBLES]) {
#pragma unroll
    for (int size = 1; size < DOUBLES; size *= 2)
#pragma unroll
        for (int k = 0; k < DOUBLES; k++)
            if (!(k & size)) {
                exchange(&points[k].re, &points[k + size].re, size);
                exchange(&points[k].im, &points[k + size].im, size);
            }
}
