/* The support library's text, statistics, records and files. */
#include "unit.h"

#include "support/cache.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/record.h"
#include "support/statistics.h"
#include "support/text.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void numbers_are_whole_texts_within_bounds(void **) {
    long long integer;
    double real;
    int width, height;
    assert_true(pb_ParseInteger("-3", -3, 3, &integer) && integer == -3);
    assert_true(pb_ParseReal("0.5", &real) && real == 0.5);
    assert_true(pb_ParseSize("9X5", 9, &width, &height) && width == 9 && height == 5);
    assert_true(pb_ParseSize("7", 9, &width, &height) && width == 7 && height == 7);
    const char *const wrong[] = {"", "x", "3x", "1,5", "nan", "1e999", "2 3"};
    for (size_t index = 0; index < PB_COUNT(wrong); index++) {
        assert_false(pb_ParseInteger(wrong[index], LLONG_MIN, LLONG_MAX, &integer));
        assert_false(pb_ParseReal(wrong[index], &real));
        assert_false(pb_ParseSize(wrong[index], 9, &width, &height));
    }
    assert_false(pb_ParseInteger("99999999999999999999", 0, LLONG_MAX, &integer));
    assert_false(pb_ParseSize("9x10", 9, &width, &height));
}

static void arguments_split_and_join_as_in_a_shell(void **) {
    json_t *words = json_array();
    json_t *expected = json_pack("[sssss]", "-a", "b c", "it's", "", "$(d)");
    assert_true(pb_SplitArguments(" -a\tb\\ c \"it's\" '' $(d)\r\n", words));
    assert_true(json_equal(words, expected));
    char *line = pb_JoinArguments(words);
    assert_string_equal(line, "-a 'b c' 'it'\\''s' '' '$(d)'");
    assert_false(pb_SplitArguments("'open", words));
    free(line);
    json_decref(words);
    json_decref(expected);
}

static void figures_keep_three_digits(void **) {
    assert_string_equal(pb_Figure(0.04876, "%").text, "0.0488%");
    assert_string_equal(pb_Figure(312345.6, "").text, "312346");
    assert_string_equal(pb_Figure(0, "").text, "0");
    assert_string_equal(pb_Figure(NAN, "%").text, "");
}

static void any_bytes_become_json_text(void **) {
    json_t *latin = pb_JsonText("caf\xe9"), *utf8 = pb_JsonText("caf\xc3\xa9");
    assert_string_equal(json_string_value(latin), "caf?");
    assert_string_equal(json_string_value(utf8), "caf\xc3\xa9");
    json_decref(latin);
    json_decref(utf8);
}

static void digest_depends_on_every_byte_and_the_length(void **) {
    unsigned char bytes[70] = {};
    uint64_t plain = pb_Digest(0, bytes, sizeof bytes);
    assert_int_not_equal(pb_Digest(0, bytes, sizeof bytes - 1), plain);
    for (size_t index = 0; index < sizeof bytes; bytes[index++] = 0) {
        bytes[index] = 0x80;
        assert_int_not_equal(pb_Digest(0, bytes, sizeof bytes), plain);
    }
}

/* The ranks are those of the sign test at 95%. */
static void interval_has_the_binomial_ranks(void **) {
    static const struct {
        int count, low_rank;
    } cases[] = {{1, 1}, {5, 1}, {6, 1}, {9, 2}, {20, 6}, {100, 40}, {10000, 4902}};
    static double samples[10000];
    for (size_t index = 0; index < PB_COUNT(cases); index++) {
        int count = cases[index].count;
        for (int place = 0; place < count; place++)
            samples[place] = count - place;
        pb_Summary summary = pb_Summarise(samples, count);
        assert_true(summary.min == 1 && summary.median == (count + 1) / 2.0);
        assert_int_equal(summary.ci_low, cases[index].low_rank);
        assert_int_equal(summary.ci_high, count + 1 - cases[index].low_rank);
    }
}

static void failed_record_loses_its_times(void **) {
    json_t *record = pb_NewRecord("sad", "cpu", "tiny");
    json_object_set_new(record, "kernel_ms", json_pack("{sf}", "median", 2.5));
    assert_true(pb_NumberField(record, "kernel_ms.median") == 2.5);
    pb_FailRecord(record, &(pb_Error){PB_MISMATCH, "two\nlines"});
    assert_true(isnan(pb_NumberField(record, "kernel_ms.median")));
    assert_string_equal(pb_TextField(record, "status"), "mismatch");
    char *line = pb_RecordLine(record);
    assert_string_equal(strchr(line, '\n'), "\n");
    free(line);
    json_decref(record);
}

static void lost_poison_is_found(void **) {
    static unsigned char memory[10000];
    pb_Poison(memory, sizeof memory);
    assert_int_equal(pb_FindUnpoisoned(memory, 0, sizeof memory), sizeof memory);
    memory[9000]++;
    assert_int_equal(pb_FindUnpoisoned(memory, 5000, sizeof memory), 9000);
}

static void write_draft(const char *path, const char *text, bool commit) {
    pb_Draft draft;
    pb_Error error;
    assert_true(pb_OpenDraft(path, &draft, &error));
    fputs(text, draft.stream);
    assert_true(!commit || pb_CommitDraft(&draft, &error));
    pb_DiscardDraft(&draft);
}

static void assert_holds(const char *path, const char *expected) {
    pb_Error error;
    char *text = pb_ReadText(path, &error);
    assert_string_equal(text, expected);
    free(text);
}

static void draft_replaces_its_file_only_when_committed(void **) {
    write_draft("file", "old", true);
    write_draft("file", "abandoned", false);
    assert_holds("file", "old");

    struct stat status;
    assert_int_equal(chmod("file", 0600) || symlink("file", "link"), 0);
    write_draft("link", "\xef\xbb\xbfnew", true);
    assert_holds("file", "new");
    assert_true(stat("file", &status) == 0 && (status.st_mode & 0777) == 0600);
}

static void full_disk_is_an_error(void **) {
    pb_Draft draft;
    pb_Error error;
    assert_true(pb_OpenDraft("/dev/full", &draft, &error));
    fputs("text", draft.stream);
    assert_false(pb_CommitDraft(&draft, &error));
    assert_string_equal(error.message, "cannot write /dev/full: No space left on device");
}

static void cache_keeps_entries_by_kind_and_key(void **) {
    size_t size;
    assert_true(pb_CacheStore("kind", "../key", (pb_Bytes){"a\0b", 3}));
    char *entry = pb_CacheLoad("kind", "../key", &size);
    assert_int_equal(size, 3);
    assert_memory_equal(entry, "a\0b", 4);
    free(entry);
    assert_null(pb_CacheLoad("kind", "key", &size));
    assert_null(pb_CacheLoad("other", "../key", &size));
    pb_CacheRemove("kind", "../key");
    assert_null(pb_CacheLoad("kind", "../key", &size));
}

static char folder[] = "/tmp/parboil-unit-XXXXXX";

static int enter_folder(void **) {
    return !mkdtemp(folder) || chdir(folder) || setenv("XDG_CACHE_HOME", folder, 1);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static int remove_folder(void **) {
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_whole_texts_within_bounds),
        cmocka_unit_test(arguments_split_and_join_as_in_a_shell),
        cmocka_unit_test(figures_keep_three_digits),
        cmocka_unit_test(any_bytes_become_json_text),
        cmocka_unit_test(digest_depends_on_every_byte_and_the_length),
        cmocka_unit_test(interval_has_the_binomial_ranks),
        cmocka_unit_test(failed_record_loses_its_times),
        cmocka_unit_test(lost_poison_is_found),
        cmocka_unit_test(draft_replaces_its_file_only_when_committed),
        cmocka_unit_test(full_disk_is_an_error),
        cmocka_unit_test(cache_keeps_entries_by_kind_and_key),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
