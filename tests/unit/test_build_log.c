/* Build logs name the file and line, whether or not the compiler follows `#line`. */
#include "unit.h"

#include "opencl/build_log.h"

static const char source[] = "#line 1 \"mine.cl\"\n"
                             "first\n"
                             "#line 1 \"helper.cl\"\n"
                             "one\n"
                             "two\n"
                             "#line 3 \"mine.cl\"\n"
                             "third\n";

static void unnamed_lines_get_their_files(void **) {
    char tidy[128];
    pb_TidyLog("<kernel>:7:2: error\n<kernel>:5:1: note\n\n", source, tidy, sizeof tidy);
    assert_string_equal(tidy, "mine.cl:3:2: error\nhelper.cl:2:1: note");
}

static void other_logs_are_kept_as_far_as_they_fit(void **) {
    char tidy[12];
    pb_TidyLog("mine.cl:3:2: error", source, tidy, sizeof tidy);
    assert_string_equal(tidy, "mine.cl:3:2");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unnamed_lines_get_their_files),
        cmocka_unit_test(other_logs_are_kept_as_far_as_they_fit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
