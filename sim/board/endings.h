/* Warnings about firmware, and the reports with which its run ends. */
#pragma once

#include "sim/board/state.h"

/* For a `struct wiring`, with the firmware as the context. */
void endings_warn(void *context, const char *text);
void endings_record_fault(void *context, const struct engine_stop *stop, const char *description, bool is_severe);

void endings_warn_of_device(struct firmware *f, const struct device_access *access);

/* Each end_in_ function writes the firmware's postmortem. */
struct run_ending end_in_lock_up(struct firmware *f);
struct run_ending end_in_final_loop(struct firmware *f);
struct run_ending end_in_spin(struct firmware *f, const struct engine_stop *stop);
