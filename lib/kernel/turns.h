/*
 * Threads take turns on an instance at its seat, which also remembers the image last committed there. Seats are few
 * and shared. Correctness never rests on them: the revision check of the commit decides.
 */
#ifndef OSF_KERNEL_TURNS_H
#define OSF_KERNEL_TURNS_H

#include <osflow/sys/support.h>

typedef struct osf_turns osf_turns;
typedef struct osf_seat osf_seat;

osf_turns *osf_turns_new(void);
void osf_turns_free(osf_turns *turns);

/* Only a thread that holds no other seat may wait for long. */
typedef enum osf_patience { OSF_WAIT_NEVER, OSF_WAIT_BRIEFLY, OSF_WAIT_ALWAYS } osf_patience;

/* Take the seat of `id`; NULL if patience ran out. */
osf_seat *osf_seat_take(osf_turns *turns, osf_id id, osf_patience patience);

bool osf_seat_is_shared(osf_id one, osf_id other);

/* The rest do nothing with a NULL seat. */
void osf_seat_leave(osf_seat *seat);

/* A copy of the remembered image of `id`, which another process may have outdated. */
bool osf_seat_recall(const osf_seat *seat, osf_id id, osf_arena *arena, osf_span *image);
void osf_seat_remember(osf_turns *turns, osf_seat *seat, osf_id id, osf_span image);
void osf_seat_forget(osf_seat *seat);

#endif
