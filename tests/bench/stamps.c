// SPDX-License-Identifier: GPL-2.0
/* Reads a run's TAP. At its end, prints how long each live rule took, and the verdict. */
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void)
{
	static char line[1 << 16], name[1 << 16], output[1 << 20];
	double start = now(), began = 0;

	/* A console's interrupts would be timed too. */
	setvbuf(stdout, output, _IOFBF, sizeof(output));
	while (fgets(line, sizeof(line), stdin)) {
		if (sscanf(line, "# RUN %s", name) == 1) {
			began = now();
		} else if (*name && (!strncmp(line, "ok ", 3) || !strncmp(line, "not ok ", 7))) {
			printf("took %s %f\n", name, now() - began);
			*name = '\0';
		}
		if (!strncmp(line, "# Verdict", 9) || !strncmp(line, "not ok ", 7))
			fputs(line, stdout);
	}
	printf("took all %f\n", now() - start);
	return 0;
}
