// SPDX-License-Identifier: GPL-2.0
#include "marked.h"

/* Odd, so that it visits every line. */
#define LINES_APART 4099
#define PAD "nop; nop; nop; nop; "

/* Padding keeps a sample that has skidded from looking right. */
#define TOUCH_LINES(first, load, store, again)                                            \
	__asm__(".pushsection .text; .balign 16; .globl touch_lines; "                    \
		".type touch_lines, %function; touch_lines: pmucheck_touch_start: " first \
		"pmucheck_touch_load: " load PAD "pmucheck_touch_store: " store PAD again \
		"pmucheck_touch_end: " RETURN "; .size touch_lines, . - touch_lines; "    \
		".popsection")

#if defined(__x86_64__)
#define RETURN "ret"
TOUCH_LINES("1: imul $4099 * 64, %rsi, %rcx; and %rdx, %rcx; ", "mov (%rdi, %rcx), %rax; ",
	    "mov %rsi, 8(%rdi, %rcx); ", "dec %rsi; jnz 1b; ");
#elif defined(__powerpc64__) && _CALL_ELF == 2
#define RETURN "blr"
TOUCH_LINES("1: mulli 6, 4, 4099; sldi 6, 6, 6; and 6, 6, 5; add 6, 6, 3; ", "ld 7, 0(6); ",
	    "std 4, 8(6); ", "addic. 4, 4, -1; bne 1b; ");
#endif

#ifdef RETURN
#define HIDDEN __attribute__((visibility("hidden")))
HIDDEN extern const char pmucheck_touch_start[], pmucheck_touch_load[], pmucheck_touch_store[],
	pmucheck_touch_end[];
const struct touch_marks touch_marks = { pmucheck_touch_start, pmucheck_touch_load,
					 pmucheck_touch_store, pmucheck_touch_end };
#else
const struct touch_marks touch_marks;

void touch_lines(char *bytes, unsigned long rounds, size_t mask)
{
	do {
		volatile char *line = bytes + (rounds * LINES_APART * LINE_BYTES & mask);

		line[STORE_OFFSET] = *line;
	} while (--rounds);
}
#endif

/* The linker marks the bounds of a section whose name is an identifier. */
#define SPOT(name)                                                                   \
	extern const char name##_start[] __asm__("__start_pmucheck_" #name);         \
	extern const char name##_end[] __asm__("__stop_pmucheck_" #name);            \
	static __attribute__((noinline, section("pmucheck_" #name))) void name(void) \
	{                                                                            \
		__asm__ volatile(".rept 16; " NOTHING "; .endr");                    \
	}

#ifdef __s390__
#define NOTHING "nopr 0"
#else
#define NOTHING "nop"
#endif

SPOT(first_spot)
SPOT(second_spot)

void visit(enum spot spot, unsigned long rounds)
{
	void (*volatile function)(void) = spot == FIRST_SPOT ? first_spot : second_spot;

	while (rounds--)
		function();
}

uintptr_t spot_start(enum spot spot)
{
	return (uintptr_t)(spot == FIRST_SPOT ? first_spot_start : second_spot_start);
}

size_t spot_size(enum spot spot)
{
	return (uintptr_t)(spot == FIRST_SPOT ? first_spot_end : second_spot_end) -
	       spot_start(spot);
}

/* Asking for its frame makes any compiler keep one. What follows the call keeps it a call. */
#define FRAME(name, depth, call)                                                           \
	static __attribute__((noinline)) void name(void (*work)(void), uintptr_t *returns) \
	{                                                                                  \
		returns[depth] = (uintptr_t)__builtin_return_address(0);                   \
		call;                                                                      \
		__asm__ volatile("" : : "r"(__builtin_frame_address(0)) : "memory");       \
	}

FRAME(inner_frame, 0, work())
FRAME(middle_frame, 1, inner_frame(work, returns))
FRAME(outer_frame, 2, middle_frame(work, returns))

void nest(void (*work)(void), uintptr_t returns[NESTED_CALLS])
{
	outer_frame(work, returns);
	__asm__ volatile("" : : "r"(__builtin_frame_address(0)) : "memory");
}
