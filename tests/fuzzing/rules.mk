# The libFuzzer targets. They need a build of everything by Clang, which `make fuzz` keeps in a directory of its own.

FUZZ_TARGETS := $(patsubst tests/fuzzing/%.c,$(BUILD)/%,$(wildcard tests/fuzzing/fuzz_*.c))

.PHONY: fuzz fuzz-targets

fuzz:
	@scripts/packages.sh $@
	@$(MAKE) $(SUBMAKE_FLAGS) -s all
	@$(MAKE) $(SUBMAKE_FLAGS) -s fuzz-targets BUILD=$(BUILD)/fuzzing CC=clang WITH_SDL=no \
	    CFLAGS='$(SANITIZE_CFLAGS) -fsanitize=fuzzer-no-link'
	$(PYTHON) -m tests.fuzzing $(BUILD)/fuzzing $(ARGS)

fuzz-targets: $(FUZZ_TARGETS)

$(FUZZ_TARGETS): $(BUILD)/%: $(BUILD)/obj/tests/fuzzing/%.o $(BUILD)/obj/tests/fuzzing/fuzzing.o $(FAULT_HANDLERS) \
    $(BUILD)/objects.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBRARIES) -o $@

-include $(wildcard $(BUILD)/obj/tests/fuzzing/*.d)
