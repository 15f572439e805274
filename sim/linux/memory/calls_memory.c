/* System calls that change the address space. */
#include <sys/mman.h>
#include <sys/personality.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/perf/event_file.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/memory/space.h"
#include "sim/posix/memory/limits.h"
#include "sim/posix/memory/mapping.h"

enum {
    MMAP2_OFFSET_UNIT = 4096,
    PROT_SEMAPHORE = 8, /* Linux's PROT_SEM, which mprotect accepts and ignores. */
};

static unsigned access_of(const struct process *process, int64_t protection)
{
    if ((protection & PROT_READ) && (linux_process(process)->personality & READ_IMPLIES_EXEC))
        protection |= PROT_EXEC;
    return space_access(process->space, (protection & PROT_READ ? MEMORY_READ : 0) |
                                            (protection & PROT_WRITE ? MEMORY_WRITE : 0) |
                                            (protection & PROT_EXEC ? MEMORY_EXECUTE : 0));
}

/* brk reports failure by returning the old end. */
static int64_t sys_brk(struct thread *thread, const struct argument *arg)
{
    return mapping_set_break(thread, arg[0].value, access_of(thread->process, PROT_READ | PROT_WRITE));
}

static int64_t map(struct thread *thread, const struct argument *arg, uint64_t offset)
{
    uint64_t length = arg[1].value;
    int64_t flags = arg[3].value;
    struct mapping mapping = {
        .address = arg[0].value,
        .size = length,
        .access = access_of(thread->process, arg[2].value),
        .is_shared = flags & MAP_SHARED,
        .offset = flags & MAP_ANONYMOUS ? 0 : offset,
    };

    int error = flags & MAP_ANONYMOUS ? 0 : mapping_find_file(thread, arg[4].value, &mapping.file);
    if (error == -ENODEV)
        error = perf_prepare_mapping(thread, &mapping);
    if (error < 0)
        return error;
    if (length == 0 || !is_page_aligned(offset) || !(flags & (MAP_SHARED | MAP_PRIVATE)))
        return -EINVAL;
    /* MAP_SYNC needs persistent memory. Only MAP_SHARED_VALIDATE refuses a flag that it cannot honour. */
    if ((flags & MAP_TYPE) == MAP_SHARED_VALIDATE && (flags & MAP_SYNC))
        return -EOPNOTSUPP;
    /* The guest's machine has no huge pages to give. */
    return flags & MAP_HUGETLB ? -ENOMEM : mapping_create(thread, mapping, (int)flags);
}

static int64_t sys_mmap(struct thread *thread, const struct argument *arg)
{
    return map(thread, arg, arg[5].value);
}

static int64_t sys_mmap2(struct thread *thread, const struct argument *arg)
{
    return map(thread, arg, (uint64_t)arg[5].value * MMAP2_OFFSET_UNIT);
}

static int64_t sys_munmap(struct thread *thread, const struct argument *arg)
{
    return mapping_remove(thread, arg[0].value, arg[1].value);
}

static int64_t sys_mprotect(struct thread *thread, const struct argument *arg)
{
    struct address_space *space = thread->process->space;
    uint64_t start = arg[0].value, end = start + whole_pages(arg[1].value);
    int64_t protection = arg[2].value;
    if (protection & ~(PROT_READ | PROT_WRITE | PROT_EXEC | PROT_SEMAPHORE | PROT_GROWSDOWN))
        return -EINVAL;

    int error = mapping_check_range(thread, arg[0].value, arg[1].value);
    if (error < 0 || start == end)
        return error;
    /* PROT_GROWSDOWN extends the change to the bottom of the stack, which is the only mapping that takes it. */
    if (protection & PROT_GROWSDOWN) {
        if (start < space->stack_bottom)
            return -EINVAL;
        start = space->stack_bottom;
    }
    if (!memory_may_add_mapping(thread->process))
        return -ENOMEM;
    return mapping_protect(thread, start, end - start, access_of(thread->process, protection));
}

struct remapping {
    uint64_t from, old_size, to, new_size;
    int64_t flags;
};

/* Makes mremap's checks: of the arguments, of the old range, of the destination, and then of the limits on memory. */
static int check_remapping(const struct thread *thread, const struct remapping *r)
{
    bool may_move = r->flags & MREMAP_MAYMOVE, keeps_old = r->flags & MREMAP_DONTUNMAP;
    if (!is_page_aligned(r->from) || r->old_size == 0 || r->new_size == 0 ||
        (r->flags & ~(MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP)) || (r->flags != 0 && !may_move) ||
        (keeps_old && r->new_size != r->old_size))
        return -EINVAL;

    const struct memory_region *region = memory_region_at(memory_of(thread), r->from);
    if (!region || !space_is_user_range(thread->process->space, r->from, r->old_size) ||
        r->from + MIN(r->old_size, r->new_size) > region->end)
        return -EFAULT;

    bool overlaps = r->to < r->from + r->old_size && r->from < r->to + r->new_size;
    if ((r->flags & MREMAP_FIXED) &&
        (!is_page_aligned(r->to) || !space_is_user_range(thread->process->space, r->to, r->new_size) || overlaps))
        return -EINVAL;
    if (keeps_old && region->is_backed)
        return -EINVAL;
    if ((r->flags & MREMAP_FIXED) && !memory_may_add_mapping(thread->process))
        return -ENOMEM;

    uint64_t growth = keeps_old ? r->new_size : r->new_size - MIN(r->old_size, r->new_size);
    bool is_data = memory_region_is_data(region);
    bool is_allowed = space_is_user_range(thread->process->space, 0, r->new_size) &&
                      memory_may_grow(thread->process, growth, is_data) &&
                      (!is_data || memory_may_commit(thread->process, growth));
    return growth == 0 || is_allowed ? 0 : -ENOMEM;
}

/* Sets r->to and frees the range there: the fixed address, or the old one if there is room to grow, or else any. */
static int choose_destination(struct thread *thread, struct remapping *r)
{
    struct address_space *space = thread->process->space;
    uint64_t growth = r->new_size - r->old_size;

    if (r->flags & MREMAP_FIXED)
        return r->to < SPACE_LOWEST_ADDRESS ? -EPERM : space_unmap(space, r->to, r->new_size);
    r->to = r->from;
    if (!(r->flags & MREMAP_DONTUNMAP) && space_is_user_range(thread->process->space, r->from, r->new_size) &&
        (growth == 0 || memory_is_free(space->memory, r->from + r->old_size, growth)))
        return 0;
    if ((r->flags & MREMAP_MAYMOVE) && space_find_room(space, 0, r->new_size, &r->to))
        return 0;
    return -ENOMEM;
}

static int64_t sys_mremap(struct thread *thread, const struct argument *arg)
{
    struct address_space *space = thread->process->space;
    struct remapping r = {
        .from = arg[0].value,
        .old_size = whole_pages(arg[1].value),
        .new_size = whole_pages(arg[2].value),
        .flags = arg[3].value,
        .to = arg[4].value,
    };

    int error = check_remapping(thread, &r);
    if (error < 0)
        return error;

    /* With MREMAP_DONTUNMAP, the old range stays mapped, with fresh zeros. */
    struct mapping left_behind = { .address = r.from,
                                   .size = r.old_size,
                                   .access = memory_region_at(space->memory, r.from)->access };
    if (r.new_size < r.old_size) {
        error = space_unmap(space, r.from + r.new_size, r.old_size - r.new_size);
        r.old_size = r.new_size;
    }
    if (error == 0)
        error = choose_destination(thread, &r);
    if (error == 0)
        error = space_move(space, r.from, r.old_size, r.to, r.new_size);
    if (error == 0 && (r.flags & MREMAP_DONTUNMAP))
        error = mapping_install(thread->process, &left_behind);
    return error < 0 ? error : (int64_t)r.to;
}

/* Whether the range is all private anonymous memory. */
static bool is_private_anonymous(const struct address_space *space, uint64_t start, uint64_t end)
{
    MEMORY_FOR_EACH_REGION_IN (region, space->memory, start, end)
        if (region->is_backed)
            return false;
    return true;
}

static int64_t sys_madvise(struct thread *thread, const struct argument *arg)
{
    struct address_space *space = thread->process->space;
    uint64_t start = arg[0].value, size = whole_pages(arg[1].value), end = start + size;
    int error = mapping_check_range(thread, arg[0].value, arg[1].value);
    if (error < 0 || size == 0)
        return error;

    switch (arg[2].value) {
    case MADV_DONTNEED:
    case MADV_DONTNEED_LOCKED:
        return space_discard(space, start, end);
    case MADV_REMOVE:
        if (is_private_anonymous(space, start, end))
            return -EINVAL;
        space_forget_code(space, start, end);
        space_forget_pages(space, start, end);
        return memory_punch_hole(space->memory, start, size) ? 0 : -errno;
    case MADV_FREE: /* The pages keep their contents, since the host would drop them at unrepeatable times. */
        return is_private_anonymous(space, start, end) ? 0 : -EINVAL;
    case MADV_POPULATE_READ:
        return memory_allows(space->memory, start, size, MEMORY_READ) ? 0 : -EINVAL;
    case MADV_POPULATE_WRITE:
        return memory_allows(space->memory, start, size, MEMORY_WRITE) ? 0 : -EINVAL;
    case MADV_DONTFORK:
        areas_add(&space->not_forked, (struct area){ .start = start, .end = end });
        return 0;
    case MADV_DOFORK:
        areas_remove(&space->not_forked, start, end);
        return 0;
    case MADV_WIPEONFORK:
        if (!is_private_anonymous(space, start, end))
            return -EINVAL;
        areas_add(&space->wiped_on_fork, (struct area){ .start = start, .end = end });
        return 0;
    case MADV_KEEPONFORK:
        areas_remove(&space->wiped_on_fork, start, end);
        return 0;
    case MADV_NORMAL:
    case MADV_RANDOM:
    case MADV_SEQUENTIAL:
    case MADV_WILLNEED:
    case MADV_MERGEABLE:
    case MADV_UNMERGEABLE:
    case MADV_HUGEPAGE:
    case MADV_NOHUGEPAGE:
    case MADV_DONTDUMP:
    case MADV_DODUMP:
    case MADV_COLD:
    case MADV_PAGEOUT:
        return 0;
    default:
        return -EINVAL;
    }
}

static int64_t sys_msync(struct thread *thread, const struct argument *arg)
{
    int error = mapping_check_range(thread, arg[0].value, arg[1].value);
    if (error < 0)
        return error;
    return memory_sync(memory_of(thread), arg[0].value, whole_pages(arg[1].value), (int)arg[2].value) ? 0 : -errno;
}

/* Every page is said to be in memory. */
static int64_t sys_mincore(struct thread *thread, const struct argument *arg)
{
    int error = mapping_check_range(thread, arg[0].value, arg[1].value);
    if (error < 0)
        return error;

    uint64_t count = whole_pages(arg[1].value) / MEMORY_PAGE_SIZE;
    uint8_t *vector = memory_host(memory_of(thread), arg[2].value, count, MEMORY_WRITE);
    if (!vector)
        return -EFAULT;
    for (uint64_t page = 0; page < count; page++)
        vector[page] = 1;
    return 0;
}

/* Nothing is ever paged out. */
static int64_t sys_mlock(struct thread *thread, const struct argument *arg)
{
    if (arg[2].value & ~MLOCK_ONFAULT)
        return -EINVAL;
    return memory_allows(memory_of(thread), arg[0].value, arg[1].value, 0) ? 0 : -ENOMEM;
}

/* The processors have no protection keys, so only a key of -1, which means none, is valid. */
static int64_t sys_pkey_mprotect(struct thread *thread, const struct argument *arg)
{
    return arg[3].value == -1 ? sys_mprotect(thread, arg) : -EINVAL;
}

/* clang-format off */
static const struct guest_flag protection_rows[] = {
    FLAG(PROT_READ,  EVERYWHERE(1)),
    FLAG(PROT_WRITE, EVERYWHERE(2)),
    FLAG(PROT_EXEC,  EVERYWHERE(4)),
};
static const struct guest_flags protections = { "linux/mman.h", ROWS(protection_rows) };

static const struct guest_flag mapping_rows[] = {
    FLAG(MAP_SHARED,          EVERYWHERE(0x1)),
    FLAG(MAP_PRIVATE,         EVERYWHERE(0x2)),
    FLAG(MAP_FIXED,           EVERYWHERE(0x10)),
    FLAG(MAP_ANONYMOUS,       EVERYWHERE(0x20)),
    FLAG(MAP_GROWSDOWN,       EVERYWHERE(0x100)),
    FLAG(MAP_DENYWRITE,       EVERYWHERE(0x800)),
    FLAG(MAP_LOCKED,          BY_FAMILY(0x2000, 0x80)),
    FLAG(MAP_NORESERVE,       BY_FAMILY(0x4000, 0x40)),
    FLAG(MAP_POPULATE,        EVERYWHERE(0x8000)),
    FLAG(MAP_STACK,           EVERYWHERE(0x20000)),
    FLAG(MAP_HUGETLB,         EVERYWHERE(0x40000)),
    FLAG(MAP_SYNC,            EVERYWHERE(0x80000)),
    FLAG(MAP_FIXED_NOREPLACE, EVERYWHERE(0x100000)),
};
static const struct guest_flags mapping_flags = { "linux/mman.h", ROWS(mapping_rows) };

static const struct syscall rows[] = {
    SYSCALL(brk,        sys_brk,      POINTER(addr)),
    SYSCALL(mmap,       sys_mmap,     POINTER(addr), SIZE(length), FLAGS(prot, protections),
                                      FLAGS(flags, mapping_flags), INT(fd), SIZE(offset)),
    SYSCALL(mmap2,      sys_mmap2,    POINTER(addr), SIZE(length), FLAGS(prot, protections),
                                      FLAGS(flags, mapping_flags), INT(fd), SIZE(pgoffset)),
    SYSCALL(munmap,     sys_munmap,   POINTER(addr), SIZE(length)),
    SYSCALL(mprotect,   sys_mprotect, POINTER(addr), SIZE(len), HEX(prot)),
    SYSCALL(mremap,     sys_mremap,   POINTER(old_address), SIZE(old_size), SIZE(new_size), HEX(flags),
                                      POINTER(new_address)),
    SYSCALL(madvise,    sys_madvise,  POINTER(addr), SIZE(length), INT(advice)),
    SYSCALL(msync,      sys_msync,    POINTER(addr), SIZE(length), HEX(flags)),
    SYSCALL(mincore,    sys_mincore,  POINTER(addr), SIZE(length), POINTER(vec)),
    SYSCALL(mlock,      sys_mlock,    POINTER(addr), SIZE(len), IMPLIED(flags, 0)),
    SYSCALL(mlock2,     sys_mlock,    POINTER(addr), SIZE(len), HEX(flags)),
    SYSCALL(munlock,    sys_mlock,    POINTER(addr), SIZE(len), IMPLIED(flags, 0)),
    SYSCALL(mlockall,   sys_succeed,  HEX(flags)),
    SYSCALL(munlockall, sys_succeed,  VOID),

    /* As on a machine with no protection keys and no NUMA. */
    SYSCALL(pkey_mprotect, sys_pkey_mprotect, POINTER(addr), SIZE(len), HEX(prot), INT(pkey)),
    SYSCALL(pkey_alloc,    sys_absent,        HEX(flags), HEX(access_rights)),
    SYSCALL(pkey_free,     sys_absent,        INT(pkey)),
    SYSCALL(get_mempolicy, sys_absent,        POINTER(mode), POINTER(nodemask), SIZE(maxnode), POINTER(addr),
                                              HEX(flags)),
    SYSCALL(set_mempolicy, sys_absent,        INT(mode), POINTER(nodemask), SIZE(maxnode)),
    SYSCALL(mbind,         sys_absent,        POINTER(addr), SIZE(len), INT(mode), POINTER(nodemask), SIZE(maxnode),
                                              HEX(flags)),
};
/* clang-format on */

const struct syscall_table memory_calls = { ROWS(rows) };
