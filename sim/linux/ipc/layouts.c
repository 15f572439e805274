/* Where each member lies in each ABI. */
#include "sim/linux/ipc/layouts.h"

#include "sim/os/abi/marshal.h"
#include "sim/posix/ipc/objects.h"

/* clang-format off */
/* `name` is the member that holds a struct ipc64_perm. */
#define PERMISSIONS(name) \
    FIELD_NAMED(name ".key",  struct ipc_perm, __key, AT(0, 4)), \
    FIELD_NAMED(name ".uid",  struct ipc_perm, uid,   AT(4, 4)), \
    FIELD_NAMED(name ".gid",  struct ipc_perm, gid,   AT(8, 4)), \
    FIELD_NAMED(name ".cuid", struct ipc_perm, cuid,  AT(12, 4)), \
    FIELD_NAMED(name ".cgid", struct ipc_perm, cgid,  AT(16, 4)), \
    FIELD_NAMED(name ".mode", struct ipc_perm, mode,  {20, 2}, {20, 4}, {20, 4}, {20, 4}), \
    FIELD_NAMED(name ".seq",  struct ipc_perm, __seq, {24, 2}, {24, 2}, {24, 4}, {24, 4})

/* A time, by its offset in each ABI. A 32-bit one has its upper half as another member, which PowerPC puts first. */
#define TIME(type, member, arm, aarch64, ppc, ppc64) \
    FIELD(type, member, {arm, 4}, {aarch64, 8}, {ppc, 4}, {ppc64, 8}), \
    { #member "_high", offsetof(type, member) + (HOST_IS_BIG_ENDIAN ? 0 : 4), 4, false, \
      { {(arm) + 4, 4}, {0, 0}, {(ppc) - 4, 4}, {0, 0} } }

static const struct guest_field semaphore_fields[] = {
    /* {offset, bytes} on             arm      aarch64  ppc      ppc64 */
    PERMISSIONS("sem_perm"),
    TIME(struct semid_ds,  sem_otime, 36,      48,      52,      48),
    TIME(struct semid_ds,  sem_ctime, 44,      56,      60,      56),
    FIELD(struct semid_ds, sem_nsems, {52, 4}, {64, 8}, {64, 4}, {64, 8}),
};

static const struct guest_field message_fields[] = {
    /* {offset, bytes} on                                    arm      aarch64   ppc      ppc64 */
    PERMISSIONS("msg_perm"),
    TIME(struct msqid_ds,  msg_stime,                        36,      48,       52,      48),
    TIME(struct msqid_ds,  msg_rtime,                        44,      56,       60,      56),
    TIME(struct msqid_ds,  msg_ctime,                        52,      64,       68,      64),
    FIELD_NAMED("msg_cbytes", struct msqid_ds, __msg_cbytes, {60, 4}, {72, 8},  {72, 4}, {72, 8}),
    FIELD(struct msqid_ds, msg_qnum,                         {64, 4}, {80, 8},  {76, 4}, {80, 8}),
    FIELD(struct msqid_ds, msg_qbytes,                       {68, 4}, {88, 8},  {80, 4}, {88, 8}),
    FIELD(struct msqid_ds, msg_lspid,                        {72, 4}, {96, 4},  {84, 4}, {96, 4}),
    FIELD(struct msqid_ds, msg_lrpid,                        {76, 4}, {100, 4}, {88, 4}, {100, 4}),
};

static const struct guest_field memory_fields[] = {
    /* {offset, bytes} on              arm      aarch64  ppc      ppc64 */
    PERMISSIONS("shm_perm"),
    FIELD(struct shmid_ds, shm_segsz,  {36, 4}, {48, 8}, {76, 4}, {72, 8}),
    TIME(struct shmid_ds,  shm_atime,  40,      56,      52,      48),
    TIME(struct shmid_ds,  shm_dtime,  48,      64,      60,      56),
    TIME(struct shmid_ds,  shm_ctime,  56,      72,      68,      64),
    FIELD(struct shmid_ds, shm_cpid,   {64, 4}, {80, 4}, {80, 4}, {80, 4}),
    FIELD(struct shmid_ds, shm_lpid,   {68, 4}, {84, 4}, {84, 4}, {84, 4}),
    FIELD(struct shmid_ds, shm_nattch, {72, 4}, {88, 8}, {88, 4}, {88, 8}),
};

const struct guest_struct ipc_status_layouts[IPC_KIND_COUNT] = {
    [IPC_KIND_SEMAPHORES] = { "linux/sem.h", { EVERYWHERE("struct semid64_ds") }, { 64, 88, 80, 88 },
                              ROWS(semaphore_fields) },
    [IPC_KIND_MESSAGES]   = { "linux/msg.h", { EVERYWHERE("struct msqid64_ds") }, { 88, 120, 104, 120 },
                              ROWS(message_fields) },
    [IPC_KIND_MEMORY]     = { "linux/shm.h", { EVERYWHERE("struct shmid64_ds") }, { 84, 112, 104, 112 },
                              ROWS(memory_fields) },
};

static const struct guest_field semaphore_limit_fields[] = {
    FIELD(struct seminfo, semmap, AT(0, 4)),
    FIELD(struct seminfo, semmni, AT(4, 4)),
    FIELD(struct seminfo, semmns, AT(8, 4)),
    FIELD(struct seminfo, semmnu, AT(12, 4)),
    FIELD(struct seminfo, semmsl, AT(16, 4)),
    FIELD(struct seminfo, semopm, AT(20, 4)),
    FIELD(struct seminfo, semume, AT(24, 4)),
    FIELD(struct seminfo, semusz, AT(28, 4)),
    FIELD(struct seminfo, semvmx, AT(32, 4)),
    FIELD(struct seminfo, semaem, AT(36, 4)),
};

static const struct guest_field message_limit_fields[] = {
    FIELD(struct msginfo, msgpool, AT(0, 4)),
    FIELD(struct msginfo, msgmap,  AT(4, 4)),
    FIELD(struct msginfo, msgmax,  AT(8, 4)),
    FIELD(struct msginfo, msgmnb,  AT(12, 4)),
    FIELD(struct msginfo, msgmni,  AT(16, 4)),
    FIELD(struct msginfo, msgssz,  AT(20, 4)),
    FIELD(struct msginfo, msgtql,  AT(24, 4)),
    FIELD(struct msginfo, msgseg,  AT(28, 2)),
};

static const struct guest_field memory_limit_fields[] = {
    FIELD(struct shminfo, shmmax, WORD(0)),
    FIELD(struct shminfo, shmmin, WORD(1)),
    FIELD(struct shminfo, shmmni, WORD(2)),
    FIELD(struct shminfo, shmseg, WORD(3)),
    FIELD(struct shminfo, shmall, WORD(4)),
};

const struct guest_struct ipc_limit_layouts[IPC_KIND_COUNT] = {
    [IPC_KIND_SEMAPHORES] = { "linux/sem.h", { EVERYWHERE("struct seminfo") }, { EVERYWHERE(40) },
                              ROWS(semaphore_limit_fields) },
    [IPC_KIND_MESSAGES]   = { "linux/msg.h", { EVERYWHERE("struct msginfo") }, { EVERYWHERE(32) },
                              ROWS(message_limit_fields) },
    [IPC_KIND_MEMORY]     = { "linux/shm.h", { EVERYWHERE("struct shminfo64") }, { BY_WORD_SIZE(36, 72) },
                              ROWS(memory_limit_fields) },
};

static const struct guest_field memory_use_fields[] = {
    FIELD(struct shm_info, used_ids, AT(0, 4)),
    FIELD(struct shm_info, shm_tot,  WORD(1)),
    FIELD(struct shm_info, shm_rss,  WORD(2)),
};
const struct guest_struct ipc_memory_use_layout = {
    "linux/shm.h", { EVERYWHERE("struct shm_info") }, { BY_WORD_SIZE(24, 48) }, ROWS(memory_use_fields),
};
/* clang-format on */
