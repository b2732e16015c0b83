// SPDX-License-Identifier: GPL-2.0
#include "parts.h"

/* clang-format off */
const char program_head[] =
	"\n"
	"#define _GNU_SOURCE\n"
	"#include <errno.h>\n"
	"#include <fcntl.h>\n"
	"#include <linux/perf_event.h>\n"
	"#include <sched.h>\n"
	"#include <signal.h>\n"
	"#include <stdint.h>\n"
	"#include <stdio.h>\n"
	"#include <stdlib.h>\n"
	"#include <string.h>\n"
	"#include <sys/ioctl.h>\n"
	"#include <sys/mman.h>\n"
	"#include <sys/syscall.h>\n"
	"#include <sys/wait.h>\n"
	"#include <time.h>\n"
	"#include <unistd.h>\n"
	"\n"
	"#define ATTR(...) (&(struct perf_event_attr){ __VA_ARGS__ })\n"
	"#define DEVICES \"/sys/bus/event_source/devices/\"\n"
	"\n"
	"int fds[4096], differences, old_owner, new_owner;\n"
	"volatile uint32_t *registers;\n"
	"\n"
	"void give_up(const char *what)\n"
	"{\n"
	"\tperror(what);\n"
	"\texit(2);\n"
	"}\n"
	"\n"
	"void compare(const char *what, long long now, long long then)\n"
	"{\n"
	"\tprintf(\"%s: %lld; in the failing run: %lld\\n\", what, now, then);\n"
	"\tdifferences += now != then;\n"
	"}\n"
	"\n"
	"char *first_line(const char *path)\n"
	"{\n"
	"\tstatic char line[65536];\n"
	"\tFILE *file = fopen(path, \"r\");\n"
	"\n"
	"\tif (!file)\n"
	"\t\tgive_up(path);\n"
	"\tif (!fgets(line, sizeof(line), file))\n"
	"\t\tline[0] = 0;\n"
	"\tfclose(file);\n"
	"\treturn line;\n"
	"}\n"
	"\n"
	"/* Which CPU owns a PMU differs from boot to boot. */\n"
	"int today(int cpu)\n"
	"{\n"
	"\treturn cpu == old_owner ? new_owner : cpu == new_owner ? old_owner : cpu;\n"
	"}\n"
	"\n"
	"void work(int ms)\n"
	"{\n"
	"\tfor (clock_t end = clock() + ms * (CLOCKS_PER_SEC / 1000); clock() < end;)\n"
	"\t\tfor (volatile int i = 0; i < 10000; i++)\n"
	"\t\t\t;\n"
	"}\n";

const char plain_main[] =
	"\n"
	"int main(void)\n"
	"{\n"
	"\tmake_the_calls();\n"
	"\tputs(!DECISIVE    ? \"These calls alone cannot tell; see the comment at the"
	" top.\" :\n"
	"\t     differences ? \"Not reproduced: the kernel answers otherwise than in the"
	" failing run.\" :\n"
	"\t\t\t   \"Reproduced: the kernel answers as in the failing run.\");\n"
	"\treturn !DECISIVE ? 2 : !differences;\n"
	"}\n";

const char splat_main[] =
	"\n"
	"int main(void)\n"
	"{\n"
	"\tint log = open(\"/dev/kmsg\", O_RDONLY | O_NONBLOCK), status, has_trace = 0;\n"
	"\tchar record[8192];\n"
	"\tssize_t size;\n"
	"\n"
	"\tif (log < 0)\n"
	"\t\tgive_up(\"/dev/kmsg\");\n"
	"\tlseek(log, 0, SEEK_END);\n"
	"\tif (!fork()) {\n"
	"\t\tmake_the_calls();\n"
	"\t\texit(0);\n"
	"\t}\n"
	"\t/* After an oops, the child may never end. */\n"
	"\tfor (int ended = 0; !ended && !has_trace; usleep(100000)) {\n"
	"\t\tended = waitpid(-1, &status, WNOHANG) > 0;\n"
	"\t\twhile ((size = read(log, record, sizeof(record) - 1)) > 0) {\n"
	"\t\t\trecord[size] = 0;\n"
	"\t\t\thas_trace |= strcasestr(record, \"call trace\") != NULL;\n"
	"\t\t}\n"
	"\t}\n"
	"\tif (!has_trace && WIFEXITED(status) && WEXITSTATUS(status))\n"
	"\t\treturn 2;\n"
	"\tputs(has_trace ? \"Reproduced: see dmesg.\" :\n"
	"\t\t\t \"Not reproduced. A warning may come only once in a boot.\");\n"
	"\treturn has_trace;\n"
	"}\n";

#define SET_ONLINE \
	"\n" \
	"void set_online(int cpu, int state)\n" \
	"{\n" \
	"\tchar path[64];\n" \
	"\tint file;\n" \
	"\n" \
	"\tsprintf(path, \"/sys/devices/system/cpu/cpu%d/online\", today(cpu));\n" \
	"\tfile = open(path, O_WRONLY);\n" \
	"\tif (file < 0 || write(file, state ? \"1\" : \"0\", 1) != 1)\n" \
	"\t\tgive_up(path);\n" \
	"\tclose(file);\n" \
	"}\n"

const struct part parts[] = {
	{ "open", "open_event", 5, false,
	  "\n"
	  "/* Sets fds[slot]. A slot of -1 was refused, and an errno of -1 never came. */\n"
	  "void open_event(int slot, int pid, int cpu, int group, int error, struct"
	  " perf_event_attr *attr)\n"
	  "{\n"
	  "\tint fd;\n"
	  "\n"
	  "\tattr->size = sizeof(*attr);\n"
	  "\tattr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |"
	  " PERF_FORMAT_TOTAL_TIME_RUNNING;\n"
	  "\tfd = syscall(SYS_perf_event_open, attr, pid > 0 ? 0 : pid, today(cpu),\n"
	  "\t\t     group < 0 ? -1 : fds[group], 0);\n"
	  "\tif (fd < 0 && errno == EACCES && error != EACCES)\n"
	  "\t\tgive_up(\"run as root\");\n"
	  "\tcompare(\"errno of perf_event_open\", fd < 0 ? errno : 0, error);\n"
	  "\tif (slot >= 0)\n"
	  "\t\tfds[slot] = fd;\n"
	  "}\n" },
	{ "close", "close_event", 1, false,
	  "\n"
	  "void close_event(int slot)\n"
	  "{\n"
	  "\tif (fds[slot] > 0)\n"
	  "\t\tclose(fds[slot]);\n"
	  "\tfds[slot] = -1;\n"
	  "}\n" },
	{ "enable", "enable", 2, false,
	  "\n"
	  "void enable(int slot, int flags)\n"
	  "{\n"
	  "\tioctl(fds[slot], PERF_EVENT_IOC_ENABLE, flags);\n"
	  "}\n" },
	{ "disable", "disable", 2, false,
	  "\n"
	  "void disable(int slot, int flags)\n"
	  "{\n"
	  "\tioctl(fds[slot], PERF_EVENT_IOC_DISABLE, flags);\n"
	  "}\n" },
	{ "reset", "reset", 2, false,
	  "\n"
	  "void reset(int slot, int flags)\n"
	  "{\n"
	  "\tioctl(fds[slot], PERF_EVENT_IOC_RESET, flags);\n"
	  "}\n" },
	{ "read", "read_event", 3, false,
	  "\n"
	  "/* Only where we play the registers does a count come out the same each time. */\n"
	  "void read_event(int slot, int has_run, uint64_t count)\n"
	  "{\n"
	  "\tuint64_t values[3] = { 0 };\n"
	  "\n"
	  "\twork(registers ? 0 : 2);\n"
	  "\tif (read(fds[slot], values, sizeof(values)) < 0)\n"
	  "\t\tperror(\"read\");\n"
	  "\tcompare(\"whether the event has run\", values[2] != 0, has_run);\n"
	  "\tif (registers)\n"
	  "\t\tcompare(\"its count\", values[0], count);\n"
	  "\telse\n"
	  "\t\tprintf(\"its count: %llu; in the failing run: %llu\\n\",\n"
	  "\t\t       (unsigned long long)values[0], (unsigned long long)count);\n"
	  "}\n" },
	{ "counted", "expect_counted", 2, false,
	  "\n"
	  "void expect_counted(int slot, int has_counted)\n"
	  "{\n"
	  "\tuint64_t values[3] = { 0 };\n"
	  "\n"
	  "\twork(100);\n"
	  "\tif (read(fds[slot], values, sizeof(values)) < 0)\n"
	  "\t\tperror(\"read\");\n"
	  "\tcompare(\"whether it has counted\", values[0] != 0, has_counted);\n"
	  "}\n" },
	{ "samples", "await_samples", 2, false,
	  "\n"
	  "void await_samples(int slot, int have_come)\n"
	  "{\n"
	  "\tsize_t size = 9 * sysconf(_SC_PAGESIZE);\n"
	  "\tvolatile struct perf_event_mmap_page *page =\n"
	  "\t\tmmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fds[slot], 0);\n"
	  "\n"
	  "\tif (page == MAP_FAILED)\n"
	  "\t\tgive_up(\"mmap\");\n"
	  "\twork(300);\n"
	  "\tcompare(\"whether samples came\", page->data_head > 64, have_come);\n"
	  "\tmunmap((void *)page, size);\n"
	  "}\n" },
	{ "pin", "run_on", 1, false,
	  "\n"
	  "void run_on(int cpu)\n"
	  "{\n"
	  "\tcpu_set_t one;\n"
	  "\n"
	  "\tCPU_ZERO(&one);\n"
	  "\tCPU_SET(today(cpu), &one);\n"
	  "\tsched_setaffinity(0, sizeof(one), &one);\n"
	  "}\n" },
	{ "sleep", "sleep_ms", 1, false,
	  "\n"
	  "void sleep_ms(int ms)\n"
	  "{\n"
	  "\tusleep(ms * 1000);\n"
	  "}\n" },
	{ "offline", "take_offline", 1, false,
	  SET_ONLINE
	  "\n"
	  "int offline = -1;\n"
	  "\n"
	  "void bring_back(void)\n"
	  "{\n"
	  "\tint cpu = offline;\n"
	  "\n"
	  "\toffline = -1;\n"
	  "\tif (cpu >= 0)\n"
	  "\t\tset_online(cpu, 1);\n"
	  "}\n"
	  "\n"
	  "void take_offline(int cpu)\n"
	  "{\n"
	  "\tset_online(offline = cpu, 0);\n"
	  "\tatexit(bring_back);\n"
	  "}\n" },
	{ "online", "bring_back", 0, false,
	  "" },
	{ "owner", "find_owner", 1, true,
	  "\n"
	  "void find_owner(const char *cpumask, int cpu)\n"
	  "{\n"
	  "\told_owner = cpu;\n"
	  "\tnew_owner = atoi(first_line(cpumask));\n"
	  "}\n" },
	{ "owns", "expect_owner", 2, true,
	  "\n"
	  "void expect_owner(const char *cpumask, int cpu, int is_owner)\n"
	  "{\n"
	  "\tcompare(\"whether cpumask names the offline CPU\", atoi(first_line(cpumask))"
	  " == today(cpu),\n"
	  "\t\tis_owner);\n"
	  "}\n" },
	{ "map", "map_registers", 2, false,
	  "\n"
	  "/* The failing run played the hardware. That is safe only where the registers"
	  " are RAM. */\n"
	  "void map_registers(uint64_t address, size_t size)\n"
	  "{\n"
	  "\tsize_t slack = address % sysconf(_SC_PAGESIZE);\n"
	  "\tchar declared[64], *start;\n"
	  "\n"
	  "\tsprintf(declared, \"@%#llx+%#zx\", (unsigned long long)address, size);\n"
	  "\terrno = EPERM;\n"
	  "\tif (!strstr(first_line(\"/proc/cmdline\"), declared))\n"
	  "\t\tgive_up(\"the kernel's command line does not declare these registers to be"
	  " RAM\");\n"
	  "\tstart = mmap(NULL, slack + size, PROT_READ | PROT_WRITE, MAP_SHARED,\n"
	  "\t\t     open(\"/dev/mem\", O_RDWR | O_SYNC), address - slack);\n"
	  "\tif (start == MAP_FAILED)\n"
	  "\t\tgive_up(\"/dev/mem\");\n"
	  "\tregisters = (volatile uint32_t *)(start + slack);\n"
	  "}\n" },
	{ "poke", "set_register", 2, false,
	  "\n"
	  "void set_register(size_t offset, uint32_t value)\n"
	  "{\n"
	  "\tregisters[offset / 4] = value;\n"
	  "}\n" },
	{ "peek", "expect_register", 2, false,
	  "\n"
	  "void expect_register(size_t offset, uint32_t value)\n"
	  "{\n"
	  "\tcompare(\"a register\", registers[offset / 4], value);\n"
	  "}\n" },
	{ "interrupt", "raise_interrupt", 1, false,
	  "\n"
	  "void raise_interrupt(int number)\n"
	  "{\n"
	  "\tchar path[64];\n"
	  "\tint file;\n"
	  "\n"
	  "\tsprintf(path, \"/sys/kernel/debug/irq/irqs/%d\", number);\n"
	  "\tfile = open(path, O_WRONLY);\n"
	  "\tif (file < 0 || write(file, \"trigger\", 7) < 0)\n"
	  "\t\tgive_up(path);\n"
	  "\tclose(file);\n"
	  "\tusleep(50000);\n"
	  "}\n" },
	{ "race", "race_with_hotplug", 0, true,
	  SET_ONLINE
	  "\n"
	  "/* Opens and closes events on every CPU, while the one that owns the PMU comes"
	  " and goes. */\n"
	  "void race_with_hotplug(const char *cpumask, struct perf_event_attr *attr)\n"
	  "{\n"
	  "\tint cpus = sysconf(_SC_NPROCESSORS_ONLN);\n"
	  "\tpid_t openers[4];\n"
	  "\n"
	  "\tattr->size = sizeof(*attr);\n"
	  "\tfor (int i = 0; i < 4; i++)\n"
	  "\t\tif (!(openers[i] = fork()))\n"
	  "\t\t\tfor (int cpu = i;; cpu = (cpu + 1) % cpus)\n"
	  "\t\t\t\tclose(syscall(SYS_perf_event_open, attr, -1, cpu, -1, 0));\n"
	  "\tfor (int round = 0; round < 50 && waitpid(-1, NULL, WNOHANG) <= 0; round++) {\n"
	  "\t\tint owner = access(cpumask, R_OK) ? cpus - 1 : atoi(first_line(cpumask));\n"
	  "\n"
	  "\t\tset_online(owner, 0);\n"
	  "\t\tset_online(owner, 1);\n"
	  "\t}\n"
	  "\tfor (int i = 0; i < 4; i++)\n"
	  "\t\tkill(openers[i], SIGKILL);\n"
	  "}\n" },
	{ "file", "expect_file", 0, false,
	  "\n"
	  "/* With nul_bytes at -1, the failing run did not count them. */\n"
	  "void expect_file(const char *pmu, const char *name, const char *text, int nul_bytes)\n"
	  "{\n"
	  "\tstatic char now[65537];\n"
	  "\tint folder = open(pmu, O_RDONLY), file, size, nuls = 0;\n"
	  "\n"
	  "\tif (folder < 0)\n"
	  "\t\tgive_up(pmu);\n"
	  "\tfile = openat(folder, name, O_RDONLY);\n"
	  "\tsize = read(file, now, sizeof(now) - 1);\n"
	  "\tfor (int i = 0; i < size; i++)\n"
	  "\t\tnuls += !now[i];\n"
	  "\tfor (size = strlen(now); size && strchr(\"\\r\\n\", now[size - 1]);)\n"
	  "\t\tnow[--size] = 0;\n"
	  "\tprintf(\"%s/%s: %s\\n\", pmu, name, file < 0 ? \"(no such file)\" : now);\n"
	  "\tcompare(\"whether it holds the same\", file >= 0 && !strcmp(now, text), 1);\n"
	  "\tif (nul_bytes >= 0)\n"
	  "\t\tcompare(\"its NUL bytes\", nuls, nul_bytes);\n"
	  "}\n" },
};
/* clang-format on */

const size_t nr_parts = COUNT_OF(parts);
