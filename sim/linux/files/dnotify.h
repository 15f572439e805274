/* F_NOTIFY, which came before inotify: a signal to an open directory's owner when its entries change. */
#pragma once

#include "sim/posix/file/file.h"

/* As fcntl with F_NOTIFY, on descriptor `number`. */
int dnotify_control(struct thread *thread, int number, struct file *file, uint32_t wanted);
