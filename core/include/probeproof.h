/*
 * probeproof: turn a probe request into kprobe or uprobe definitions for any architecture.
 *
 * Errors: a function that returns int gives 0, or -1 with *err filled. Outputs are written only
 * on success. The library never prints or exits. It reads BTF through libbpf, which may report a
 * damaged file to the callback that your program sets with libbpf_set_print.
 *
 * Ownership: what _open, _new, _parse or pp_resolve gives is yours until the matching _close or
 * _free, which accept NULL. Every other pointer is borrowed from the handle that it came from.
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

#include "probeproof/quirks.h"
#include "probeproof/resolve.h"

#define PP_VERSION "0.1.0"

#endif
