# 32-bit Arm Linux (ARMv7 with NEON), cross-compiled, and run here under qemu-user.
ARCHITECTURE = armhf
TRIPLET = arm-linux-gnueabihf
QEMU = qemu-arm
PLATFORM_CFLAGS = -O3 -g -mfpu=neon
include common/platform/debian-cross.inc
