# A cross-build on Debian, for a platform that sets ARCHITECTURE (Debian's name for it), TRIPLET and
# QEMU. Debian's cross GCC predates C23, so Clang compiles, with that GCC's linker and libraries.
SYSROOT = build/sysroots/$(ARCHITECTURE)

CC = clang-22 --target=$(TRIPLET)
AR = $(TRIPLET)-ar
PLATFORM_CPPFLAGS = -isystem $(SYSROOT)/usr/include
PLATFORM_LDFLAGS = -L$(SYSROOT)/usr/lib/$(TRIPLET)
PLATFORM_PACKAGES = clang-22 gcc-$(TRIPLET) libc6-dev-$(ARCHITECTURE)-cross qemu-user
PLATFORM_SETUP = sh make/sysroot.sh $(ARCHITECTURE) $(SYSROOT)

LAUNCHER = $(QEMU) -L /usr/$(TRIPLET) \
	-E $(call quote,LD_LIBRARY_PATH=$(CURDIR)/$(SYSROOT)/usr/lib/$(TRIPLET))
