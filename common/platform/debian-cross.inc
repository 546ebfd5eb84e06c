# A cross-build with Debian's compilers, for a platform that sets ARCHITECTURE (Debian's name for
# it), TRIPLET and QEMU.
SYSROOT = build/sysroots/$(ARCHITECTURE)

CC = $(TRIPLET)-gcc
AR = $(TRIPLET)-ar
PLATFORM_CPPFLAGS = -isystem $(SYSROOT)/usr/include
PLATFORM_LDFLAGS = -L$(SYSROOT)/usr/lib/$(TRIPLET)
PLATFORM_PACKAGES = gcc-$(TRIPLET) libc6-dev-$(ARCHITECTURE)-cross qemu-user
PLATFORM_SETUP = sh make/sysroot.sh $(ARCHITECTURE) $(SYSROOT)

LAUNCHER = $(QEMU) -L /usr/$(TRIPLET) \
	-E $(call quote,LD_LIBRARY_PATH=$(CURDIR)/$(SYSROOT)/usr/lib/$(TRIPLET))
