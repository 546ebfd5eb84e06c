/* Which settings to try next. Each try costs a build, so this is a best-first search: from every
 * trial so far, any one setting may be changed, and the move with the best guessed time is made.
 * So the neighbours of the fastest trial come first, a direction that helped is followed, and one
 * that hurt waits. Given time, it reaches pairs of changes and then everything else. */
#include "harness/tune/tune.h"

#include "support/record.h"
#include "support/text.h"

#include <math.h>

/* Factors on a guessed time: for each choice that a move leaps over, and the bounds on what one
 * move's effect says about the next. A dropped trial counts as the largest. */
static const double LEAP = 1.1, SMALLEST_EFFECT = 0.5, LARGEST_EFFECT = 4;

static int place_of(const json_t *choices, const json_t *value) {
    for (size_t place = 0; place < json_array_size(choices); place++)
        if (json_equal(json_array_get(choices, place), value))
            return (int)place;
    return -1;
}

static const json_t *choices_of(const json_t *record, const char *name) {
    return json_object_get(pb_Field(record, "setting_choices"), name);
}

static void add_setting(pb_Settings *settings, const char *name, const json_t *value) {
    pb_Append(settings->text, "%s%s=%s", settings->text[0] ? "," : "", name,
              json_string_value(value));
}

/* With a `changed` setting, it also gives the text up to and including that one. */
static pb_Settings write_settings(const json_t *record, const char *changed, const json_t *to,
                                  pb_Settings *prefix) {
    pb_Settings settings = {""};
    const char *name;
    json_t *value;
    json_object_foreach(pb_Field(record, "settings"), name, value) {
        if (changed && strcmp(name, changed) == 0) {
            add_setting(&settings, name, to);
            *prefix = settings;
        } else if (place_of(choices_of(record, name), value) >= 0) {
            add_setting(&settings, name, value);
        }
    }
    return settings;
}

pb_Settings pb_SettingsOf(const json_t *record) {
    return write_settings(record, nullptr, nullptr, nullptr);
}

/* Numbers are in order, so a move among them goes up or down, past some others. Words have no
 * order: each is its own kind of move, and leaps over nothing. */
static int classify(pb_Move *move, const char *name, const json_t *from, const json_t *to) {
    double start, end, other;
    if (!pb_ParseReal(json_string_value(from), &start) ||
        !pb_ParseReal(json_string_value(to), &end)) {
        pb_Print(move->kind, "%s=%s", name, json_string_value(to));
        return 0;
    }
    pb_Print(move->kind, "%s %s", name, end > start ? "up" : "down");
    const json_t *choices = choices_of(move->from, name);
    int leaps = 0;
    for (size_t place = 0; place < json_array_size(choices); place++)
        leaps += pb_ParseReal(json_string_value(json_array_get(choices, place)), &other) &&
                 other > fmin(start, end) && other < fmax(start, end);
    return leaps;
}

/* Replaces `best` with any move from this trial whose guessed time is below `least`. An effect seen
 * elsewhere is only half believed. */
static void weigh_moves(const pb_Journal *journal, const json_t *trial, double milliseconds,
                        pb_Move *best, double *least) {
    pb_Settings own = pb_SettingsOf(trial);
    const char *name;
    json_t *value;
    json_object_foreach(pb_Field(trial, "settings"), name, value) {
        const json_t *choices = choices_of(trial, name);
        for (size_t place = 0; place < json_array_size(choices); place++) {
            const json_t *choice = json_array_get(choices, place);
            pb_Move move = {.from = trial};
            pb_Print(move.name, "%s to %s=%s", own.text, name, json_string_value(choice));
            if (json_equal(choice, value) ||
                json_object_get(pb_Field(journal->entries, "made"), move.name))
                continue;
            int leaps = classify(&move, name, value, choice);
            const json_t *effect =
                json_object_get(pb_Field(journal->entries, "effects"), move.kind);
            double guess =
                milliseconds * pow(LEAP, leaps) * (effect ? sqrt(json_number_value(effect)) : 1);
            if (guess < *least) {
                move.whole = write_settings(trial, name, choice, &move.prefix);
                *best = move;
                *least = guess;
            }
        }
    }
}

/* Dropped trials lead nowhere, except the first: the way to all others starts there. */
bool pb_NextMove(const pb_Journal *journal, const json_t *start, pb_Move *move) {
    static const double NEVER_MS = 1e12;
    double least = INFINITY;
    const char *settings;
    json_t *trial;
    json_object_foreach(pb_Field(journal->entries, "trials"), settings, trial) {
        if (!pb_IsDropped(trial))
            weigh_moves(journal, trial, pb_NumberField(trial, "kernel_ms"), move, &least);
        else if (trial == start)
            weigh_moves(journal, trial, NEVER_MS, move, &least);
    }
    return isfinite(least);
}

void pb_NoteMove(pb_Journal *journal, const pb_Move *move, const json_t *to) {
    json_object_set_new(pb_Field(journal->entries, "made"), move->name, json_true());
    if (!to || pb_IsDropped(move->from))
        return;
    double effect = pb_IsDropped(to)
                        ? LARGEST_EFFECT
                        : pb_NumberField(to, "kernel_ms") / pb_NumberField(move->from, "kernel_ms");
    json_object_set_new(pb_Field(journal->entries, "effects"), move->kind,
                        json_real(PB_CLAMP(effect, SMALLEST_EFFECT, LARGEST_EFFECT)));
}
