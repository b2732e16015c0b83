/* SPDX-License-Identifier: GPL-2.0 */
/* One run, for the commands that make one. */
#ifndef PMUCHECK_RUN_H
#define PMUCHECK_RUN_H

#include "base/cli.h"
#include "formats/record.h"

extern const struct cli_option *const run_option_tables[];

/* Does what the parsed options ask. @may_be_empty: a filter need not match anything. */
const struct record *run_checks(int argc, char **argv, bool may_be_empty);

#endif
