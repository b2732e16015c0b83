// SPDX-License-Identifier: GPL-2.0
#include "live_read.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "kernel_log.h"
#include "model/sysroot.h"
#include "options.h"

/* Each may cost a timeout, and one driver may have hundreds of PMUs. */
#define MAX_LOSSES 2

static struct {
	volatile size_t files;
	char path[PATH_MAX]; /* of the file being read */
} *progress;

/* Beginnings of paths. Files are read in order, so past the limit all that follow are left too. */
static struct strings avoided;

static bool may_read(const char *path)
{
	for_each(start, avoided.items, avoided.count)
		if (after_prefix(path, *start))
			return false;
	if (avoided.count == MAX_LOSSES && strcmp(path, avoided.items[MAX_LOSSES - 1]) > 0)
		return false;
	snprintf(progress->path, sizeof(progress->path), "%s", path);
	progress->files++;
	return true;
}

static enum child_event await_reader(struct child *reader, char **last_words)
{
	for (;;) {
		size_t before = progress->files;
		const char *line;
		enum child_event event =
			child_read_line(reader, deadline_after(timeout_ms()), &line);

		if (event == CHILD_LINE)
			result_set_text(last_words, after_prefix(line, "pmucheck: ") ?: line);
		else if (event != CHILD_TIMED_OUT || progress->files == before)
			return event;
	}
}

static void avoid_culprit(enum child_event event, int status)
{
	const char *path = progress->path;
	bool of_pmu = *path != '/';
	const char *lost = of_pmu ? "that PMU" : "it";
	char *who = xasprintf("reading %s%s", of_pmu ? PMU_ROOT "/" : "", path);
	char *loss = describe_loss(who, event, status, timeout_ms(), NULL);

	if (!*path || avoided.count == MAX_LOSSES)
		die("%s", loss);
	strings_add(&avoided,
		    allocated(strndup(path, of_pmu ? strcspn(path, "/") + 1 : strlen(path))));
	if (avoided.count == MAX_LOSSES)
		lost = "all that follows";
	kernel_log_add_trouble(xasprintf("%s, so %s is left out", loss, lost));
	/* At once, since a filter that names the lost PMU ends the run. */
	fprintf(stderr, "pmucheck: %s\n", loss);
	free(loss);
	free(who);
}

/* Returns whether @channel holds the capture. */
static bool try_to_read(int channel, bool (*wants_events)(const char *))
{
	char *last_words = NULL;
	enum child_event event;
	struct child reader;
	int status;

	*progress->path = '\0';
	if (child_fork(&reader)) {
		static struct capture capture;

		sysroot_read(&capture, NULL, wants_events, may_read);
		capture_send(&capture, channel);
		_exit(EXIT_PASSED);
	}
	if (reader.pid < 0)
		die("cannot start a process to read sysfs: %s", strerror(errno));
	event = await_reader(&reader, &last_words);
	status =
		child_end(&reader, event == CHILD_CLOSED, event == CHILD_CLOSED ? timeout_ms() : 0);
	if (last_words && WIFEXITED(status) && status)
		die("%s", last_words);
	free(last_words);
	if (status)
		avoid_culprit(event, status);
	return !status;
}

void read_live_system(struct capture *capture, bool (*wants_events)(const char *))
{
	int channel = capture_channel();

	progress = mmap(NULL, sizeof(*progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			-1, 0);
	if (progress == MAP_FAILED)
		die("mmap: %s", strerror(errno));
	signal(SIGCHLD, SIG_DFL);
	kernel_log_watch();
	while (!try_to_read(channel, wants_events))
		continue;
	kernel_log_poll(BETWEEN_RULES);
	capture_receive(capture, channel);
}
