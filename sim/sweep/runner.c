#include "sim/sweep/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profile/store.h"
#include "sim/progress.h"
#include "sim/stop_request.h"
#include "support/alloc.h"

#define DONE_FILE "done" /* It holds the recipe, and is written last. */
#define ERRORS_FILE "stderr"

enum {
    BAR_WIDTH = 30,
    MAX_TEXT = 1 << 20,
};

struct job {
    pid_t process; /* 0 if the place is free. */
    size_t point;
};

static char *path_of(const struct point *point, const char *name)
{
    return alloc_printf("%s/%s", point->directory, name);
}

/* Its start, or nothing if it is not there. */
static char *read_text(const struct point *point, const char *name)
{
    char *path = path_of(point, name), *text = alloc_zeroed(MAX_TEXT + 1, 1);
    FILE *in = fopen(path, "re");

    if (in) {
        text[fread(text, 1, MAX_TEXT, in)] = '\0';
        fclose(in);
    }
    free(path);
    return text;
}

static void remove_file(const struct point *point, const char *name)
{
    char *path = path_of(point, name);

    unlink(path);
    free(path);
}

static struct profile *load_if_done(const struct sweep *sweep, size_t index)
{
    const struct point *point = &sweep->points.items[index];
    char *recipe = sweep_recipe(sweep, index), *done = read_text(point, DONE_FILE);
    struct error ignored;
    struct profile *profile = strcmp(recipe, done) == 0 ? profile_load(point->directory, &ignored) : NULL;

    free(done);
    free(recipe);
    return profile;
}

/* A file on standard input is opened afresh for each point. A pipe could feed only one, so none gets it. */
static pid_t start(struct sweep *sweep, size_t index)
{
    struct point *point = &sweep->points.items[index];
    char *output = path_of(point, "stdout"), *errors = path_of(point, ERRORS_FILE);
    word_list words = sweep_run_words(sweep, index);
    posix_spawn_file_actions_t actions;
    struct stat input;
    struct error err;
    pid_t process = 0;

    remove_file(point, DONE_FILE);
    remove_file(point, "sim.profile");
    posix_spawn_file_actions_init(&actions);
    bool has_input = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
    char *source = has_input ? alloc_printf("/proc/%d/fd/%d", getpid(), STDIN_FILENO) : alloc_string("/dev/null");
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, source, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_TRUNC, 0666);

    if (!profile_prepare_directory(point->directory, &err))
        point->failure = alloc_string(err.message);
    else if ((errno = posix_spawn(&process, "/proc/self/exe", &actions, NULL, words.items, environ)) != 0)
        point->failure = alloc_printf("cannot start sim: %s", strerror(errno));

    posix_spawn_file_actions_destroy(&actions);
    word_list_free(&words);
    free(source);
    free(errors);
    free(output);
    return point->failure ? 0 : process;
}

static void write_text(const void *text, FILE *out)
{
    fputs(text, out);
}

/* A program may exit with any status, but it has to have come to its own end, or to the one that was asked for. */
static void finish(struct sweep *sweep, size_t index, int status)
{
    const int own_error = 125;
    struct point *point = &sweep->points.items[index];
    struct error err;
    struct profile *profile = WIFEXITED(status) ? profile_load(point->directory, &err) : NULL;
    enum profile_ending ending = profile ? profile->run.ending : ENDING_OTHER;
    bool has_exited =
        ending == ENDING_EXIT && (WEXITSTATUS(status) != own_error || profile->run.ending_code == own_error);

    if (has_exited || ending == ENDING_INSTRUCTION_LIMIT || ending == ENDING_STOP_SYMBOL ||
        ending == ENDING_FINAL_LOOP) {
        char *recipe = sweep_recipe(sweep, index), *path = path_of(point, DONE_FILE);
        if (!store_file(recipe, write_text, path, &err))
            point->failure = alloc_string(err.message);
        free(path);
        free(recipe);
    } else if (WIFSIGNALED(status)) {
        point->failure = alloc_printf("sim itself was killed by signal %d", WTERMSIG(status));
    }
    profile_free(profile);
}

static void draw_bar(size_t done, size_t count)
{
    static const char full[BAR_WIDTH + 1] = "##############################";
    int filled = (int)(done * BAR_WIDTH / count);

    fprintf(stderr, "\rsim: [%-*.*s] %zu of %zu points", BAR_WIDTH, filled, full, done, count);
}

/* Returns whether one has ended. A request to stop is passed on, and they then soon do. */
static bool await_job(struct sweep *sweep, struct job *jobs, unsigned job_count)
{
    int status;
    pid_t process = wait(&status);

    for (struct job *job = jobs; job < jobs + job_count; job++) {
        if (job->process > 0 && job->process == process) {
            finish(sweep, job->point, status);
            job->process = 0;
            return true;
        }
        if (job->process > 0 && stop_request_signal())
            kill(job->process, SIGTERM);
    }
    return false;
}

static bool start_unless_done(struct sweep *sweep, struct job *jobs, size_t point)
{
    struct profile *earlier = load_if_done(sweep, point);

    profile_free(earlier);
    if (earlier)
        return false;
    while (jobs->process != 0)
        jobs++;
    *jobs = (struct job){ start(sweep, point), point };
    return jobs->process != 0;
}

bool sweep_run(struct sweep *sweep, size_t first, size_t end, unsigned jobs, bool shows_progress)
{
    struct job *running = alloc_zeroed(jobs, sizeof *running);
    unsigned count = 0;

    signal(SIGCHLD, SIG_DFL);
    stop_request_listen(0);
    for (size_t next = first; count > 0 || (next < end && !stop_request_signal());) {
        if (shows_progress)
            draw_bar(next - first - count, end - first);
        if (count < jobs && next < end && !stop_request_signal())
            count += start_unless_done(sweep, running, next++);
        else
            count -= await_job(sweep, running, jobs);
    }
    stop_request_finish();
    if (shows_progress)
        fputs(CLEAR_LINE, stderr);
    free(running);
    return !stop_request_signal();
}

/* The first thing that sim said is the cause. */
static char *find_failure(const struct point *point)
{
    const char *prefix = "sim: ";
    char *errors = read_text(point, ERRORS_FILE);
    const char *line = strstr(errors, prefix);

    line = line ? line + strlen(prefix) : "it has not been run with these options";
    char *failure = alloc_printf("%.*s", (int)strcspn(line, "\n"), line);
    free(errors);
    return failure;
}

size_t sweep_collect(struct sweep *sweep, size_t first, size_t end)
{
    size_t done = 0;

    for (size_t index = first; index < end; index++) {
        struct point *point = &sweep->points.items[index];
        struct profile *profile = point->failure ? NULL : load_if_done(sweep, index);
        if (!profile) {
            point->failure = point->failure ? point->failure : find_failure(point);
            continue;
        }

        point->total = cost_table_create(1, profile->events.count);
        for (size_t row = 0; row < profile->pcs.count; row++)
            cost_row_add(&point->total, 0, cost_row(&profile->pc_costs, row));
        if (done++ == 0)
            sweep->baseline = profile;
        else
            profile_free(profile);
    }
    return done;
}
