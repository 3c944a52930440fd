# Real programs, from Debian's source packages. docs/programs.md describes the run.
.PHONY: programs

PROGRAMS = zlib lua sqlite expat libyaml bzip2 jansson cjson lz4 cmark mujs awk yajl zopfli \
	byacc picosat giflib tommath qrencode md4c gsm mxml
PROGRAM_GUESTS = $(or $(ARCH_FLAGS),--arch=x86_64 --arch=aarch64 --arch=s390x)

programs:
	@ci/setup $(PROGRAM_GUESTS) build subjects guests programs
	$(MAKE) all
	$(CONFORM) $(if $(ARCH_FLAGS),,$(PROGRAM_GUESTS)) $(PROGRAMS:%=--program=%) \
		--out $(BUILD)/programs
