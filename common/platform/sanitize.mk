# This machine, with AddressSanitizer and UndefinedBehaviorSanitizer.
PLATFORM_CFLAGS = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all

# Nothing of ours calls into this file, so the linker would not take it from libparboil.
PLATFORM_LDFLAGS = common/platform/driver_leaks.c
