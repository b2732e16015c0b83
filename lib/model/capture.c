// SPDX-License-Identifier: GPL-2.0
#include "capture.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BLOCK_SIZE (1 << 16)

const char *capture_name(const struct capture *capture)
{
	return capture->origin ? capture->origin : PMU_ROOT;
}

void capture_add(struct capture *capture, const char *path, const char *value)
{
	if (capture->files.count == MAX_FILES)
		die("%s: more than the limit of %d files", capture_name(capture), MAX_FILES);
	*APPEND(capture->files.items, capture->files.count) = (struct attribute){ path, value };
}

char *capture_keep(struct capture *capture, const char *text, size_t length)
{
	char *copy;

	if (length >= capture->spare_size) {
		capture->spare_size = length + BLOCK_SIZE;
		capture->spare = allocated(malloc(capture->spare_size));
		strings_add(&capture->blocks, capture->spare);
	}
	copy = memcpy(capture->spare, text, length);
	copy[length] = '\0';
	capture->spare += length + 1;
	capture->spare_size -= length + 1;
	return copy;
}

void capture_mark(struct capture *capture, const char *mark, const char *path, const char *value)
{
	char *joined = xasprintf("%s%s", mark, path);

	capture_add(capture, capture_keep(capture, joined, strlen(joined)),
		    capture_keep(capture, value, strlen(value)));
	free(joined);
}

void capture_free(struct capture *capture)
{
	strings_free(&capture->blocks);
	free(capture->files.items);
	*capture = (struct capture){ 0 };
}

bool is_companion(const char *file_name)
{
	const char *suffix = strrchr(file_name, '.');

	return suffix && (strcmp(suffix, ".scale") == 0 || strcmp(suffix, ".unit") == 0 ||
			  strcmp(suffix, ".snapshot") == 0 || strcmp(suffix, ".per-pkg") == 0);
}

/* How many files sort before @key, or up to and including it, in their first @length bytes. */
static size_t rank(struct attributes all, const char *key, size_t length, bool inclusive)
{
	size_t low = 0, high = all.count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order = strncmp(all.items[middle].path, key, length);

		if (order < 0 || (inclusive && !order))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct attributes matching(struct attributes all, const char *key, size_t length)
{
	size_t first = rank(all, key, length, false);
	size_t count = rank(all, key, length, true) - first;

	return (struct attributes){ count ? all.items + first : NULL, count };
}

struct attributes attributes_under(struct attributes all, const char *prefix)
{
	return matching(all, prefix, strlen(prefix));
}

struct attributes attributes_take_pmu(struct attributes *rest)
{
	while (rest->count) {
		const char *path = rest->items->path;
		struct attributes taken = matching(*rest, path, strcspn(path, "/") + 1);

		rest->items += taken.count;
		rest->count -= taken.count;
		if (path[0] != '/')
			return taken;
	}
	return (struct attributes){ 0 };
}

const char *capture_get(const struct capture *capture, const char *format, ...)
{
	char path[PATH_MAX];
	struct attributes found;
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	found = matching(capture->files, path, strlen(path) + 1);
	return found.count ? found.items->value : NULL;
}

static int by_path(const void *left, const void *right)
{
	const struct attribute *a = left, *b = right;
	int order = strcmp(a->path, b->path);

	/* Lines of one file keep the order that they have in the text. */
	return order ? order : (a->path > b->path) - (a->path < b->path);
}

static size_t count_events(struct attributes files)
{
	size_t count = 0;

	for_each(file, files.items, files.count) {
		bool repeated = file > files.items && strcmp(file->path, file[-1].path) == 0;

		count += after_prefix(strchr(file->path, '/'), "/events/") &&
			 !is_companion(file->path) && !repeated;
	}
	return count;
}

void capture_finish(struct capture *capture)
{
	struct attributes rest = capture->files, files;
	size_t pmus = 0, all_events = 0;

	if (rest.count)
		qsort(rest.items, rest.count, sizeof(*rest.items), by_path);
	while ((files = attributes_take_pmu(&rest)).count) {
		const char *path = files.items->path;
		size_t events = count_events(files);

		all_events += events;
		if (++pmus > MAX_PMUS)
			die("%s: more than the limit of %d PMUs", capture_name(capture), MAX_PMUS);
		if (events > MAX_EVENTS_PER_PMU)
			die("%s: %.*s has more than the limit of %d events in one PMU",
			    capture_name(capture), (int)strcspn(path, "/"), path,
			    MAX_EVENTS_PER_PMU);
		if (all_events > MAX_EVENTS)
			die("%s: more than the limit of %d events", capture_name(capture),
			    MAX_EVENTS);
	}
}

static void put_string(FILE *out, const char *text)
{
	fwrite(text, 1, strlen(text) + 1, out);
}

int capture_channel(void)
{
	int fd = memfd_create("pmucheck-machine", 0);

	if (fd < 0)
		die("cannot hand the machine on: memfd_create: %s", strerror(errno));
	return fd;
}

int capture_send(const struct capture *capture, int fd)
{
	FILE *out = fdopen(dup(fd), "w");

	if (!out)
		die("cannot hand the machine on: %s", strerror(errno));
	put_string(out, capture->origin ? capture->origin : "");
	for_each(file, capture->files.items, capture->files.count) {
		put_string(out, file->path);
		put_string(out, file->value);
	}
	if (fclose(out))
		die("cannot hand the machine on: %s", strerror(errno));
	return fd;
}

void capture_receive(struct capture *capture, int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	const char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0), *end;

	if (text == MAP_FAILED || text[size - 1])
		die("descriptor %d does not hold a machine from the runner", fd);
	close(fd);
	end = text + size;
	capture->origin = *text ? text : NULL;
	for (text += strlen(text) + 1; text < end;) {
		const char *value = text + strlen(text) + 1;

		capture_add(capture, text, value);
		text = value + strlen(value) + 1;
	}
}
