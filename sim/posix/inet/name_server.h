/*
 * The name server that a repeatable guest's /etc/resolv.conf names. With it, that file and /etc/hosts can be the same
 * on every host, and a guest that looks up only localhost repeats. Other names are looked up by the host's resolver.
 */
#pragma once

#include "sim/posix/inet/endpoint.h"
#include "support/bytes/writer.h"

#define NAME_SERVER_ADDRESS "127.0.0.153"

bool name_server_is_at(const struct endpoint *endpoint);

/* Adds the answer to a query of DNS, or nothing if that is malformed. The run stands still while the host looks. */
void name_server_answer(const uint8_t *query, size_t size, byte_list *answer);
