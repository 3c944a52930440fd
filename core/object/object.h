/* A compiled BPF object, as far as it is read without libbpf. */
#ifndef PP_OBJECT_H
#define PP_OBJECT_H

#include "base/arena.h"
#include "base/reader.h"
#include "base/vec.h"
#include "probeproof/bpf.h"

/* A zeroed one is empty. */
struct pp_bpf_object {
	const char *name; /* for messages */
	struct pp_bytes bytes;
	bool big_endian;
	const char *note;	    /* see pp_bpf_object_note */
	const char *license;	    /* "" if it has none */
	struct pp_strings sections; /* those with a spec in their name */
	struct pp_arena arena;
};

/* `name` is borrowed. */
int pp_bpf_object_read(int fd, const char *name, struct pp_bpf_object *out, struct pp_error *err);
void pp_bpf_object_fini(struct pp_bpf_object *object);

#endif
