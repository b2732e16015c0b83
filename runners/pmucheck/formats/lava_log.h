/* SPDX-License-Identifier: GPL-2.0 */
/* LAVA's own log: YAML, with a mapping on each line. */
#ifndef PMUCHECK_LAVA_LOG_H
#define PMUCHECK_LAVA_LOG_H

#include "base/textfile.h"

bool is_lava_log(const struct textfile *file);
/* Leaves only what the board printed. Each line keeps its number. */
void lava_log_unwrap(struct textfile *file);

#endif
