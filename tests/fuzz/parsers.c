// SPDX-License-Identifier: GPL-2.0
/* A libFuzzer target for each parser; $PARSER chooses. Refusing the input is a fine outcome. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "drivers/counters_file.h"
#include "drivers/index.h"
#include "engine/known_parse.h"
#include "formats/profile.h"
#include "formats/record.h"
#include "model/encode.h"
#include "model/snapshot.h"

static jmp_buf refused;
static bool may_refuse;

static struct machine machine;
static struct record record;
static struct known known;

/* The linker sends die()'s exit() here. */
NORETURN void real_exit(int code) __asm__("__real_exit");
void wrapped_exit(int code) __asm__("__wrap_exit");

void wrapped_exit(int code)
{
	if (may_refuse)
		longjmp(refused, 1);
	real_exit(code);
}

/* Whatever is accepted must come back the same from our own snapshot of it. */
static void expect_round_trip(const struct capture *capture)
{
	struct textfile file = { .path = "again" };
	FILE *out = open_memstream(&file.data, &file.size);
	struct capture again = { 0 };

	may_refuse = false;
	snapshot_write(capture, out);
	fclose(out);
	file.next = file.data;
	snapshot_parse(&again, &file);
	if (again.files.count != capture->files.count)
		abort();
	for (size_t i = 0; i < again.files.count; i++)
		if (strcmp(again.files.items[i].path, capture->files.items[i].path) != 0 ||
		    strcmp(again.files.items[i].value, capture->files.items[i].value) != 0)
			abort();
	capture_free(&again);
}

/* With it: cpuinfo, CPU lists, formats and event terms. */
static void parse_snapshot(struct textfile *file)
{
	struct textfile taken = *file;

	file->data = NULL;
	snapshot_parse(&machine.capture, &taken);
	machine_build(&machine, false, look_up_driver);
	for_each_pmu(pmu, &machine) {
		struct encoding encoding = { 0 };

		pmu_cpus(pmu);
		for_each_event(event, pmu)
			encode_terms(pmu, event->terms, &encoding);
	}
	expect_round_trip(&machine.capture);
}

static void parse(const char *parser, struct textfile *file)
{
	if (strcmp(parser, "snapshot") == 0)
		parse_snapshot(file);
	else if (strcmp(parser, "result") == 0)
		record_parse(&record, file);
	else if (strcmp(parser, "profile") == 0)
		json_decref(profile_parse(file));
	else if (strcmp(parser, "known") == 0)
		known_parse(&known, file);
	else if (strcmp(parser, "counters") == 0)
		free(counters_parse(file));
	else
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *parser = getenv("PARSER");
	static struct textfile file;

	file = (struct textfile){ .path = "input" };
	file.data = file.next = allocated(strndup((const char *)data, size));
	file.size = strlen(file.data);
	may_refuse = true;
	if (!setjmp(refused))
		parse(parser ? parser : "", &file);
	may_refuse = false;
	machine_free(&machine);
	record_free(&record);
	known_free(&known);
	record = (struct record){ 0 };
	known = (struct known){ 0 };
	free(file.data);
	return 0;
}
