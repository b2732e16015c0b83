// SPDX-License-Identifier: GPL-2.0
#include "outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats.h"

static struct output {
	const char *option, *path;
	void (*write)(FILE *out, const struct record *record);
	void (*write_fleet)(FILE *out, const struct fleet *fleet);
} outputs[] = {
	{ "--json", NULL, result_json_write, fleet_json_write },
	{ "--junit", NULL, junit_write, fleet_junit_write },
	{ "--html", NULL, board_page_write, fleet_page_write },
};

struct subject {
	const struct record *record;
	const struct fleet *fleet;
	bool is_interim; /* not for a stream, which cannot take it back */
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

/* These return 0 or an errno. */
static int fill(FILE *out, const struct output *output, struct subject subject)
{
	int error = 0;

	if (!out)
		return errno;
	errno = 0;
	if (subject.record)
		output->write(out, subject.record);
	else
		output->write_fleet(out, subject.fleet);
	if (fflush(out) || ferror(out) || (fsync(fileno(out)) && errno != EINVAL))
		error = errno ?: EIO;
	return fclose(out) && !error ? errno : error;
}

/* A new name survives a panic only once its folder is on the disk. It changes @path. */
static void sync_folder_of(char *path)
{
	int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);

	if (folder < 0)
		return;
	fsync(folder);
	close(folder);
}

static int replace(const struct output *output, struct subject subject)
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
		error = fill(fdopen(fd, "w"), output, subject);
		if (!error && exists && S_ISDIR(old.st_mode))
			error = EISDIR;
		if (!error && rename(temporary, target))
			error = errno;
		if (error)
			unlink(temporary);
		else
			sync_folder_of(temporary);
	}
	/* An empty file is taken for no pass. */
	if (error && exists && truncate(target, 0) && S_ISREG(old.st_mode))
		complain("%s is still that of an earlier run", output->path);
	free(temporary);
	free(target);
	return error;
}

static int produce(const struct output *output, struct subject subject)
{
	if (!*output->path)
		return ENOENT;
	if (!is_stream(output->path))
		return replace(output, subject);
	if (subject.is_interim)
		return access(output->path, W_OK) ? errno : 0;
	return fill(fopen(output->path, "ae"), output, subject);
}

static void write_all(struct subject subject)
{
	const struct output *failed = NULL;
	int cause = 0;

	for_each(output, outputs, COUNT_OF(outputs)) {
		int error = output->path ? produce(output, subject) : 0;

		if (error) {
			failed = output;
			cause = error;
		}
	}
	if (failed)
		die("%s %s: cannot write it: %s", failed->option, failed->path, strerror(cause));
}

static void write_unfinished(void)
{
	struct record record = { 0 };

	record_add_loss(
		&record,
		(struct tag){
			.detail = "pmucheck did not finish: it refused its input, was killed or is "
				  "still running, or the kernel crashed" });
	write_all((struct subject){ .record = &record, .is_interim = true });
	record_free(&record);
}

bool outputs_begin(const struct strings *inputs)
{
	bool any = false;

	for_each(output, outputs, COUNT_OF(outputs)) {
		if (!output->path)
			continue;
		any = true;
		if (strcmp(output->path, "-") == 0)
			die("%s needs a file; for standard output, give /dev/stdout",
			    output->option);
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
	if (any)
		write_unfinished();
	return any;
}

void outputs_write(const struct record *record, const struct fleet *fleet)
{
	write_all((struct subject){ .record = record, .fleet = fleet });
}
