/* Joins a client to a guest's listener or to the host, and hands out a listener's connections. */
#include "sim/posix/tcp/tcp_connect.h"

#include <unistd.h>

#include "sim/os/sched/host_listeners.h"
#include "sim/os/time/clock.h"
#include "sim/os/time/timer.h"
#include "sim/posix/inet/host_port.h"
#include "sim/posix/inet/inet.h"
#include "sim/posix/inet/options.h"
#include "sim/posix/inet/ports.h"
#include "sim/posix/net/host_socket.h"

enum {
    DEFAULT_SYN_RETRIES = 6,
    LONGEST_RETRY_SECONDS = 120,
    HOST_ANSWER_MILLISECONDS = 1000, /* The host's loopback answers at once, unless the listener's queue is full. */
};

struct tcp_socket *tcp_create(struct kernel *kernel, const struct file_operations *operations, int family)
{
    struct inet_socket *inet = inet_create(kernel, operations, sizeof(struct tcp_socket), family, SOCK_STREAM);
    struct tcp_socket *socket = as_tcp_socket(&inet->file);

    socket->state = TCP_CLOSE;
    inet->options.of[SO_SNDBUF] = TCP_FIRST_SEND_BUFFER_SIZE;
    inet->options.of[SO_RCVBUF] = TCP_RECEIVE_BUFFER_SIZE;
    return socket;
}

static void start_timer(struct tcp_socket *socket, uint64_t seconds, timer_action *action)
{
    struct kernel *kernel = socket->inet.file.kernel;
    timer_start(kernel, &socket->timer, clock_uptime(kernel) + seconds * NANOSECONDS_PER_SECOND, action);
}

/* ---- The listener ---- */

/* Linux too holds one more than the backlog. */
static bool is_full(const struct tcp_socket *listener)
{
    return listener->pending.count > listener->backlog || listener->deferred.count > SOCKET_MAX_BACKLOG;
}

static struct tcp_socket *find_listener(struct kernel *kernel, const struct endpoint *source,
                                        const struct endpoint *destination)
{
    return (struct tcp_socket *)ports_find_receiver(kernel, SOCK_STREAM, source, destination);
}

static void add_pending(struct tcp_socket *listener, struct file *connection)
{
    *ARRAY_PUSH(&listener->pending) = connection;
    file_notify(&listener->inet.file, POLLIN);
}

static struct endpoint end_of_host_socket(struct file *file, bool is_peer)
{
    struct socket_address address = { 0 };
    struct endpoint endpoint;

    host_socket_calls.name(file, is_peer, &address);
    endpoint_from_address(&address, &endpoint);
    return endpoint;
}

/* Takes the connections of host programs, each for the listener that a guest's would have reached. */
static void accept_from_host(struct host_listener *host_port)
{
    struct tcp_socket *holder = as_tcp_socket(&host_port_owner(host_port)->file);
    struct kernel *kernel = holder->inet.file.kernel;

    while (!is_full(holder) && host_port_is_open(&holder->inet)) {
        int host_fd = accept4(host_port->host_fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (host_fd < 0)
            return;

        struct file *connection = host_socket_adopt(kernel, host_fd);
        struct endpoint source = end_of_host_socket(connection, true), local = end_of_host_socket(connection, false);
        struct tcp_socket *listener = find_listener(kernel, &source, &local);
        if (!listener || is_full(listener) || listener->inet.family != holder->inet.family)
            listener = holder;
        socket_inherit_timeouts(connection, &listener->inet.file);
        host_port_on_meeting(&listener->inet);
        add_pending(listener, connection);
    }
    host_port->is_paused = is_full(holder);
}

int tcp_listen(struct thread *thread, struct file *file, int backlog)
{
    (void)thread;
    struct tcp_socket *socket = as_tcp_socket(file);
    if (socket->connect_stage != CONNECT_NOT_CALLED)
        return -EINVAL;
    socket->backlog = MIN((unsigned)backlog, SOCKET_MAX_BACKLOG);
    if (socket->state == TCP_LISTEN)
        return 0;

    int error = socket->inet.port ? 0 : ports_bind(&socket->inet, &socket->inet.requested);
    if (error == 0)
        error = ports_set_listening(&socket->inet, true);
    if (error < 0)
        return error;
    socket->state = TCP_LISTEN;
    host_port_open(&socket->inet, accept_from_host);
    return 0;
}

int tcp_accept(struct thread *thread, struct file *file, struct file **accepted)
{
    (void)thread;
    struct tcp_socket *listener = as_tcp_socket(file);
    if (listener->state != TCP_LISTEN)
        return -EINVAL;
    listener->inet.host_port.was_tried = listener->pending.count == 0;
    if (listener->pending.count == 0)
        return -EAGAIN;

    *accepted = listener->pending.items[0];
    ARRAY_REMOVE_POINTER(&listener->pending, *accepted);
    listener->inet.host_port.is_paused = false;
    return 0;
}

static void reset_unaccepted(struct file *connection)
{
    const struct linger at_once = { .l_onoff = true };

    connection->operations->socket->set_option(connection, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    file_release(connection);
}

void tcp_drop_pending(struct tcp_socket *listener)
{
    ARRAY_FOR_EACH (connection, &listener->deferred) {
        as_tcp_socket(*connection)->deferred_by = NULL;
        reset_unaccepted(*connection);
    }
    ARRAY_FOR_EACH (connection, &listener->pending)
        reset_unaccepted(*connection);
    ARRAY_FREE(&listener->deferred);
    ARRAY_FREE(&listener->pending);
}

/* ---- Between guests ---- */

static void establish(struct tcp_socket *socket, struct tcp_socket *peer)
{
    socket->state = TCP_ESTABLISHED;
    socket->peer = peer;
    socket->last_send_time = socket->last_receive_time = clock_uptime(socket->inet.file.kernel);
    if (inet_option(&socket->inet, SOL_SOCKET, SO_SNDBUF, -1) == -1)
        socket->inet.options.of[SO_SNDBUF] = TCP_SEND_BUFFER_SIZE;
    file_notify(&socket->inet.file, FILE_ALL_EVENTS);
}

static void end_deferral(struct kernel *kernel, struct timer *timer)
{
    (void)kernel;
    tcp_notify_arrival(tcp_socket_of_timer(timer), 0);
}

static void join(struct tcp_socket *client, struct tcp_socket *listener)
{
    struct kernel *kernel = client->inet.file.kernel;
    struct tcp_socket *server = tcp_create(kernel, client->inet.file.operations, listener->inet.family);
    int deferral = inet_option(&listener->inet, IPPROTO_TCP, TCP_DEFER_ACCEPT, 0);

    inet_options_inherit(&server->inet, &listener->inet);
    ports_bind_accepted(&server->inet, &listener->inet, &client->inet.remote);
    server->inet.remote = client->inet.local;
    server->connect_stage = CONNECT_DONE;
    establish(server, client);
    establish(client, server);
    host_listeners_on_guest_traffic(kernel);
    if (deferral == 0) {
        add_pending(listener, &server->inet.file);
        return;
    }
    server->deferred_by = listener;
    *ARRAY_PUSH(&listener->deferred) = &server->inet.file;
    start_timer(server, deferral, end_deferral);
}

/* A listener whose queue is full ignores a SYN. The client sends it again after 1, 2, 4 and more seconds. */
static void send_syn(struct kernel *kernel, struct timer *timer)
{
    struct tcp_socket *client = tcp_socket_of_timer(timer);
    struct tcp_socket *listener = find_listener(kernel, &client->inet.local, &client->inet.remote);
    unsigned retries = client->connect_retries++;

    if (retries > (unsigned)inet_option(&client->inet, IPPROTO_TCP, TCP_SYNCNT, DEFAULT_SYN_RETRIES))
        tcp_fail(client, ETIMEDOUT);
    else if (!listener)
        tcp_fail(client, ECONNREFUSED);
    else if (is_full(listener))
        start_timer(client, retries <= DEFAULT_SYN_RETRIES ? 1 << retries : LONGEST_RETRY_SECONDS, send_syn);
    else
        join(client, listener);
}

static int begin_between_guests(struct tcp_socket *client, const struct endpoint *destination)
{
    struct inet_socket *inet = &client->inet;
    int error = ports_bind_client(inet);
    if (error < 0)
        return error;

    inet->local = inet_source(inet, destination);
    if (ports_has_connection(inet, destination))
        return -EADDRNOTAVAIL;
    inet->remote = *destination;
    inet->options.of[SO_ERROR] = 0;
    client->state = TCP_SYN_SENT;
    client->connect_stage = CONNECT_BEGUN;
    client->connect_retries = 0;
    send_syn(inet->file.kernel, &client->timer);
    return 0;
}

/* ---- To the host ---- */

/*
 * Makes the socket the host's if a host program listens at a loopback address. The run stands still for the answer, so
 * that a refusal leaves no trace.
 */
static bool reaches_host_program(struct tcp_socket *client, const struct endpoint *destination)
{
    struct socket_address address = endpoint_to_address(destination, client->inet.family);
    int host_fd = host_port_may_serve(&client->inet, destination) ? host_port_imitate(&client->inet) : -1;
    if (host_fd < 0)
        return false;

    struct pollfd answer = { .fd = host_fd, .events = POLLOUT };
    bool has_begun = connect(host_fd, &address.any, address.size) == 0 || errno == EINPROGRESS;
    if (has_begun)
        poll(&answer, 1, HOST_ANSWER_MILLISECONDS);
    if (!has_begun || (answer.revents & POLLERR)) {
        close(host_fd);
        return false;
    }
    inet_socket_move_to_host(&client->inet, host_fd);
    return true;
}

/* ---- The call ---- */

void tcp_disconnect(struct tcp_socket *socket)
{
    struct inet_socket *inet = &socket->inet;
    uint16_t port = inet->local.port;

    if (socket->state == TCP_LISTEN) {
        host_port_close(inet);
        ports_set_listening(inet, false);
        tcp_drop_pending(socket);
    } else if (socket->state != TCP_CLOSE) {
        inet->options.of[SO_ERROR] = ECONNRESET;
    }
    tcp_leave_peer(socket, true);
    timer_stop(inet->file.kernel, &socket->timer);
    packets_drain(inet->file.kernel, &inet->queue, -1);
    inet_disconnect(inet);
    inet->local.port = port; /* Linux's getsockname goes on showing it. */
    inet->has_stopped_receiving = inet->has_stopped_sending = false;
    socket->state = TCP_CLOSE;
    socket->connect_stage = CONNECT_NOT_CALLED;
    socket->has_received_fin = false;
    socket->urgent_end = socket->corked = 0;
    file_notify(&inet->file, FILE_ALL_EVENTS);
}

/* Tells how a connection that has been begun went, and waits for that if the socket blocks. */
static int conclude(struct thread *thread, struct tcp_socket *client, int while_in_progress)
{
    if (client->state == TCP_SYN_SENT) {
        int error = file_wait(thread, &client->inet.file, POLLOUT);
        return error == -EAGAIN ? while_in_progress : error;
    }
    if (client->state != TCP_CLOSE) {
        client->connect_stage = CONNECT_DONE;
        return 0;
    }
    int error = socket_options_take_error(&client->inet.options);
    tcp_disconnect(client);
    return error < 0 ? error : -ECONNABORTED;
}

int tcp_connect(struct thread *thread, struct file *file, const struct socket_address *address)
{
    struct tcp_socket *client = as_tcp_socket(file);
    bool blocks = !(file->flags & O_NONBLOCK);
    struct endpoint destination;

    if (address->size < sizeof(sa_family_t))
        return -EINVAL;
    if (address->any.sa_family == AF_UNSPEC) {
        tcp_disconnect(client);
        return 0;
    }
    if (client->connect_stage == CONNECT_DONE || client->state == TCP_LISTEN)
        return -EISCONN;
    if (client->connect_stage == CONNECT_BEGUN)
        return conclude(thread, client, thread->call.is_retry ? -EINPROGRESS : -EALREADY);

    int error = inet_read_destination(&client->inet, address, &destination);
    if (error < 0)
        return error;
    if (!endpoint_is_loopback(&destination)) {
        error = inet_become_host_socket(&client->inet);
        return error < 0 ? error : host_socket_calls.connect(thread, file, address);
    }
    if (!find_listener(file->kernel, &client->inet.local, &destination)) {
        error = host_port_await_servers(thread, &client->inet, &destination);
        if (error < 0)
            return error;
        if (reaches_host_program(client, &destination))
            return blocks ? host_socket_calls.connect(thread, file, address) : -EINPROGRESS;
    }
    error = begin_between_guests(client, &destination);
    if (error < 0)
        return error;
    return blocks ? conclude(thread, client, -EINPROGRESS) : -EINPROGRESS;
}
