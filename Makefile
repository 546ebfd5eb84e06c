MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDEXPANSION:

PLATFORM ?= default
include common/platform/$(PLATFORM).mk

OUT := build/$(PLATFORM)
BENCHMARKS := $(patsubst benchmarks/%/DESCRIPTION,%,$(wildcard benchmarks/*/DESCRIPTION))
objects = $(patsubst %.c,$(OUT)/obj/%.o,$(wildcard $1))

ALL_CPPFLAGS = -D_GNU_SOURCE -Icommon/include -Icommon $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -Wall -Wextra -fopenmp $(PLATFORM_CFLAGS) $(CFLAGS)
LIBRARIES = -l:libjansson.a -l:libgomp.a -lOpenCL -lm -ldl -pthread
LINK = $(CC) $(PLATFORM_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: all
all: $(BENCHMARKS:%=$(OUT)/bin/%)

$(OUT)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(OUT)/generated/%.o: $(OUT)/generated/%.c
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $<

$(OUT)/generated/library.c: $(wildcard common/*/kernels/*.cl) common/embed.sh
	@mkdir -p $(@D)
	sh common/embed.sh pb_library_sources $(filter %.cl,$^) >$@

$(OUT)/generated/kernels-%.c: $$(wildcard benchmarks/$$*/kernels/*.cl) common/embed.sh
	@mkdir -p $(@D)
	sh common/embed.sh pb_benchmark_sources $(filter %.cl,$^) >$@

$(OUT)/libparboil.a: $(call objects,common/*/*.c) $(OUT)/generated/library.o
	rm -f $@
	$(AR) qcs $@ $^

$(BENCHMARKS:%=$(OUT)/bin/%): $(OUT)/bin/%: $$(call objects,benchmarks/$$*/*.c) \
		$(OUT)/generated/kernels-%.o $(OUT)/libparboil.a
	@mkdir -p $(@D)
	$(LINK)

.SECONDARY:
-include $(wildcard $(OUT)/obj/*/*/*.d)
