enum { NO_FAULT, CRASH, HANG, WRONG };

typedef struct {
    uint scale, offset, delay, fault;
} Recipe;

/* It is wrong unless it was built with its own band's options. */
__kernel void scale(__global const uint *input, __global uint *scaled, Recipe recipe, int first) {
    size_t index = get_global_id(1) * get_global_size(0) + get_global_id(0);
    volatile uint steps = 0;
    while (steps < recipe.delay || recipe.fault == HANG)
        steps++;
    if (recipe.fault == CRASH)
        scaled[(size_t)-1 / 16] = 0;
    scaled[index] = input[index] * recipe.scale + ((first == 0) != IS_FIRST_BAND);
}

__kernel void add(__global const uint *scaled, __global uint *output, Recipe recipe) {
    size_t x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    output[y * (width + PADDING) + x] =
        scaled[y * width + x] + recipe.offset + (recipe.fault == WRONG && x == 2);
}
