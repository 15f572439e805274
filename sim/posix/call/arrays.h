/*
 * The arrays in guest memory whose form is the same in every POSIX system: pairs of descriptors, vectors of buffers,
 * and lists of strings.
 */
#pragma once

#include "sim/posix/file/transfer.h"

/* Allocated strings, and then a null pointer. */
typedef ARRAY(char *) string_list;

/* Adds both files or neither, and stores their descriptors in the guest's array of two. */
int descriptor_add_pair(struct thread *thread, struct file *first, struct file *second, bool closes_on_exec,
                        uint64_t address);

/* Fills in a transfer's parts from the guest's array of struct iovec. They must have room for IOV_MAX. */
int io_transfer_read_vector(struct thread *thread, uint64_t address, uint64_t count, struct io_transfer *transfer);

/*
 * Reads a list such as argv. It gives -E2BIG for one that is larger than `limit`, pointers included. Free the list even
 * if this fails.
 */
int guest_read_strings(struct thread *thread, uint64_t address, uint64_t limit, string_list *list);
