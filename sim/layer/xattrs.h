/* The extended attributes of the host's files. No function here follows a last link, unless it says so. */
#pragma once

#include <stdbool.h>

#include "support/containers/array.h"

/*
 * Whether an attribute is part of its file: the user's own, an access control list, or a program's capabilities.
 * Others, such as security.selinux, come from the host's set-up.
 */
bool xattr_belongs_to_file(const char *name);

bool xattr_is_of_user(const char *name);
bool xattr_is_acl(const char *name);

/* Appends the names, in the host's order. Returns 0 or a negated errno. Free them even if it fails. */
int xattrs_list(const char *host, bool follows_link, owned_texts *names);

/* Keeps only the names that xattr_belongs_to_file, and sorts them. */
void xattrs_make_repeatable(owned_texts *names);

/* Gives a new file, which must be writable, the attributes that belong to `from`. Returns 0 or a negated errno. */
int xattrs_copy(const char *from, const char *to);

/* A CRC-32 of the names and values that belong to the file. */
unsigned long xattrs_checksum(const char *host);
