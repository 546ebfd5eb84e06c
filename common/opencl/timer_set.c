/* Parboil's timer categories, which wait for the device where its work is to be counted. */
#include <parboil.h>
#include <parboil/device.h>

#include <stdlib.h>
#include <string.h>

struct pb_SubTimer {
    struct pb_SubTimer *next;
    enum pb_TimerID category;
    struct pb_Timer timer;
    char label[];
};

static cl_command_queue timed_queue;

void pb_SetOpenCL(void *, void *queue) {
    if (timed_queue) {
        clFinish(timed_queue);
        clReleaseCommandQueue(timed_queue);
    }
    timed_queue = queue ? *(cl_command_queue *)queue : nullptr;
    if (timed_queue)
        clRetainCommandQueue(timed_queue);
}

static void wait_for_queued_work(const struct pb_TimerSet *set) {
    if (timed_queue && (set->current == pb_TimerID_KERNEL || set->current == pb_TimerID_COPY_ASYNC))
        clFinish(timed_queue);
}

void pb_InitializeTimerSet(struct pb_TimerSet *set) {
    *set = (struct pb_TimerSet){.current = pb_TimerID_NONE, .wall_begin = pb_Now()};
}

void pb_DestroyTimerSet(struct pb_TimerSet *set) {
    for (struct pb_SubTimer *doomed; (doomed = set->sub_timers);) {
        set->sub_timers = doomed->next;
        free(doomed);
    }
    set->current_sub_timer = nullptr;
}

void pb_SwitchToTimer(struct pb_TimerSet *set, enum pb_TimerID category) {
    wait_for_queued_work(set);
    if (set->current_sub_timer)
        pb_StopTimer(&set->current_sub_timer->timer);
    set->current_sub_timer = nullptr;
    pb_StopTimer(&set->timers[set->current]);
    set->current = category;
    if (category != pb_TimerID_NONE)
        pb_StartTimer(&set->timers[category]);
}

static struct pb_SubTimer *find_or_add(struct pb_TimerSet *set, const char *label,
                                       enum pb_TimerID category) {
    struct pb_SubTimer **link = &set->sub_timers;
    while (*link && ((*link)->category != category || strcmp((*link)->label, label) != 0))
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link + strlen(label) + 1))) {
        (*link)->category = category;
        memcpy((*link)->label, label, strlen(label) + 1);
    }
    return *link;
}

void pb_AddSubTimer(struct pb_TimerSet *set, const char *label, enum pb_TimerID category) {
    find_or_add(set, label, category);
}

void pb_SwitchToSubTimer(struct pb_TimerSet *set, const char *label, enum pb_TimerID category) {
    pb_SwitchToTimer(set, category);
    if (label && (set->current_sub_timer = find_or_add(set, label, category)))
        pb_StartTimer(&set->current_sub_timer->timer);
}

void pb_PrintTimerSet(struct pb_TimerSet *set) {
    static const char *const names[pb_TimerID_LAST] = {
        nullptr, "IO", "Kernel", "Copy", "Driver", "Copy Async", "Compute", "CPU/Kernel Overlap"};
    wait_for_queued_work(set);
    for (enum pb_TimerID category = pb_TimerID_IO; category < pb_TimerID_LAST; category++) {
        double seconds = pb_GetElapsedTime(&set->timers[category]);
        if (seconds == 0)
            continue;
        printf("%-10s: %f\n", names[category], seconds);
        for (const struct pb_SubTimer *share = set->sub_timers; share; share = share->next)
            if (share->category == category)
                printf(" -%-10s: %f\n", share->label, pb_GetElapsedTime(&share->timer));
    }
    printf("Timer Wall Time: %f\n", pb_Now() - set->wall_begin);
}
