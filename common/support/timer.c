#include <parboil.h>

#include <time.h>

double pb_Now() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void pb_ResetTimer(struct pb_Timer *timer) {
    *timer = (struct pb_Timer){.state = pb_Timer_STOPPED};
}

void pb_StartTimer(struct pb_Timer *timer) {
    if (timer->state == pb_Timer_STOPPED)
        *timer = (struct pb_Timer){pb_Timer_RUNNING, timer->elapsed, pb_Now()};
}

void pb_StopTimer(struct pb_Timer *timer) {
    *timer = (struct pb_Timer){.state = pb_Timer_STOPPED, .elapsed = pb_GetElapsedTime(timer)};
}

double pb_GetElapsedTime(const struct pb_Timer *timer) {
    return timer->elapsed + (timer->state == pb_Timer_RUNNING ? pb_Now() - timer->started : 0);
}
