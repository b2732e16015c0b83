/* SPDX-License-Identifier: GPL-2.0 */
/* Rules that are only steps. Any user can run them, and they change nothing on the machine. */
#ifndef PMUCHECK_SCENARIO_FIXED_H
#define PMUCHECK_SCENARIO_FIXED_H

#include "probes/await.h"

/* Call it once, with the working event that `counter` is to stand for. */
void begin_steps(struct probe control);
/* Evidence. Plays one scenario, and holds it to the model. Returns whether it held. */
bool expect_steps(const char *offender, const char *steps);
/* The same, where the last step must give one of @errnos, as in "EINVAL,E2BIG". */
void expect_refusal(const char *offender, const char *steps, const char *errnos);

/* Their findings also name the line that called them. */
#define expect_steps(...) FROM_HERE(expect_steps(__VA_ARGS__))
#define expect_refusal(...) FROM_HERE(expect_refusal(__VA_ARGS__))
#define require_steps(...) end_unless(expect_steps(__VA_ARGS__))

#endif
