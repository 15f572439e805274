/* Shared memory and file locks. */
#include <semaphore.h>
#include <sys/file.h>
#include <sys/shm.h>

static void shared_mappings(void)
{
    struct {
        sem_t done;
        int value;
    } *shared = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(&shared->done, 1, 0);
    pid_t id = CHILD(nap(), shared->value = 5, sem_post(&shared->done));
    CHECK(sem_wait(&shared->done) == 0 && shared->value == 5 && status_of(id) == 0);

    int fd = memfd_create("memory", 0);
    CHECK(ftruncate(fd, PAGE) == 0);
    CHECK(status_of(CHILD(strcpy(mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, fd, 0), "child"))) == 0);
    CHECK(yields(fd, "child") && close(fd) == 0);

    const char *name = getenv("SHARED_NAME");
    fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    CHECK(ftruncate(fd, PAGE) == 0);
    char *text = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0);
    CHECK(status_of(CHILD(CHECK(sends(shm_open(name, O_RDWR, 0), "named")))) == 0);
    CHECK(shm_unlink(name) == 0 && strcmp(text, "named") == 0 && close(fd) == 0);
}

static int is_all(const char *bytes, size_t size, char value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Enough memory that fork shares it and does not copy it. It must still behave as private zeros do. */
static void large_private_mappings(void)
{
    const size_t part = 512 << 10;
    char *kept = mmap(NULL, 4 * part, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *wiped = kept + part, *dropped = kept + 2 * part, *moved = kept + 3 * part;
    memset(kept, 'p', 4 * part);
    CHECK(status_of(CHILD(memset(kept, 'c', 4 * part))) == 0 && is_all(kept, 4 * part, 'p'));

    CHECK_FAILS(madvise(dropped, part, MADV_REMOVE), EINVAL);
    CHECK(madvise(wiped, part, MADV_WIPEONFORK) == 0 && madvise(dropped, part, MADV_DONTNEED) == 0);
    moved[0] = 'm';
    moved = mremap(moved, part, 8 * part, MREMAP_MAYMOVE);
    memset(kept, 0, PAGE);
    pid_t id = CHILD({
        nap();
        CHECK(is_all(kept, PAGE, 0) && is_all(kept + PAGE, part - PAGE, 'p') && is_all(wiped, 2 * part, 0));
        CHECK(moved[0] == 'm' && is_all(moved + 1, part - 1, 'p') && is_all(moved + part, part, 0));
    });
    memset(kept, 'q', part);
    CHECK(is_all(wiped, part, 'p') && munmap(kept, 3 * part) == 0 && munmap(moved, 8 * part) == 0);
    CHECK(status_of(id) == 0);

    char *heap = sbrk(part);
    memset(heap, 'h', part);
    CHECK(status_of(CHILD(CHECK(brk(heap) == 0 && sbrk(part) == heap && is_all(heap + PAGE, part - PAGE, 0)))) == 0);
    CHECK(is_all(heap, part, 'h') && brk(heap) == 0);
}

static void system_v(void)
{
    struct shmid_ds status;
    int id = shmget(IPC_PRIVATE, 5000, 0640);
    char *first = shmat(id, NULL, 0), *second = shmat(id, NULL, SHM_RDONLY);
    CHECK(id >= 0 && first != (char *)-1 && first != second && shmctl(id, IPC_STAT, &status) == 0);
    CHECK(status.shm_segsz == 5000 && status.shm_nattch == 2 && status.shm_cpid == getpid());
    CHECK(status.shm_perm.mode == 0640 && status.shm_perm.uid == geteuid() && status.shm_atime > 1000000000);
    CHECK(shmctl(id, IPC_RMID, NULL) == 0);
    CHECK(status_of(CHILD(first[4999] = 'c', CHECK(shmctl(id, IPC_STAT, &status) == 0 && status.shm_nattch == 4))) ==
          0);
    CHECK(second[4999] == 'c' && status_of(CHILD(second[0] = 'x')) % 128 == SIGSEGV);
    CHECK_FAILS(shmdt(first + PAGE), EINVAL);
    CHECK(shmdt(first) == 0 && shmdt(second) == 0);
    CHECK_FAILS(shmctl(id, IPC_STAT, &status), EINVAL);

    key_t key = 0x51000000 + getpid();
    CHECK_FAILS(shmget(key, 1, 0), ENOENT);
    id = shmget(key, 10, IPC_CREAT | IPC_EXCL | 0600);
    CHECK(status_of(CHILD(CHECK(shmget(key, 0, 0) == id))) == 0);
    CHECK_FAILS(shmget(key, 10, IPC_CREAT | IPC_EXCL | 0600), EEXIST);
    CHECK_FAILS(shmget(key, 11, 0), EINVAL);
    CHECK(shmctl(id, IPC_RMID, NULL) == 0);
}

static int lock(int fd, int command, short type, off_t start, off_t length)
{
    return fcntl(fd, command, &(struct flock){ .l_type = type, .l_start = start, .l_len = length });
}

/* Whether this is the lock that would keep a writer from the byte at `place`. */
static int is_in_the_way(int fd, off_t place, short type, off_t start, off_t length, pid_t holder)
{
    struct flock found = { .l_type = F_WRLCK, .l_start = place, .l_len = 1 };
    return fcntl(fd, F_GETLK, &found) == 0 && found.l_type == type &&
           (type == F_UNLCK || (found.l_start == start && found.l_len == length && found.l_pid == holder));
}

static void record_locks(void)
{
    const off_t far = 0x100000000LL;
    pid_t parent = getpid();
    int fd = open("locked", O_RDWR | O_CREAT, 0600), ready[2];
    CHECK(lock(fd, F_SETLK, F_WRLCK, 0, 10) == 0 && lock(fd, F_SETLK, F_WRLCK, 10, 20) == 0);
    CHECK(lock(fd, F_SETLK, F_RDLCK, 20, 5) == 0 && lock(fd, F_SETLK, F_UNLCK, 5, -2) == 0);
    CHECK(lock(fd, F_SETLK, F_WRLCK, far, 0) == 0 && is_in_the_way(fd, 0, F_UNLCK, 0, 0, 0));
    CHECK_FAILS(lock(fd, F_SETLK, F_WRLCK, 1, -2), EINVAL);
    CHECK(status_of(CHILD({
              CHECK(is_in_the_way(fd, 0, F_WRLCK, 0, 3, parent) && is_in_the_way(fd, 4, F_UNLCK, 0, 0, 0));
              CHECK(is_in_the_way(fd, 9, F_WRLCK, 5, 15, parent) && is_in_the_way(fd, 20, F_RDLCK, 20, 5, parent));
              CHECK(is_in_the_way(fd, 2 * far, F_WRLCK, far, 0, parent) && lock(fd, F_SETLK, F_RDLCK, 20, 5) == 0);
              CHECK_FAILS(lock(fd, F_SETLK, F_RDLCK, 24, 2), EAGAIN);
              CHECK_FAILS(lock(open("locked", O_RDONLY), F_SETLK, F_WRLCK, 50, 1), EBADF);
          })) == 0);

    /* Closing any descriptor for the file lets the waiter in. */
    pid_t id = CHILD(CHECK(lock(fd, F_SETLKW, F_WRLCK, 0, 0) == 0 && yields(fd, "first")));
    nap();
    CHECK(pwrite(fd, "first", 5, 0) == 5 && close(open("locked", O_RDONLY)) == 0 && status_of(id) == 0);

    /* Whichever asks last would close the circle. */
    CHECK(pipe(ready) == 0 && lock(fd, F_SETLK, F_WRLCK, 0, 1) == 0);
    id = CHILD(lock(fd, F_SETLK, F_WRLCK, 1, 1), sends(ready[1], "x"),
               _exit(lock(fd, F_SETLKW, F_WRLCK, 0, 1) ? errno : 0));
    CHECK(yields(ready[0], "x"));
    int error = lock(fd, F_SETLKW, F_WRLCK, 1, 1) ? errno : 0;
    CHECK(close(fd) == 0 && error + WEXITSTATUS(status_of(id)) == EDEADLK);
    close_both(ready);
}

static void description_locks(void)
{
    int first = open("locked", O_RDWR), second = open("locked", O_RDWR), copy = dup(first);
    CHECK(lock(first, F_OFD_SETLK, F_WRLCK, 0, 4) == 0 && is_in_the_way(first, 0, F_WRLCK, 0, 4, -1));
    CHECK(flock(first, LOCK_SH) == 0 && flock(second, LOCK_SH) == 0 && flock(second, LOCK_UN) == 0);
    CHECK(close(first) == 0);
    CHECK_FAILS(lock(second, F_OFD_SETLK, F_RDLCK, 3, 1), EAGAIN);
    CHECK_FAILS(flock(second, LOCK_EX | LOCK_NB), EWOULDBLOCK);
    pid_t id = CHILD(close(copy), CHECK(flock(second, LOCK_EX) == 0 && lock(second, F_OFD_SETLKW, F_WRLCK, 0, 0) == 0));
    nap();
    CHECK(close(copy) == 0 && status_of(id) == 0);
    first = open("locked", O_RDONLY);
    CHECK_FAILS(flock(first, LOCK_SH | LOCK_NB), EWOULDBLOCK);
    CHECK(close(second) == 0 && flock(first, LOCK_SH | LOCK_NB) == 0 && close(first) == 0);

    /* A flock goes with its description, even while another's record lock stays. */
    first = open("locked", O_RDWR), second = open("locked", O_RDWR);
    CHECK(lock(first, F_OFD_SETLK, F_RDLCK, 0, 0) == 0 && lock(second, F_OFD_SETLK, F_RDLCK, 0, 0) == 0);
    CHECK(flock(first, LOCK_EX) == 0 && close(first) == 0);
    CHECK(flock(second, LOCK_EX | LOCK_NB) == 0 && close(second) == 0);
}

static void memory_and_locks(void)
{
    shared_mappings();
    large_private_mappings();
    system_v();
    record_locks();
    description_locks();
}
