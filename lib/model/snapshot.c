// SPDX-License-Identifier: GPL-2.0
#include "snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "sysroot.h"

#define DEVICES "/sys/devices/"
#define VERSION 1
#define VERSION_LINE "# pmucheck snapshot "
#define END_LINE "# end of pmucheck snapshot"

struct parser {
	struct capture *capture;
	struct capture nested; /* files deep in /sys/devices, which may belong to any device */
	struct textfile *file;
	unsigned int version_line, end_line;
};

void snapshot_write(const struct capture *capture, FILE *out, const char *prefix)
{
	fprintf(out, "%s" VERSION_LINE "%d\n", prefix, VERSION);
	for_each(file, capture->files.items, capture->files.count) {
		const char *line = file->value;

		do {
			size_t length = strcspn(line, "\n");

			fprintf(out, "%s%s", prefix, file->path[0] == '/' ? "" : PMU_ROOT "/");
			put_escaped(out, file->path, strlen(file->path), ": *[");
			fputc(':', out);
			/* A bracket could pass for the start of a kernel message. */
			put_escaped(out, line, length, "[");
			fputc('\n', out);
			line += length;
		} while (*line++);
	}
	fprintf(out, "%s" END_LINE "\n", prefix);
}

static bool is_in_group(const char *path)
{
	return after_prefix(path, "events/") || after_prefix(path, "format/") ||
	       after_prefix(path, "caps/");
}

/* If @path, inside a PMU's folder, is a file that a capture holds: the colon after it. */
static char *pmu_file_end(char *path)
{
	size_t length = strcspn(path, "/: ");

	if (is_in_group(path)) {
		path += length + 1;
		length = strcspn(path, "/:");
		if (!length)
			return NULL;
	}
	return path[length] == ':' && !after_prefix(path, "uevent:") ? path + length : NULL;
}

/* Whether a file of this name suggests that its folder is a PMU's. */
static bool is_telling(const char *path)
{
	static const char *const names[] = { "type",	   "cpumask",	"cpus", "associated_cpus",
					     "identifier", MUX_INTERVAL };

	for_each(name, names, COUNT_OF(names))
		if (after_prefix(path, *name) && strchr(":", path[strlen(*name)]))
			return true;
	return is_in_group(path);
}

/* Where the PMU's name starts in a line, or NULL if the line is not about a PMU's file. */
static char *find_pmu(char *line)
{
	char *word_end = line + strcspn(line, " ");
	char *root = memmem(line, word_end - line, "event_source/devices/", 21);
	bool relative = line[0] != '/';
	char *name = line;

	if (root)
		return root + 21 + strspn(root + 21, "/");
	if (!relative && !after_prefix(line, DEVICES))
		return NULL;
	if (after_prefix(line, DEVICES "system/"))
		return NULL;
	/* The name is the part of the path before a telling file; the parents may hold colons. */
	for (char *slash; (slash = memchr(name, '/', word_end - name)); name = slash + 1) {
		bool at_top =
			!relative && name == line + strlen(DEVICES) && !strchr(slash + 1, '/');

		if (slash > name && (is_telling(slash + 1) || (at_top && pmu_file_end(slash + 1))))
			return name;
		if (relative && !after_prefix(name, "./"))
			break;
	}
	return NULL;
}

static void add_line(const struct parser *parser, struct capture *capture, char *path, char *colon)
{
	if (strlen(colon + 1) > 4 * (size_t)MAX_VALUE_BYTES || colon - path > 2048)
		textfile_reject(parser->file, "the path or its value is past the limit of length");
	*colon = '\0';
	capture_add(capture, path, colon + 1);
}

static void parse_marker(struct parser *parser, const char *line)
{
	const char *version = after_prefix(line, VERSION_LINE);

	if (strcmp(line, END_LINE) == 0)
		parser->end_line = parser->file->line_number;
	/* "# pmucheck snapshot > file" is a root prompt. */
	if (!version || parse_decimal(version) < 0)
		return;
	if (parse_decimal(version) != VERSION)
		textfile_reject(parser->file, "snapshot version %s; this pmucheck reads version %d",
				version, VERSION);
	if (parser->version_line)
		textfile_reject(parser->file, "a second snapshot; the first starts at line %u",
				parser->version_line);
	parser->version_line = parser->file->line_number;
}

static void parse_system_line(struct parser *parser, char *line)
{
	char *colon = strchr(line, ':');

	if (!colon)
		return;
	*colon = '\0';
	if (is_system_file(line))
		add_line(parser, parser->capture, line, colon);
}

static void parse_line(struct parser *parser, char *line)
{
	char *embedded = line[0] == '/' ? NULL : strstr(line, SNAPSHOT_PREFIX), *pmu, *slash,
	     *colon;

	if (embedded)
		line = embedded + strlen(SNAPSHOT_PREFIX);
	if ((embedded || line[0] == '/') && find_kernel_stamp(line))
		textfile_reject(parser->file, "a kernel message cuts this line; %s",
				embedded ? "`pmucheck snapshot LOG` puts it together again" :
					   "capture it again after `dmesg -n 1`");
	if (line[0] == '#') {
		parse_marker(parser, line);
		return;
	}
	pmu = find_pmu(line);
	if (!pmu) {
		parse_system_line(parser, line);
		return;
	}
	if (line[0] == '/' && !strpbrk(line, ": *"))
		textfile_reject(parser->file, "a path with no value: the line was cut or wrapped, "
					      "or is not from `grep -r .`");
	slash = pmu + strcspn(pmu, "/ *");
	if (*slash != '/')
		return;
	/* `grep -r . devices/x/` doubles the slash on some systems. */
	if (slash[1] == '/') {
		memmove(pmu + 1, pmu, slash++ - pmu);
		pmu++;
	}
	colon = pmu_file_end(slash + 1);
	if (colon && after_prefix(line, DEVICES) && pmu > line + strlen(DEVICES) + 1)
		add_line(parser, &parser->nested, line, colon);
	else if (colon)
		add_line(parser, parser->capture, pmu, colon);
}

/* Many devices have a "type"; only a PMU has a mux interval beside it. */
static void adopt_nested(struct parser *parser)
{
	capture_finish(&parser->nested);
	for_each(file, parser->nested.files.items, parser->nested.files.count) {
		const char *pmu = find_pmu((char *)file->path);

		if (pmu && capture_get(&parser->nested, "%.*s/" MUX_INTERVAL,
				       (int)(strchrnul(pmu, '/') - file->path), file->path))
			capture_add(parser->capture, pmu, file->value);
	}
	capture_free(&parser->nested);
}

static unsigned int line_of(const struct strings *starts, const char *at)
{
	unsigned int line = 0;

	while (line < starts->count && starts->items[line] <= at)
		line++;
	return line;
}

static const char *join_values(struct capture *capture, struct attributes lines)
{
	char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	for_each(line, lines.items, lines.count)
		fprintf(out, "%s%s", line == lines.items ? "" : "\n", line->value);
	fclose(out);
	strings_add(&capture->blocks, allocated(text));
	return text;
}

/*
 * A path that repeats is a file of several lines. In grep output it may also be a dump pasted
 * twice, which does no harm, or two machines in one file, which cannot be told apart.
 */
static void merge_repeats(struct parser *parser, const struct strings *starts)
{
	struct attributes *files = &parser->capture->files;
	size_t kept = 0;

	for (size_t first = 0, next; first < files->count; first = next) {
		struct attribute *file = &files->items[first], *other = NULL;
		bool in_pmu = file->path[0] != '/';

		for (next = first + 1;
		     next < files->count && strcmp(file->path, files->items[next].path) == 0;
		     next++)
			if (!other && strcmp(file->value, files->items[next].value) != 0)
				other = &files->items[next];
		if (other && !parser->version_line && in_pmu &&
		    is_telling(strchr(file->path, '/') + 1))
			die("%s:%u: %s differs from line %u; are two dumps in one file?",
			    parser->file->path, line_of(starts, other->path), file->path,
			    line_of(starts, file->path));
		if (other || (parser->version_line && next > first + 1))
			file->value = join_values(parser->capture,
						  (struct attributes){ file, next - first });
		files->items[kept++] = *file;
	}
	files->count = kept;
}

void snapshot_parse(struct capture *capture, struct textfile *file)
{
	struct parser parser = { .capture = capture, .nested.origin = file->path, .file = file };
	struct strings starts = { 0 };
	struct attributes rest;
	char *line;

	capture->origin = file->path;
	strings_add(&capture->blocks, file->data);
	while ((line = textfile_next(file))) {
		strings_add(&starts, line);
		parse_line(&parser, line);
	}
	adopt_nested(&parser);
	if (!file->size)
		die("%s: the file is empty", file->path);
	if (parser.version_line && !parser.end_line)
		textfile_reject(file,
				"the snapshot is cut short: its last line, \"%s\", is missing",
				END_LINE);
	if (parser.end_line && !parser.version_line)
		die("%s:%u: the snapshot ends here, but its start is missing", file->path,
		    parser.end_line);
	if (parser.version_line) {
		for_each(entry, capture->files.items, capture->files.count) {
			unescape((char *)entry->path);
			unescape((char *)entry->value);
		}
	}
	capture_finish(capture);
	rest = capture->files;
	if (!parser.version_line && !attributes_take_pmu(&rest).count)
		die("%s: no PMU files in it; make it with `pmucheck snapshot` or `grep -r . %s/*/`",
		    file->path, PMU_ROOT);
	merge_repeats(&parser, &starts);
	free(starts.items);
}

void snapshot_read(struct capture *capture, const char *path)
{
	struct textfile file;

	textfile_load(&file, path);
	snapshot_parse(capture, &file);
}
