/* The method `fft`, for the largest masks on a GPU with fast doubles. filter_fft.cl says how it
 * keeps the bound. Each channel of a pair of patches has a plane of SIDE x SIDE points.
 *
 *     weights --transform_mask--> spectrum --.
 *                                            v
 *     image --transform_rows--> planes --filter_planes--> planes --restore_rows--> output
 *                                                                        |           ^
 *                                                                     doubts --filter_tile
 *
 * The three kernels in the middle have some groups for each pair, and a grid of pairs. */
#define ONLY_DOUBTFUL_TILES
#include "tuned_gpu_fft_line.cl"
#include "tuned_gpu_tile.cl"

/* The results that a patch gives. */
#define YIELD_WIDTH (SIDE - MASK_WIDTH + 1)
#define YIELD_ROWS (SIDE - MASK_HEIGHT + 1)

#define LINE_KERNEL kernel __attribute__((reqd_work_group_size(LINE_ITEMS, 1, 1))) void

typedef Complex Plane[SIDE][SIDE];

typedef struct {
    Plane points; /* Over SIDE squared. */
    Turns turns;
    double norm;
} Spectrum;

#define ROW_PARAMETERS                                                                             \
    INPUT input, Weights weights, global Result *restrict output, BAND_PARAMETERS,                 \
        global const Spectrum *restrict spectrum, global Plane *restrict planes,                   \
        global uint *restrict peaks, global uint *restrict doubts

/* The lines of a pair's rows are numbered by row, then channel. */
typedef struct {
    int t, row, channel;
    int x, y; /* The pair's first result, in pixels. */
    int pair;
    local Complex *exchange;
} RowLine;

INLINE int own_pair(void) {
    return get_group_id(2) * get_num_groups(1) + get_group_id(1);
}

INLINE RowLine own_row_line(local Complex *exchange) {
    const uint item = get_local_id(0), line = get_global_id(0) / RADIX;
    return (RowLine){item % RADIX,
                     line / CHANNELS,
                     line % CHANNELS,
                     get_group_id(1) * 2 * YIELD_WIDTH,
                     get_group_id(2) * YIELD_ROWS,
                     own_pair(),
                     exchange + item / RADIX * EXCHANGE_POINTS};
}

INLINE void clear_marks(global uint *marks, int count) {
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        marks[i] = 0;
}

/* Each group takes one row of the spectrum. The mask is small enough to transform by plain sums,
 * which are ready sooner. It also clears what later kernels mark. */
LINE_KERNEL transform_mask(global const float *weights, global Spectrum *spectrum,
                           global uint *peaks, int pairs, global uint *doubts, int tiles) {
    local Complex roots[SIDE], columns[MASK_WIDTH];
    local double squares[MASK_WIDTH];
    const uint item = get_local_id(0), row = get_group_id(0);
    clear_marks(peaks, pairs);
    clear_marks(doubts, tiles);
    for (uint k = item; k < SIDE; k += LINE_ITEMS)
        roots[k] = (Complex){ROOT_PARTS(k, SIDE)};
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint u = item; u < MASK_WIDTH; u += LINE_ITEMS) {
        Complex sum = {0, 0};
        double square = 0;
        UNROLL for (uint v = 0; v < MASK_HEIGHT; v++) {
            const double weight = weights[v * MASK_WIDTH + u];
            const Complex root = roots[v * row % SIDE];
            sum = (Complex){sum.re + weight * root.re, sum.im + weight * root.im};
            square += weight * weight;
        }
        columns[u] = (Complex){sum.re / (SIDE * SIDE), sum.im / (SIDE * SIDE)};
        squares[u] = square;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    /* Half a turn further on, odd powers only change their sign. */
    for (uint k = item; k < SIDE / 2; k += LINE_ITEMS) {
        Complex sums[2] = {{0, 0}, {0, 0}};
        UNROLL for (uint u = 0; u < MASK_WIDTH; u++) {
            sums[u % 2] = plus(sums[u % 2], times(columns[u], roots[u * k % SIDE]));
        }
        spectrum->points[row][k] = plus(sums[0], sums[1]);
        spectrum->points[row][k + SIDE / 2] = minus(sums[0], sums[1]);
    }
    if (item == 0)
        spectrum->turns[row / RADIX][row % RADIX] = roots[row / RADIX * (row % RADIX)];
    if (get_global_id(0) == 0) {
        double sum = 0;
        for (int u = 0; u < MASK_WIDTH; u++)
            sum += squares[u];
        spectrum->norm = sqrt(sum);
    }
}

/* `peaks` gets each pair's largest magnitude, as its bits. Those of NaN are the largest of all. */
LINE_KERNEL transform_rows(ROW_PARAMETERS) {
    local Complex exchange[LINES * EXCHANGE_POINTS];
    local uint group_peak;
    const Band band = BAND;
    const RowLine line = own_row_line(exchange);
    const int row = window_row(band, line.y + line.row);
    if (get_local_id(0) == 0)
        group_peak = 0;

    Complex points[RADIX];
    uint peak = 0;
    UNROLL for (int k = 0; k < RADIX; k++) {
        const int x = (line.x + line.t + k * RADIX) * CHANNELS + line.channel;
        const float left = read_tap(input, band, row, x);
        const float right = read_tap(input, band, row, x + YIELD_WIDTH * CHANNELS);
        points[k] = (Complex){left, right};
        peak = max(peak, max(as_uint(left) & INT_MAX, as_uint(right) & INT_MAX));
    }
    transform_line(points, line.t, &spectrum->turns, line.exchange);
    global Complex *target = planes[line.pair * CHANNELS + line.channel][line.row] + line.t;
    UNROLL for (int k = 0; k < RADIX; k++) target[k * RADIX] = points[k];

    atomic_max(&group_peak, peak);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_max(&peaks[line.pair], group_peak);
}

/* Transforms columns, multiplies them by the mask's, and transforms them back. Neighbouring items
 * take neighbouring columns. */
LINE_KERNEL filter_planes(global const Spectrum *restrict spectrum, global Plane *restrict planes) {
    local Complex exchange[LINES * EXCHANGE_POINTS];
    const uint item = get_local_id(0), line = get_group_id(0) * LINES + item % LINES;
    const int t = item / LINES, column = line % SIDE;
    global Plane *plane = planes + own_pair() * CHANNELS + line / SIDE;
    local Complex *own_exchange = exchange + item % LINES * EXCHANGE_POINTS;

    Complex points[RADIX];
    UNROLL for (int k = 0; k < RADIX; k++) points[k] = (*plane)[t + k * RADIX][column];
    transform_line(points, t, &spectrum->turns, own_exchange);
    UNROLL for (int k = 0; k < RADIX; k++) {
        points[k] = times(swapped(points[k]), spectrum->points[t + k * RADIX][column]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    transform_line(points, t, &spectrum->turns, own_exchange);
    UNROLL for (int k = 0; k < RADIX; k++) {
        if (t + k * RADIX < YIELD_ROWS)
            (*plane)[t + k * RADIX][column] = points[k];
    }
}

LINE_KERNEL restore_rows(ROW_PARAMETERS) {
    local Complex exchange[LINES * EXCHANGE_POINTS];
    const Band band = BAND;
    const RowLine line = own_row_line(exchange);
    const int y = line.y + line.row;

    Complex points[RADIX];
    global const Complex *source = planes[line.pair * CHANNELS + line.channel][line.row] + line.t;
    UNROLL for (int k = 0; k < RADIX; k++) points[k] = source[k * RADIX];
    transform_line(points, line.t, &spectrum->turns, line.exchange);
    if (line.row >= YIELD_ROWS || y >= rows)
        return;

    /* The 2-norm that the pair would have with its peak everywhere. */
    const double norm = as_float(peaks[line.pair]) * (SIDE * M_SQRT2);
    const float least = least_trusted(norm * spectrum->norm);
    UNROLL for (int i = 0; i < 2 * RADIX; i++) {
        const int place = line.t + i / 2 * RADIX;
        const int x = (line.x + i % 2 * YIELD_WIDTH + place) * CHANNELS + line.channel;
        const float sum = i % 2 ? swapped(points[i / 2]).im : swapped(points[i / 2]).re;
        if (place >= YIELD_WIDTH || x >= output_values(band))
            continue;
        store_result(sum, output + y * pitch + x);
        if (!(fabs(sum) >= least))
            doubts[tile_index(band, x, y)] = 1; /* All who race here write the same. */
    }
}
