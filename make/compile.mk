# libparboil, the benchmarks and the runner.

EMBEDDED := $(wildcard common/*/kernels/*.cl common/*/templates/* benchmarks/*/kernels/*.cl)
SOURCES := $(filter-out $(EMBEDDED),$(wildcard common/*/*.c common/*/*/*.c benchmarks/*/*.c \
	tools/runner/*.c tools/runner/*/*.c))
LIBRARY := $(OUT)/libparboil.a
objects = $(patsubst %.c,$(OUT)/obj/%.o,$(filter $1/%,$(SOURCES)))
quote = '$(subst ','\'',$1)'

# Without these, loops over floats get no fused multiply-add and often no vectors. Unlike
# -ffast-math, they keep NaN, infinity and the order of sums.
FLOAT_FLAGS = -ffp-contract=fast -fno-math-errno -fno-trapping-math

ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Icommon/include -Icommon \
	$(PLATFORM_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c23 -Wall -Wextra -fopenmp $(FLOAT_FLAGS) $(PLATFORM_CFLAGS) $(CFLAGS)
ALL_LDFLAGS = $(PLATFORM_CFLAGS) $(PLATFORM_LDFLAGS) $(LDFLAGS)
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)

# Jansson and GCC's OpenMP are linked in, so that an executable can be copied to a bare machine.
OPENMP_LIBRARY ?= $(if $(findstring clang,$(CC)),-fopenmp,-l:libgomp.a)
LIBRARIES = -l:libjansson.a -lm -ldl -pthread

# The rename keeps a half-written program from a run that starts meanwhile.
define link
@mkdir -p $(@D)
$(CC) $(ALL_LDFLAGS) -o $@.new $(filter %.o %.a,$^) $1 $(LIBRARIES)
@mv -f $@.new $@
endef

# $(call require,HEADER,LIBRARY,PACKAGES) stops with advice unless a program can use them.
require = sh make/require.sh '$1' '$2' '$(call remedy,$3)' $(COMPILE) $(ALL_LDFLAGS)
remedy = make setup $(if $(PLATFORM_SETUP),PLATFORM=$(PLATFORM),(or: apt-get install $1))
COMPILER_REMEDY = $(if $(PLATFORM_SETUP),run: make setup PLATFORM=$(PLATFORM),install one and set CC)

$(EXECUTABLES): $(OUT)/bin/%: $$(call objects,benchmarks/$$*) $(OUT)/generated/%-kernels.o \
		$(LIBRARY) | $(OUT)/launcher
	$(call link,$(OPENMP_LIBRARY) -lOpenCL)

# The runner has no OpenCL, since it must start where that is missing, and no OpenMP, which would
# pass OMP_PROC_BIND's pinning on to its children.
$(RUNNER): $(call objects,tools/runner) $(LIBRARY) | $(OUT)/launcher
	$(call link)

$(LIBRARY): $(call objects,common) $(OUT)/generated/library.o $(OUT)/generated/build.o
	@rm -f $@
	$(AR) qcs $@ $^

$(OUT)/obj/%.o: %.c $(OUT)/toolchain
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

GENERATED := $(addprefix $(OUT)/generated/,library build $(BENCHMARKS:=-kernels))
$(GENERATED:=.o): %.o: %.c common/include/parboil/embedded.h $(OUT)/toolchain
	$(COMPILE) --embed-dir=. -c -o $@ $<

$(OUT)/generated/library.c: $(filter common/%,$(EMBEDDED)) make/embed.sh $(OUT)/sources
	@mkdir -p $(@D)
	sh make/embed.sh pb_library_sources $(filter $(EMBEDDED),$^) >$@

$(OUT)/generated/%-kernels.c: $$(wildcard benchmarks/$$*/kernels/*.cl) make/embed.sh $(OUT)/sources
	@mkdir -p $(@D)
	sh make/embed.sh pb_benchmark_sources $(filter $(EMBEDDED),$^) >$@

# A commit touches .git/logs/HEAD, and an edit makes the commit "-dirty".
$(OUT)/generated/build.c: make/identify.sh $(OUT)/toolchain $(SOURCES) $(EMBEDDED) \
		$(wildcard .git/HEAD .git/logs/HEAD common/*/*.h common/*/*/*.h benchmarks/*/*.h)
	@mkdir -p $(@D)
	sh make/identify.sh $(PLATFORM) $(call quote,$(CC)) $(call quote,$(strip $(ALL_CFLAGS))) >$@

$(OUT)/toolchain: $(OUT)/flags
	@sh make/compiler.sh '$(COMPILER_REMEDY)' $(CC)
	@$(call require,stdio.h,-lm,libc6-dev)
	@$(call require,omp.h,$(OPENMP_LIBRARY),libomp-22-dev)
	@$(call require,jansson.h,-l:libjansson.a,libjansson-dev)
	@$(call require,CL/cl.h,-lOpenCL,ocl-icd-opencl-dev)
	@touch $@

# Each of these files holds a text, and is written only when that text changes. So other flags, or
# a removed source file, cause a rebuild as an edit does.
text.flags = $(COMPILE) $(ALL_LDFLAGS) $(OPENMP_LIBRARY) $(LIBRARIES)
text.sources = $(SOURCES) $(EMBEDDED)
define text.launcher
$(LAUNCHER)
$(LAUNCHER_OPTIONS)
endef
holds = $(and $(wildcard $1),$(findstring [$(strip $2)],[$(strip $(file <$1))]))

.PHONY: FORCE
STAMPS := $(addprefix $(OUT)/,flags sources launcher)
$(STAMPS): private export TEXT = $(text.$(@F))
$(STAMPS): $$(if $$(call holds,$$@,$$(text.$$(@F))),,FORCE) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@printf '%s\n' "$$TEXT" >$@

-include $(wildcard $(OUT)/obj/*/*/*.d $(OUT)/obj/*/*/*/*.d)
