#include "sim/sweep/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profile/model/runs.h"
#include "profile/store/store.h"
#include "sim/host/progress.h"
#include "sim/host/stop_request.h"
#include "sim/sweep/reuse.h"
#include "support/base/alloc.h"

#define ERRORS_FILE "stderr"

enum {
    BAR_WIDTH = 30,
};

struct job {
    pid_t process; /* 0 if the place is free. */
    size_t point;
    int input; /* Its standard input. */
    bool has_probe;
};

static pid_t start(struct sweep *sweep, size_t index, int input)
{
    struct point *point = &sweep->points.items[index];
    char *output = point_path(point, "stdout"), *errors = point_path(point, ERRORS_FILE);
    word_list words = sweep_run_words(sweep, index);
    posix_spawn_file_actions_t actions;
    struct error err;
    pid_t process = 0;

    sweep_clear_point(sweep, index);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_TRUNC, 0666);

    if (!profile_prepare_directory(point->directory, &err))
        point->failure = alloc_string(err.message);
    else if ((errno = posix_spawn(&process, "/proc/self/exe", &actions, NULL, words.items, environ)) != 0)
        point->failure = alloc_printf("cannot start sim: %s", strerror(errno));

    posix_spawn_file_actions_destroy(&actions);
    word_list_free(&words);
    free(errors);
    free(output);
    return point->failure ? 0 : process;
}

/* A program may exit with any status, but it has to have come to its own end, or to the one that was asked for. */
static void finish(struct sweep *sweep, size_t index, int status, const char *input)
{
    const unsigned own_error = 125;
    struct point *point = &sweep->points.items[index];
    struct error err;
    struct profile *profile = WIFEXITED(status) ? profile_load(point->directory, &err) : NULL;
    enum profile_ending ending = profile ? profile->run.ending : ENDING_OTHER;
    bool is_sims_error = (unsigned)WEXITSTATUS(status) == own_error &&
                         !(profile && ending == ENDING_EXIT && profile->run.ending_code == own_error);

    if (!is_sims_error && (ending == ENDING_EXIT || ending == ENDING_INSTRUCTION_LIMIT ||
                           ending == ENDING_STOP_SYMBOL || ending == ENDING_FINAL_LOOP)) {
        point->is_done = sweep_mark_done(sweep, index, input, &err);
        if (!point->is_done)
            point->failure = alloc_string(err.message);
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

struct runner {
    struct sweep *sweep;
    struct job *jobs;
    unsigned job_count, running_count;
    ARRAY(size_t) void_points; /* That have read a probe, and are to run again. */
    size_t ended_count;
};

static void end_job(struct runner *runner, struct job *job, int status)
{
    if (job->has_probe && feed_probe_was_read(job->input)) {
        *ARRAY_PUSH(&runner->void_points) = job->point;
    } else {
        finish(runner->sweep, job->point, status, job->has_probe ? FEED_UNREAD : runner->sweep->feed.description);
        runner->ended_count++;
    }
    close(job->input);
    job->process = 0;
    runner->running_count--;
}

/* Waits for one to end. A request to stop is passed on, and they then soon do. A void run is stopped too. */
static void await_job(struct runner *runner)
{
    int status;
    pid_t process = wait(&status);

    for (struct job *job = runner->jobs; job < runner->jobs + runner->job_count; job++) {
        if (job->process > 0 && job->process == process)
            end_job(runner, job, status);
        else if (job->process > 0 && (stop_request_signal() || (job->has_probe && feed_probe_was_read(job->input))))
            kill(job->process, SIGTERM);
    }
}

static void start_job(struct runner *runner, size_t point)
{
    struct sweep *sweep = runner->sweep;
    struct job *job = runner->jobs;

    while (job->process != 0)
        job++;
    *job = (struct job){ .point = point, .input = feed_open(&sweep->feed), .has_probe = sweep->feed.is_pending };
    if (job->input < 0) {
        sweep->points.items[point].failure = alloc_printf("cannot give it standard input: %s", strerror(errno));
        return;
    }
    job->process = start(sweep, point, job->input);
    if (job->process == 0)
        close(job->input);
    runner->running_count += job->process != 0;
}

static bool start_unless_done(struct runner *runner, size_t point, struct error *err)
{
    struct sweep *sweep = runner->sweep;
    char *why_not;

    if (sweep->feed.is_pending && sweep_point_had_input(sweep, point) && !feed_fill(&sweep->feed, err))
        return false;
    if (sweep_may_reuse(sweep, point, REUSE_IN_PLACE_OF_RUN, &why_not)) {
        sweep->points.items[point].is_done = true;
        sweep->reused_count++;
        runner->ended_count++;
        return true;
    }
    if (why_not && sweep->outdated_count++ == 0)
        sweep->why_outdated = why_not;
    else
        free(why_not);
    start_job(runner, point);
    return true;
}

static bool start_again(struct runner *runner, struct error *err)
{
    if (!feed_fill(&runner->sweep->feed, err))
        return false;
    start_job(runner, runner->void_points.items[--runner->void_points.count]);
    return true;
}

bool sweep_run(struct sweep *sweep, size_t first, size_t end, unsigned jobs, bool shows_progress, struct error *err)
{
    struct runner runner = { sweep, alloc_zeroed(jobs, sizeof *runner.jobs), .job_count = jobs };
    bool ok = !sweep->is_in_place || feed_fill(&sweep->feed, err); /* There, a void run would do harm. */

    signal(SIGCHLD, SIG_DFL);
    stop_request_listen(0);
    for (size_t next = first;;) {
        bool has_work = ok && !stop_request_signal() && (next < end || runner.void_points.count > 0);
        if (shows_progress)
            draw_bar(runner.ended_count, end - first);
        if (has_work && runner.running_count < jobs)
            ok = runner.void_points.count > 0 ? start_again(&runner, err) : start_unless_done(&runner, next++, err);
        else if (runner.running_count > 0)
            await_job(&runner);
        else
            break;
    }
    stop_request_finish();
    if (shows_progress)
        fputs(CLEAR_LINE, stderr);
    ARRAY_FREE(&runner.void_points);
    free(runner.jobs);
    if (stop_request_signal())
        return error_set(err, "interrupted; the same command goes on from the points that are done");
    return ok;
}

void sweep_find_done(struct sweep *sweep, size_t first, size_t end)
{
    for (size_t index = first; index < end; index++) {
        struct point *point = &sweep->points.items[index];
        point->is_done = sweep_may_reuse(sweep, index, REUSE_TO_COLLECT, &point->failure);
    }
}

/* The first thing that sim said is the cause. */
static char *find_failure(const struct point *point)
{
    const char *prefix = "sim: ";
    char *errors = point_read_text(point, ERRORS_FILE);
    const char *line = strstr(errors, prefix);

    line = line ? line + strlen(prefix) : "it has not been run with these options";
    char *failure = alloc_printf("%.*s", (int)strcspn(line, "\n"), line);
    free(errors);
    return failure;
}

static void read_result(struct point *point)
{
    struct error ignored;
    struct profile *profile = point->is_done ? profile_load(point->directory, &ignored) : NULL;

    if (!profile) {
        point->failure = point->failure ? point->failure : find_failure(point);
        return;
    }
    point->ending = profile->run.ending;
    point->ending_code = profile->run.ending_code;
    point->total = cost_table_create(1, profile->events.count);
    for (size_t row = 0; row < profile->pcs.count; row++)
        cost_row_add(&point->total, 0, cost_row(&profile->pc_costs, row));
    profile_free(profile);
}

/* A program that gives up on one point would make that the best. So all must end as the first with status 0 does. */
static void fail_other_endings(struct point *first, struct point *end)
{
    const struct point *model = NULL;

    for (const struct point *point = first; point < end; point++) {
        if (!point->failure && (!model || (model->ending_code != 0 && point->ending_code == 0)))
            model = point;
    }
    for (struct point *point = first; model && point < end; point++) {
        if (!point->failure && (point->ending != model->ending || point->ending_code != model->ending_code))
            point->failure = alloc_printf(
                "it %s, but %s %s; leave out one of them", ending_in_words(point->ending, point->ending_code).text,
                basename(model->directory), ending_in_words(model->ending, model->ending_code).text);
    }
}

size_t sweep_collect(struct sweep *sweep, size_t first, size_t end)
{
    struct point *points = sweep->points.items;
    size_t done = 0;

    for (size_t index = first; index < end; index++)
        read_result(&points[index]);
    fail_other_endings(points + first, points + end);
    for (struct point *point = points + first; point < points + end; point++) {
        struct error err;
        if (!point->failure && !sweep->baseline && !(sweep->baseline = profile_load(point->directory, &err)))
            point->failure = alloc_string(err.message);
        done += !point->failure;
    }
    return done;
}
