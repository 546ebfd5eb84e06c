# `make setup`: system packages, and the Python modules in build/venv. It adds what PLATFORM needs,
# and the linters in `make setup lint`. The C compiler is the user's own, as Debian's is too old.

PACKAGES = binutils libc6-dev libjansson-dev ocl-icd-opencl-dev pocl-opencl-icd \
	python3-venv ca-certificates ffmpeg git libcmocka-dev pkg-config $(PLATFORM_PACKAGES)
REQUIREMENTS = tools test

ifneq ($(findstring clang,$(CC)),)
PACKAGES += libomp-22-dev
endif

ifneq ($(filter lint% format,$(MAKECMDGOALS)),)
PACKAGES += clang-format-22 clang-tidy-22 libomp-22-dev
REQUIREMENTS += lint
endif

VENV = build/venv
PYTHON = $(or $(PARBOIL_PYTHON),$(shell ls $(VENV)/bin/python 2>/dev/null),python3)

# The first python3 on PATH may be too old, lack venv, or lie in a home that other users cannot
# read after `make install`.
SYSTEM_PYTHON = $$(command -v /usr/bin/python3 || command -v python3)

.PHONY: setup
setup:
	@sh make/packages.sh $(PACKAGES)
	$(PLATFORM_SETUP)
	@$(VENV)/bin/python -I -c 'import pip' 2>/dev/null || $(SYSTEM_PYTHON) -I -m venv --clear $(VENV)
	$(VENV)/bin/python -I -m pip install --quiet --require-virtualenv \
		$(REQUIREMENTS:%=-r make/requirements/%.txt)
