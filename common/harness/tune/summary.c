/* What came of a tuning, as JSON and for people. docs/tune.md has the fields. */
#include "harness/tune/tune.h"

#include "support/record.h"
#include "support/text.h"

static json_t *describe_trial(const json_t *trial) {
    if (!trial)
        return json_null();
    return json_pack("{sO sO* sO*}", "settings", pb_Field(trial, "settings"), "kernel_ms",
                     pb_Field(trial, "kernel_ms"), "reason", pb_Field(trial, "reason"));
}

static json_t *describe_dropped(const pb_Journal *journal) {
    json_t *dropped = json_array(), *trial;
    const char *settings;
    json_object_foreach(pb_Field(journal->entries, "trials"), settings, trial) {
        if (pb_IsDropped(trial))
            json_array_append_new(dropped, describe_trial(trial));
    }
    return dropped;
}

json_t *pb_SummariseTuning(const pb_Tuning *tuning, pb_TuningOutcome outcome, const char *cache) {
    static const char *const outcomes[] = {"builtin", "tuned", "unconfirmed"};
    static const char *const fields[] = {"benchmark", "version", "dataset", "options",
                                         "problem",   "family",  "device"};
    json_t *summary = json_object();
    for (size_t index = 0; index < PB_COUNT(fields); index++)
        json_object_set(summary, fields[index], pb_Field(tuning->plan, fields[index]));

    const pb_Journal *journal = &tuning->tuner.journal;
    double builtin_ms = pb_NumberField(tuning->builtin, "kernel_ms");
    double gain =
        outcome == PB_NOTHING_FASTER ? 1 : builtin_ms / pb_NumberField(tuning->winner, "kernel_ms");
    bool exhausted = !pb_NextMove(journal, tuning->builtin, &(pb_Move){});
    json_object_update_new(summary,
                           json_pack("{ss ss so so so?}", "outcome", outcomes[outcome], "cache",
                                     cache, "builtin", describe_trial(tuning->builtin), "tuned",
                                     describe_trial(tuning->winner), "gain", json_real(gain)));
    json_object_update_new(
        summary, json_pack("{si si sb so sf}", "tried", (int)pb_CountTrials(journal), "resumed",
                           (int)tuning->resumed, "exhausted", exhausted, "dropped",
                           describe_dropped(journal), "seconds", pb_Now() - tuning->start));
    return summary;
}

void pb_PrintTuningCase(const json_t *plan, size_t resumed) {
    char line[1024];
    pb_Print(line, "Tuning %s %s on %s\n  for %s (%s)\n", pb_benchmark.name,
             pb_TextField(plan, "version"), pb_TextField(plan, "device.name"),
             pb_TextField(plan, "dataset"), pb_TextField(plan, "problem"));
    pb_PrintPlain(stdout, line);
    if (resumed)
        printf("  resuming an interrupted search, after %zu candidates\n", resumed);
    putchar('\n');
    fflush(stdout);
}

/* A reason's first line is enough here; `run` with those settings shows the rest. */
void pb_PrintTrial(const json_t *trial) {
    char line[2048];
    pb_Settings settings = pb_SettingsOf(trial);
    const char *reason = pb_TextField(trial, "reason");
    if (pb_IsDropped(trial))
        pb_Print(line, "%13s  %s: %.*s\n", "dropped", settings.text, (int)strcspn(reason, "\n"),
                 reason);
    else
        pb_Print(line, "%10.4g ms  %s\n", pb_NumberField(trial, "kernel_ms"), settings.text);
    pb_PrintPlain(stdout, line);
    fflush(stdout);
}

static void print_outcome(const json_t *summary) {
    const char *outcome = pb_TextField(summary, "outcome");
    const char *cache = pb_TextField(summary, "cache");
    if (strcmp(outcome, "unconfirmed") == 0)
        puts("The budget ran out before the best was confirmed, so nothing has changed. Tune again "
             "to go on.");
    else if (pb_NumberField(summary, "tried") == 1 && !json_is_true(pb_Field(summary, "exhausted")))
        puts("The budget left no time to search. Give a larger --budget or a smaller input.");
    else if (strcmp(outcome, "builtin") == 0)
        printf("Nothing tried is clearly faster than the built-in settings.%s\n",
               strcmp(cache, "cleared") == 0 ? " The earlier tuned ones are cleared." : "");
    else if (strcmp(cache, "stored") == 0)
        printf("Kept: runs on this device now use them, for the family \"%s\".\n",
               pb_TextField(summary, "family"));
    else
        puts("Not kept, as the cache is off or cannot be written. Give them to --settings.");
}

void pb_PrintTuningSummary(const pb_Tuning *tuning, const json_t *summary) {
    printf("\nCandidates: %.0f tried%s in %.1f s, and %zu dropped.\n",
           pb_NumberField(summary, "tried"),
           json_is_true(pb_Field(summary, "exhausted")) ? ", which is all of them," : "",
           pb_NumberField(summary, "seconds"), json_array_size(pb_Field(summary, "dropped")));
    printf("Built-in: ");
    pb_PrintTrial(tuning->builtin);
    if (tuning->winner) {
        printf("Tuned:    ");
        pb_PrintTrial(tuning->winner);
    }
    if (pb_Field(summary, "gain"))
        printf("Gain:     %10.2f times as fast\n", pb_NumberField(summary, "gain"));
    print_outcome(summary);
}
