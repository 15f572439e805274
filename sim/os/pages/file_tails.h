/*
 * A mapped file can be used up to the end of its last page. If the guest's pages are larger than MEMORY_PAGE_SIZE,
 * that is later than the memory knows. What lies between is the file's *tail*, and gets zeros when it is first missed.
 *
 * In a private, writable mapping the zeros stay, as a copied page would. Elsewhere the file must show there if it
 * grows. So such a tail is unmapped before each system call, and keeps its bytes for the next miss.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Maps the tail that holds an address. False if there is none. */
bool file_tails_map(struct kernel *kernel, struct address_space *space, uint64_t address);
/* Puts the files back in place of all spaces' tails. */
void file_tails_unmap_all(struct kernel *kernel);
/* Call it when a range has been mapped anew. */
void file_tails_forget(struct address_space *space, uint64_t start, uint64_t end);
