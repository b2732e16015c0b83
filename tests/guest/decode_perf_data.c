// SPDX-License-Identifier: GPL-2.0
/* Prints each address that the aux suite's decoder finds in the trace of a perf.data. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../suites/aux/decode.h"

/* From tools/perf/Documentation/perf.data-file-format.txt */
#define RECORD_AUXTRACE 71

struct file_header {
	char magic[8];
	uint64_t size, attr_size, attrs_offset, attrs_size, data_offset, data_size;
};

static void take(void *place, size_t size, uint64_t offset)
{
	if (fseeko(stdin, (off_t)offset, SEEK_SET) || fread(place, 1, size, stdin) != size)
		die("the file ends before its data does");
}

static void print_address(uint64_t address)
{
	printf("%" PRIx64 "\n", address);
}

int main(int argc, char **argv)
{
	const struct trace_format *format = argc == 2 ? trace_format_of(argv[1]) : NULL;
	struct sightings seen = { .report = print_address };
	struct file_header file;
	uint8_t *trace = NULL;
	size_t size = 0, whole;

	if (!format)
		die("usage: decode_perf_data PMU < perf.data, as recorded with --per-thread");
	take(&file, sizeof(file), 0);
	if (memcmp(file.magic, "PERFILE2", sizeof(file.magic)) != 0)
		die("this is no perf.data");
	for (uint64_t at = file.data_offset; at < file.data_offset + file.data_size;) {
		struct perf_event_header header;
		uint64_t more = 0;

		take(&header, sizeof(header), at);
		if (header.size < sizeof(header))
			die("a record has no size");
		/* Its bytes follow it, and do not count in its size. */
		if (header.type == RECORD_AUXTRACE) {
			take(&more, sizeof(more), at + sizeof(header));
			trace = allocated(realloc(trace, size + more + 1));
			take(trace + size, more, at + header.size);
		}
		size += more;
		at += header.size + more;
	}
	whole = format->decode(trace, size, false, &seen);
	free(trace);
	if (whole != size || seen.has_gaps)
		die("%zu of %zu bytes decode%s", whole, size, seen.has_gaps ? ", with gaps" : "");
	return 0;
}
