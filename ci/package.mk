# Installing and packaging.
.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^\#define PP_VERSION "\(.*\)"/\1/p' core/include/probeproof.h)
ROOT = $(DESTDIR)$(PREFIX)
# Where Python looks under PREFIX, if it does.
PYTHONDIR ?= $(or $(shell /usr/bin/python3 -c 'import site, sys; print(*[path for path in \
	site.getsitepackages() if path.startswith(sys.argv[1] + "/lib")][:1])' '$(PREFIX)' \
	2>/dev/null),$(PREFIX)/lib/python3/dist-packages)
PACKAGE = $(DESTDIR)$(PYTHONDIR)/probeproof
# The runner builds the command for the guests, so the source goes with it.
SHARED := Makefile arch cases ci/packages ci/setup core fixtures runner
INSTALLED := bin/probeproof lib/libprobeproof.a lib/pkgconfig/probeproof.pc include/probeproof.h \
	include/probeproof lib/libprobeproof.so lib/$(SONAME) \
	share/man/man1/probeproof.1 share/bash-completion/completions/probeproof \
	share/zsh/site-functions/_probeproof share/probeproof share/doc/probeproof
PACK := tar --create --owner=0 --group=0 --exclude=__pycache__ --exclude='.*_cache'

$(BUILD)/probeproof.1: ci/package/manual $(CLI)
	ci/package/manual $(CLI) > $@

install: all $(BUILD)/probeproof.1
	install -D $(CLI) '$(ROOT)/bin/probeproof'
	install -Dm644 $(LIB) '$(ROOT)/lib/libprobeproof.a'
	install -Dm644 $(SHARED_LIB) '$(ROOT)/lib/$(SONAME)'
	ln -sf $(SONAME) '$(ROOT)/lib/libprobeproof.so'
	install -Dm644 -t '$(PACKAGE)' $(PYTHON_SOURCES)
	ln -sfr '$(ROOT)/lib/$(SONAME)' '$(PACKAGE)'
	install -Dm644 core/include/probeproof.h '$(ROOT)/include/probeproof.h'
	install -Dm644 -t '$(ROOT)/include/probeproof' core/include/probeproof/*.h
	install -Dm644 $(BUILD)/probeproof.1 '$(ROOT)/share/man/man1/probeproof.1'
	install -Dm644 ci/package/completion.bash '$(ROOT)/share/bash-completion/completions/probeproof'
	install -Dm644 ci/package/completion.zsh '$(ROOT)/share/zsh/site-functions/_probeproof'
	sed 's/@VERSION@/$(VERSION)/; s/@LIBS@/$(LIB_LIBS)/' ci/package/probeproof.pc.in | \
		install -Dm644 /dev/stdin '$(ROOT)/lib/pkgconfig/probeproof.pc'
	$(RM) -r '$(ROOT)/share/probeproof' '$(ROOT)/share/doc/probeproof'
	install -d '$(ROOT)/share/probeproof/ci' '$(ROOT)/share/doc/probeproof'
	$(PACK) --mode=u+w,go=rX $(SHARED) | tar --extract --preserve-permissions -C '$(ROOT)/share/probeproof'
	$(PACK) --mode=u+w,go=rX README.md LICENSE docs | \
		tar --extract --preserve-permissions -C '$(ROOT)/share/doc/probeproof'

uninstall:
	$(RM) -r $(foreach path,$(INSTALLED),'$(ROOT)/$(path)') '$(PACKAGE)'

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=probeproof-$(VERSION)/ -o $(BUILD)/probeproof-$(VERSION).tar.gz HEAD

deb:
	@ci/setup build package
	$(RM) -r $(BUILD)/deb
	$(MAKE) install PREFIX=/usr PYTHONDIR=/usr/lib/python3/dist-packages \
		DESTDIR='$(abspath $(BUILD))/deb/debian/probeproof'
	ci/package/deb $(BUILD)/deb $(VERSION) $(BUILD)
