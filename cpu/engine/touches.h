/* What the count of page faults knows of the pages that a program uses. */
#pragma once

#include "cpu/engine/engine.h"

typedef void touch_visitor(void *context, uint64_t start, uint64_t end);

/* Whether touches are recorded. Fast timing has no page faults, and so no record. */
bool engine_records_touches(const struct engine *engine);
/*
 * Visits, in no order, the runs of touched pages within a range. A page stays touched until engine_unmap_pages. The
 * time does not grow with the parts of the range that were never touched.
 */
void engine_visit_touches(const struct engine *engine, const struct engine_space *space, uint64_t start, uint64_t end,
                          touch_visitor *visit, void *context);
