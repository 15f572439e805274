/* What makes two runs unlike, apart from a change to the program. */
#pragma once

#include "profile/diff/compare.h"

void remark_on_differences(struct comparison *comparison);
