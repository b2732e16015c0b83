// SPDX-License-Identifier: GPL-2.0
#include "changes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/cpuset.h"
#include "base/shared_memory.h"

struct change {
	char path[96], old_value[64]; /* writing the one to the other undoes it */
	volatile bool is_pending;
};

static struct {
	volatile size_t count;
	struct change items[MAX_CPUS];
} *record;

void changes_init(void)
{
	record = shared_memory(sizeof(*record));
}

int read_setting(const char *path, char *value, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), error;

	memset(value, 0, size);
	if (fd < 0)
		return errno;
	error = read(fd, value, size - 1) < 0 ? errno : 0;
	close(fd);
	value[strcspn(value, "\n")] = '\0';
	return error;
}

int write_setting(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC), error;

	if (fd < 0)
		return errno;
	error = write(fd, value, strlen(value)) < 0 ? errno : 0;
	close(fd);
	return error;
}

static bool is_recorded(const char *path)
{
	for_each(change, record->items, record->count)
		if (change->is_pending && strcmp(change->path, path) == 0)
			return true;
	return false;
}

static int make_change(const char *path, const char *value, const char *undo_path,
		       const char *undo_value)
{
	struct change change = { .is_pending = true };
	int error;

	if (record->count == COUNT_OF(record->items) || strlen(undo_path) >= sizeof(change.path) ||
	    strlen(undo_value) >= sizeof(change.old_value))
		return ENOSPC;
	snprintf(change.path, sizeof(change.path), "%s", undo_path);
	snprintf(change.old_value, sizeof(change.old_value), "%s", undo_value);
	/* Recorded first: the write itself may be what hangs. */
	record->items[record->count] = change;
	record->count++;
	error = write_setting(path, value);
	if (error)
		record->count--;
	return error;
}

int change_setting(const char *path, const char *value)
{
	char old_value[sizeof(record->items->old_value)];
	int error;

	/* Only the first value is the one to go back to. */
	if (is_recorded(path))
		return write_setting(path, value);
	error = read_setting(path, old_value, sizeof(old_value));
	return error ? error : make_change(path, value, path, old_value);
}

int change_by_pair(const char *path, const char *opposite, const char *value)
{
	return make_change(path, value, opposite, value);
}

const char *changes_pending(void)
{
	for (size_t left = record->count; left; left--)
		if (record->items[left - 1].is_pending)
			return record->items[left - 1].path;
	return NULL;
}

bool changes_undo(void)
{
	for (size_t left = record->count; left; left--) {
		struct change *change = &record->items[left - 1];

		if (change->is_pending && !write_setting(change->path, change->old_value))
			change->is_pending = false;
	}
	if (changes_pending())
		return false;
	record->count = 0;
	return true;
}
