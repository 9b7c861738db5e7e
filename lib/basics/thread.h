/* What every command touches is kept once for each lane, so that threads do not fight over a cache line. */
#ifndef OSF_BASICS_THREAD_H
#define OSF_BASICS_THREAD_H

#include <stdint.h>

/* Two lines, because processors fetch them in pairs. */
enum { OSF_LANE_COUNT = 16, OSF_CACHE_LINE = 128 };

/* This thread's lane. Threads beyond OSF_LANE_COUNT share them. */
unsigned osf_thread_lane(void);

/* Milliseconds on a clock that never goes back, accurate to a few and cheap enough for every command. */
int64_t osf_ticks(void);

#endif
