// SPDX-License-Identifier: GPL-2.0
/* Reads a run's TAP. At its end, prints which live rules ran, for how long, and the verdict. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define FORKS 100

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* What a fork costs its parent, which has more memory than a suite has on that server. */
static double time_forks(void)
{
	static volatile char memory[4 << 20];
	double took = 0;

	for (size_t i = 0; i < sizeof(memory); i += PAGE)
		memory[i] = 1;
	for (int i = 0; i < FORKS; i++) {
		double began = now();

		if (!fork())
			_exit(0);
		took += now() - began;
		wait(NULL);
	}
	return took / FORKS;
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
		if (!strncmp(line, "# Verdict", 9) || !strncmp(line, "not ok ", 7) ||
		    !strncmp(line, "# RUN ", 6) || !strncmp(line, "# BESIDE ", 9))
			fputs(line, stdout);
	}
	printf("took all %f\n", now() - start);
	printf("a fork takes %f\n", time_forks());
	return 0;
}
