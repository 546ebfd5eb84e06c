/* A program in Parboil's style, which is both C and C++: it knows parboil.h and OpenCL alone. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <parboil.h>

int main(int argc, char **argv) {
    struct pb_Parameters *parameters = pb_ReadParameters(&argc, argv);
    pb_Context *context = parameters ? pb_InitOpenCLContext(parameters) : NULL;
    if (!context)
        return 1;
    cl_command_queue queue = clCreateCommandQueue(context->clContext, context->clDeviceId, 0, NULL);
    pb_SetOpenCL(&context->clContext, &queue);

    struct pb_TimerSet timers;
    pb_InitializeTimerSet(&timers);
    pb_AddSubTimer(&timers, "nothing", pb_TimerID_KERNEL);
    pb_SwitchToSubTimer(&timers, "nothing", pb_TimerID_KERNEL);
    printf("%d inputs, then %s\n", pb_Parameters_CountInputs(parameters), argv[argc - 1]);

    clReleaseCommandQueue(queue);
    pb_ReleaseContext(context);
    pb_SwitchToTimer(&timers, pb_TimerID_NONE);
    pb_PrintTimerSet(&timers);
    pb_DestroyTimerSet(&timers);
    pb_FreeParameters(parameters);
    return 0;
}
