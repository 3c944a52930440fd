# Programs that check the disassembly layer against other sources.

$(BUILD)/step_oracle: $(BUILD)/obj/cases/oracle/step_oracle.o $(LIB)
	$(LINK) $(LIB_LIBS)

$(BUILD)/call_sites_oracle: $(BUILD)/obj/cases/oracle/call_sites_oracle.o
	$(LINK) -ldw -lelf

.PHONY: insn-oracles
insn-oracles: $(BUILD)/step_oracle $(BUILD)/call_sites_oracle

-include $(BUILD)/obj/cases/oracle/step_oracle.d
