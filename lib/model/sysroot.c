// SPDX-License-Identifier: GPL-2.0
#include "sysroot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/cpuset.h"
#include "cpuinfo.h"
#include "identity.h"
#include "private.h"
#include "topology.h"

#define MAX_CPUINFO_BYTES (32 << 20)
#define FILES_WORTH_A_THREAD 10000

/* A '*' stands for a number. */
static const char *const system_files[] = {
	"/proc/cmdline",
	"/proc/cpuinfo",
	"/proc/version",
	"/proc/sys/kernel/arch",
	"/proc/sys/kernel/nmi_watchdog",
	"/proc/sys/kernel/osrelease",
	"/proc/sys/kernel/perf_event_paranoid",
	"/proc/sys/kernel/tainted",
	"/proc/sys/kernel/version",
	"/sys/class/dmi/id/bios_version",
	"/sys/class/dmi/id/product_name",
	"/sys/class/dmi/id/sys_vendor",
	"/sys/firmware/devicetree/base/compatible",
	"/sys/firmware/devicetree/base/hypervisor/compatible",
	"/sys/firmware/devicetree/base/model",
	"/sys/hypervisor/type",
	"/sys/devices/system/cpu/online",
	"/sys/devices/system/cpu/possible",
	"/sys/devices/system/cpu/present",
	"/sys/devices/system/cpu/cpu*/cache/index*/level",
	"/sys/devices/system/cpu/cpu*/cache/index*/shared_cpu_list",
	"/sys/devices/system/cpu/cpu*/cache/index*/type",
	("/sys/devices/system/cpu/cpu*/" MODULE_CPU_FILE),
	"/sys/devices/system/cpu/cpu*/topology/cluster_id",
	"/sys/devices/system/cpu/cpu*/topology/core_id",
	"/sys/devices/system/cpu/cpu*/topology/die_id",
	"/sys/devices/system/cpu/cpu*/topology/physical_package_id",
	"/sys/devices/system/cpu/cpu*/topology/thread_siblings_list",
	"/sys/devices/system/node/node*/cpulist",
};

struct reader {
	struct capture *capture;
	const char *root; /* "" for the running system */
	bool (*may_read)(const char *path);
	char *buffer, disk_path[PATH_MAX];
	size_t events;
	struct strings padded; /* in pairs: an event's path, and how many NUL bytes it has */
};

bool is_system_file(const char *path)
{
	for_each(glob, system_files, COUNT_OF(system_files))
		if (glob_matches(*glob, path))
			return true;
	return strcmp(path, HYPERVISOR_SIGNATURE) == 0 || after_prefix(path, PARTIAL_MARK) ||
	       after_prefix(path, NUL_MARK);
}

static NORETURN void reject(const struct reader *reader, const char *path, const char *cause)
{
	flockfile(stderr); /* for good, so that only one of two readers speaks and exits */
	die("%s%s%s: %s", reader->root, path[0] == '/' ? "" : PMU_ROOT "/", path, cause);
}

/* The running system may drop a file at any time or keep it for root; a copy has no excuse. */
static void tolerate_if_live(const struct reader *reader, const char *path)
{
	if (*reader->root || errno == EMFILE || errno == ENFILE)
		reject(reader, path, strerror(errno));
}

static const char *on_disk(struct reader *reader, const char *path)
{
	snprintf(reader->disk_path, sizeof(reader->disk_path), "%s%s%s", reader->root,
		 path[0] == '/' ? "" : PMU_ROOT "/", path);
	return reader->disk_path;
}

static void note_padding(struct reader *reader, const char *path, size_t size)
{
	size_t nuls = 0;

	for (size_t i = strlen(reader->buffer); i < size; i++)
		nuls += !reader->buffer[i];
	if (!nuls || *path == '/' || !after_prefix(strchr(path, '/'), "/events/"))
		return;
	strings_add(&reader->padded, xstrdup(path));
	strings_add(&reader->padded, xasprintf("%zu", nuls));
}

/* Returns NULL if the file has gone, and "" if the driver fails the read, as tools see it. */
static const char *read_value(struct reader *reader, int folder, const char *name, const char *path)
{
	bool is_cpuinfo = strcmp(path, "/proc/cpuinfo") == 0;
	size_t limit = is_cpuinfo ? MAX_CPUINFO_BYTES : MAX_VALUE_BYTES, size = 0;
	int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ssize_t got;

	if (fd < 0) {
		tolerate_if_live(reader, path);
		return NULL;
	}
	/* An attribute arrives in one read; only cpuinfo comes a page at a time. */
	do {
		got = read(fd, reader->buffer + size, limit + 1 - size);
		if (got < 0)
			tolerate_if_live(reader, path);
		size += got > 0 ? got : 0;
		if (size > limit)
			reject(reader, path,
			       is_cpuinfo ? "larger than the limit of 32 MiB" :
					    "larger than the limit of 64 KiB");
	} while (got > 0 && is_cpuinfo);
	close(fd);
	reader->buffer[size] = '\0';
	note_padding(reader, path, size);
	drop_private_parts(path, reader->buffer);
	size = strlen(reader->buffer);
	while (size && strchr("\r\n", reader->buffer[size - 1]))
		size--;
	return capture_keep(reader->capture, reader->buffer, size);
}

/* The S_IFMT bits of what @path leads to, or 0 if nothing is there. Refuses what could block. */
static mode_t kind_of(struct reader *reader, const char *path)
{
	struct stat status;

	if (stat(on_disk(reader, path), &status)) {
		if (errno != ENOENT && errno != ENOTDIR)
			tolerate_if_live(reader, path);
		return 0;
	}
	if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		reject(reader, path, "a FIFO, socket or device, not a regular file");
	return status.st_mode & S_IFMT;
}

static void add_path(struct reader *reader, const char *path)
{
	capture_add(reader->capture, capture_keep(reader->capture, path, strlen(path)), NULL);
}

static DIR *open_folder(struct reader *reader, const char *path)
{
	DIR *folder = opendir(on_disk(reader, path));

	if (!folder && errno != ENOENT && errno != ENOTDIR)
		tolerate_if_live(reader, path);
	return folder;
}

static const struct dirent *next_item(DIR *folder)
{
	const struct dirent *item;

	while (folder && (item = readdir(folder)))
		if (item->d_name[0] != '.')
			return item;
	if (folder)
		closedir(folder);
	return NULL;
}

static void list_system_files(struct reader *reader, const char *glob)
{
	const char *star = strchr(glob, '*'), *stem;
	const struct dirent *item;
	char path[PATH_MAX];
	int matches = 0;
	DIR *folder;

	if (!star) {
		if (kind_of(reader, glob) == S_IFREG)
			add_path(reader, glob);
		return;
	}
	stem = (const char *)memrchr(glob, '/', star - glob) + 1;
	snprintf(path, sizeof(path), "%.*s", (int)(stem - glob), glob);
	for (folder = open_folder(reader, path); (item = next_item(folder));) {
		if (strncmp(item->d_name, stem, star - stem) != 0 ||
		    parse_decimal(item->d_name + (star - stem)) < 0)
			continue;
		snprintf(path, sizeof(path), "%.*s%s%s", (int)(stem - glob), glob, item->d_name,
			 star + 1);
		if (++matches > MAX_CPUS)
			reject(reader, path, "more than the limit of 8192 CPUs");
		list_system_files(reader, path);
	}
}

static void list_attributes(struct reader *reader, const char *pmu, const char *group)
{
	bool holds_events = strcmp(group, "events/") == 0;
	const struct dirent *item;
	char path[PATH_MAX];
	int stem = snprintf(path, sizeof(path), "%s/%s", pmu, group);

	for (DIR *folder = open_folder(reader, path); (item = next_item(folder));) {
		mode_t kind;

		memcpy(path + stem, item->d_name, strlen(item->d_name) + 1);
		kind = item->d_type == DT_REG ? S_IFREG : kind_of(reader, path);
		if (kind != S_IFREG && *group && *reader->root)
			reject(reader, path, "a folder or a dangling link, not an attribute");
		if (kind != S_IFREG || (!*group && strcmp(item->d_name, "uevent") == 0))
			continue;
		add_path(reader, path);
		if (holds_events && !is_companion(item->d_name) && ++reader->events > MAX_EVENTS)
			die("%s: more than the limit of %d events", capture_name(reader->capture),
			    MAX_EVENTS);
	}
}

static void list_pmus(struct reader *reader, bool (*wants_events)(const char *))
{
	const struct dirent *item;
	int pmus = 0;

	for (DIR *folder = open_folder(reader, PMU_ROOT); (item = next_item(folder));) {
		size_t before = reader->capture->files.count;
		const char *name = item->d_name;
		mode_t kind = kind_of(reader, name);
		char marker[PATH_MAX];

		if (!kind && *reader->root)
			reject(reader, name, "a dangling link; copy sys/devices too");
		if (kind != S_IFDIR)
			continue;
		if (++pmus > MAX_PMUS)
			die("%s: more than the limit of %d PMUs", capture_name(reader->capture),
			    MAX_PMUS);
		list_attributes(reader, name, "");
		list_attributes(reader, name, "format/");
		list_attributes(reader, name, "caps/");
		if (!wants_events || wants_events(name))
			list_attributes(reader, name, "events/");
		/* A PMU with no file at all is still there to be judged. */
		snprintf(marker, sizeof(marker), "%s/", name);
		if (reader->capture->files.count == before)
			add_path(reader, marker);
	}
}

/* Opening each file from its own folder spares the kernel a walk of the whole path. */
static void read_values(struct reader *reader)
{
	struct attributes *files = &reader->capture->files;
	char open_path[PATH_MAX] = "";
	size_t kept = 0;
	int folder = -1;

	reader->buffer = allocated(malloc(MAX_CPUINFO_BYTES + 2));
	for_each(file, files->items, files->count) {
		const char *name = strrchr(file->path, '/') + 1;
		size_t stem = name - file->path;

		if (reader->may_read && !reader->may_read(file->path))
			continue;
		if (strncmp(open_path, file->path, stem) != 0 || open_path[stem]) {
			if (folder >= 0)
				close(folder);
			snprintf(open_path, sizeof(open_path), "%.*s", (int)stem, file->path);
			folder = open(on_disk(reader, open_path), O_PATH | O_CLOEXEC);
			if (folder < 0)
				tolerate_if_live(reader, open_path);
		}
		if (!file->value)
			file->value = *name ? read_value(reader, folder, name, file->path) : "";
		if (file->value)
			files->items[kept++] = *file;
	}
	if (folder >= 0)
		close(folder);
	free(reader->buffer);
	files->count = kept;
}

static void *read_in_thread(void *reader)
{
	unshare(CLONE_FILES); /* sharing the descriptors would only be slower */
	read_values(reader);
	return NULL;
}

static void move_strings(struct strings *to, struct strings *from)
{
	for_each(item, from->items, from->count)
		strings_add(to, *item);
	free(from->items);
}

/* Reading is nearly all system calls. A copy drops no file, so the halves still meet afterwards. */
static void read_halves(struct reader *reader)
{
	struct attributes *files = &reader->capture->files;
	size_t half = files->count / 2;
	struct capture rest = { .files = { files->items + half, files->count - half } };
	struct reader second = { .capture = &rest, .root = reader->root };
	pthread_t thread;

	if (pthread_create(&thread, NULL, read_in_thread, &second)) {
		read_values(reader);
		return;
	}
	files->count = half;
	read_values(reader);
	pthread_join(thread, NULL);
	files->count += rest.files.count;
	move_strings(&reader->capture->blocks, &rest.blocks);
	move_strings(&reader->padded, &second.padded);
}

static void add_if_absent(struct capture *capture, const char *path, const char *value)
{
	if (access(path, F_OK))
		capture_add(capture, path, capture_keep(capture, value, strlen(value)));
}

static void add_live_facts(struct capture *capture)
{
	char signature[HYPERVISOR_SIGNATURE_SIZE];
	struct utsname system;

	if (read_hypervisor_signature(signature))
		capture_add(capture, HYPERVISOR_SIGNATURE,
			    capture_keep(capture, signature, strlen(signature)));
	if (uname(&system))
		return;
	/* Before Linux 6.1 there is no such file. */
	add_if_absent(capture, "/proc/sys/kernel/arch", system.machine);
	/* Without /proc, the register would not know this kernel's defects. */
	add_if_absent(capture, "/proc/sys/kernel/osrelease", system.release);
}

void sysroot_read(struct capture *capture, const char *root, bool (*wants_events)(const char *),
		  bool (*may_read)(const char *))
{
	struct reader reader = { .capture = capture,
				 .root = root ? root : "",
				 .may_read = may_read };

	capture->origin = root;
	if (root && *root && access(on_disk(&reader, "/."), F_OK) && errno == ENOTDIR)
		die("%s: a file, where --sysroot takes a folder; unpack an archive first "
		    "(tar -xf), or give a text dump to --snapshot",
		    root);
	if (root && (!*root || access(root, X_OK)))
		die("%s: %s", root, strerror(*root ? errno : ENOENT));
	if (root && kind_of(&reader, "/sys") != S_IFDIR)
		die("%s: not a sysroot: it holds no sys/ folder", root);
	if (!root && kind_of(&reader, "/sys/bus") != S_IFDIR)
		die("/sys is not mounted; run: mount -t sysfs sysfs /sys");

	/* Everything is listed before anything is read, so that a limit is met quickly. */
	list_pmus(&reader, wants_events);
	for_each(glob, system_files, COUNT_OF(system_files))
		list_system_files(&reader, *glob);
	if (root && !capture->files.count && !kind_of(&reader, PMU_ROOT))
		die("%s: no PMU folder and no CPU file in it; it should hold %s", root, PMU_ROOT);
	if (!root)
		add_live_facts(capture);
	capture_finish(capture);
	if (root && !may_read && capture->files.count >= FILES_WORTH_A_THREAD)
		read_halves(&reader);
	else
		read_values(&reader);
	for (size_t i = 0; i < reader.padded.count; i += 2)
		capture_mark(capture, NUL_MARK, reader.padded.items[i], reader.padded.items[i + 1]);
	if (reader.padded.count)
		capture_finish(capture);
	strings_free(&reader.padded);
}
