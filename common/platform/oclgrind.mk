# Oclgrind, a simulator that reports races, uninitialised reads, stray accesses and API misuse.
PLATFORM_CFLAGS = -O1 -g
PLATFORM_PACKAGES = oclgrind
LAUNCHER = sh $(call quote,$(CURDIR)/common/platform/oclgrind.sh)

# Guard bytes lie inside the allocation, where Oclgrind would take a stray access for a fair one.
# --max-work keeps check's cases small enough to simulate.
LAUNCHER_OPTIONS = --guard 0 --samples 1 --max-work 7000
