# The package as it is installed, so that PYTHONPATH=build/python serves in a checkout.
PYTHON_SOURCES := $(wildcard core/python/probeproof/*.py) core/python/probeproof/py.typed
PYTHON_BUILT := $(PYTHON_SOURCES:core/%=$(BUILD)/%) $(BUILD)/python/probeproof/$(SONAME)

all check-offline: $(PYTHON_BUILT)

$(BUILD)/python/%: core/python/%
	@mkdir -p $(@D) && cp $< $@

$(BUILD)/python/probeproof/$(SONAME): $(SHARED_LIB)
	@mkdir -p $(@D) && ln -sfr $< $@
