/* Small programs whose partner is the test itself. */
static __attribute__((noinline)) void work_of_child(void)
{
    __asm__ volatile("");
}

/* Three children call it 10, 20 and 30 times. The last does so in a new program. */
static void count_calls(const char *count)
{
    for (int i = 0; count && i < atoi(count); i++)
        work_of_child();
    if (count)
        return;
    pid_t ids[] = { CHILD(count_calls("10")), CHILD(count_calls("20")), CHILD(execl(SELF, "x", "count", "30", NULL)) };
    for (int i = 0; i < 3; i++)
        CHECK(status_of(ids[i]) == 0);
}

/* Prints how many children can be alive at once, up to the number given. */
static void crowd(int wanted)
{
    int gate[2], count = 0;
    CHECK(pipe(gate) == 0);
    while (count < wanted && CHILD(close(gate[1]), CHECK(is_at_end(gate[0]))) > 0)
        count++;
    CHECK(count == wanted || errno == EAGAIN);
    close(gate[1]);
    for (int i = 0, status; i < count; i++)
        CHECK(wait(&status) > 0 && status == 0);
    printf("%d\n", count);
}

/* Says how much one read gives, while a child has something to say too. */
static void read_beside_child(void)
{
    char bytes[8];
    pid_t id = CHILD(nap(), sends(1, "child\n"));
    dprintf(1, "read %zd\n", read(0, bytes, sizeof bytes));
    CHECK(status_of(id) == 0);
}

/* Writes more than a pipe holds, while a child speaks on standard error. */
static void write_beside_child(void)
{
    static char bytes[1 << 20];
    pid_t id = CHILD(nap(), sends(2, "child\n"));
    CHECK(write(1, bytes, sizeof bytes) == sizeof bytes && status_of(id) == 0);
}

/* Waits for bytes 0 to 9 of "locked", gives up the first five, and keeps the rest until its input ends. */
static void hold_lock(void)
{
    int fd = open("locked", O_RDWR);
    CHECK_FAILS(lock(fd, F_SETLK, F_WRLCK, 0, 10), EAGAIN);
    CHECK(sends(1, "refused\n") && lock(fd, F_SETLKW, F_RDLCK, 0, 10) == 0);
    CHECK(status_of(CHILD(CHECK(lock(fd, F_SETLK, F_RDLCK, 0, 0) == 0))) == 0);
    CHECK(lock(fd, F_SETLK, F_UNLCK, 0, 5) == 0 && sends(1, "held\n") && is_at_end(0));
}

/* Passes a pipe to the host program that calls "guest", after getting one from the one that listens at "host". */
static void meet_host(void)
{
    struct sockaddr_un own = { AF_UNIX, "guest" }, theirs = { AF_UNIX, "host" };
    int listener = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0), ends[2], passed;
    CHECK(bind(listener, (void *)&own, sizeof own) == 0 && listen(listener, 1) == 0 && sends(1, "listening\n"));
    int server = accept(listener, NULL, NULL);
    CHECK(pipe(ends) == 0 && sends(ends[1], "from the guest") && send_descriptor(server, ends[0]));
    CHECK(connect(client, (void *)&theirs, sizeof theirs) == 0);
    CHECK(receive_control(client, SCM_RIGHTS, &passed, sizeof passed) && yields(passed, "from the host"));
}
