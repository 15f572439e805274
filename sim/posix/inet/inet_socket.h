/*
 * The state of a simulated TCP or UDP socket. In a repeatable run every one starts so, and stays so while it uses only
 * loopback and wildcard addresses and talks to guests. One that needs the host's network becomes the host's socket.
 */
#pragma once

#include "sim/posix/inet/endpoint.h"
#include "sim/posix/net/packets.h"
#include "sim/posix/net/socket_options.h"
#include "support/containers/map.h"

enum {
    INET_MAX_OPTION_SIZE = 16,
};

/* An option as the guest has set it. */
struct given_option {
    int level, name;
    socklen_t size;
    union {
        int number;
        char bytes[INET_MAX_OPTION_SIZE];
    };
};

struct inet_socket {
    struct file file;
    int family, type;
    struct socket_options options;
    ARRAY(struct given_option) given; /* Of all levels, so that they can be set again on a host socket. */

    struct endpoint local, remote; /* A port of 0 means that there is none. */
    struct endpoint requested;     /* What `bind` was given. `local` returns to it when a connection ends. */
    struct port *port;             /* Null unless it is bound. */
    struct list_link in_port;
    struct host_listener host_port; /* See host_port.h. */

    struct packet_queue queue; /* What it has received. */
    bool has_stopped_receiving, has_stopped_sending;
};

/* One port of one protocol, at all addresses. */
struct port {
    struct list receivers;   /* TCP sockets that listen, or UDP sockets. */
    struct list others;      /* TCP sockets that do not listen. */
    int host_mark;           /* A descriptor, or -1; see host_port.c. */
    bool is_claimed;         /* A guest has bound it for localhost, at any time so far. */
    bool was_denied_by_host; /* At any time so far, it was busy there or needed more rights. */

    /* The latest connection that has left it in the state TIME-WAIT. */
    struct {
        uint64_t end;
        struct endpoint local;
        bool allows_reuse;
    } time_wait;
};

struct network {
    struct map ports;                              /* By type and number. */
    uint32_t command;                              /* A hash of the program's name and arguments. */
    unsigned ports_for_servers, ports_for_clients; /* How many have been tried, as ephemeral ports. */
    uint64_t time_given_to_servers;                /* See host_port_await_servers. */
};

static inline struct inet_socket *as_inet_socket(struct file *file)
{
    return (struct inet_socket *)file;
}

static inline struct inet_socket *inet_socket_in_port(struct list_link *link)
{
    return CONTAINER_OF(link, struct inet_socket, in_port);
}
