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
    bool is_acknowledged;
    size_t next, count; /* Of the bytes that have been received. */
    char received[GDB_MAX_PACKET];
};

bool gdb_listen(struct gdb_connection *connection, uint16_t port, struct error *err);
/*
 * These two wait, and return false if the peer goes away or the run is asked to stop. A packet ends with a zero byte.
 */
bool gdb_accept(struct gdb_connection *connection);
bool gdb_receive(struct gdb_connection *connection, char packet[GDB_MAX_PACKET + 1]);
void gdb_send(struct gdb_connection *connection, const char *bytes, size_t size);
/* Whether anything has come, such as the byte for Ctrl-C. It does not wait. */
bool gdb_has_input(const struct gdb_connection *connection);
void gdb_close(struct gdb_connection *connection);

void gdb_write_hex(const void *bytes, size_t size, FILE *out);
/* False unless the text starts with so many pairs of digits. */
bool gdb_read_hex(const char *text, void *bytes, size_t size);
