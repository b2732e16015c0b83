/* SPDX-License-Identifier: GPL-2.0 */
/* Reads and steers an open event. For use inside a check; a call that fails ends the rule. */
#ifndef PMUCHECK_COUNTER_H
#define PMUCHECK_COUNTER_H

#include "decode.h"
#include "expect.h"

/* Returns false if the event is in the error state, as a pinned one is when it finds no counter. */
bool counter_try_read_as(int fd, uint64_t read_format, struct reading *reading);
/* These are for an event with USUAL_READ_FORMAT. */
bool counter_try_read(int fd, struct reading *reading);
struct reading counter_read(int fd);
/* Whether the count is more than @per_ns allows in its time, even on a coarse clock. */
bool is_impossible(struct reading reading, uint64_t per_ns);
/* Skips a rule about counts that has seen none, or whose counter may not move during a test. */
void need_movement(const struct pmu *pmu, bool has_moved);
/* An ioctl that must succeed. */
#define counter_steer(fd, request, argument) counter_steer_named(fd, request, argument, #request)
void counter_steer_named(int fd, unsigned long request, unsigned long argument, const char *name);
/* Each acts on one event; on a leader, enable and disable start and stop the group. */
void counter_enable(int fd);
void counter_disable(int fd);
void counter_restart(int fd);
void counter_reset(int fd);
void counter_set_period(int fd, uint64_t period);
uint64_t counter_id(int fd);
/* Whether poll() says so within @timeout_ms. */
bool counter_is_readable(int fd, int timeout_ms);

#endif
