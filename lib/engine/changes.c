// SPDX-License-Identifier: GPL-2.0
#include "changes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/cpuset.h"

struct change {
	char path[96], old_value[32];
	volatile bool is_pending;
};

static struct {
	volatile size_t count;
	struct change items[MAX_CPUS];
} * record;

void changes_init(void)
{
	record = mmap(NULL, sizeof(*record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (record == MAP_FAILED)
		die("mmap: %s", strerror(errno));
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

static int write_setting(const char *path, const char *value)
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

int change_setting(const char *path, const char *value)
{
	struct change change = { .is_pending = true };
	int error;

	/* Only the first value is the one to go back to. */
	if (is_recorded(path))
		return write_setting(path, value);
	error = read_setting(path, change.old_value, sizeof(change.old_value));
	if (error || record->count == COUNT_OF(record->items))
		return error ? error : ENOSPC;
	snprintf(change.path, sizeof(change.path), "%s", path);
	/* Recorded first: the write itself may be what hangs. */
	record->items[record->count] = change;
	record->count++;
	error = write_setting(path, value);
	if (error)
		record->count--;
	return error;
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
