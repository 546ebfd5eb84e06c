/* What programs written for Parboil rely on. */
#include "unit.h"

#include <parboil.h>
#include <parboil/common.h>
#include <parboil/device.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void parameters_are_taken_out_and_the_rest_kept_in_order(void **) {
    char *argv[] = {"sad", "first",      "-i",       "a,b", "--device=gpu", "-x", "-o",
                    "out", "--platform", "pocl-3.0", "--",  "-o",           "--", nullptr};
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

static void parameters_may_be_absent_and_replaced(void **) {
    char *argv[] = {"sad", nullptr};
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

static void option_without_a_value_is_an_error(void **) {
    char *argv[] = {"expected message", "-o", nullptr};
    int argc = 2;
    assert_null(pb_ReadParameters(&argc, argv));
}

static void timer_adds_up_only_while_it_runs(void **) {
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
    int terminal = dup(STDOUT_FILENO);
    if (!file || terminal < 0)
        abort();
    fflush(stdout);
    dup2(fileno(file), STDOUT_FILENO);
    pb_PrintTimerSet(set);
    fflush(stdout);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    ssize_t length = pread(fileno(file), text, size - 1, 0);
    text[length > 0 ? length : 0] = 0;
    fclose(file);
}

static void set_prints_categories_and_sub_timers(void **) {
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
    return nullptr;
}

/* The queued work is a marker that waits for another thread. */
static void kernel_time_includes_queued_work(void **) {
    pb_Context *context = pb_InitOpenCLContext(&(struct pb_Parameters){});
    if (!context) {
        skip();
        return;
    }
    cl_command_queue queue =
        clCreateCommandQueue(context->clContext, context->clDeviceId, 0, nullptr);
    cl_event gate = clCreateUserEvent(context->clContext, nullptr);
    struct pb_TimerSet set;
    pthread_t thread;
    pb_InitializeTimerSet(&set);
    pb_SetOpenCL(&context->clContext, &queue);

    pb_SwitchToTimer(&set, pb_TimerID_KERNEL);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, &gate, nullptr), CL_SUCCESS);
    pthread_create(&thread, nullptr, open_gate_later, gate);
    clReleaseCommandQueue(queue);
    pb_SwitchToTimer(&set, pb_TimerID_COPY_ASYNC);
    assert_true(pb_GetElapsedTime(&set.timers[pb_TimerID_KERNEL]) >= 0.02);

    pthread_join(thread, nullptr);
    clReleaseEvent(gate);
    pb_ReleaseContext(context);
    pb_SwitchToTimer(&set, pb_TimerID_NONE);
    pb_DestroyTimerSet(&set);
}

static void unknown_device_gives_no_context(void **) {
    assert_null(pb_InitOpenCLContext(&(struct pb_Parameters){.device = "expected message"}));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_taken_out_and_the_rest_kept_in_order),
        cmocka_unit_test(parameters_may_be_absent_and_replaced),
        cmocka_unit_test(option_without_a_value_is_an_error),
        cmocka_unit_test(timer_adds_up_only_while_it_runs),
        cmocka_unit_test(set_prints_categories_and_sub_timers),
        cmocka_unit_test(kernel_time_includes_queued_work),
        cmocka_unit_test(unknown_device_gives_no_context),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
