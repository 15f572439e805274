/* Checks and keeps the options of SOL_SOCKET. Each family acts on those that mean something to it. */
#include "sim/posix/net/socket_options.h"

#include <limits.h>

#include "support/base/units.h"

enum {
    MIN_SEND_BUFFER_SIZE = 4608,
    MIN_RECEIVE_BUFFER_SIZE = 2304,
    MAX_PRIORITY = 6, /* Without privileges. */
};

void socket_options_init(struct socket_options *options, int domain, int type, int protocol)
{
    *options = (struct socket_options){ 0 };
    options->of[SO_DOMAIN] = domain;
    options->of[SO_TYPE] = type;
    options->of[SO_PROTOCOL] = protocol;
    options->of[SO_SNDBUF] = options->of[SO_RCVBUF] = SOCKET_DEFAULT_BUFFER_SIZE;
    options->of[SO_SNDLOWAT] = options->of[SO_RCVLOWAT] = 1;
    options->of[SO_INCOMING_CPU] = -1;
}

int socket_option_answer(void *value, socklen_t *size, const void *answer, size_t answer_size)
{
    *size = MIN(*size, answer_size);
    memcpy(value, answer, *size);
    return 0;
}

int socket_options_take_error(struct socket_options *options)
{
    int error = options->of[SO_ERROR];
    options->of[SO_ERROR] = 0;
    return -error;
}

int socket_options_get(struct socket_options *options, int name, void *value, socklen_t *size)
{
    static const struct ucred nobody = { .uid = (uid_t)-1, .gid = (gid_t)-1 };

    switch (name) {
    case SO_ERROR:
        return socket_option_answer(value, size, &(int){ -socket_options_take_error(options) }, sizeof(int));
    case SO_LINGER:
        return socket_option_answer(value, size, &(struct linger){ options->of[name], options->linger_seconds },
                                    sizeof(struct linger));
    case SO_PEERCRED:
        return socket_option_answer(value, size, &nobody, sizeof nobody);
    case SO_BINDTODEVICE:
        return socket_option_answer(value, size, "lo", options->of[name] ? sizeof "lo" : 0);
    case SO_SNDBUFFORCE:
    case SO_RCVBUFFORCE:
        return -ENOPROTOOPT;
    default:
        if ((size_t)name >= COUNT(options->of))
            return -ENOPROTOOPT;
        return socket_option_answer(value, size, &options->of[name], sizeof(int));
    }
}

void socket_options_add_time(const struct socket_options *options, struct timespec time,
                             struct socket_envelope *envelope)
{
    static const struct {
        int option;
        long unit;
    } forms[] = {
        { SO_TIMESTAMP, NANOSECONDS_PER_MICROSECOND },
        { SO_TIMESTAMP_NEW, NANOSECONDS_PER_MICROSECOND },
        { SO_TIMESTAMPNS, 1 },
        { SO_TIMESTAMPNS_NEW, 1 },
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        int64_t parts[2] = { time.tv_sec, time.tv_nsec / forms[i].unit };
        if (options->of[forms[i].option])
            socket_envelope_add_control(envelope, SOL_SOCKET, forms[i].option, parts, sizeof parts);
    }
}

/* A socket gives times in one form at most. */
static void choose_timestamps(struct socket_options *options, int name, bool is_on)
{
    options->of[SO_TIMESTAMP] = options->of[SO_TIMESTAMPNS] = false;
    options->of[SO_TIMESTAMP_NEW] = options->of[SO_TIMESTAMPNS_NEW] = false;
    options->of[name] = is_on;
}

int socket_options_set(struct socket_options *options, struct file *file, int name, const void *value, socklen_t size)
{
    int given[2] = { 0 };
    if (size < (name == SO_LINGER ? sizeof(struct linger) : sizeof(int)))
        return -EINVAL;
    memcpy(given, value, MIN(size, sizeof given));

    switch (name) {
    case SO_SNDBUF:
    case SO_RCVBUF:
        /* Linux doubles what is asked for, to allow for its own overhead. */
        options->of[name] = MAX(2 * (int)MIN((unsigned)given[0], SOCKET_MAX_BUFFER_REQUEST),
                                name == SO_SNDBUF ? MIN_SEND_BUFFER_SIZE : MIN_RECEIVE_BUFFER_SIZE);
        file_notify(file, POLLOUT);
        return 0;
    case SO_RCVLOWAT:
        options->of[name] = given[0] < 0 ? INT_MAX : MAX(given[0], 1);
        file->receive_low_water = options->of[SO_TYPE] == SOCK_STREAM ? options->of[name] : 0;
        return 0;
    case SO_PRIORITY:
        if (given[0] < 0 || given[0] > MAX_PRIORITY)
            return -EPERM;
        options->of[name] = given[0];
        return 0;
    case SO_BUSY_POLL:
        if (given[0] < 0)
            return -EINVAL;
        options->of[name] = given[0];
        return 0;
    case SO_INCOMING_CPU:
        options->of[name] = given[0];
        return 0;
    case SO_LINGER:
        options->of[name] = given[0] != 0;
        options->linger_seconds = given[0] ? given[1] : options->linger_seconds;
        return 0;
    case SO_TIMESTAMP:
    case SO_TIMESTAMPNS:
    case SO_TIMESTAMP_NEW:
    case SO_TIMESTAMPNS_NEW:
        choose_timestamps(options, name, given[0] != 0);
        return 0;
    case SO_PASSCRED:
    case SO_REUSEADDR:
    case SO_REUSEPORT:
    case SO_KEEPALIVE:
    case SO_BROADCAST:
    case SO_DONTROUTE:
    case SO_OOBINLINE:
    case SO_NO_CHECK:
        options->of[name] = given[0] != 0;
        return 0;
    case SO_DEBUG:
        return given[0] ? -EACCES : 0;
    case SO_MARK:
    case SO_SNDBUFFORCE:
    case SO_RCVBUFFORCE:
        return -EPERM;
    default:
        return -ENOPROTOOPT;
    }
}
