/* jPDL 4 definitions as string literals, and their instances as short text. */
#ifndef OSF_TESTS_JPDL4_FIXTURE_H
#define OSF_TESTS_JPDL4_FIXTURE_H

#include "tests/support/engine.h"

/* clang-format off */
/* It starts at "a", and has a state "rest" and an end "done". */
#define PROCESS(content) \
    "<process name='w' xmlns='http://jbpm.org/4.4/jpdl'><start>" TO("a") "</start>" content \
    STATE("rest", TO("done")) "<end name='done'/></process>"
#define TO(name) "<transition to='" name "'/>"
#define VIA(transition, name, content) "<transition name='" transition "' to='" name "'>" content "</transition>"
#define NODE(kind, name, attributes, content) "<" kind " name='" name "' " attributes ">" content "</" kind ">"
#define STATE(name, content) NODE("state", name, "", content)
#define FORK(name, content) NODE("fork", name, "", content)
#define TASK(name, assignee, content) NODE("task", name, "assignee='" assignee "'", content)
#define ON(event, content) "<on event='" event "'>" content "</on>"
#define TIMER(duedate) "<timer duedate='" duedate "'/>"
#define TRACE_WITH(text, attributes) "<script expr='#{trace}" text " ' var='trace' " attributes "/>"
#define TRACE(text) TRACE_WITH(text, "")
/* clang-format on */

/* Define "w" and start it with `inputs`, as with() takes them, and an empty variable "trace". */
osf_status try_begin(const char *source, const char *inputs, osf_id *id, osf_error **err);
osf_id begin(const char *source, const char *inputs);

void signal_at(osf_id id, const char *activity, const char *transition);
void finish(osf_id id, const char *caller, const char *task, const char *transition);
void fire(osf_id id);

/* "STEP ... / TASK:ASSIGNEE ... / JOB ...", or the outcome of an instance that has ended. */
const char *position_of(osf_id id);

#define assert_at(id, position) assert_string_equal(position_of(id), position)

#endif
