# The program that compares the DWARF scanner with the plain walk; tests find it beside the command.
$(BUILD)/scan_oracle: $(BUILD)/obj/cases/oracle/scan_oracle.o $(LIB)
	$(LINK) $(LIB_LIBS)

check-offline check-kernel: $(BUILD)/scan_oracle

-include $(BUILD)/obj/cases/oracle/scan_oracle.d
