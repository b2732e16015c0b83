// SPDX-License-Identifier: GPL-2.0
#include "stop.h"

#include <poll.h>
#include <string.h>

#include "results/tap.h"

#define LOOK_INTERVAL_NS 1000000

static const struct {
	int number;
	const char *cause;
} stop_signals[] = {
	{ SIGINT, "the run was interrupted by SIGINT" },
	{ SIGTERM, "the run was interrupted by SIGTERM" },
	{ SIGHUP, "the run was interrupted by SIGHUP" },
};

static volatile sig_atomic_t received;

static void note_signal(int number)
{
	received = number;
}

static void handle_all(void (*handler)(int), int how)
{
	sigset_t set;

	sigemptyset(&set);
	for_each(stop, stop_signals, COUNT_OF(stop_signals)) {
		sigaddset(&set, stop->number);
		/* nohup means what it says. */
		if (signal(stop->number, handler) == SIG_IGN && stop->number == SIGHUP)
			signal(SIGHUP, SIG_IGN);
	}
	sigprocmask(how, &set, NULL);
}

void stop_watch(void)
{
	handle_all(note_signal, SIG_BLOCK);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
}

void stop_unwatch(void)
{
	handle_all(SIG_DFL, SIG_UNBLOCK);
}

bool stop_poll(int fd, int timeout_ms)
{
	struct timespec timeout = { timeout_ms / 1000, timeout_ms % 1000 * 1000000L };
	struct pollfd input = { .fd = fd, .events = POLLIN };
	sigset_t none;

	sigemptyset(&none);
	return ppoll(&input, 1, &timeout, &none) > 0;
}

const char *stop_cause(void)
{
	static uint64_t next_look_ns;
	static int write_error;

	/* It is asked several times for each of thousands of results. */
	if (monotonic_ns() >= next_look_ns) {
		stop_poll(-1, 0);
		write_error = tap_flush();
		next_look_ns = monotonic_ns() + LOOK_INTERVAL_NS;
	}
	for_each(stop, stop_signals, COUNT_OF(stop_signals))
		if (stop->number == received)
			return stop->cause;
	return write_error ? "the output cannot be written" : NULL;
}

int stop_exit_code(int code)
{
	int error = tap_flush();

	stop_poll(-1, 0);
	if (error)
		die("cannot write the results to standard output: %s", strerror(error));
	if (stop_cause()) {
		/* A shell loop or `git bisect run` stops only if we die of the signal. */
		stop_unwatch();
		raise(received);
	}
	return code;
}
