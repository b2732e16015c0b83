// SPDX-License-Identifier: GPL-2.0
/* Alone in its file, so that a new commit rebuilds nothing else. */
#include "commit.h"

#include <pmucheck_commit.h>

const char pmucheck_commit[] = PMUCHECK_COMMIT;
