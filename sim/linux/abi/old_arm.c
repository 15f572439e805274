/* Maps the calls and structures of the old ABI to those of EABI. */
#include "sim/linux/abi/old_arm.h"

#include "sim/os/abi/marshal.h"

enum {
    NUMBER_BASE = 0x900000,
    NUMBER_MASK = 0x0fffff,
    INDIRECT_CALL = 113, /* syscall(number, ...) */
    THUMB_SVC_SIZE = 2,
    WORD_SIZE = 4,
    NO_SHORT_ID = 0xffff, /* A 16-bit ID of -1, which means "leave it unchanged". */
};

/* A call that a later one has replaced, or that only another ABI still has. */
struct old_call {
    uint32_t number;
    enum syscall_name name;
    unsigned block_words; /* If not 0, the first argument points to this many real ones. */
    unsigned short_ids;   /* The set of arguments that are 16-bit user or group IDs. */
};

/* clang-format off */
#define ID(argument) (1 << (argument))

static const struct old_call old_calls[] = {
    /* number name              block_words  short_ids */
    { 13,     CALL_time,        0,           0 },
    { 16,     CALL_lchown32,    0,           ID(1) | ID(2) },
    { 22,     CALL_umount,      0,           0 },
    { 23,     CALL_setuid32,    0,           ID(0) },
    { 24,     CALL_getuid32,    0,           0 },
    { 25,     CALL_stime,       0,           0 },
    { 27,     CALL_alarm,       0,           0 },
    { 30,     CALL_utime,       0,           0 },
    { 46,     CALL_setgid32,    0,           ID(0) },
    { 47,     CALL_getgid32,    0,           0 },
    { 49,     CALL_geteuid32,   0,           0 },
    { 50,     CALL_getegid32,   0,           0 },
    { 70,     CALL_setreuid32,  0,           ID(0) | ID(1) },
    { 71,     CALL_setregid32,  0,           ID(0) | ID(1) },
    { 76,     CALL_getrlimit,   0,           0 },
    { 82,     CALL__newselect,  5,           0 },
    { 89,     CALL_readdir,     0,           0 },
    { 90,     CALL_mmap,        6,           0 },
    { 95,     CALL_fchown32,    0,           ID(1) | ID(2) },
    { 102,    CALL_socketcall,  0,           0 },
    { 117,    CALL_ipc,         0,           0 },
    { 138,    CALL_setfsuid32,  0,           ID(0) },
    { 139,    CALL_setfsgid32,  0,           ID(0) },
    { 164,    CALL_setresuid32, 0,           ID(0) | ID(1) | ID(2) },
    { 170,    CALL_setresgid32, 0,           ID(0) | ID(1) | ID(2) },
    { 182,    CALL_chown32,     0,           ID(1) | ID(2) },
};

/* The offsets at which EABI has a word of padding that the old ABI lacks. An offset of 0 is an unused entry. */
static const struct {
    const char *type;
    unsigned padding[2];
} repacked[] = {
    { "struct stat64",      { 44, 60 } },
    { "struct flock64",     { 4, 28 } },
    { "struct epoll_event", { 4 } },
};
/* clang-format on */

unsigned old_arm_offset(const struct guest_struct *layout, unsigned offset)
{
    const char *type = layout->types[ABI_ARM];
    unsigned removed = 0;

    for (size_t i = 0; type && i < COUNT(repacked); i++) {
        if (strcmp(type, repacked[i].type) != 0)
            continue;
        for (size_t j = 0; j < COUNT(repacked[i].padding); j++)
            removed += repacked[i].padding[j] != 0 && repacked[i].padding[j] < offset ? WORD_SIZE : 0;
    }
    return offset - removed;
}

/* Gives the number of the call that serves an old one, and rewrites the arguments as that call takes them. */
static int translate(const struct thread *thread, const struct old_call *old, struct call_number *number,
                     uint32_t *arguments)
{
    /* A call that EABI has dropped is looked up by its number on 32-bit PowerPC, which still has it. */
    const int32_t *numbers = syscall_numbers[old->name].numbers;
    number->abi = numbers[ABI_ARM] == SYSCALL_NO_NUMBER ? ABI_PPC : ABI_ARM;
    number->number = numbers[number->abi];

    uint64_t block = arguments[0];
    for (uint64_t i = 0; i < old->block_words; i++) {
        uint64_t word;
        if (guest_read_word(thread, block + i * WORD_SIZE, &word) < 0)
            return -EFAULT;
        arguments[i] = word;
    }
    for (unsigned i = 0; i < OLD_ARM_MAX_ARGUMENTS; i++) {
        if (bit(old->short_ids, i))
            arguments[i] = (uint16_t)arguments[i] == NO_SHORT_ID ? UINT32_MAX : (uint16_t)arguments[i];
    }
    return 0;
}

int old_arm_decode(const struct thread *thread, const struct engine_stop *stop, struct call_number *number,
                   struct old_arm_call *call)
{
    if (number->abi != ABI_ARM)
        return 0;

    /* Thumb's swi has no room for the number, so it is in r7 in both ABIs, and only the ELF header tells them apart. */
    bool is_thumb = stop->insn->size == THUMB_SVC_SIZE;
    if (is_thumb ? !posix_process(thread->process)->start.program->has_old_arm_abi
                 : (stop->argument & ~NUMBER_MASK) != NUMBER_BASE)
        return 0;

    unsigned first_register = 0;
    number->number = (is_thumb ? number->number : stop->argument) & NUMBER_MASK;
    if (number->number == INDIRECT_CALL)
        number->number = thread_register(thread, first_register++) & NUMBER_MASK;

    call->is_old = true;
    for (unsigned i = 0; i < OLD_ARM_MAX_ARGUMENTS; i++)
        call->arguments[i] = thread_register(thread, first_register + i);
    for (const struct old_call *old = old_calls; old < old_calls + COUNT(old_calls); old++)
        if (old->number == number->number)
            return translate(thread, old, number, call->arguments);
    return 0;
}
