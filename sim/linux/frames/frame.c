/* Opens frames, and exchanges the values that all of their layouts have. */
#include "sim/linux/frames/frame.h"

#include "sim/linux/abi/signals.h"
#include "sim/linux/frames/stack.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/signal/deliver.h"
#include "sim/posix/signal/stack.h"

bool frame_open(struct frame *frame, struct thread *thread, enum frame_direction direction, uint64_t address,
                size_t size)
{
    unsigned access = direction == FRAME_SAVE ? MEMORY_WRITE : MEMORY_READ;
    *frame = (struct frame){ thread, direction, address, memory_host(memory_of(thread), address, size, access) };
    return frame->bytes != NULL;
}

bool frame_push(struct frame *frame, struct thread *thread, uint64_t top, size_t size, unsigned alignment)
{
    if (!frame_open(frame, thread, FRAME_SAVE, align_down(top - size, alignment), size))
        return false;
    memset(frame->bytes, 0, size);
    return true;
}

struct frame frame_part(const struct frame *frame, size_t offset)
{
    return (struct frame){ frame->thread, frame->direction, frame->address + offset, frame->bytes + offset };
}

static bool is_big_endian(const struct frame *frame)
{
    return frame->thread->process->guest->big_endian;
}

uint64_t frame_exchange(const struct frame *frame, size_t offset, unsigned size, uint64_t value)
{
    if (frame->direction == FRAME_RESTORE)
        return read_uint(frame->bytes + offset, size, is_big_endian(frame));
    write_uint(frame->bytes + offset, size, is_big_endian(frame), value);
    return value;
}

uint64_t frame_exchange_word(const struct frame *frame, size_t offset, uint64_t value)
{
    return frame_exchange(frame, offset, word_size_of(frame->thread), value);
}

void frame_exchange_vector(const struct frame *frame, size_t offset, uint64_t *low, uint64_t *high)
{
    uint64_t *first = is_big_endian(frame) ? high : low;
    uint64_t *second = is_big_endian(frame) ? low : high;

    *first = frame_exchange(frame, offset, sizeof *first, *first);
    *second = frame_exchange(frame, offset + sizeof *first, sizeof *second, *second);
}

void frame_exchange_mask(const struct frame *frame, size_t offset)
{
    struct thread *thread = frame->thread;
    struct signal_words words = { 0 };

    if (frame->direction == FRAME_SAVE) {
        words = signal_words_to_guest(signal_mask_to_save(thread));
        guest_write_struct(thread, frame->address + offset, &sigset_layout, &words);
    } else {
        guest_read_struct(thread, frame->address + offset, &sigset_layout, &words);
        signal_set_mask(thread, signal_words_to_host(&words));
    }
}

void frame_exchange_stack(const struct frame *frame, size_t offset)
{
    struct thread *thread = frame->thread;
    struct stack_record stack = stack_record_get(thread);

    if (frame->direction == FRAME_SAVE) {
        /* Linux saves the stack's settings, and not whether the thread is on it. */
        stack.flags &= ~SS_ONSTACK;
        guest_write_struct(thread, frame->address + offset, &stack_layout, &stack);
        signal_stack_disarm(thread);
    } else {
        guest_read_struct(thread, frame->address + offset, &stack_layout, &stack);
        stack_record_set(thread, &stack);
    }
}
