/*
 * probeproof: turn a probe request into kprobe or uprobe definitions for any architecture.
 *
 * Errors: a function that returns int gives 0, or -1 with *err filled. Outputs are written only
 * on success. The library never prints or exits. It reads BTF through libbpf, which may report a
 * damaged file to the callback that your program sets with libbpf_set_print.
 *
 * Ownership: a handle that has a _close or _free is yours until you call that, which accepts NULL,
 * unless its function says otherwise. Every other pointer is borrowed from the handle that it came
 * from.
 *
 * Sizes: a struct whose first member is `struct_size` may grow in a later release. Zero it and set
 * that member to its sizeof, whether you or the library fills in the rest. Zero is the default of
 * each option, and an option that the library is too old for is refused. Other structs never grow.
 *
 * Threads: there is no global state. A handle, with all that was made from it, is for one thread
 * at a time; separate handles are independent. Architectures are constants.
 */
#ifndef PROBEPROOF_H
#define PROBEPROOF_H

#include "probeproof/arch.h"
#include "probeproof/bpf.h"
#include "probeproof/calls.h"
#include "probeproof/common.h"
#include "probeproof/events.h"
#include "probeproof/expr.h"
#include "probeproof/image.h"
#include "probeproof/list.h"
#include "probeproof/quirks.h"
#include "probeproof/resolve.h"
#include "probeproof/session.h"
#include "probeproof/spec.h"
#include "probeproof/target.h"
#include "probeproof/trace.h"
#include "probeproof/type.h"

#define PP_VERSION "0.2.0"

#endif
