/* Usage: record PROGRAM SPEC. Writes the first site's code in the form PP_BPF_RECORD. */
#include <probeproof.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct pp_session_options elsewhere = { .struct_size = sizeof(elsewhere),
						.kernel = PP_KERNEL_OTHER };
	struct pp_batch_options options = { .struct_size = sizeof(options),
					    .program = argv[1],
					    .purpose = PP_FOR_BPF,
					    .strict = true };
	struct pp_session *session;
	struct pp_bpf_code *code;
	struct pp_batch *batch;
	struct pp_error err = { 0 };
	size_t count;

	if (argc != 3 || pp_session_new(&elsewhere, &session, &err) ||
	    pp_batch_new(session, &batch, &err) || pp_batch_add(batch, argv[2], &options, &err) ||
	    pp_batch_resolve(batch, &err) ||
	    pp_resolution_code(pp_batch_resolution(batch, 0), 0, PP_BPF_RECORD, &code, &err)) {
		fprintf(stderr, "%s\n", err.message);
		return 1;
	}

	const void *instructions = pp_bpf_code_instructions(code, &count);

	return fwrite(instructions, 8, count, stdout) != count;
}
