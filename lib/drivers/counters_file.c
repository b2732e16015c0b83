// SPDX-License-Identifier: GPL-2.0
#include "counters_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/setting.h"

#define VERSION 1
#define MAX_COUNTERS 65536
#define REGISTER_BYTES 4

static uint32_t distance(struct setting setting, uint32_t least)
{
	uint32_t bytes = setting_number(setting, least, INT32_MAX);

	if (bytes % REGISTER_BYTES)
		textfile_reject(setting.file, "%s is %s; expected a multiple of %d", setting.name,
				setting.value, REGISTER_BYTES);
	return bytes;
}

static bool yes_or_no(struct setting setting)
{
	if (strcmp(setting.value, "yes") != 0 && strcmp(setting.value, "no") != 0)
		textfile_reject(setting.file, "%s is \"%s\"; expected yes or no", setting.name,
				setting.value);
	return *setting.value == 'y';
}

static void require(const struct textfile *file, unsigned int line, struct strings *given,
		    const char *name)
{
	if (strings_add_once(given, name))
		die("%s:%u: \"%s\" is missing", file->path, line, name);
}

static struct register_field field(struct setting whole)
{
	struct register_field read = { .width = 1 };
	struct strings given = { 0 };

	for (char *word = whole.value, *rest; *word; word = rest) {
		struct setting part;

		rest = textfile_split(word);
		part = setting_split(whole.file, word, '=', &given);
		if (setting_is(part, "offset"))
			read.offset = distance(part, 0);
		else if (setting_is(part, "stride"))
			read.stride = distance(part, 0);
		else if (setting_is(part, "shift"))
			read.shift = setting_number(part, 0, UINT8_MAX);
		else if (setting_is(part, "step"))
			read.step = setting_number(part, 0, UINT8_MAX);
		else if (setting_is(part, "width"))
			read.width = setting_number(part, 1, 32);
		else if (setting_is(part, "inverted"))
			read.inverted = yes_or_no(part);
		else
			textfile_reject(
				whole.file,
				"\"%s\" is none of offset, stride, shift, step, width and inverted",
				part.name);
	}
	require(whole.file, whole.file->line_number, &given, "offset");
	free(given.items);
	return read;
}

static void set(struct counter_block *block, struct setting setting)
{
	if (setting_is(setting, "identifier"))
		block->identifier = setting.value;
	else if (setting_is(setting, "count"))
		block->count = (int)setting_number(setting, 1, MAX_COUNTERS);
	else if (setting_is(setting, "width"))
		block->width = (int)setting_number(setting, 1, 64);
	else if (setting_is(setting, "offset"))
		block->offset = distance(setting, 0);
	else if (setting_is(setting, "stride"))
		block->stride = distance(setting, REGISTER_BYTES);
	else if (setting_is(setting, "unit"))
		block->unit = distance(setting, REGISTER_BYTES);
	else if (setting_is(setting, "first-number"))
		block->first_number = (int)setting_number(setting, 0, MAX_COUNTERS);
	else if (setting_is(setting, "run"))
		block->run = field(setting);
	else if (setting_is(setting, "enable"))
		block->enable = field(setting);
	else if (setting_is(setting, "code"))
		block->code = field(setting);
	else if (setting_is(setting, "code-flags"))
		block->code_flags = setting_number(setting, 0, UINT32_MAX);
	else if (setting_is(setting, "code-format"))
		block->code_format = setting.value;
	else if (setting_is(setting, "interrupt"))
		block->interrupt = setting.value;
	else if (setting_is(setting, "interrupt-enable"))
		block->interrupt_enable = field(setting);
	else if (setting_is(setting, "overflow"))
		block->overflow = field(setting);
	else if (setting_is(setting, "poll-ms"))
		block->poll_ms = setting_number(setting, 1, INT32_MAX);
	else if (setting_is(setting, "may-be-fewer"))
		block->may_be_fewer = yes_or_no(setting);
	else if (setting_is(setting, "overflows-halfway"))
		block->overflows_halfway = yes_or_no(setting);
	else if (setting_is(setting, "freezes"))
		block->freezes = yes_or_no(setting);
	else if (setting_is(setting, "never-wraps"))
		block->never_wraps = yes_or_no(setting);
	else
		textfile_reject(setting.file, "unknown key \"%s\"; see docs/formats.md",
				setting.name);
}

static void end_block(const struct textfile *file, unsigned int first_line, struct strings *given)
{
	if (first_line) {
		require(file, first_line, given, "count");
		require(file, first_line, given, "width");
		require(file, first_line, given, "offset");
	}
	free(given->items);
	*given = (struct strings){ 0 };
}

struct counter_block *counters_parse(struct textfile *file)
{
	struct counter_block *blocks = NULL;
	struct strings given = { 0 };
	unsigned int first_line = 0;
	size_t count = 0;
	char *line;

	textfile_expect_version(file, "counters", VERSION);
	while ((line = textfile_next(file))) {
		struct setting setting;

		if (textfile_is_version_line(file, line, "counters", VERSION) || !*line ||
		    *line == '#')
			continue;
		setting =
			setting_split(file, line, ':', after_prefix(line, "pmus:") ? NULL : &given);
		if (setting_is(setting, "pmus")) {
			end_block(file, first_line, &given);
			first_line = file->line_number;
			*APPEND(blocks, count) =
				(struct counter_block){ .pmus = setting.value, .stride = 8 };
		} else if (blocks) {
			set(&blocks[count - 1], setting);
		} else {
			textfile_reject(file, "a block starts with \"pmus: GLOB\"");
		}
	}
	end_block(file, first_line, &given);
	*APPEND(blocks, count) = (struct counter_block){ 0 };
	return blocks;
}
