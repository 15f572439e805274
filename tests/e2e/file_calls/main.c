/*
 * Runs the groups of checks that its arguments name. They follow the manual pages, and all but "ioctls" pass in a
 * native build. "newer" needs Linux 6.17 for that.
 */
#include "asynchronous.h"
#include "attributes.h"
#include "opening.h"
#include "watches.h"

static void make_tree(void)
{
    mkdir("d", 0700);
    make_file("d/f", "x", 0600);
}

static void check_among_guests(void)
{
    check_sigio();
    make_tree();
    check_watches();
    check_leases();
    check_xattrs();
    check_openat2();
    check_descriptions();
    check_exclusive_arguments();
    check_old_select();
    check_aio();
}

static void check_newer_calls(void)
{
    check_xattrs_at();
    check_modes_and_flags();
    check_newer_commands();
}

/* These would be slow on the host's clock. */
static void check_limits(void)
{
    make_tree();
    check_overflow();
    check_lease_timeout();
    check_exclusive_waking();
}

static void check_with_host(void)
{
    check_watches_on_host();
    check_sigio_from_host();
    check_device_requests();
}

/* Had the arguments named it, the directory would count as the user's, which the layer leaves alone. */
static void enter_root(void)
{
    CHECK(chdir("/usr/data") == 0);
}

static void enter_root_by_host_name(void)
{
    CHECK(chdir("root/usr/data") == 0);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*check)(void);
    } groups[] = {
        { "guests", check_among_guests }, { "newer", check_newer_calls }, { "limits", check_limits },
        { "host", check_with_host },      { "watches", check_watches },   { "xattrs", change_old_xattrs },
        { "ioctls", make_ioctls },        { "in-root", enter_root },      { "by-host", enter_root_by_host_name },
    };
    block(SIGRTMIN);
    for (int i = 1; i < argc; i++)
        for (size_t group = 0; group < sizeof groups / sizeof *groups; group++)
            if (strcmp(groups[group].name, argv[i]) == 0)
                groups[group].check();
    return failures;
}
