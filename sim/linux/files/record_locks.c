/* Linux's numbers and structures for record locks. */
#include "sim/linux/files/record_locks.h"

#include "sim/os/abi/marshal.h"
#include "sim/posix/fs/locks.h"

/* Linux's commands for a struct flock and for a struct flock64, which a 64-bit host's headers do not tell apart. */
enum {
    GUEST_F_GETLK = 5,
    GUEST_F_SETLK = 6,
    GUEST_F_SETLKW = 7,
    GUEST_F_GETLK64 = 12,
    GUEST_F_SETLK64 = 13,
    GUEST_F_SETLKW64 = 14,
};

/* clang-format off */
static const struct guest_field flock_fields[] = {
    /* {offset, bytes} on         arm      aarch64  ppc      ppc64 */
    FIELD(struct flock, l_type,   AT(0, 2)),
    FIELD(struct flock, l_whence, AT(2, 2)),
    FIELD(struct flock, l_start,  WORD(1)),
    FIELD(struct flock, l_len,    WORD(2)),
    FIELD(struct flock, l_pid,    {12, 4}, {24, 4}, {12, 4}, {24, 4}),
};
const struct guest_struct flock_layout = {
    "asm/fcntl.h", { EVERYWHERE("struct flock") }, { BY_WORD_SIZE(16, 32) }, ROWS(flock_fields),
};

static const struct guest_field flock64_fields[] = {
    FIELD(struct flock, l_type,   AT(0, 2)),
    FIELD(struct flock, l_whence, AT(2, 2)),
    FIELD(struct flock, l_start,  AT(8, 8)),
    FIELD(struct flock, l_len,    AT(16, 8)),
    FIELD(struct flock, l_pid,    AT(24, 4)),
};
const struct guest_struct flock64_layout = {
    "asm/fcntl.h", { EVERYWHERE("struct flock64") }, { EVERYWHERE(32) }, ROWS(flock64_fields),
};

static const struct lock_command {
    int guest;
    int action; /* F_GETLK, F_SETLK or F_SETLKW. */
    bool is_of_description; /* The lock belongs to the open file description, and not to the process. */
    const struct guest_struct *layout;
} commands[] = {
    { GUEST_F_GETLK,    F_GETLK,  false, &flock_layout },
    { GUEST_F_SETLK,    F_SETLK,  false, &flock_layout },
    { GUEST_F_SETLKW,   F_SETLKW, false, &flock_layout },
    { GUEST_F_GETLK64,  F_GETLK,  false, &flock64_layout },
    { GUEST_F_SETLK64,  F_SETLK,  false, &flock64_layout },
    { GUEST_F_SETLKW64, F_SETLKW, false, &flock64_layout },
    { F_OFD_GETLK,      F_GETLK,  true,  &flock64_layout },
    { F_OFD_SETLK,      F_SETLK,  true,  &flock64_layout },
    { F_OFD_SETLKW,     F_SETLKW, true,  &flock64_layout },
};
/* clang-format on */

static int perform(struct thread *thread, struct file *file, const struct lock_command *command, uint64_t address)
{
    struct flock lock = { 0 };
    int error = guest_read_struct(thread, address, command->layout, &lock);

    if (error == 0)
        error = locks_control(thread, file, command->action, command->is_of_description, &lock);
    return error == 0 && command->action == F_GETLK ? guest_write_struct(thread, address, command->layout, &lock)
                                                    : error;
}

int record_locks_control(struct thread *thread, struct file *file, int command, uint64_t address)
{
    /* Only a file that has a host descriptor can be locked. */
    for (size_t i = 0; i < COUNT(commands) && file_host_fd(file) >= 0; i++)
        if (commands[i].guest == command)
            return perform(thread, file, &commands[i], address);
    return -EINVAL;
}
