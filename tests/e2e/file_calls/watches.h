/* inotify(7), and the leases and F_NOTIFY of fcntl(2). */
#pragma once

#include "sigio.h"

#include <sys/inotify.h>
#include <sys/un.h>

static int watcher;

/* Whether the queued events are those of the text, such as "1:create:name 2:open/". A slash stands for IN_ISDIR. */
static int events_are(const char *expected)
{
    static const char *const kinds[] = {
        "access", "modify", "attrib", "written", "closed", "open",    "from",     "to",
        "create", "delete", "gone",   "moved",   "",       "unmount", "overflow", "ignored",
    };
    char bytes[4096] __attribute__((aligned(8))), text[4096] = "";
    int waiting = -1;
    CHECK(ioctl(watcher, FIONREAD, &waiting) == 0);
    CHECK(waiting == 0 || read(watcher, bytes, sizeof bytes) == waiting);

    uint32_t cookie = 0;
    for (struct inotify_event *event = (void *)bytes; (char *)event < bytes + waiting;
         event = (void *)(event->name + event->len)) {
        sprintf(strchr(text, '\0'), "%s%d:%s%s%s%s", text[0] ? " " : "", event->wd, kinds[ffs(event->mask) - 1],
                event->mask & IN_ISDIR ? "/" : "", event->len ? ":" : "", event->len ? event->name : "");
        CHECK(event->len % sizeof *event == 0 && !event->cookie == !(event->mask & IN_MOVE));
        CHECK(!(event->mask & IN_MOVE) || (event->cookie == cookie) == !!(event->mask & IN_MOVED_TO));
        cookie = event->cookie;
    }
    if (strcmp(text, expected) != 0)
        fprintf(stderr, "the events are: %s\n", text);
    return strcmp(text, expected) == 0;
}

static void start_watching(void)
{
    if (watcher)
        close(watcher);
    watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

/* The directory "d" must hold a file "f" of one byte. It is left empty. */
static void check_events_of_old_files(void)
{
    start_watching();
    CHECK(inotify_add_watch(watcher, "d", IN_ALL_EVENTS) == 1 && inotify_add_watch(watcher, "d/f", IN_ALL_EVENTS) == 2);
    int fd = open("d/f", O_RDWR);
    CHECK(yields(fd, "x") && sends(fd, "y") && fchmod(fd, 0640) == 0 && close(fd) == 0);
    CHECK(events_are("1:open:f 2:open 1:access:f 2:access 1:modify:f 2:modify 1:attrib:f 2:attrib 1:written:f "
                     "2:written"));
    CHECK(link("d/f", "d/g") == 0 && unlink("d/g") == 0);
    CHECK(events_are("2:attrib 1:create:g 2:attrib 1:delete:g"));
    CHECK(rename("d/f", "d/h") == 0 && events_are("1:from:f 1:to:h 2:moved"));
    CHECK(truncate("d/h", 0) == 0 && utimensat(AT_FDCWD, "d/h", NULL, 0) == 0);
    CHECK(events_are("1:modify:h 2:modify 1:attrib:h 2:attrib"));
    CHECK(unlink("d/h") == 0 && events_are("2:attrib 2:gone 2:ignored 1:delete:h"));
}

static void check_events_of_new_files(void)
{
    char entries[256];
    start_watching();
    CHECK(inotify_add_watch(watcher, "d", IN_ALL_EVENTS) == 1);
    int fd = creat("d/n", 0600);
    CHECK(sends(fd, "a") && sends(fd, "b") && unlink("d/n") == 0 && sends(fd, "c") && close(fd) == 0);
    CHECK(events_are("1:create:n 1:open:n 1:modify:n 1:delete:n 1:modify:n 1:written:n"));

    CHECK(mkdir("d/s/", 0700) == 0 && inotify_add_watch(watcher, "d/s", IN_ALL_EVENTS | IN_ONLYDIR) == 2);
    fd = open("d/s", O_RDONLY);
    CHECK(getdents64(fd, entries, sizeof entries) > 0 && close(fd) == 0);
    CHECK(events_are("1:create/:s 1:open/:s 2:open/ 1:access/:s 2:access/ 1:closed/:s 2:closed/"));
    CHECK(symlink("none", "d/l") == 0 && mkfifo("d/s/p", 0600) == 0 && events_are("1:create:l 2:create:p"));
    CHECK(renameat2(AT_FDCWD, "d/l", AT_FDCWD, "d/s/p", RENAME_EXCHANGE) == 0);
    CHECK(events_are("1:from:l 2:to:p 2:from:p 1:to:l"));
    CHECK(inotify_add_watch(watcher, "d/s/p", IN_ALL_EVENTS | IN_DONT_FOLLOW) == 3 && rename("d/l", "d/s/p") == 0);
    CHECK(events_are("1:from:l 2:to:p 3:attrib 3:gone 3:ignored"));
    CHECK(unlink("d/s/p") == 0 && rmdir("d/s") == 0 && events_are("2:delete:p 2:gone 2:ignored 1:delete/:s"));

    fd = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(bind(fd, &(struct sockaddr_un){ AF_UNIX, "d/u" }, sizeof(struct sockaddr_un)) == 0 && close(fd) == 0);
    CHECK(unlink("d/u") == 0 && events_are("1:create:u 1:delete:u"));
}

static void check_watch_options(void)
{
    start_watching();
    CHECK(inotify_add_watch(watcher, "d", IN_CREATE | IN_ONESHOT) == 1);
    make_file("d/a", "", 0600);
    make_file("d/b", "", 0600);
    CHECK(events_are("1:create:a 1:ignored"));
    CHECK(inotify_add_watch(watcher, "d", IN_OPEN) == 2 && inotify_add_watch(watcher, "d/.", IN_DELETE) == 2);
    CHECK(inotify_add_watch(watcher, "d", IN_MODIFY | IN_MASK_ADD | IN_EXCL_UNLINK) == 2);
    CHECK(inotify_add_watch(watcher, "d/a", IN_DELETE_SELF) == 3);
    int fd = open("d/a", O_WRONLY);
    CHECK(sends(fd, "a") && unlink("d/a") == 0 && sends(fd, "b") && events_are("2:modify:a 2:delete:a"));
    CHECK(close(fd) == 0 && inotify_rm_watch(watcher, 2) == 0);
    CHECK_FAILS(read(watcher, &fd, sizeof fd), EINVAL);
    CHECK(events_are("3:gone 3:ignored 2:ignored"));

    CHECK_FAILS(read(watcher, &fd, sizeof fd), EAGAIN);
    CHECK_FAILS(inotify_rm_watch(watcher, 2), EINVAL);
    CHECK_FAILS(inotify_add_watch(watcher, "d", 0), EINVAL);
    CHECK_FAILS(inotify_add_watch(watcher, "d/a", IN_OPEN), ENOENT);
    CHECK_FAILS(inotify_add_watch(watcher, "d/b", IN_OPEN | IN_ONLYDIR), ENOTDIR);
    CHECK(inotify_add_watch(watcher, "d/b", IN_CLOSE_WRITE | IN_MASK_CREATE) == 4);
    CHECK_FAILS(inotify_add_watch(watcher, "d/b", IN_OPEN | IN_MASK_CREATE), EEXIST);

    /* A file that is mapped is closed for good only when the mapping ends. */
    fd = open("d/b", O_RDWR);
    void *mapping = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    CHECK(close(fd) == 0 && munmap(mapping, PAGE) == 0 && events_are("4:written"));

    ask_for_signals(watcher);
    pid_t writer = CHILD(nap(), make_file("d/b", "", 0600));
    CHECK(events_of(watcher, 20000) == POLLIN && signals_with(watcher, POLL_IN) && status_of(writer) == 0);
}

static void check_overflow(void)
{
    int limit = 0, count = 0, fd = open("d/f", O_RDWR);
    FILE *setting = fopen("/proc/sys/fs/inotify/max_queued_events", "r");
    CHECK(setting && fscanf(setting, "%d", &limit) == 1 && fclose(setting) == 0);
    start_watching();
    CHECK(inotify_add_watch(watcher, "d/f", IN_ACCESS | IN_MODIFY) == 1);
    for (int i = 0; i < limit / 2 + 5; i++)
        CHECK(pwrite(fd, "a", 1, 0) == 1 && pread(fd, &(char){ 0 }, 1, 0) == 1);

    struct inotify_event event;
    while (read(watcher, &event, sizeof event) > 0)
        count++;
    CHECK(count == limit + 1 && event.wd == -1 && event.mask == IN_Q_OVERFLOW);
    close(fd);
}

static void check_directory_signals(void)
{
    int fd = open("d", O_RDONLY);
    CHECK(fcntl(fd, F_SETSIG, SIGRTMIN) == 0 && fcntl(fd, F_NOTIFY, DN_RENAME) == 0);
    make_file("d/c", "", 0600);
    CHECK(is_silent(SIGRTMIN) && rename("d/c", "d/e") == 0 && signals_with(fd, POLL_MSG));
    CHECK(rename("d/e", "d/c") == 0 && is_silent(SIGRTMIN));
    CHECK(fcntl(fd, F_NOTIFY, DN_DELETE | DN_MULTISHOT) == 0 && unlink("d/b") == 0 && unlink("d/c") == 0);
    CHECK(signals_with(fd, POLL_MSG) && signals_with(fd, POLL_MSG));
    close(fd);
}

static void check_watches(void)
{
    check_events_of_old_files();
    check_events_of_new_files();
    check_watch_options();
    start_watching();
    check_directory_signals();
}

static void check_watches_on_host(void)
{
    start_watching();
    CHECK(inotify_add_watch(watcher, ".", IN_CREATE | IN_DELETE | IN_MOVE) == 1);
    pid_t maker = CHILD(execl("/bin/mkdir", "mkdir", "made", NULL));
    CHECK(events_of(watcher, 20000) == POLLIN && status_of(maker) == 0);
    CHECK(status_of(CHILD(execl("/bin/mv", "mv", "made", "moved", NULL))) == 0 && rmdir("moved") == 0);
    CHECK(events_are("1:create/:made 1:from/:made 1:to/:moved 1:delete/:moved"));
}

static void check_leases(void)
{
    make_file("leased", "text", 0600);
    int fd = open("leased", O_RDONLY), other = open("leased", O_RDONLY);
    CHECK_FAILS(fcntl(fd, F_SETLEASE, F_WRLCK), EAGAIN);
    close(other);
    CHECK(fcntl(fd, F_GETLEASE) == F_UNLCK && fcntl(fd, F_SETSIG, SIGRTMIN) == 0);
    CHECK(fcntl(fd, F_SETLEASE, F_WRLCK) == 0 && fcntl(fd, F_GETLEASE) == F_WRLCK);

    pid_t reader = CHILD(CHECK(yields(open("leased", O_RDONLY), "text")));
    CHECK(signals_with(fd, POLL_MSG) && fcntl(fd, F_GETLEASE) == F_RDLCK && waitpid(reader, NULL, WNOHANG) == 0);
    CHECK(fcntl(fd, F_SETLEASE, F_RDLCK) == 0 && status_of(reader) == 0);

    pid_t writer = CHILD(CHECK(truncate("leased", 0) == 0));
    CHECK(signals_with(fd, POLL_MSG) && fcntl(fd, F_GETLEASE) == F_UNLCK && yields(fd, "text"));
    CHECK_FAILS(open("leased", O_WRONLY | O_NONBLOCK), EWOULDBLOCK);
    CHECK(fcntl(fd, F_SETLEASE, F_UNLCK) == 0 && status_of(writer) == 0 && fcntl(fd, F_GETOWN) == 0);
    close(fd);

    fd = open("leased", O_RDWR);
    CHECK_FAILS(fcntl(fd, F_SETLEASE, F_RDLCK), EAGAIN);
    close(fd);
}

/* It takes the 45 seconds of lease-break-time. */
static void check_lease_timeout(void)
{
    make_file("leased", "", 0600);
    int fd = open("leased", O_RDONLY);
    time_t start = time(NULL);
    block(SIGIO);
    CHECK(fcntl(fd, F_SETLEASE, F_RDLCK) == 0 && open("leased", O_WRONLY) >= 0 && time(NULL) - start == 45);
    CHECK(!is_silent(SIGIO) && fcntl(fd, F_GETLEASE) == F_UNLCK);
}
