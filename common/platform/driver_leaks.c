/* For the sanitize platform. PoCL never frees its compiler, and LeakSanitizer asks this function
 * whose leaks to pass over. */
const char *__lsan_default_suppressions() { /* NOLINT(bugprone-reserved-identifier) */
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\n";
}

const char *__lsan_default_options() { /* NOLINT(bugprone-reserved-identifier) */
    return "print_suppressions=0";
}
