# Line coverage of core/ and arch/, from separate instrumented builds: one for check-quick, and one
# for each guest in which the command changes a kernel.
.PHONY: coverage

COVERED := $(BUILD)/coverage
COVERED_GUEST = PROBEPROOF='$(abspath $(COVERED))/probeproof' PYTHONPATH='$(CURDIR)/runner' \
	PROBEPROOF_COVERAGE='$(COVERED)/guests' /usr/bin/python3 -m pytest -q \
	-p probeproof_runner.testing

coverage:
	@ci/setup build subjects guests test coverage
	@mkdir -p $(COVERED)
	find $(COVERED) -name '*.gcda' -delete
	$(MAKE) BUILD=$(COVERED) LIBBPF=$(LIBBPF) CFLAGS='-O0 -g --coverage -fprofile-update=atomic' \
		check-quick
	$(COVERED_GUEST) --arch x86_64 $(patsubst %,cases/live/test_%.py,product product_kernel bpf_run)
	$(COVERED_GUEST) cases/live/test_product_failures.py
	gcovr --root . --filter core/ --filter arch/ --sort-uncovered --print-summary \
		--txt $(COVERED)/lines.txt $(COVERED)
	@echo 'The lines that were missed are in $(COVERED)/lines.txt'
