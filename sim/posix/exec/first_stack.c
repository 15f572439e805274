/* Lays out the strings and the pointers to them. */
#include "sim/posix/exec/first_stack.h"

#include <assert.h>

#include "cpu/timing/core/core.h"
#include "sim/posix/base/operations.h"

uint64_t first_stack_push_bytes(struct first_stack *stack, const void *bytes, size_t size)
{
    stack->top -= size;
    memory_write(stack->plan->space->memory, stack->top, bytes, size);
    return stack->top;
}

uint64_t first_stack_push_string(struct first_stack *stack, const char *text)
{
    return first_stack_push_bytes(stack, text, strlen(text) + 1);
}

static size_t count_strings(char *const *strings)
{
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

static size_t size_of_strings(char *const *strings)
{
    size_t size = 0;
    for (; strings && *strings; strings++)
        size += strlen(*strings) + 1;
    return size;
}

/* Writes the strings upwards from the address, and returns their end. */
static uint64_t add_strings(struct first_stack *stack, uint64_t address, char *const *strings)
{
    for (; strings && *strings; strings++) {
        size_t size = strlen(*strings) + 1;
        memory_write(stack->plan->space->memory, address, *strings, size);
        *ARRAY_PUSH(&stack->words) = address;
        address += size;
    }
    *ARRAY_PUSH(&stack->words) = 0;
    return address;
}

void first_stack_add_auxiliary(struct first_stack *stack, uint64_t type, uint64_t value)
{
    *ARRAY_PUSH(&stack->words) = type;
    *ARRAY_PUSH(&stack->words) = value;
}

bool first_stack_has_room(const struct guest *guest, const struct exec_request *request)
{
    size_t string_size = size_of_strings(request->arguments) + size_of_strings(request->environment);
    size_t pointer_count = count_strings(request->arguments) + count_strings(request->environment);
    return string_size + pointer_count * guest->arch->word_size <= FIRST_STACK_MAX_ARGUMENT_BYTES;
}

void first_stack_build(struct kernel *kernel, const struct exec_request *request, const struct loaded_program *program,
                       struct exec_plan *plan)
{
    const struct guest *guest = plan->cpu->guest;
    unsigned word_size = guest->arch->word_size;
    struct start_record *start = &plan->start;
    /* The highest word of the stack is left as zero, as on Linux. */
    struct first_stack stack = { .kernel = kernel, .plan = plan, .top = plan->space->stack_top - word_size };

    stack.path = first_stack_push_string(&stack, request->path);
    stack.top -= size_of_strings(request->arguments) + size_of_strings(request->environment);
    *ARRAY_PUSH(&stack.words) = count_strings(request->arguments);
    start->arguments = stack.top;
    start->environment = add_strings(&stack, start->arguments, request->arguments);
    start->strings_end = add_strings(&stack, start->environment, request->environment);
    size_t auxiliary_offset = stack.words.count * word_size;
    posix_operations_of(kernel)->add_auxiliary_vector(&stack, program);

    size_t size = stack.words.count * word_size;
    uint64_t pointer = align_down(stack.top - size, FIRST_STACK_ALIGNMENT);
    uint8_t *words = memory_host(plan->space->memory, pointer, size, MEMORY_WRITE);
    for (size_t i = 0; i < stack.words.count; i++)
        write_uint(words + i * word_size, word_size, guest->big_endian, stack.words.items[i]);
    cpu_set_word(plan->cpu, guest->arch->stack_pointer, pointer);
    ARRAY_FREE(&stack.words);

    plan->space->first_stack_pointer = pointer;
    start->auxiliary_size = size - auxiliary_offset;
    assert(start->auxiliary_size <= sizeof start->auxiliary);
    memcpy(start->auxiliary, words + auxiliary_offset, start->auxiliary_size);
}
