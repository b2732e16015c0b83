/* SPDX-License-Identifier: GPL-2.0 */
/* Ending early, in good order: on a signal, or when the output can no longer be written. */
#ifndef PMUCHECK_STOP_H
#define PMUCHECK_STOP_H

#include <signal.h>

#include "base/util.h"

/* From here on SIGINT, SIGTERM and SIGHUP are only noted, and only inside stop_poll(). */
void stop_watch(void);
/* In a new child: gives the signals their usual effect again. */
void stop_unwatch(void);
/* Like poll() for input on @fd, but returns early on a signal. */
bool stop_poll(int fd, int timeout_ms);
/* Why the run must end, or NULL. */
const char *stop_cause(void);
/* The exit code of a run that would give @code. After a signal, dies of it instead. */
int stop_exit_code(int code);

#endif
