# Line coverage of core/ and arch/ under check-quick, from a separate instrumented build.
.PHONY: coverage

COVERED := $(BUILD)/coverage

# The command looks for the runner beside its own directory, hence the link.
coverage:
	@ci/setup build subjects test coverage
	$(RM) $(patsubst %.c,$(COVERED)/obj/%.gcda,$(LIB_SOURCES) $(CLI_SOURCES))
	@mkdir -p $(BUILD) && ln -sfn '$(CURDIR)/runner' $(BUILD)/runner
	$(MAKE) BUILD=$(COVERED) LIBBPF=$(LIBBPF) CFLAGS='-O0 -g --coverage -fprofile-update=atomic' \
		check-quick
	gcovr --root . --filter core/ --filter arch/ --sort-uncovered --print-summary \
		--txt $(COVERED)/lines.txt $(COVERED)/obj
	@echo 'The lines that were missed are in $(COVERED)/lines.txt'
