/* A heading and then a line for each object, in the columns that Linux has. */
#include "sim/linux/procfs/ipc.h"

#include <inttypes.h>

#include "sim/posix/ipc/semaphores.h"
#include "sim/posix/ipc/shared_memory.h"

static void print_identity(FILE *out, const struct ipc_object *object)
{
    fprintf(out, "%10d %10d  %4o ", object->status.permissions.__key, object->id, object->status.permissions.mode);
}

static void print_owners(FILE *out, const struct ipc_perm *permissions)
{
    fprintf(out, " %5u %5u %5u %5u", permissions->uid, permissions->gid, permissions->cuid, permissions->cgid);
}

void procfs_print_semaphore_sets(FILE *out, const struct subject *subject)
{
    fprintf(out, "%10s %10s %5s %10s %5s %5s %5s %5s %10s %10s\n", "key", "semid", "perms", "nsems", "uid", "gid",
            "cuid", "cgid", "otime", "ctime");
    ARRAY_FOR_EACH (object, &ipc_table_of(kernel_of(subject->reader), IPC_KIND_SEMAPHORES)->slots) {
        if (!*object)
            continue;
        const struct semid_ds *status = &(*object)->status.semaphores;
        print_identity(out, *object);
        fprintf(out, "%10lu", status->sem_nsems);
        print_owners(out, &status->sem_perm);
        fprintf(out, " %10ld %10ld\n", status->sem_otime, status->sem_ctime);
    }
}

void procfs_print_message_queues(FILE *out, const struct subject *subject)
{
    fprintf(out, "%10s %10s %5s  %10s %10s %5s %5s %5s %5s %5s %5s %10s %10s %10s\n", "key", "msqid", "perms", "cbytes",
            "qnum", "lspid", "lrpid", "uid", "gid", "cuid", "cgid", "stime", "rtime", "ctime");
    ARRAY_FOR_EACH (object, &ipc_table_of(kernel_of(subject->reader), IPC_KIND_MESSAGES)->slots) {
        if (!*object)
            continue;
        const struct msqid_ds *status = &(*object)->status.messages;
        print_identity(out, *object);
        fprintf(out, " %10lu %10lu %5d %5d", status->__msg_cbytes, status->msg_qnum, status->msg_lspid,
                status->msg_lrpid);
        print_owners(out, &status->msg_perm);
        fprintf(out, " %10ld %10ld %10ld\n", status->msg_stime, status->msg_rtime, status->msg_ctime);
    }
}

void procfs_print_segments(FILE *out, const struct subject *subject)
{
    struct kernel *kernel = kernel_of(subject->reader);
    int width = word_size_of(subject->reader) == 8 ? 21 : 10; /* Of a size. */

    fprintf(out, "%10s %10s %5s %*s %5s %5s %6s %5s %5s %5s %5s %10s %10s %10s %*s %*s\n", "key", "shmid", "perms",
            width, "size", "cpid", "lpid", "nattch", "uid", "gid", "cuid", "cgid", "atime", "dtime", "ctime", width,
            "rss", width, "swap");
    shared_memory_sweep(kernel);
    ARRAY_FOR_EACH (object, &ipc_table_of(kernel, IPC_KIND_MEMORY)->slots) {
        if (!*object)
            continue;
        const struct shmid_ds *status = &ipc_status(kernel, *object)->memory;
        print_identity(out, *object);
        fprintf(out, "%*zu %5d %5d %6lu", width, status->shm_segsz, status->shm_cpid, status->shm_lpid,
                status->shm_nattch);
        print_owners(out, &status->shm_perm);
        fprintf(out, " %10ld %10ld %10ld %*" PRIu64 " %*d\n", status->shm_atime, status->shm_dtime, status->shm_ctime,
                width, align_up(status->shm_segsz, kernel_page_size(kernel)), width, 0);
    }
}

void procfs_print_semaphore_limits(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\t%d\t%d\t%d\n", SEMAPHORE_MAX_PER_SET, SEMAPHORE_MAX_IN_ALL, SEMAPHORE_MAX_OPERATIONS,
            SEMAPHORE_MAX_SETS);
}

void procfs_print_shared_memory_limit(FILE *out, const struct subject *subject)
{
    fprintf(out, "%" PRIu64 "\n", shared_memory_limit(subject->reader));
}
