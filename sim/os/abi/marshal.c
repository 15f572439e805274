/* Copies values, strings and structures between the guest and the host. */
#include "sim/os/abi/marshal.h"

uint64_t thread_stack_pointer(const struct thread *thread)
{
    return cpu_get_word(thread->cpu, thread->cpu->guest->arch->stack_pointer);
}

uint64_t thread_register(const struct thread *thread, unsigned number)
{
    return cpu_get_word(thread->cpu, arch_register(thread->cpu->guest->arch, number));
}

void thread_set_register(struct thread *thread, unsigned number, uint64_t value)
{
    cpu_set_word(thread->cpu, arch_register(thread->cpu->guest->arch, number), value);
}

int guest_read(const struct thread *thread, uint64_t address, void *bytes, size_t size)
{
    return memory_read(memory_of(thread), address, bytes, size) ? 0 : -EFAULT;
}

int guest_write(struct thread *thread, uint64_t address, const void *bytes, size_t size)
{
    return memory_write(memory_of(thread), address, bytes, size) ? 0 : -EFAULT;
}

int guest_read_uint(const struct thread *thread, uint64_t address, unsigned size, uint64_t *value)
{
    uint8_t bytes[sizeof *value] = { 0 };
    int result = guest_read(thread, address, bytes, size);
    *value = read_uint(bytes, size, thread->process->guest->big_endian);
    return result;
}

int guest_write_uint(struct thread *thread, uint64_t address, unsigned size, uint64_t value)
{
    uint8_t bytes[sizeof value];
    write_uint(bytes, size, thread->process->guest->big_endian, value);
    return guest_write(thread, address, bytes, size);
}

int guest_read_word(const struct thread *thread, uint64_t address, uint64_t *value)
{
    return guest_read_uint(thread, address, word_size_of(thread), value);
}

int guest_write_word(struct thread *thread, uint64_t address, uint64_t value)
{
    return guest_write_uint(thread, address, word_size_of(thread), value);
}

int guest_read_string(const struct thread *thread, uint64_t address, char *text, size_t capacity)
{
    /* A page at a time, since the string may end just before one that cannot be read. */
    for (size_t done = 0; done < capacity;) {
        size_t size = MIN(capacity - done, MEMORY_PAGE_SIZE - (address + done) % MEMORY_PAGE_SIZE);
        const char *source = memory_host(memory_of(thread), address + done, size, MEMORY_READ);
        if (!source)
            return -EFAULT;
        const char *end = memccpy(text + done, source, '\0', size);
        if (end)
            return (int)(end - 1 - text);
        done += size;
    }
    return -ENAMETOOLONG;
}

static uint64_t read_field(const struct guest_field *field, const uint8_t *bytes, unsigned size, bool big_endian)
{
    uint64_t value = read_uint(bytes, size, big_endian);
    return field->is_signed && size > 0 ? (uint64_t)sign_extend(value, 8 * size) : value;
}

int guest_read_struct(const struct thread *thread, uint64_t address, const struct guest_struct *layout, void *host)
{
    const struct process *process = thread->process;
    const uint8_t *guest = memory_host(memory_of(thread), address, guest_struct_size(thread, layout), MEMORY_READ);
    if (!guest)
        return -EFAULT;
    for (const struct guest_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        unsigned offset = guest_offset(thread, layout, field->places[process->abi].offset);
        unsigned size = field->places[process->abi].size;
        if (size > 0)
            write_uint((uint8_t *)host + field->host_offset, field->host_size, HOST_IS_BIG_ENDIAN,
                       read_field(field, guest + offset, size, process->guest->big_endian));
    }
    return 0;
}

int guest_write_struct(struct thread *thread, uint64_t address, const struct guest_struct *layout, const void *host)
{
    const struct process *process = thread->process;
    uint8_t *guest = memory_host(memory_of(thread), address, guest_struct_size(thread, layout), MEMORY_WRITE);
    if (!guest)
        return -EFAULT;
    memset(guest, 0, guest_struct_size(thread, layout));
    for (const struct guest_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        unsigned offset = guest_offset(thread, layout, field->places[process->abi].offset);
        unsigned size = field->places[process->abi].size;
        write_uint(guest + offset, size, process->guest->big_endian,
                   read_field(field, (const uint8_t *)host + field->host_offset, field->host_size, HOST_IS_BIG_ENDIAN));
    }
    return 0;
}
