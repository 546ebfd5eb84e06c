# The tests and the linters. PYTEST_OPTIONS goes to pytest, as in PYTEST_OPTIONS='-k sad'.

UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/unit/test_*.c))

# Tests start make themselves, and must not take this one's job slots or platform for theirs.
PYTEST = MAKEFLAGS= MAKELEVEL= PARBOIL_TEST_PLATFORM=$(PLATFORM) \
	$(PYTHON) -m pytest --numprocesses=auto $(PYTEST_OPTIONS)

.PHONY: test test-slow test-unit test-modules
test: all test-unit test-modules
	$(PYTEST) -m 'not slow'

test-slow: all test-modules
	$(PYTEST) -m slow

test-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do echo $$test; $(LAUNCHER) $$test; done

test-modules: | $(AFTER_SETUP)
	@$(PYTHON) -c 'import hypothesis, pytest, xdist' || \
		{ echo 'parboil: the tests need Python modules; to get them, run: make setup' >&2; exit 1; }

$(UNIT_TESTS): $(OUT)/%: $(OUT)/obj/%.o $(LIBRARY)
	$(call link,-lcmocka $(OPENMP_LIBRARY) -lOpenCL)

$(UNIT_TESTS:$(OUT)/%=$(OUT)/obj/%.o): | $(OUT)/cmocka
$(OUT)/cmocka: $(OUT)/toolchain
	@$(call require,cmocka_pbc.h,-lcmocka,libcmocka-dev)
	@touch $@

ALL_C_FILES = $(shell find benchmarks common tests tools -name '*.[ch]' -o -name '*.cl')
TIDY_TARGETS := $(addprefix tidy/,$(SOURCES) $(wildcard tests/*.c tests/*/*.c))

.PHONY: lint lint-c lint-python format $(TIDY_TARGETS)
lint: lint-c lint-python

lint-c: $(TIDY_TARGETS)
	@clang-format-22 --dry-run --Werror $(ALL_C_FILES)

$(TIDY_TARGETS): tidy/%: | $(AFTER_SETUP)
	clang-tidy-22 --quiet $* -- $(ALL_CPPFLAGS) $(ALL_CFLAGS) -fno-caret-diagnostics

lint-python: | $(AFTER_SETUP)
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m ruff check
	$(PYTHON) -m mypy

format: | $(AFTER_SETUP)
	@clang-format-22 -i $(ALL_C_FILES)
	$(PYTHON) -m ruff check --select I --fix
	$(PYTHON) -m ruff format
