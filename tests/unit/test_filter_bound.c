/* The verifier takes a right 9x9 result, and rejects each of the usual mistakes. */
#include "unit.h"

#include "filter/random.h"

#include <math.h>
#include <string.h>

enum { SIDE = 9, WIDTH = 300, HEIGHT = 75, VALUES = WIDTH * HEIGHT };

static float pixels[VALUES], output[VALUES];
static pb_Filter right, mistaken;
static pb_Problem problem = {.random = {WIDTH, HEIGHT, 1, PB_NOISE}, .data = &right};
static pb_Error error;

static void start(pb_Type out_type) {
    right = (pb_Filter){
        .width = WIDTH,
        .height = HEIGHT,
        .channels = 1,
        .type = PB_F32,
        .pixels = pixels,
        .largest_pixel = 255,
        .mask_width = SIDE,
        .mask_height = SIDE,
        .taps = SIDE * SIDE,
        .left = SIDE / 2,
        .top = SIDE / 2,
        .border = PB_REFLECT,
        .out_type = out_type,
        .out_width = WIDTH,
        .out_height = HEIGHT,
    };
    pb_MakeRandomWeights(&problem, &right, false);
    pb_MakeRandomValues(&problem, 0, VALUES, pixels);
    mistaken = right;
}

/* Computes as `mistaken` says. `finish` may spoil each sum before it is rounded. */
static void compute(float (*finish)(float)) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float sum = 0;
            for (int tap = 0; tap < SIDE * SIDE; tap++) {
                int row = y + tap / SIDE - mistaken.top, column = x + tap % SIDE - mistaken.left;
                float value = pb_InputValue(&mistaken, row, column, 0);
                sum = pb_AddTap(&mistaken, sum, mistaken.weights[tap], value);
            }
            sum = finish ? finish(sum) : sum;
            pb_StoreSums(&mistaken, &sum, y, x, 1, output);
        }
}

static bool is_accepted() {
    bool accepted = pb_VerifyFilter(&problem, &(pb_Result){output, {0, HEIGHT}, {}}, &error);
    assert_true(accepted || error.status == PB_MISMATCH);
    return accepted;
}

static void expect_for_every_type(void (*mistake)(void), bool accepted) {
    for (pb_Type type = PB_U8; type <= PB_I32; type++) {
        start(type);
        mistake();
        compute(nullptr);
        assert_int_equal(is_accepted(), accepted);
    }
}

static void change_nothing() {}

static void flip_mask() {
    for (int tap = 0; tap < SIDE * SIDE; tap++)
        mistaken.weights[tap] = right.weights[SIDE * SIDE - 1 - tap];
}

static void drop_smallest_tap() {
    int smallest = 0;
    for (int tap = 0; tap < SIDE * SIDE; tap++)
        smallest = fabsf(right.weights[tap]) < fabsf(right.weights[smallest]) ? tap : smallest;
    mistaken.weights[smallest] = 0;
}

static void mirror_border() {
    mistaken.border = PB_MIRROR;
}

static void sum_in_halves() {
    mistaken.half_sums = true;
}

static void sum_in_halves_openly() {
    mistaken.half_sums = right.half_sums = true;
}

static void right_results_are_accepted(void **) {
    expect_for_every_type(change_nothing, true);
    expect_for_every_type(sum_in_halves_openly, true);
}

static void wrong_sums_are_rejected(void **) {
    expect_for_every_type(flip_mask, false);
    expect_for_every_type(drop_smallest_tap, false);
    expect_for_every_type(mirror_border, false);
    expect_for_every_type(sum_in_halves, false);
}

static void truncation_is_rejected(void **) {
    start(PB_U8);
    compute(truncf);
    assert_false(is_accepted());
}

static void one_wrong_value_is_found_anywhere(void **) {
    start(PB_F32);
    compute(nullptr);
    for (int index = 0; index < VALUES; index += index < VALUES - 98 ? 97 : 1) {
        float kept = output[index];
        output[index] = index % 2 ? kept + 0.01f : NAN;
        assert_false(is_accepted());
        output[index] = kept;
    }
    assert_non_null(strstr(error.message, "at x 299, y 74"));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_results_are_accepted),
        cmocka_unit_test(wrong_sums_are_rejected),
        cmocka_unit_test(truncation_is_rejected),
        cmocka_unit_test(one_wrong_value_is_found_anywhere),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
