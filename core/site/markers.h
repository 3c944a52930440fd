/* GCC's markers that are not where their statements run, or are missing there. */
#ifndef PP_SITE_MARKERS_H
#define PP_SITE_MARKERS_H

#include "site/landmarks.h"

/* Those that the code shows to be out of place are no landmarks. */
void pp_drop_displaced_markers(struct pp_landmarks *landmarks);
/* Whether another statement's marker is still between a test's and its branch. */
bool pp_has_lifted_marker(const struct pp_landmarks *landmarks, uint32_t test);
/* A label at which the statement is marked with no code, and its caller goes on; or 0. */
uint64_t pp_find_label_after_call(const struct pp_landmarks *landmarks, uint32_t statement);
/* Whether some inlined instance has the marker neither of its entry nor of the statement. */
bool pp_has_unmarked_instance(const struct pp_landmarks *landmarks, uint32_t statement);
/* On some targets GCC marks an inlined function's statements, but not its entries. */
bool pp_lacks_entry_markers(const struct pp_landmarks *landmarks);
/* The address of a call of the statement in an inlined instance that has lost its marker; or 0. */
uint64_t pp_find_unmarked_call(const struct pp_landmarks *landmarks, uint32_t statement);

#endif
