// SPDX-License-Identifier: GPL-2.0
#include "public.h"

#include <string.h>

#include "model/boot.h"

void drop_folder(char *text, size_t length)
{
	const char *slash;

	/* A folder may be given with a slash at its end. */
	while (length && text[length - 1] == '/')
		length--;
	slash = memrchr(text, '/', length);
	if (slash)
		memmove(text, slash + 1, strlen(slash + 1) + 1);
}

/* A word with a space in it is in single quotes. */
static size_t word_length(const char *word)
{
	const char *end = *word == '\'' ? strstr(word, "' ") : strchr(word, ' ');

	return end ? (size_t)(end - word) + (*word == '\'') : strlen(word);
}

static void drop_folders_of_command(char *word)
{
	while (*word) {
		size_t length = word_length(word), start = *word == '\'';
		const char *equals = memchr(word, '=', length);

		if (equals && after_prefix(word + start, "--"))
			start = equals + 1 - word;
		drop_folder(word + start, length - start);
		word += word_length(word);
		word += *word == ' ';
	}
}

void make_fact_public(const char *key, char *value)
{
	char *capture = (char *)after_prefix(value, "capture ");

	if (strcmp(key, "kernel-cmdline") == 0)
		keep_pmu_parameters(value);
	else if (strcmp(key, "command") == 0 || strcmp(key, "options") == 0)
		drop_folders_of_command(value);
	else if (strcmp(key, "source") == 0 && capture)
		drop_folder(capture, strlen(capture));
	else if (strcmp(key, "resumed") == 0 || strcmp(key, "profile") == 0 ||
		 after_prefix(key, "known-list"))
		drop_folder(value, strlen(value));
}
