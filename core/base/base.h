/* Errors and the few macros that every layer uses. */
#ifndef PP_BASE_H
#define PP_BASE_H

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "probeproof/resolve.h"

#define PP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PP_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* Calls function(&variable) when the variable leaves its scope. */
#define PP_CLEANUP(function) __attribute__((cleanup(function)))
#define PP_AUTO_FREE PP_CLEANUP(pp_free_pointee)
/* Moves a pointer out of a variable that has a cleanup. */
#define PP_TAKE(pointer)                                \
	({                                              \
		__typeof__(pointer) taken_ = (pointer); \
		(pointer) = NULL;                       \
		taken_;                                 \
	})

static inline void pp_free_pointee(void *pointer)
{
	free(*(void **)pointer);
}

/* The low `count` bits set, for 0 to 64. */
static inline uint64_t pp_bit_mask(unsigned count)
{
	return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The low `count` bits of `value` as a signed number, for 1 to 64. */
static inline int64_t pp_sign_extend(uint64_t value, unsigned count)
{
	uint64_t sign = UINT64_C(1) << ((count - 1) & 63);

	return (int64_t)(((value & pp_bit_mask(count)) ^ sign) - sign);
}

static inline bool pp_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The arguments may include err->message, so that a caller can add context to it. */
void pp_error_set_hint(struct pp_error *err, enum pp_reason reason, enum pp_hint hint,
		       const char *format, ...) PP_PRINTF(4, 5);
#define pp_error_set(err, reason, ...) pp_error_set_hint(err, reason, PP_HINT_NONE, __VA_ARGS__)
/* Keeps the reason and the hint of `cause`, which may be `err` itself. */
#define pp_error_set_from(err, cause, ...) \
	pp_error_set_hint(err, (cause)->reason, pp_error_hint(cause), __VA_ARGS__)
/* Appends errno's text, and picks the reason from it. */
void pp_error_set_errno(struct pp_error *err, const char *format, ...) PP_PRINTF(2, 3);

/* Macros, so that compilers and analysers see the -1. */
#define pp_fail(err, reason, ...) (pp_error_set(err, reason, __VA_ARGS__), -1)
#define pp_fail_hint(err, reason, hint, ...) (pp_error_set_hint(err, reason, hint, __VA_ARGS__), -1)
#define pp_fail_from(err, cause, ...) (pp_error_set_from(err, cause, __VA_ARGS__), -1)
#define pp_fail_errno(err, ...) (pp_error_set_errno(err, __VA_ARGS__), -1)
#define pp_fail_no_memory(err) pp_fail(err, PP_NO_MEMORY, "out of memory")

static inline bool pp_is_refusal(const struct pp_error *err)
{
	return pp_reason_class(err->reason) == PP_CLASS_REFUSAL;
}

#endif
