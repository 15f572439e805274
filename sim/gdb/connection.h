/* The packets of GDB's remote protocol, over TCP on the loopback interface. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "support/base/error.h"

enum {
    GDB_MAX_PACKET = 16384,
};

struct gdb_connection {
    int listener, socket; /* Each is -1 unless it is open. */
    uint16_t port;
    bool sends_acknowledgements; /* Each packet that arrives is answered with `+`. */
    size_t next, count;          /* The bytes of `received` from `next` up to `count` are still unread. */
    char received[GDB_MAX_PACKET];
};

/* Port 0 picks any free port. The connection's `port` then says which. */
bool gdb_listen(struct gdb_connection *connection, uint16_t port, struct error *err);
/* Waits for GDB to connect. Returns false if that fails, or the run is asked to stop. */
bool gdb_accept(struct gdb_connection *connection);
/* Waits for a packet, and stores its data as a string. Returns false if GDB has gone, or the run is asked to stop. */
bool gdb_receive(struct gdb_connection *connection, char packet[GDB_MAX_PACKET + 1]);
void gdb_send(struct gdb_connection *connection, const char *bytes, size_t size);
/* Whether anything has come, such as the byte for Ctrl-C. It does not wait. */
bool gdb_has_input(const struct gdb_connection *connection);
void gdb_close(struct gdb_connection *connection);
