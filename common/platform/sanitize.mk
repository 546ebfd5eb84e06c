# This machine, with AddressSanitizer and UndefinedBehaviorSanitizer.
PLATFORM_CFLAGS = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all
