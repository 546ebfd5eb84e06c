# make                 the runner and every benchmark; PLATFORM=NAME picks common/platform/NAME.mk
# make setup           install what is missing (the only target that does)
# make run             run the three benchmarks on the default device
# make peers           time opencl_tuned against the libraries that are installed
# make test            run the tests; `make test-slow` runs the rest
# make lint, format    check or mend the style of all code
# make install, dist   install under PREFIX; make the source archive
# make clean           remove what was compiled; clean-NAME does so for one benchmark
#
# All that is made goes under build/. ./parboil calls make before each run, so reading these files
# must start no process: keep $(shell) inside recipes.
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDEXPANSION:

PLATFORM = default
PLATFORMS := $(basename $(notdir $(wildcard common/platform/*.mk)))
ifeq ($(filter $(PLATFORM),$(PLATFORMS)),)
$(error there is no platform "$(PLATFORM)"; common/platform has: $(PLATFORMS))
endif

OUT := build/$(PLATFORM)
BENCHMARKS := $(patsubst benchmarks/%/DESCRIPTION,%,$(wildcard benchmarks/*/DESCRIPTION))
EXECUTABLES := $(BENCHMARKS:%=$(OUT)/bin/%)
RUNNER := $(OUT)/bin/parboil

# In `make -j setup test`, everything else waits for the set-up.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all run peers clean
all: $(EXECUTABLES) $(RUNNER)

run: | $(AFTER_SETUP)
	@set -e; for name in sad conv2d separable-conv; do \
		echo "./parboil run $$name opencl_tuned default"; \
		MAKEFLAGS= ./parboil run $$name opencl_tuned default; echo; \
	done

peers: all
	PYTHONPATH=tools $(PYTHON) -m parboil_tools peers $(PEERS_OPTIONS)

clean:
	rm -rf $(PLATFORMS:%=build/%)

clean-%:
	rm -rf $(OUT)/bin/$* $(OUT)/obj/benchmarks/$* $(OUT)/generated/$*-kernels.[co]

include common/platform/$(PLATFORM).mk
include $(wildcard make/*.mk)
