/* Usage: threads SPEC PROGRAM PROGRAM. Resolves in two images at once, and prints a line for each.
 */
#include <pthread.h>
#include <stdio.h>

#include "define.h"

enum {
	ROUNDS = 20
};

struct job {
	const char *spec, *path;
	char *definition;
	struct pp_error err;
};

static void *work(void *argument)
{
	struct job *job = argument;

	for (int round = 0; round < ROUNDS; round++) {
		free(job->definition);
		job->definition = NULL;
		if (define_first_site(job->path, job->spec, &job->definition, &job->err))
			break;
	}
	return NULL;
}

int main(int argc, char **argv)
{
	if (argc != 4)
		return 2;

	struct job jobs[] = { { .spec = argv[1], .path = argv[2] },
			      { .spec = argv[1], .path = argv[3] } };
	pthread_t other;

	if (pthread_create(&other, NULL, work, &jobs[1]))
		return 3;
	work(&jobs[0]);
	pthread_join(other, NULL);
	for (int i = 0; i < 2; i++) {
		puts(jobs[i].definition ? jobs[i].definition : jobs[i].err.message);
		free(jobs[i].definition);
	}
	return 0;
}
