/* Keeps each warning and outside input once. */
#include "sim/os/base/messages.h"

#include "support/base/alloc.h"

void kernel_warn(struct kernel *kernel, const char *format, ...)
{
    enum {
        MAX_WARNINGS = 100, /* A guest that tries every number must not flood the terminal. */
    };
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ARRAY_FOR_EACH (warning, &kernel->warnings)
        if (strcmp(*warning, message) == 0)
            return;
    if (kernel->options->warn && kernel->warnings.count < MAX_WARNINGS) {
        *ARRAY_PUSH(&kernel->warnings) = alloc_string(message);
        kernel->options->warn(message);
    }
}

void kernel_add_outside_input(struct kernel *kernel, const char *what)
{
    ARRAY_FOR_EACH (input, &kernel->outside_inputs)
        if (strcmp(*input, what) == 0)
            return;
    *ARRAY_PUSH(&kernel->outside_inputs) = alloc_string(what);
}

void kernel_free_messages(struct kernel *kernel)
{
    ARRAY_FOR_EACH (warning, &kernel->warnings)
        free(*warning);
    ARRAY_FREE(&kernel->warnings);
    ARRAY_FOR_EACH (input, &kernel->outside_inputs)
        free(*input);
    ARRAY_FREE(&kernel->outside_inputs);
}
