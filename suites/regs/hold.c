// SPDX-License-Identifier: GPL-2.0
/*
 * Each version saves the registers it may change, loads them from frame.values, and stores there
 * the ones it may not, such as the stack pointer. It then counts down, and restores the first lot.
 */
#include "hold.h"

#include "numbers.h"

/* Both halves are set, so that a value cut to 32 bits shows. */
#define PATTERN ((unsigned long)0x5a5a5a5a3c3c3c00ULL)
#define LOOP(body) "pmucheck_hold_start:\n" body "\npmucheck_hold_end:\n"
#define EACH(numbers, line) ".irp n," numbers "\n" line "\n.endr\n"

/* clang-format off */
#if defined(__x86_64__) && defined(__LP64__)
const struct hold_layout hold_layout = {
	REGS(0, 4) | REGS(6, 7) | REGS(10, 11) | REGS(16, 23), 8, 7, 5
};
/* With FRED, the CPU keeps other state above CS and SS, in the same words. */
#define SELECTORS REGS(10, 11)
#define COUNTER "rdi"
#define FRAME "rsi"
#define SWAP "xchg %%rax, (%1); xchg %%rbx, 8(%1); xchg %%rcx, 16(%1); xchg %%rdx, 24(%1)\n" \
	     "xchg %%rbp, 48(%1)\n" EACH("8,9,10,11,12,13,14,15", "xchg %%r\\n, 64+8*\\n(%1)")
#define CODE "mov %1, 32(%1); mov %%rsp, 56(%1)\n" \
	     "movq $0, 80(%1); movw %%cs, 80(%1); movq $0, 88(%1); movw %%ss, 88(%1)\n" \
	     SWAP LOOP("dec %0; jnz pmucheck_hold_start") SWAP
#define CLOBBERS "cc"

#elif defined(__aarch64__)
const struct hold_layout hold_layout = { REGS(1, ARM64_SP), ARM64_PC, ARM64_SP, 0 };
#define COUNTER "x0"
#define FRAME "x1"
#define FREE "2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30"
#define CODE EACH(FREE, "str x\\n, [%1, #512+8*\\n]") \
	     "str %1, [%1, #8]; mov x2, sp; str x2, [%1, #8*31]\n" \
	     EACH(FREE, "ldr x\\n, [%1, #8*\\n]") \
	     LOOP("subs %0, %0, #1; b.ne pmucheck_hold_start") \
	     EACH(FREE, "ldr x\\n, [%1, #512+8*\\n]")
#define CLOBBERS "cc"

#elif defined(__arm__)
const struct hold_layout hold_layout = { REGS(1, ARM_LR), ARM_PC, ARM_SP, 0 };
#define COUNTER "r0"
#define FRAME "r1"
#define FREE "2,3,4,5,6,7,8,9,10,11,12,14"
#define CODE EACH(FREE, "str r\\n, [%1, #256+4*\\n]") \
	     "str %1, [%1, #4]; mov r2, sp; str r2, [%1, #4*13]\n" \
	     EACH(FREE, "ldr r\\n, [%1, #4*\\n]") \
	     LOOP("subs %0, %0, #1; bne pmucheck_hold_start") \
	     EACH(FREE, "ldr r\\n, [%1, #256+4*\\n]")
#define CLOBBERS "cc"

#elif defined(__powerpc64__)
/* CTR (35) counts; LR, XER and CR are 36 to 38. */
const struct hold_layout hold_layout = { REGS(0, 31) | REGS(36, 38), PPC_NIP, 1, 35 };
#define COUNTER "r3"
#define FRAME "r4"
#define FREE "0,3,5,6,7,8,9,10,11,12,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define CODE EACH(FREE, "std \\n, 512+8*\\n(%1)") EACH("1,2,4,13", "std \\n, 8*\\n(%1)") \
	     "mtctr %0; ld 0, 8*36(%1); mtlr 0\n" \
	     "li 0, 0x55; mtxer 0; mfxer 0; std 0, 8*37(%1)\n" \
	     "cmpdi 0, 0; mfcr 0; std 0, 8*38(%1)\n" \
	     EACH(FREE, "ld \\n, 8*\\n(%1)") \
	     LOOP("nop; bdnz pmucheck_hold_start") \
	     EACH(FREE, "ld \\n, 512+8*\\n(%1)")
#define CLOBBERS "cr0", "ctr", "lr", "xer"

#elif defined(__s390x__)
const struct hold_layout hold_layout = { REGS(0, 15) & ~REG(2), 33, 15, 2 };
#define COUNTER "r2"
#define FRAME "r3"
#define FREE "0,1,4,5,6,7,8,9,10,11,12,13,14"
#define CODE EACH(FREE, "stg %%r\\n, 512+8*\\n(%1)") EACH("3,15", "stg %%r\\n, 8*\\n(%1)") \
	     EACH(FREE, "lg %%r\\n, 8*\\n(%1)") \
	     LOOP("brctg %0, pmucheck_hold_start") \
	     EACH(FREE, "lg %%r\\n, 512+8*\\n(%1)")
#define CLOBBERS "cc"

#elif defined(__riscv) && __riscv_xlen == 64
const struct hold_layout hold_layout = { REGS(1, 31) & ~REG(10), 0, 2, 10 };
#define COUNTER "a0"
#define FRAME "a1"
#define FREE "1,5,6,7,8,9,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define CODE EACH(FREE, "sd x\\n, 512+8*\\n(%1)") EACH("2,3,4,11", "sd x\\n, 8*\\n(%1)") \
	     EACH(FREE, "ld x\\n, 8*\\n(%1)") \
	     LOOP("addi %0, %0, -1; bnez %0, pmucheck_hold_start") \
	     EACH(FREE, "ld x\\n, 512+8*\\n(%1)")
#define CLOBBERS "cc"

#else
const struct hold_layout hold_layout;
#endif
/* clang-format on */

#ifndef SELECTORS
#define SELECTORS 0
#endif

static struct {
	unsigned long values[64], saved[64];
} frame;

extern const char hold_start[] __asm__("pmucheck_hold_start") __attribute__((visibility("hidden")));
extern const char hold_end[] __asm__("pmucheck_hold_end") __attribute__((visibility("hidden")));

__attribute__((noinline)) void hold_registers(void)
{
	for (size_t number = 0; number < COUNT_OF(frame.values); number++)
		frame.values[number] = PATTERN + number;
#ifdef CODE
	register unsigned long counter __asm__(COUNTER) = HOLD_ROUNDS;
	register void *address __asm__(FRAME) = &frame;

	__asm__ volatile(CODE : "+r"(counter) : "r"(address) : "memory", CLOBBERS);
#else
	__asm__ volatile(LOOP(""));
#endif
}

uint64_t held_value(int number)
{
	return frame.values[number];
}

uint64_t register_part(int number, uint64_t sampled)
{
	return SELECTORS & REG(number) ? (uint16_t)sampled : sampled;
}

bool is_inside_hold(uint64_t address)
{
	return address >= (uintptr_t)hold_start && address < (uintptr_t)hold_end;
}
