// SPDX-License-Identifier: GPL-2.0
#include "outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats.h"

static struct output {
	const char *option, *path;
	void (*write)(FILE *out, const struct record *record);
} outputs[] = {
	{ "--json", NULL, result_json_write },
	{ "--junit", NULL, junit_write },
	{ "--html", NULL, board_page_write },
};

const struct cli_option output_options[] = {
	{ "json", "FILE", "write the results and the machine as JSON", .value = &outputs[0].path },
	{ "junit", "FILE", "write the results as JUnit XML", .value = &outputs[1].path },
	{ "html", "FILE", "write a report as one web page", .value = &outputs[2].path },
	{ 0 },
};

static bool same_file(const char *a, const char *b)
{
	struct stat one, other;

	return strcmp(a, b) == 0 || (!stat(a, &one) && !stat(b, &other) &&
				     one.st_dev == other.st_dev && one.st_ino == other.st_ino);
}

/* A device or a pipe must not be replaced, and neither must the file behind /dev/stdout. */
static bool is_stream(const char *path)
{
	struct stat file, out;

	if (stat(path, &file) || S_ISDIR(file.st_mode))
		return false;
	return !S_ISREG(file.st_mode) || (!fstat(STDOUT_FILENO, &out) &&
					  out.st_dev == file.st_dev && out.st_ino == file.st_ino);
}

/* With no records, only tries the folder. These return 0 or an errno. */
static int fill(FILE *out, const struct output *output, const struct record *records, size_t count)
{
	int error = 0;

	if (!out)
		return errno;
	errno = 0;
	if (count == 1)
		output->write(out, records);
	else if (count)
		fleet_page_write(out, records, count);
	if (fflush(out) || ferror(out) || (count && fsync(fileno(out)) && errno != EINVAL))
		error = errno ?: EIO;
	return fclose(out) && !error ? errno : error;
}

static int replace(const struct output *output, const struct record *records, size_t count)
{
	char *target = realpath(output->path, NULL) ?: xstrdup(output->path);
	char *temporary = xasprintf("%s.XXXXXX", target);
	int fd = mkstemp(temporary), error = errno;
	mode_t mask = umask(0);
	struct stat old;
	bool exists = !stat(target, &old);

	umask(mask);
	if (fd >= 0) {
		fchmod(fd, exists ? old.st_mode & 0777 : 0666 & ~mask);
		error = fill(fdopen(fd, "w"), output, records, count);
		if (!error && exists && S_ISDIR(old.st_mode))
			error = EISDIR;
		if (!error && count && rename(temporary, target))
			error = errno;
		if (error || !count)
			unlink(temporary);
	}
	free(temporary);
	free(target);
	return error;
}

static int produce(const struct output *output, const struct record *records, size_t count)
{
	if (!*output->path)
		return ENOENT;
	if (!is_stream(output->path))
		return replace(output, records, count);
	if (!count)
		return access(output->path, W_OK) ? errno : 0;
	return fill(fopen(output->path, "ae"), output, records, count);
}

bool outputs_check(const struct strings *inputs, size_t nr_records)
{
	bool any = false;

	for_each(output, outputs, COUNT_OF(outputs)) {
		if (!output->path)
			continue;
		any = true;
		if (strcmp(output->path, "-") == 0)
			die("%s needs a file; for standard output, give /dev/stdout",
			    output->option);
		if (nr_records > 1 && output->write != board_page_write)
			die("%s holds one result; only --html shows a fleet", output->option);
		for_each(input, inputs->items, inputs->count)
			if (*input && same_file(*input, output->path))
				die("%s %s would replace a file that is being read", output->option,
				    output->path);
		for_each(earlier, outputs, output - outputs)
			if (earlier->path && same_file(earlier->path, output->path) &&
			    !is_stream(output->path))
				die("%s and %s name the same file", earlier->option,
				    output->option);
	}
	outputs_write(NULL, 0);
	return any;
}

void outputs_write(const struct record *records, size_t count)
{
	const struct output *failed = NULL;
	int cause = 0;

	for_each(output, outputs, COUNT_OF(outputs)) {
		int error = output->path ? produce(output, records, count) : 0;

		if (error) {
			failed = output;
			cause = error;
		}
	}
	if (failed)
		die("%s %s: cannot write it: %s", failed->option, failed->path, strerror(cause));
}
