# The program that tries an image's options; tests find it beside the command.
$(BUILD)/with_options: $(BUILD)/obj/cases/oracle/with_options.o $(LIB)
	$(LINK) -Wl,--wrap=pthread_create $(LIB_LIBS)

check-offline: $(BUILD)/with_options

-include $(BUILD)/obj/cases/oracle/with_options.d
