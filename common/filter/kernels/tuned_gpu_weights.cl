/* Where the weights fit among a kernel's arguments they go there as well, since a multiply-add can
 * take an argument as its operand, with no load and no register. */
#include "filter.cl"

#if WEIGHTS_AS_ARGUMENT
typedef struct {
    float weights[SEPARABLE ? MASK_WIDTH + MASK_HEIGHT : MASK_WIDTH * MASK_HEIGHT];
} Mask;
typedef const float *Taps;
#define MASK_PARAMETER , const Mask mask
#define TAPS mask.weights
#else
typedef Weights Taps;
#define MASK_PARAMETER
#define TAPS weights
#endif
