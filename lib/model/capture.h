/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files of one machine, as sorted path and value pairs. A PMU's files have paths relative to
 * PMU_ROOT ("cpu/type"); all others are absolute. A value has no trailing newline.
 */
#ifndef PMUCHECK_CAPTURE_H
#define PMUCHECK_CAPTURE_H

#include "base/util.h"

#define PMU_ROOT "/sys/bus/event_source/devices"
#define CPU_ROOT "/sys/devices/system/cpu"
#define NODE_ROOT "/sys/devices/system/node"
#define MUX_INTERVAL "perf_event_mux_interval_ms"
/* Not a file: what the CPU itself says of its hypervisor. */
#define HYPERVISOR_SIGNATURE "/cpuid/hypervisor"
/* Nor are these. Each is followed by a PMU's name, or by the path of one of its events. */
#define PARTIAL_MARK "/pmucheck/partial/" /* a paste may have left some of its files out */
#define NUL_MARK "/pmucheck/nul-bytes/" /* the value is how many its file has */

#define MAX_PMUS 4096
#define MAX_EVENTS_PER_PMU 20000
#define MAX_EVENTS 500000
#define MAX_FILES 2000000
#define MAX_VALUE_BYTES 65536

struct attribute {
	const char *path;
	const char *value;
};

/* A run of neighbouring files. */
struct attributes {
	struct attribute *items;
	size_t count;
};

#define for_each_file(file, folder) for_each(file, (folder).items, (folder).count)

struct capture {
	const char *origin; /* the snapshot or sysroot; NULL for the running system */
	struct attributes files;
	struct strings blocks; /* heap memory that the files point into */
	char *spare;
	size_t spare_size;
};

/* Keeps the pointers, which must outlive the capture. */
void capture_add(struct capture *capture, const char *path, const char *value);
/* A copy of @text that lives as long as the capture. */
char *capture_keep(struct capture *capture, const char *text, size_t length);
/* Adds copies of @mark and @path, joined, and of @value. */
void capture_mark(struct capture *capture, const char *mark, const char *path, const char *value);
/* Sorts the files, and dies if they are past a limit. Call it before any look-up. */
void capture_finish(struct capture *capture);
void capture_free(struct capture *capture);
const char *capture_name(const struct capture *capture);

/* The value at a path, or NULL. */
PRINTF_LIKE(2) const char *capture_get(const struct capture *capture, const char *format, ...);
struct attributes attributes_under(struct attributes all, const char *prefix);
/* Takes the files of one PMU off the front of @rest. Returns none when no PMU is left. */
struct attributes attributes_take_pmu(struct attributes *rest);
/* Whether a file in events/ describes an event (".scale") and is not one itself. */
bool is_companion(const char *file_name);

/* Hands a capture to another process, through a descriptor for memory. */
int capture_channel(void);
int capture_send(const struct capture *capture, int fd); /* returns @fd */
void capture_receive(struct capture *capture, int fd);

#endif
