/* Counting in whole steps, for values that are not negative. */

#define DIVIDE_UP(value, step) (((value) + (step) - 1) / (step))
#define ROUND_UP(value, step) (DIVIDE_UP(value, step) * (step))
