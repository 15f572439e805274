#include "sim/posix/exec/first_stack.h"

#include <assert.h>
#include <elf.h>

#include "cpu/timing/core/core.h"
#include "sim/linux/abi/abi.h"
#include "sim/os/base/random.h"
#include "sim/posix/base/state.h"

enum {
    STACK_ALIGNMENT = 16,
    RANDOM_BYTES = 16,
};

/* The stack holds, downwards: strings and other data, then `words` (argc, argv, envp, the auxiliary vector). */
struct stack_builder {
    struct kernel *kernel;
    struct exec_plan *plan;
    uint64_t top;
    ARRAY(uint64_t) words;
};

static uint64_t push_bytes(struct stack_builder *stack, const void *bytes, size_t size)
{
    stack->top -= size;
    memory_write(stack->plan->space->memory, stack->top, bytes, size);
    return stack->top;
}

static uint64_t push_string(struct stack_builder *stack, const char *text)
{
    return push_bytes(stack, text, strlen(text) + 1);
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
static uint64_t add_strings(struct stack_builder *stack, uint64_t address, char *const *strings)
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

static void add_auxiliary(struct stack_builder *stack, uint64_t type, uint64_t value)
{
    *ARRAY_PUSH(&stack->words) = type;
    *ARRAY_PUSH(&stack->words) = value;
}

static void add_auxiliary_vector(struct stack_builder *stack, const struct loaded_program *program, uint64_t path)
{
    const struct guest *guest = stack->plan->cpu->guest;
    struct arch_capabilities capabilities = guest->arch->capabilities(guest->core, guest->big_endian);
    uint8_t random[RANDOM_BYTES];
    kernel_random(stack->kernel, random, sizeof random);

    if (linux_abis[stack->plan->abi].reports_cache_blocks) {
        add_auxiliary(stack, AT_DCACHEBSIZE, guest->core->cache_block_size);
        add_auxiliary(stack, AT_ICACHEBSIZE, guest->core->cache_block_size);
        add_auxiliary(stack, AT_UCACHEBSIZE, 0);
    }
    if (program->vdso)
        add_auxiliary(stack, AT_SYSINFO_EHDR, program->vdso);
    add_auxiliary(stack, AT_HWCAP, capabilities.hwcap);
    add_auxiliary(stack, AT_PAGESZ, MEMORY_PAGE_SIZE);
    add_auxiliary(stack, AT_CLKTCK, CLOCK_TICKS_PER_SECOND);
    add_auxiliary(stack, AT_PHDR, program->headers);
    add_auxiliary(stack, AT_PHENT, program->header_size);
    add_auxiliary(stack, AT_PHNUM, program->header_count);
    add_auxiliary(stack, AT_BASE, program->interpreter_base);
    add_auxiliary(stack, AT_FLAGS, 0);
    add_auxiliary(stack, AT_ENTRY, program->entry);
    add_auxiliary(stack, AT_UID, kernel_user_id(stack->kernel));
    add_auxiliary(stack, AT_EUID, kernel_user_id(stack->kernel));
    add_auxiliary(stack, AT_GID, kernel_group_id(stack->kernel));
    add_auxiliary(stack, AT_EGID, kernel_group_id(stack->kernel));
    add_auxiliary(stack, AT_SECURE, 0);
    add_auxiliary(stack, AT_HWCAP2, capabilities.hwcap2);
    add_auxiliary(stack, AT_EXECFN, path);
    if (capabilities.platform)
        add_auxiliary(stack, AT_PLATFORM, push_string(stack, capabilities.platform));
    stack->top = align_down(stack->top, STACK_ALIGNMENT);
    add_auxiliary(stack, AT_RANDOM, push_bytes(stack, random, sizeof random));
    add_auxiliary(stack, AT_NULL, 0);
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
    struct stack_builder stack = { .kernel = kernel, .plan = plan, .top = plan->space->stack_top - word_size };

    uint64_t path = push_string(&stack, request->path);
    stack.top -= size_of_strings(request->arguments) + size_of_strings(request->environment);
    *ARRAY_PUSH(&stack.words) = count_strings(request->arguments);
    start->arguments = stack.top;
    start->environment = add_strings(&stack, start->arguments, request->arguments);
    start->strings_end = add_strings(&stack, start->environment, request->environment);
    size_t auxiliary_offset = stack.words.count * word_size;
    add_auxiliary_vector(&stack, program, path);

    size_t size = stack.words.count * word_size;
    uint64_t pointer = align_down(stack.top - size, STACK_ALIGNMENT);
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
