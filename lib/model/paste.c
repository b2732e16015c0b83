// SPDX-License-Identifier: GPL-2.0
#include "paste.h"

#include <stdlib.h>
#include <string.h>

#include "base/textfile.h"

bool is_omission(const char *line)
{
	static const char *const signs[] = { "...", "\xe2\x80\xa6", "snip", "truncated" };

	line += strspn(line, "[<(- ");
	for_each(sign, signs, COUNT_OF(signs))
		if (strncasecmp(line, *sign, strlen(*sign)) == 0)
			return true;
	return false;
}

char *unshown_file(char *line)
{
	static const char *const forms[][2] = { { "grep: ", ": binary file matches" },
						{ "Binary file ", " matches" } };

	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		const char *path = after_prefix(line, forms[i][0]);

		if (path && ends_with(path, forms[i][1])) {
			line[strlen(line) - strlen(forms[i][1])] = '\0';
			return line + strlen(forms[i][0]);
		}
	}
	return NULL;
}

size_t cut_padding(char *value)
{
	char *end = value + strlen(value);
	size_t nuls = 0;

	for (;; nuls++) {
		if (end > value && end[-1] == PADDING_MARK)
			end--;
		else if (end - value >= 2 && after_prefix(end - 2, "^@"))
			end -= 2;
		else
			break;
	}
	*end = '\0';
	return nuls;
}

static bool all_start_with(const struct capture *capture, const char *prefix)
{
	for_each_file(file, capture->files)
		if (*file->path != '/' && *file->value && !after_prefix(file->value, prefix))
			return false;
	return true;
}

void paste_trim_values(struct capture *capture)
{
	static const char *const prefixes[] = { "1:", " ", "\t" };

	for_each(prefix, prefixes, COUNT_OF(prefixes))
		if (all_start_with(capture, *prefix))
			for_each_file(file, capture->files)
				file->value = after_prefix(file->value, *prefix) ?: file->value;
}

static bool has(struct attributes files, const char *pmu, const char *start)
{
	char *prefix = xasprintf("%s/%s", pmu, start);
	bool found = attributes_under(files, prefix).count;

	free(prefix);
	return found;
}

static bool has_any_folder(const struct capture *capture)
{
	for_each_file(file, capture->files)
		if (*file->path != '/' && strchr(file->path, '/') != strrchr(file->path, '/'))
			return true;
	return false;
}

/* The perf core gives every PMU the first two. */
static bool looks_whole(const struct capture *capture, struct attributes files, const char *pmu)
{
	char *unshown = xasprintf(NUL_MARK "%s/", pmu);
	struct attributes marks = attributes_under(capture->files, unshown);
	bool is_whole = has(files, pmu, "type") && has(files, pmu, MUX_INTERVAL) &&
			(has(files, pmu, "format/") || !has(files, pmu, "events/"));

	for_each_file(mark, marks)
		is_whole &= capture_get(capture, "%s", mark->path + strlen(NUL_MARK)) != NULL;
	free(unshown);
	return is_whole;
}

void paste_mark_partial(struct capture *capture, bool all)
{
	struct attributes rest = capture->files, files;
	struct strings partial = { 0 };

	/* Without -r, grep shows the top of each PMU alone. */
	all |= !has_any_folder(capture);
	while ((files = attributes_take_pmu(&rest)).count) {
		const char *path = files.items->path;
		char *pmu = allocated(strndup(path, strcspn(path, "/")));

		if (all || !looks_whole(capture, files, pmu))
			strings_add(&partial, pmu);
		else
			free(pmu);
	}
	for_each(pmu, partial.items, partial.count)
		capture_mark(capture, PARTIAL_MARK, *pmu, "1");
	if (partial.count)
		capture_finish(capture);
	strings_free(&partial);
}
