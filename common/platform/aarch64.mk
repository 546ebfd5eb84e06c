# 64-bit Arm Linux, cross-compiled, and run here under qemu-user.
ARCHITECTURE = arm64
TRIPLET = aarch64-linux-gnu
QEMU = qemu-aarch64
PLATFORM_CFLAGS = -O3 -g
include common/platform/debian-cross.inc
