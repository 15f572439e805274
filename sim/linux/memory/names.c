/* Checks a name as Linux does, and puts it in the flags of each mapping in a range. */
#include "sim/linux/memory/names.h"

#include <sys/prctl.h>

#include "sim/os/abi/marshal.h"
#include "sim/os/pages/vma.h"
#include "sim/os/pages/vma_names.h"
#include "sim/posix/memory/mapping.h"

/* Gives the flags that stand for the name at an address, which may be null, or an error. */
static int read_name(struct thread *thread, uint64_t address)
{
    char name[VMA_NAME_SIZE];
    if (address == 0)
        return 0;

    int length = guest_read_string(thread, address, name, sizeof name);
    if (length < 0)
        return length == -EFAULT ? -EFAULT : -EINVAL;
    for (int i = 0; i < length; i++)
        if (name[i] < ' ' || name[i] > '~' || strchr("[]\\$`", name[i]))
            return -EINVAL;

    unsigned flags = vma_names_enter(thread->process->space, name);
    return flags ? (int)flags : -ENOMEM;
}

int64_t prctl_set_vma(struct thread *thread, const struct argument *arg)
{
    struct address_space *space = thread->process->space;
    uint64_t start = arg[2].raw, length = arg[3].raw, end = start + whole_pages(space, length);
    int name = arg[1].raw == PR_SET_VMA_ANON_NAME ? read_name(thread, arg[4].raw) : -EINVAL;

    if (name < 0)
        return name;
    if (!mapping_is_valid_range(space, start, length))
        return -EINVAL;
    VMA_FOR_EACH_IN (vma, space, start, MIN(end, space->user_top)) {
        if (vma.file)
            return -EBADF;
        if (mapping_change_flags(thread->process, vma.start, vma.end, VM_NAME, name) < 0)
            return -EAGAIN;
    }
    return length == 0 ? 0 : mapping_check_range(thread, start, length);
}
