# The check that every instruction in the targets' own libraries can be lifted. docs/testing.md describes it.

LIFT_ENCODINGS := $(BUILD)/obj/tests/libraries/lift_encodings.o

.PHONY: library-check

$(BUILD)/lift_encodings: $(LIFT_ENCODINGS) $(FAULT_HANDLERS) $(BUILD)/objects.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

library-check:
	@scripts/packages.sh conformance
	@$(MAKE) $(SUBMAKE_FLAGS) -s all $(BUILD)/lift_encodings
	$(PYTHON) -m tests.libraries

conformance: library-check

-include $(LIFT_ENCODINGS:.o=.d)
