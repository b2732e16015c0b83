// SPDX-License-Identifier: GPL-2.0
#include "workload.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS_PER_CLOCK_READ 20000
#define CACHE_LINE 64

#if defined(__x86_64__) || defined(__i386__)
#define LOOP "1: dec %0; jnz 1b"
#elif defined(__aarch64__)
#define LOOP "1: subs %0, %0, #1; b.ne 1b"
#elif defined(__arm__)
#define LOOP "1: subs %0, %0, #1; bne 1b"
#elif defined(__powerpc__)
#define LOOP "1: addic. %0, %0, -1; bne 1b"
#elif defined(__riscv)
#define LOOP "1: addi %0, %0, -1; bnez %0, 1b"
#elif defined(__s390x__)
#define LOOP "1: aghi %0, -1; jne 1b"
#endif

#ifdef LOOP
const unsigned int spin_instructions = 2;
#else
const unsigned int spin_instructions;
#define LOOP_IN_C
#endif

/* The linker marks the bounds of a section whose name is an identifier. */
extern const char spin_start[] __asm__("__start_pmucheck_spin");
extern const char spin_end[] __asm__("__stop_pmucheck_spin");

__attribute__((noinline, section("pmucheck_spin"))) void spin(unsigned long rounds)
{
#ifdef LOOP_IN_C
	while (--rounds)
		__asm__ volatile("" : "+r"(rounds));
#elif defined(__powerpc__)
	__asm__ volatile(LOOP : "+r"(rounds) : : "cr0", "xer");
#else
	__asm__ volatile(LOOP : "+r"(rounds) : : "cc");
#endif
}

bool is_inside_spin(uint64_t address)
{
	return address >= (uintptr_t)spin_start && address < (uintptr_t)spin_end;
}

uint64_t thread_time_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

void spin_for_us(unsigned int microseconds)
{
	uint64_t end = thread_time_us() + microseconds;

	do
		spin(ROUNDS_PER_CLOCK_READ);
	while (thread_time_us() < end);
}

void enter_kernel_for_us(unsigned int microseconds)
{
	uint64_t end = thread_time_us() + microseconds;

	/* No vDSO serves this clock. */
	while (thread_time_us() < end)
		continue;
}

void miss_caches(size_t bytes)
{
	volatile char *memory = allocated(malloc(bytes));

	for (size_t i = 0; i < 2 * bytes; i += CACHE_LINE)
		memory[i % bytes] = 1;
	free((void *)memory);
}

const void *fault_once(void)
{
	static volatile char *page;
	size_t size = sysconf(_SC_PAGESIZE);

	if (!page)
		page = allocated(aligned_alloc(size, size));
	madvise((void *)page, size, MADV_DONTNEED);
	*page = 1;
	return (const void *)page;
}

void sleep_us(unsigned int microseconds)
{
	struct timespec left = { microseconds / 1000000, microseconds % 1000000 * 1000L };

	while (nanosleep(&left, &left))
		continue;
}
