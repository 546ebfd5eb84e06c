/* What programs written for Parboil rely on. */
#include "unit.h"

#include <parboil.h>
#include <parboil/common.h>
#include <parboil/device.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void parameters_are_taken_out_and_the_rest_kept_in_order(void **state) {
    (void)state;
    char *argv[] = {"sad", "first",      "-i",       "a,b", "--device=gpu", "-x", "-o",
                    "out", "--platform", "pocl-3.0", "--",  "-o",           "--", NULL};
    int argc = PB_COUNT(argv) - 1;
    struct pb_Parameters *parameters = pb_ReadParameters(&argc, argv);

    assert_int_equal(pb_Parameters_CountInputs(parameters), 2);
    assert_string_equal(parameters->inpFiles[1], "b");
    assert_null(parameters->inpFiles[2]);
    assert_string_equal(parameters->outFile, "out");
    assert_string_equal(parameters->device, "gpu");
    assert_string_equal(parameters->platform, "pocl-3.0");
    const char *rest[] = {"sad", "first", "-x", "-o", "--"};
    assert_int_equal(argc, PB_COUNT(rest));
    for (int index = 0; index < argc; index++)
        assert_string_equal(argv[index], rest[index]);
    assert_null(argv[argc]);
    pb_FreeParameters(parameters);
}

static void parameters_may_be_absent_and_replaced(void **state) {
    (void)state;
    char *argv[] = {"sad", NULL};
    int argc = 1;
    struct pb_Parameters *parameters = pb_ReadParameters(&argc, argv);
    assert_null(parameters->outFile);
    assert_int_equal(pb_Parameters_CountInputs(parameters), 0);

    free((void *)parameters->inpFiles);
    parameters->inpFiles = (char **)calloc(2, sizeof(char *));
    parameters->inpFiles[0] = strdup("mine");
    assert_int_equal(pb_Parameters_CountInputs(parameters), 1);
    pb_FreeParameters(parameters);
}

static void option_without_a_value_is_an_error(void **state) {
    (void)state;
    char *argv[] = {"expected message", "-o", NULL};
    int argc = 2;
    assert_null(pb_ReadParameters(&argc, argv));
}

static void timer_adds_up_only_while_it_runs(void **state) {
    (void)state;
    struct pb_Timer timer;
    pb_ResetTimer(&timer);
    for (int round = 0; round < 2; round++) {
        pb_StartTimer(&timer);
        usleep(2000);
        pb_StopTimer(&timer);
    }
    double elapsed = pb_GetElapsedTime(&timer);
    assert_true(elapsed >= 0.004);
    usleep(1000);
    assert_true(pb_GetElapsedTime(&timer) == elapsed);
    pb_ResetTimer(&timer);
    assert_true(pb_GetElapsedTime(&timer) == 0);
}

static void print_into(struct pb_TimerSet *set, char *text, size_t size) {
    FILE *file = tmpfile();
    fflush(stdout);
    int terminal = dup(STDOUT_FILENO);
    dup2(fileno(file), STDOUT_FILENO);
    pb_PrintTimerSet(set);
    fflush(stdout);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    rewind(file);
    text[fread(text, 1, size - 1, file)] = 0;
    fclose(file);
}

static void set_prints_categories_and_sub_timers(void **state) {
    (void)state;
    struct pb_TimerSet set;
    pb_InitializeTimerSet(&set);
    pb_AddSubTimer(&set, "sums", pb_TimerID_COMPUTE);
    pb_SwitchToTimer(&set, pb_TimerID_IO);
    usleep(1000);
    pb_SwitchToSubTimer(&set, "sums", pb_TimerID_COMPUTE);
    usleep(1000);
    pb_SwitchToTimer(&set, pb_TimerID_NONE);
    assert_true(pb_GetElapsedTime(&set.timers[pb_TimerID_COMPUTE]) >= 0.001);

    char text[512];
    print_into(&set, text, sizeof text);
    assert_ptr_equal(strstr(text, "IO        : "), text);
    assert_non_null(strstr(text, "\nCompute   : "));
    assert_non_null(strstr(text, "\n -sums"));
    assert_non_null(strstr(text, "\nTimer Wall Time: "));
    assert_null(strstr(text, "Kernel"));
    pb_DestroyTimerSet(&set);
}

static void *open_gate_later(void *gate) {
    usleep(20000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

/* The queued work is a marker that waits for another thread. */
static void kernel_time_includes_queued_work(void **state) {
    (void)state;
    pb_Context *context = pb_InitOpenCLContext(&(struct pb_Parameters){0});
    if (!context) {
        skip();
        return;
    }
    cl_command_queue queue = clCreateCommandQueue(context->clContext, context->clDeviceId, 0, NULL);
    cl_event gate = clCreateUserEvent(context->clContext, NULL);
    struct pb_TimerSet set;
    pthread_t thread;
    pb_InitializeTimerSet(&set);
    pb_SetOpenCL(&context->clContext, &queue);

    pb_SwitchToTimer(&set, pb_TimerID_KERNEL);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL), CL_SUCCESS);
    pthread_create(&thread, NULL, open_gate_later, gate);
    clReleaseCommandQueue(queue);
    pb_SwitchToTimer(&set, pb_TimerID_COPY_ASYNC);
    assert_true(pb_GetElapsedTime(&set.timers[pb_TimerID_KERNEL]) >= 0.02);

    pthread_join(thread, NULL);
    clReleaseEvent(gate);
    pb_ReleaseContext(context);
    pb_SwitchToTimer(&set, pb_TimerID_NONE);
    pb_DestroyTimerSet(&set);
}

static void unknown_device_gives_no_context(void **state) {
    (void)state;
    assert_null(pb_InitOpenCLContext(&(struct pb_Parameters){.device = "expected message"}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_taken_out_and_the_rest_kept_in_order),
        cmocka_unit_test(parameters_may_be_absent_and_replaced),
        cmocka_unit_test(option_without_a_value_is_an_error),
        cmocka_unit_test(timer_adds_up_only_while_it_runs),
        cmocka_unit_test(set_prints_categories_and_sub_timers),
        cmocka_unit_test(kernel_time_includes_queued_work),
        cmocka_unit_test(unknown_device_gives_no_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
