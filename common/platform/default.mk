# This machine, with its own compiler.
PLATFORM_CFLAGS = -O3 -g
