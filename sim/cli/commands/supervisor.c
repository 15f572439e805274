/* Sets the process up for a run, and checks between the run's steps whether anything outside wants it to stop. */
#include "sim/cli/commands/supervisor.h"

#include <signal.h>

#include "sim/host/stop_request.h"
#include "sim/machine/sim.h"

/*
 * Sets the limits and signal actions that a run needs. The library leaves them alone, since they affect the whole
 * process.
 */
static void prepare_process(void)
{
    struct rlimit files;

    /* Each guest file takes a host descriptor, and the guest's limit must be the one that it meets. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    signal(SIGPIPE, SIG_IGN); /* A closed pipe ends the guest; we still have its profile to write. */
    signal(SIGXFSZ, SIG_IGN); /* A file that grows past the user's limit must fail the write, and not end us. */
    signal(SIGCHLD, SIG_DFL); /* If we were started with it ignored, a host program's status would be lost. */
}

/* The machine calls this between steps. It returns false, and sets `ending`, to stop the run. */
static bool supervise(void *context, struct cost now, struct run_ending *ending)
{
    struct supervisor *supervisor = context;
    int request = stop_request_signal();

    if (request == SIGALRM && supervisor->wanted.timeout > 0)
        *ending = (struct run_ending){ ENDING_TIMEOUT, 0 };
    else if (request)
        *ending = (struct run_ending){ ENDING_INTERRUPTED, request };
    if (request)
        return false;

    progress_update(&supervisor->progress, now);
    if (supervisor->debugger)
        gdb_stub_poll(supervisor->debugger);
    return true;
}

bool supervisor_prepare(struct supervisor *supervisor, struct machine_options *options, struct error *err)
{
    prepare_process();
    options->process.owns_process = true;
    options->process.progress = &supervisor->progress;
    options->supervise = supervise;
    options->supervisor = supervisor;
    if (!supervisor->wanted.gdb.is_wanted)
        return true;

    supervisor->debugger = gdb_stub_create(supervisor->wanted.gdb.port, options->process.warn, err);
    if (!supervisor->debugger)
        return false;
    options->engine.debugger = gdb_stub_hooks(supervisor->debugger);
    options->process.death_watch = (struct death_watch){ gdb_stub_report_death, supervisor->debugger };
    return true;
}

bool supervisor_run(struct supervisor *supervisor, struct sim *sim)
{
    struct machine *machine = sim->machine;

    stop_request_listen(supervisor->wanted.timeout);
    if (supervisor->debugger)
        gdb_stub_attach(supervisor->debugger, machine->platform, machine->engine, &machine->guest);
    if (supervisor->wanted.shows_progress)
        progress_start(&supervisor->progress);

    sim_run(sim);

    if (supervisor->debugger)
        gdb_stub_report_ending(supervisor->debugger, machine->ending);
    progress_make_way(&supervisor->progress, "\n", 1);
    stop_request_finish();
    return !sim->is_broken;
}

void supervisor_free(struct supervisor *supervisor)
{
    gdb_stub_destroy(supervisor->debugger);
}
