/* Semaphores, message queues, and what they share with shared memory. */
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>

#include "common.h"

union semun {
    int val;
    void *pointer;
};

static int operate(int set, int number, int change, int flags)
{
    return semop(set, &(struct sembuf){ number, change, flags }, 1);
}

static void check_semaphore_values(int set)
{
    unsigned short values[3] = { 1, 2, 32767 };
    struct semid_ds status;
    struct seminfo info;

    CHECK(semctl(set, 0, IPC_STAT, (union semun){ .pointer = &status }) == 0);
    CHECK(status.sem_nsems == 3 && status.sem_otime == 0 && labs(status.sem_ctime - time(NULL)) < 60);
    CHECK(status.sem_perm.uid == geteuid() && status.sem_perm.mode == 0600);
    CHECK(semctl(set, 0, SETALL, (union semun){ .pointer = values }) == 0);
    CHECK(semctl(set, 0, SETVAL, (union semun){ .val = 258 }) == 0 && semctl(set, 0, GETVAL) == 258);
    CHECK(semctl(set, 0, GETALL, (union semun){ .pointer = values }) == 0 && values[0] == 258 && values[2] == 32767);
    CHECK(semctl(set, 1, GETPID) == getpid());
    CHECK_FAILS(semctl(set, 0, SETVAL, (union semun){ .val = 32768 }), ERANGE);
    CHECK_FAILS(semctl(set, 3, GETVAL), EINVAL);
    CHECK_FAILS(operate(set, 2, 1, 0), ERANGE);
    CHECK_FAILS(operate(set, 3, 1, 0), EFBIG);

    /* The second operation fails, so the first is not done either. */
    CHECK_FAILS(semop(set, (struct sembuf[]){ { 0, -1, 0 }, { 1, -3, IPC_NOWAIT } }, 2), EAGAIN);
    CHECK(semctl(set, 0, GETVAL) == 258);
    CHECK_FAILS(semtimedop(set, &(struct sembuf){ 1, -3, 0 }, 1, &(struct timespec){ 0, 1000000 }), EAGAIN);

    int found = 0, last = semctl(0, 0, SEM_INFO, (union semun){ .pointer = &info });
    CHECK(info.semusz >= 1 && info.semaem >= 3 && info.semvmx == 32767);
    for (int index = 0; index <= last; index++)
        found += semctl(index, 0, SEM_STAT, (union semun){ .pointer = &status }) == set;
    CHECK(found == 1);
}

static void check_semaphore_waits(int set)
{
    CHECK(semctl(set, 0, SETALL, (union semun){ .pointer = (unsigned short[]){ 0, 1, 0 } }) == 0);

    /* A waiter gets the unit as it is posted, and one for zero sees a value that lasts only a moment. */
    pid_t taker = CHILD(CHECK(operate(set, 0, -1, 0) == 0)), watcher = CHILD(CHECK(operate(set, 1, 0, 0) == 0));
    while (semctl(set, 0, GETNCNT) != 1 || semctl(set, 1, GETZCNT) != 1)
        usleep(200);
    CHECK(operate(set, 0, 1, 0) == 0);
    CHECK_FAILS(operate(set, 0, -1, IPC_NOWAIT), EAGAIN);
    CHECK(operate(set, 1, -1, 0) == 0 && operate(set, 1, 1, 0) == 0);
    CHECK(end_of(taker) == 0 && end_of(watcher) == 0 && semctl(set, 0, GETPID) == taker);

    /* SEM_UNDO gives back what a killed process holds, but not what its child inherits. */
    pid_t holder = CHILD(operate(set, 1, -1, SEM_UNDO), end_of(CHILD()), operate(set, 2, -1, 0));
    while (semctl(set, 2, GETNCNT) != 1)
        usleep(200);
    CHECK(semctl(set, 1, GETVAL) == 0 && kill(holder, SIGKILL) == 0 && is_killed_by(holder, SIGKILL));
    CHECK(semctl(set, 1, GETVAL) == 1 && semctl(set, 2, GETNCNT) == 0);
    CHECK(end_of(CHILD(operate(set, 2, 5, SEM_UNDO), semctl(set, 2, SETVAL, (union semun){ .val = 7 }))) == 0);
    CHECK(semctl(set, 2, GETVAL) == 7);

    pid_t sender = interrupt_soon();
    CHECK_FAILS(operate(set, 0, -1, 0), EINTR);
    end_of(sender);

    pid_t bereft = CHILD(CHECK_FAILS(operate(set, 0, -1, 0), EIDRM));
    await_sleep(bereft);
    CHECK(semctl(set, 0, IPC_RMID) == 0 && end_of(bereft) == 0);
    CHECK_FAILS(operate(set, 0, 1, 0), EINVAL);
}

struct note {
    long type;
    char text[8];
};

static int post(int queue, long type, const char *text, int flags)
{
    struct note note = { type };
    strcpy(note.text, text);
    return msgsnd(queue, &note, strlen(text), flags);
}

static int receives(int queue, long type, int flags, const char *text)
{
    struct note note = { 0 };
    return msgrcv(queue, &note, sizeof note.text, type, flags) == (ssize_t)strlen(text) && !strcmp(note.text, text);
}

static void check_messages(int queue)
{
    struct msqid_ds status;
    struct note note;

    CHECK(!post(queue, 3, "a", 0) && !post(queue, 2, "bb", 0) && !post(queue, 1, "ccc", 0) && !post(queue, 1, "d", 0));
    CHECK_FAILS(post(queue, 0, "e", 0), EINVAL);
    CHECK(msgctl(queue, IPC_STAT, &status) == 0 && status.msg_qnum == 4 && status.__msg_cbytes == 7);
    CHECK(status.msg_lspid == getpid() && status.msg_rtime == 0 && labs(status.msg_stime - time(NULL)) < 60);
    CHECK(file_has("/proc/sysvipc/msg", " 600           7          4 "));
    CHECK_FAILS(msgrcv(queue, &note, 1, 2, 0), E2BIG);
    CHECK(receives(queue, -3, 0, "ccc") && receives(queue, 3, MSG_EXCEPT, "bb") && receives(queue, 0, 0, "a"));
    CHECK(msgrcv(queue, &note, 0, 1, MSG_NOERROR) == 0 && note.type == 1);
    CHECK_FAILS(msgrcv(queue, &note, sizeof note.text, 0, IPC_NOWAIT), ENOMSG);

    pid_t receiver = CHILD(CHECK(receives(queue, 9, 0, "mine")));
    await_sleep(receiver);
    CHECK(post(queue, 8, "not", 0) == 0 && post(queue, 9, "mine", 0) == 0 && end_of(receiver) == 0);

    status.msg_qbytes = 4;
    CHECK(msgctl(queue, IPC_SET, &status) == 0);
    CHECK_FAILS(post(queue, 1, "xy", IPC_NOWAIT), EAGAIN);
    pid_t sender = CHILD(CHECK(post(queue, 1, "xy", 0) == 0); CHECK_FAILS(post(queue, 1, "long", 0), EIDRM));
    await_sleep(sender);
    CHECK(receives(queue, 8, 0, "not"));
    while (msgctl(queue, IPC_STAT, &status) == 0 && status.msg_qnum == 0)
        usleep(200);
    await_sleep(sender);
    CHECK(msgctl(queue, IPC_RMID, NULL) == 0 && end_of(sender) == 0);
}

/* Each kind has keys of its own. */
static void check_system_v(void)
{
    key_t key = 0x51000000 | getpid();
    int set = semget(key, 3, IPC_CREAT | IPC_EXCL | 0600), queue = msgget(key, IPC_CREAT | IPC_EXCL | 0600);
    int segment = shmget(key, 5000, IPC_CREAT | IPC_EXCL | 0400);
    struct shmid_ds status;
    struct shminfo limits;

    CHECK(set >= 0 && semget(key, 0, 0) == set && queue >= 0 && msgget(key, 0) == queue && segment >= 0);
    CHECK_FAILS(semget(key, 4, 0), EINVAL);
    CHECK_FAILS(semget(key, 3, IPC_CREAT | IPC_EXCL), EEXIST);
    if (geteuid() != 0)
        CHECK_FAILS(shmget(key, 0, 0600), EACCES);
    CHECK(shmctl(segment, SHM_LOCK, NULL) == 0 && shmctl(segment, IPC_STAT, &status) == 0);
    CHECK(status.shm_segsz == 5000 && status.shm_perm.mode == (SHM_LOCKED | 0400));
    CHECK(shmctl(0, IPC_INFO, (struct shmid_ds *)&limits) >= 0 && limits.shmmin == 1);
    CHECK(file_has("/proc/sysvipc/shm", " 5000 ") && shmctl(segment, IPC_RMID, NULL) == 0);

    check_semaphore_values(set);
    check_semaphore_waits(set);
    check_messages(queue);
    CHECK_FAILS(msgget(key, 0), ENOENT);
}
