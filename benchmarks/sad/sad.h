/* What the parts of the sad benchmark share. docs/sad.md has the definition. */
#ifndef SAD_H
#define SAD_H

#include <parboil/benchmark.h>

enum {
    SAD_SIDE = 16,       /* Of a macroblock. */
    SAD_CELL = 4,        /* Side of the smallest block. Every block is a rectangle of cells. */
    SAD_BLOCKS = 41,     /* In a macroblock. */
    SAD_FIRST_CELL = 25, /* The cells are the last sixteen blocks. */
    SAD_MAX_RANGE = 64,
    SAD_MAX_SPAN = 2 * SAD_MAX_RANGE + 1,
    SAD_MAX_POSITIONS = SAD_MAX_SPAN * SAD_MAX_SPAN,
};

typedef enum { SAD_TABLE, SAD_VECTORS } sad_Mode;

/* A pb_Problem's `data`. Its rows, and so a band's, are rows of macroblocks. */
typedef struct {
    sad_Mode mode;
    int range, span, positions; /* R, 2R + 1 and its square. */
    int depth;                  /* Bits in a `random:` dataset's pixels. */
    bool fits_bytes;            /* Whether no pixel is above 255. Always so for a table. */
    int given_width, given_height;
    int columns, rows; /* Of macroblocks. */
    int width, height; /* Of the two pictures below, which are extended to whole macroblocks. */
    uint16_t *reference, *frame;
} sad_Problem;

/* A pb_Layout's `order`. A table has one row of costs for each block, `pitch` costs apart. */
typedef enum {
    SAD_BY_MACROBLOCK, /* Macroblock, then block. Vectors always have this order. */
    SAD_BY_SHAPE,      /* Parboil's: shape, then macroblock, then the shape's blocks. */
    SAD_INTERLEAVED,   /* No rows: `pitch` macroblocks share each vector, as layout.c shows. */
} sad_Order;

typedef struct {
    int32_t dx, dy, cost;
} sad_Vector;

/* One of the 41 blocks: its pixels in the macroblock, and the blocks that have its shape. */
typedef struct {
    int x, y, width, height;
    int first, count;
} sad_Block;

/* layout.c: where things are. Macroblocks count from the start of a band. */
sad_Block sad_block(int index);
uint64_t sad_picture_size(const sad_Problem *sad);
uint64_t sad_result_size(const sad_Problem *sad, int rows, pb_Layout layout);
/* A block's costs in order of offset: in the result where they lie that way, else in `spare`. */
const uint16_t *sad_table_row(const sad_Problem *sad, const pb_Result *result, size_t macroblock,
                              int block, uint16_t spare[SAD_MAX_POSITIONS]);

/* frames.c: the two pictures. Measuring sets the given size. */
bool sad_measure_frames(pb_Problem *problem, pb_Error *error);
bool sad_fits_bytes(const pb_Problem *problem);
bool sad_fill_frames(pb_Problem *problem, pb_Error *error);

/* reference.c: one macroblock's 41 rows of costs, with no padding, or its 41 vectors. */
void sad_search(const sad_Problem *sad, int column, int row, void *result);

/* verify.c and output.c */
bool sad_verify(const pb_Problem *problem, const pb_Result *result, pb_Error *error);
bool sad_compare_golden(const pb_Problem *problem, const pb_Result *result, pb_Error *error);
void sad_write(const pb_Problem *problem, const pb_Result *result, FILE *file);

/* The versions. */
bool sad_base(const pb_Problem *problem, void *output, pb_Error *error);
bool sad_cpu(const pb_Problem *problem, void *output, pb_Error *error);
void sad_opencl_base(const pb_Problem *problem, pb_Plan *plan);
void sad_opencl_base_tex(const pb_Problem *problem, pb_Plan *plan);
void sad_opencl_tuned(const pb_Problem *problem, pb_Plan *plan);

#endif
