// SPDX-License-Identifier: GPL-2.0
/* bare-open FOLDER: reads each software event in a folder, opens it and closes it. */
#include <dirent.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.disabled = 1,
		.exclude_kernel = geteuid() != 0,
	};
	DIR *folder = opendir(argv[argc - 1]);
	const struct dirent *item;

	while (folder && (item = readdir(folder))) {
		char text[64] = "";
		int fd;

		if (item->d_name[0] == '.')
			continue;
		fd = openat(dirfd(folder), item->d_name, O_RDONLY);
		if (read(fd, text, sizeof(text) - 1) < 0)
			return 1;
		close(fd);
		attr.config = strtoull(text + strlen("event="), NULL, 16);
		fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0UL);
		if (fd < 0)
			return 1;
		close(fd);
	}
	return !folder;
}
