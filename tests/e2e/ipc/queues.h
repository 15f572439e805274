/* POSIX message queues. */
#include <mqueue.h>
#include <poll.h>
#include <semaphore.h>

#include "common.h"

static int queue_gives(mqd_t queue, const char *text, unsigned wanted_priority)
{
    char bytes[17] = "";
    unsigned priority;
    return mq_receive(queue, bytes, 16, &priority) >= 0 && strcmp(bytes, text) == 0 && priority == wanted_priority;
}

static int events_of(mqd_t queue)
{
    struct pollfd entry = { queue, POLLIN | POLLOUT };
    poll(&entry, 1, 0);
    return entry.revents;
}

static void check_signal_notice(mqd_t queue)
{
    struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value.sival_int = 77 };
    siginfo_t info;
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    CHECK(mq_notify(queue, &event) == 0);
    CHECK_FAILS(mq_notify(queue, &event), EBUSY);

    /* A receiver that already waits comes before the notice. */
    pid_t receiver = CHILD(CHECK(queue_gives(queue, "x", 0)));
    await_sleep(receiver);
    CHECK(mq_send(queue, "x", 1, 0) == 0 && end_of(receiver) == 0);
    CHECK_FAILS(sigtimedwait(&set, &info, &(struct timespec){ 0 }), EAGAIN);

    pid_t sender = CHILD(mq_send(queue, "y", 1, 0));
    CHECK(sigwaitinfo(&set, &info) == SIGUSR1 && end_of(sender) == 0 && queue_gives(queue, "y", 0));
    CHECK(info.si_code == SI_MESGQ && info.si_pid == sender && info.si_value.sival_int == 77);

    /* Closing any descriptor withdraws it. */
    CHECK(mq_notify(queue, &event) == 0 && close(dup(queue)) == 0 && mq_notify(queue, &event) == 0);
    CHECK(mq_notify(queue, NULL) == 0);
}

static void post_semaphore(union sigval value)
{
    sem_post(value.sival_ptr);
}

static void check_thread_notice(mqd_t queue)
{
    static sem_t told;
    struct sigevent event = { .sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &told };

    event.sigev_notify_function = post_semaphore;
    sem_init(&told, 0, 0);
    CHECK(mq_notify(queue, &event) == 0 && mq_notify(queue, NULL) == 0);
    CHECK(mq_notify(queue, &event) == 0 && mq_send(queue, "z", 1, 0) == 0 && sem_wait(&told) == 0);
    CHECK(queue_gives(queue, "z", 0));
    CHECK_FAILS(sem_trywait(&told), EAGAIN);
}

static void check_queues(void)
{
    struct mq_attr attributes = { .mq_maxmsg = 3, .mq_msgsize = 16 };
    char name[32], bytes[16];
    struct timespec now;

    snprintf(name, sizeof name, "/queue-%d", getpid());
    mqd_t queue = mq_open(name, O_RDWR | O_CREAT | O_EXCL, 0600, &attributes), reader = mq_open(name, O_RDONLY);
    CHECK_FAILS(mq_open(name, O_RDWR | O_CREAT | O_EXCL, 0600, NULL), EEXIST);
    CHECK(mq_unlink(name) == 0 && fcntl(queue, F_GETFD) == FD_CLOEXEC);
    CHECK_FAILS(mq_open(name, O_RDWR), ENOENT);
    CHECK_FAILS(mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr){ .mq_maxmsg = 1 << 20, .mq_msgsize = 1 }),
                EINVAL);

    CHECK(events_of(queue) == POLLOUT);
    CHECK(!mq_send(queue, "low", 3, 1) && !mq_send(queue, "high", 4, 300) && !mq_send(queue, "later", 5, 1));
    CHECK(events_of(reader) == POLLIN && mq_getattr(reader, &attributes) == 0 && attributes.mq_curmsgs == 3);
    CHECK_FAILS(mq_send(reader, "", 0, 0), EBADF);
    CHECK_FAILS(mq_send(queue, "seventeen letters", 17, 0), EMSGSIZE);
    CHECK_FAILS(mq_receive(queue, bytes, 15, NULL), EMSGSIZE);
    clock_gettime(CLOCK_REALTIME, &now);
    CHECK_FAILS(mq_timedsend(queue, "", 0, 0, &now), ETIMEDOUT);

    pid_t sender = CHILD(CHECK(mq_send(queue, "last", 4, 0) == 0));
    await_sleep(sender);
    CHECK(queue_gives(reader, "high", 300) && queue_gives(reader, "low", 1) && queue_gives(reader, "later", 1));
    CHECK(queue_gives(reader, "last", 0) && end_of(sender) == 0);
    CHECK_FAILS(mq_timedreceive(reader, bytes, sizeof bytes, NULL, &now), ETIMEDOUT);
    CHECK(mq_setattr(reader, &(struct mq_attr){ .mq_flags = O_NONBLOCK }, NULL) == 0);
    CHECK_FAILS(mq_receive(reader, bytes, sizeof bytes, NULL), EAGAIN);

    check_signal_notice(queue);
    check_thread_notice(queue);
}
