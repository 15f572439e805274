/* Takes, waits for and renews claims, with locks on the host's directories. */
#include "sim/posix/disk/claims.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <zlib.h>

#include "profile/names/names.h"
#include "sim/host/stop_request.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/host_sync.h"
#include "sim/os/time/clock.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/disk/scratch_names.h"
#include "support/base/alloc.h"

enum {
    /*
     * Each claim takes a descriptor, so their number is limited. A few suffice for names that hold no process ID: runs
     * that choose the same random names choose them in the same order, and so meet at the first.
     */
    MAX_RANDOM_CLAIMS = 64,
    MAX_CLAIMS = 512,

    BEAT_BITS = 30,            /* The low bits of a lock's offset count heartbeats. The rest are the hash. */
    CYCLES_PER_BEAT = 1 << 20, /* What the guest must compute, with no sleep between, to earn a heartbeat. */
    BEAT_INTERVAL = NANOSECONDS_PER_SECOND / 4, /* The least host time between heartbeats. */
    MAX_BACK_OFF = 1000,                        /* In microseconds. */

    SECONDS_BEFORE_MESSAGE = 2,
    MAX_SECONDS_WITHOUT_BEAT = 5,
    MAX_SECONDS_OF_WAITING = 600,

    NO_LOCK = -1,
};

struct claim {
    char *host_path;
    int directory; /* Holds the lock. It is -1 for a name that the run uses with no claim, and never waits for again. */
    off_t base;    /* The name's hash, shifted up by BEAT_BITS. The lock is at base + beat. */
    bool is_in_use; /* The file was there after the call that took the claim. */
};

struct claims {
    ARRAY(struct claim) held;
    bool has_new; /* The last system call took a claim. */
    off_t beat;
    uint64_t cycles_awake;
    uint64_t next_beat_time;
};

enum need {
    NEED_FREE,      /* No other run may have the name. */
    NEED_CLAIM,     /* This run must have it. */
    NEED_REPEATING, /* This run wants the name only to stay repeatable: on EEXIST the program picks another. */
};

struct claims *claims_create(void)
{
    return NEW(struct claims);
}

static void release(struct claim *claim)
{
    if (claim->directory >= 0)
        close(claim->directory);
    free(claim->host_path);
}

void claims_destroy(struct claims *claims)
{
    ARRAY_FOR_EACH (claim, &claims->held)
        release(claim);
    ARRAY_FREE(&claims->held);
    free(claims);
}

static struct claim *find_claim(const struct claims *claims, const char *host_path)
{
    ARRAY_FOR_EACH (claim, &claims->held)
        if (strcmp(claim->host_path, host_path) == 0)
            return claim;
    return NULL;
}

static void drop_claim(struct claims *claims, const char *host_path)
{
    struct claim *claim = find_claim(claims, host_path);
    if (claim) {
        release(claim);
        *claim = claims->held.items[--claims->held.count];
    }
}

static bool exists(const char *host_path)
{
    return faccessat(AT_FDCWD, host_path, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

/*
 * An exclusive lock needs a descriptor that is open for writing, which a directory cannot have. So claims are shared
 * locks, which never conflict, and find_rival has to look for other runs' locks.
 */
static void set_lock(const struct claim *claim, short type, off_t beat)
{
    fcntl(claim->directory, F_OFD_SETLK, &(struct flock){ .l_type = type, .l_start = claim->base + beat, .l_len = 1 });
}

/* Where another run's lock on the name is, or NO_LOCK. */
static off_t find_rival(const struct claim *claim)
{
    struct flock lock = { .l_type = F_WRLCK, .l_start = claim->base, .l_len = (off_t)1 << BEAT_BITS };
    bool is_locked = fcntl(claim->directory, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    return is_locked && lock.l_start >= claim->base ? lock.l_start : NO_LOCK;
}

/*
 * Tries to meet the need, and returns NO_LOCK if it has, or else where the rival's lock is. To claim a name, it sets
 * its lock and then looks for a rival again. If two runs have locked at once, they unlock and retry after a random
 * pause.
 */
static off_t attempt(const struct claims *claims, const struct claim *claim, enum need need)
{
    off_t rival = find_rival(claim);
    while (rival == NO_LOCK && need != NEED_FREE) {
        set_lock(claim, F_RDLCK, claims->beat);
        if (find_rival(claim) == NO_LOCK)
            break;
        set_lock(claim, F_UNLCK, claims->beat); /* Two runs have come at once. */
        usleep(arc4random_uniform(MAX_BACK_OFF));
        rival = find_rival(claim);
    }
    return rival;
}

static uint64_t seconds_since(uint64_t start)
{
    return (clock_host_uptime() - start) / NANOSECONDS_PER_SECOND;
}

/*
 * Stands still until the need is met. False if the rival's heartbeat stops, it takes too long, or the run is stopped.
 */
static bool wait_for_turn(struct kernel *kernel, const struct claim *claim, enum need need, const char *shown)
{
    uint64_t start = clock_host_uptime(), last_beat = start;

    for (off_t rival, before = NO_LOCK; (rival = attempt(posix_kernel(kernel)->claims, claim, need)) != NO_LOCK;
         before = rival) {
        if (rival != before)
            last_beat = clock_host_uptime();
        if (seconds_since(last_beat) >= MAX_SECONDS_WITHOUT_BEAT || seconds_since(start) >= MAX_SECONDS_OF_WAITING ||
            !host_sync_pause())
            return false;
        if (seconds_since(start) >= SECONDS_BEFORE_MESSAGE && isatty(STDERR_FILENO))
            kernel_warn(kernel, "waiting for another run, which is using %.150s", shown);
    }
    return true;
}

/* Ends a wait that has failed. For NEED_REPEATING the call goes ahead. Otherwise it gives -EBUSY and the run ends. */
static int give_up(struct kernel *kernel, enum need need, const char *shown)
{
    if (need == NEED_REPEATING) {
        kernel_add_outside_input(kernel, "another run's temporary file");
        return 0;
    }
    if (!stop_request_signal()) {
        kernel_warn(kernel, "cannot use %.150s: another run has it, and is not finishing", shown);
        kernel_warn(kernel, "runs have the same process IDs and random numbers; give each its own directory and "
                            "--env TMPDIR, or use sim exec");
        kernel->has_failed = true;
    }
    return -EBUSY;
}

/*
 * Waits if another run has the path's name, and records a claim if the need calls for one. A name that the layer keeps
 * within this run needs none. A name that the user or the program has spelt out is meant to be shared, so is not waited
 * for.
 */
static int meet_need(struct kernel *kernel, const struct path *path, enum need need)
{
    struct claims *claims = posix_kernel(kernel)->claims;
    struct path copy = *path;
    if (find_claim(claims, path->host) || layer_takes(kernel->layer, mounts_name_for_layer(kernel, &copy)))
        return 0;

    const char *name = basename(path->guest);
    char *parent = alloc_printf("%.*s", (int)(basename(path->host) - path->host), path->host);
    struct claim claim = {
        .directory = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
        .base = (off_t)crc32_z(0, (const uint8_t *)name, strlen(name)) << BEAT_BITS,
    };
    free(parent);
    if (claim.directory < 0)
        return 0;

    bool is_met = attempt(claims, &claim, need) == NO_LOCK;
    int error = 0;
    if (!is_met && !scratch_name_is_spelt_out(kernel->options, name)) {
        char *shown = display_text(path->host);
        bool is_worth_waiting = need != NEED_REPEATING || kernel->options->profiles;
        is_met = is_worth_waiting && wait_for_turn(kernel, &claim, need, shown);
        error = is_met ? 0 : give_up(kernel, need, shown);
        free(shown);
    }

    size_t room = scratch_name_has_id(kernel, name) ? MAX_CLAIMS : MAX_RANDOM_CLAIMS;
    /* A name that the run goes on to use without its lock is recorded too, so that it is never waited for again. */
    bool is_kept = error == 0 && (need != NEED_FREE || !is_met) && claims->held.count < room;
    if (!is_kept || !is_met) {
        close(claim.directory);
        claim.directory = -1;
    }
    if (is_kept) {
        claim.host_path = alloc_string(path->host);
        *ARRAY_PUSH(&claims->held) = claim;
        claims->has_new = true;
    }
    return error;
}

/*
 * A Java machine keeps counters in /tmp/hsperfdata_USER/PID all its life, and removes the other such files that it
 * finds. With a claim on that name, two Java runs could never overlap. So we refuse the directory, and Java then keeps
 * its counters in memory.
 */
static bool is_for_java_counters(const struct thread *thread, const struct path *path)
{
    if (fnmatch("/tmp/hsperfdata_*", path->guest, FNM_PATHNAME) != 0)
        return false;
    AREAS_FOR_EACH (area, &thread->process->space->files)
        if (area->path && strcmp(basename(area->path), "libjvm.so") == 0)
            return true;
    return false;
}

int claims_meet(struct thread *thread, const struct path *path)
{
    struct kernel *kernel = kernel_of(thread);
    if (!kernel->repeatable || path->host[0] == '\0')
        return 0;
    if (is_for_java_counters(thread, path))
        return -EACCES;
    if (!scratch_name_has_id(kernel, basename(path->guest)))
        return 0;

    /*
     * A file that exists and is unclaimed may be an input that many runs read, so it is not claimed. If it has gone
     * after the wait, it was the other run's scratch file, and the name is now ours to claim.
     */
    int error = meet_need(kernel, path, path->exists ? NEED_FREE : NEED_CLAIM);
    if (error == 0 && path->exists && !exists(path->host))
        error = meet_need(kernel, path, NEED_CLAIM);
    return error < 0 ? error : 1;
}

int claims_prepare(struct thread *thread, const struct path *path, int flags, mode_t mode)
{
    struct kernel *kernel = kernel_of(thread);
    bool is_exclusive = (flags & O_CREAT) && (flags & O_EXCL), writes = (flags & O_ACCMODE) != O_RDONLY;
    if (!kernel->repeatable || path->host[0] == '\0' || !(is_exclusive || writes) || (flags & O_TMPFILE) == O_TMPFILE)
        return 0;

    const char *name = basename(path->guest);
    if (scratch_name_has_id(kernel, name))
        return meet_need(kernel, path, NEED_CLAIM);

    /*
     * A name with no process ID is claimed only when it is created, and only if it seems random, or is temporary and is
     * being truncated. A file that is opened for appending is taken to be a log, which runs may share.
     */
    bool is_like_mkstemp = is_exclusive && !(mode & (S_IRWXG | S_IRWXO));
    bool is_like_log = !is_exclusive && (flags & O_APPEND);
    if (!(flags & O_CREAT) || is_like_log)
        return 0;

    bool is_made_up = is_like_mkstemp ? scratch_name_may_be_random(name) : scratch_name_looks_random(name);
    if (!is_made_up && !((flags & O_TRUNC) && scratch_name_is_temporary(path->host)))
        return 0;

    bool had_claim = find_claim(posix_kernel(kernel)->claims, path->host) != NULL;
    int error = meet_need(kernel, path, is_like_mkstemp ? NEED_REPEATING : NEED_CLAIM);
    if (!had_claim && is_exclusive && exists(path->host)) /* The call will fail, so the file is not this run's. */
        drop_claim(posix_kernel(kernel)->claims, path->host);
    return error;
}

void claims_on_entry_change(struct kernel *kernel, const char *host_path)
{
    if (find_claim(posix_kernel(kernel)->claims, host_path) && !exists(host_path))
        drop_claim(posix_kernel(kernel)->claims, host_path);
}

/* A call that only looked for a name, or failed to make it, must not keep it. */
static void drop_unused(struct claims *claims)
{
    for (size_t i = claims->held.count; i-- > 0;) {
        struct claim *claim = &claims->held.items[i];
        if (!claim->is_in_use && !exists(claim->host_path))
            drop_claim(claims, claim->host_path);
        else
            claim->is_in_use = true;
    }
    claims->has_new = false;
}

void claims_on_work(struct kernel *kernel, uint64_t cycles)
{
    struct claims *claims = posix_kernel(kernel)->claims;
    if (claims->has_new)
        drop_unused(claims);
    claims->cycles_awake += cycles;
    if (claims->held.count == 0 || claims->cycles_awake < CYCLES_PER_BEAT)
        return;
    claims->cycles_awake = 0;
    uint64_t now = clock_host_uptime();
    if (now < claims->next_beat_time)
        return;

    claims->next_beat_time = now + BEAT_INTERVAL;
    claims->beat++;
    /* The new byte is locked before the old one is released, so the name is never free. */
    ARRAY_FOR_EACH (claim, &claims->held) {
        set_lock(claim, F_RDLCK, claims->beat);
        set_lock(claim, F_UNLCK, claims->beat - 1);
    }
}

void claims_on_idle(struct kernel *kernel)
{
    posix_kernel(kernel)->claims->cycles_awake = 0;
}
