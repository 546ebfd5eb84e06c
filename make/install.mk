# `make install` and `make dist`. The installed tree has the checkout's shape, so the runner
# finds everything from its own path; with no Makefile there, it builds nothing.

VERSION = 1.0
PREFIX ?= /usr/local

# PREFIX may hold spaces, so the recipe takes it from the environment.
install: export TARGET = $(DESTDIR)$(PREFIX)
TREE = "$$TARGET/lib/parboil"

SHIPPED = datasets suites tools/parboil_tools benchmarks/*/DESCRIPTION benchmarks/*/golden LICENSE
empty :=

.PHONY: install dist
install: all
	install -d $(TREE)/build/default/bin "$$TARGET/bin" "$$TARGET/lib/pkgconfig" \
		"$$TARGET/include/parboil"
	install -m 755 $(EXECUTABLES) $(RUNNER) $(TREE)/build/default/bin
	printf '\n\n' >$(TREE)/build/default/launcher
	cp -Rf --parents $(wildcard $(SHIPPED)) $(TREE)
	sh make/install-python.sh $(VENV) $(TREE)
	chmod -R u+w,a+rX $(TREE)
	ln -sf ../lib/parboil/build/default/bin/parboil "$$TARGET/bin/parboil"
	install -m 644 common/include/*.h "$$TARGET/include"
	install -m 644 common/include/parboil/*.h "$$TARGET/include/parboil"
	install -m 644 $(LIBRARY) "$$TARGET/lib"
	{ printf '%s\n' $(call quote,prefix=$(subst $(empty) ,\ ,$(PREFIX))) version=$(VERSION); \
		cat make/parboil.pc.in; } | install -m 644 /dev/stdin "$$TARGET/lib/pkgconfig/parboil.pc"

dist:
	@mkdir -p build
	git archive --prefix=parboil-$(VERSION)/ -o build/parboil-$(VERSION).tar.gz HEAD
