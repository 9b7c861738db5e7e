/*
 * A definition is a row of pieces. In their text, @ is the piece's number, ^ that of a later piece, ~ that of any, and
 * $$ the name of the child workflow.
 */
#include "tests/properties/definitions.h"

#include "tests/support/descriptors.h"

#include <stdlib.h>
#include <string.h>

typedef struct grammar {
    const char *head;
    const char *const *pieces; /* any that calls a child is last */
    size_t count;
    const char *last;
    const char *tail;
} grammar;

/* clang-format off */
#define KEEP SCRIPT(function, "propertySet.setAsActualType(\"v@\", transientVars.get(\"v\"))")
#define IS_LARGE SCRIPT(condition, "transientVars.get(\"n\") > 3")
#define IS_DONE(step) SCRIPT(condition, "\"Done\".equals(jn.getStep(" #step ").getStatus())")

static const char *const osworkflow_pieces[] = {
    STEP(@, ACTION(@01, PRE(KEEP), TO_OWNER(^, "bo")) ACTION(@02, "", TO(~))),
    STEP(@, ACTION(@01, ONLY(CLASS(condition, "AllowOwnerOnlyCondition", "")), TO(~)) ACTION(@02, "", TO(^))),
    STEP(@, ACTION(@01, PRE(COUNT), WHEN(IS_LARGE, ~, "") TO_OWNER(^, "${context.caller}"))),
    STEP(@, AUTO(@01, PRE(COUNT), TO(^))),
    STEP(@, ACTION(@01, "", TO_SPLIT(@))) STEP(@01, ACTION(@02, PRE(KEEP), TO_JOIN(@))) STEP(@02, ACTION(@03, "", TO_JOIN(@))),
};

static const char *const jpdl3_pieces[] = {
    "<state name='@'><transition name='on' to='^'/><transition name='any' to='~'/></state>",
    "<state name='@'><timer duedate='30 minutes' transition='late'/><transition to='^'/><transition name='late' to='~'/></state>",
    "<task-node name='@'><task name='a'><assignment actor-id='bo'/></task>"
    "<task name='b' duedate='1 hour'><assignment pooled-actors='hr'/></task><transition to='^'/></task-node>",
    "<task-node name='@' signal='first' end-tasks='true'><task><assignment actor-id='ann'/></task>"
    "<task><assignment pooled-actors='bo,cy'/></task><transition to='~'/></task-node>",
    "<decision name='@'><transition name='a' to='^'><condition expression='#{n > 3}'/></transition><transition name='b' to='^'/></decision>",
    "<node name='@' async='true'><event type='node-enter'><script>executionContext.setVariable(\"v@\", v)</script></event>"
    "<transition to='^'/></node>",
    "<fork name='@'><transition name='a' to='@a'/><transition name='b' to='@b'/></fork>"
    "<state name='@a'><transition to='@j'/></state>"
    "<task-node name='@b'><task><assignment actor-id='bo'/></task><transition to='@j'/></task-node>"
    "<join name='@j'><transition to='~'/></join>",
    "<process-state name='@'><sub-process name='$$'/><variable name='n'/><variable name='v'/><variable name='items'/>"
    "<transition to='^'/></process-state>",
};

static const char *const jpdl4_pieces[] = {
    "<state name='@'><transition name='on' to='^'/><transition name='any' to='~'/></state>",
    "<state name='@'><transition to='^'/><transition name='late' to='~'><timer duedate='30 minutes'/></transition></state>",
    "<task name='@' candidate-groups='hr' duedate='1 hour'><transition to='^'/><transition name='any' to='~'/></task>",
    "<decision name='@'><transition to='^'><condition expr='#{n > 3}'/></transition><transition to='^'/></decision>",
    "<assign name='@' continue='async' from-var='v' to-var='v@'><transition to='^'/></assign>",
    "<fork name='@'><transition to='@a'/><transition to='@b'/></fork><state name='@a'><transition to='@j'/></state>"
    "<task name='@b' assignee='bo'><transition to='@j'/></task><join name='@j'><transition to='~'/></join>",
    "<foreach name='@' in='#{items}' var='item'><transition to='@a'/></foreach>"
    "<task name='@a' candidate-users='#{item},bo'><transition to='@j'/></task>"
    "<join name='@j' multiplicity='1'><transition to='^'/></join>",
    "<group name='@'><start><transition to='@a'/></start><state name='@a'><transition to='@e'/></state><end name='@e'/>"
    "<transition to='~'/></group>",
    "<sub-process name='@' sub-process-key='$$'><parameter-in subvar='n' var='n'/><parameter-in subvar='v' var='v'/>"
    "<parameter-in subvar='items' var='items'/><transition to='^'/></sub-process>",
};

#define FLOW(from, to) "<sequenceFlow sourceRef='" from "' targetRef='" to "'/>"
/* A processing instruction, which a test may turn into one that takes in the event. */
#define BOUNDARY \
    "<?on ?><boundaryEvent attachedToRef='@' id='@t'><timerEventDefinition><timeDuration>P9D</timeDuration>" \
    "</timerEventDefinition></boundaryEvent><?end ?>"

static const char *const bpmn_pieces[] = {
    "<userTask id='@'/>" BOUNDARY FLOW("@", "^"),
    "<receiveTask id='@'/>" BOUNDARY FLOW("@", "~"),
    "<exclusiveGateway id='@'/><sequenceFlow sourceRef='@' targetRef='^'><conditionExpression>#{n > 3}</conditionExpression>"
    "</sequenceFlow>" FLOW("@", "^"),
    "<task id='@' xmlns:f='http://flowable.org/bpmn' f:async='true'/>" FLOW("@", "^"),
    "<userTask id='@'><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality>"
    "</multiInstanceLoopCharacteristics></userTask>" FLOW("@", "^"),
    "<task id='@'/><parallelGateway id='@f'/><userTask id='@a'/><userTask id='@b'/><parallelGateway id='@j'/>"
    FLOW("@", "@f") FLOW("@f", "@a") FLOW("@f", "@b") FLOW("@a", "@j") FLOW("@b", "@j") FLOW("@j", "~"),
    "<subProcess id='@'><startEvent id='@s'/><userTask id='@a'/>" FLOW("@s", "@a") "</subProcess>" FLOW("@", "^"),
};

static const grammar grammars[] = {
    {.head = "<workflow>" BEGIN "<steps>",
     .pieces = osworkflow_pieces,
     .count = OSF_COUNT(osworkflow_pieces),
     .last = STEP(@, FINISH(@01, "", TO(-1)) ACTION(@02, "", TO(1))) "</steps>",
     .tail = "</workflow>"},
    {.head = "<process-definition><start-state name='start'><transition to='1'/></start-state>",
     .pieces = jpdl3_pieces,
     .count = OSF_COUNT(jpdl3_pieces),
     .last = "<end-state name='@'/>",
     .tail = "</process-definition>"},
    {.head = "<process><start><transition to='1'/></start>",
     .pieces = jpdl4_pieces,
     .count = OSF_COUNT(jpdl4_pieces),
     .last = "<end name='@'/>",
     .tail = "</process>"},
    {.head = "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><process id='p'><startEvent id='s'/>" FLOW("s", "1"),
     .pieces = bpmn_pieces,
     .count = OSF_COUNT(bpmn_pieces),
     .last = "<endEvent id='@'/>",
     .tail = "</process></definitions>"},
};

static const char split_piece[] = "<split id='@'>" TO_OWNER(@01, "bo") TO_OWNER(@02, "cy") "</split>";
static const char join_piece[] = "<join id='@'>" ALL(IS_DONE(@01) IS_DONE(@02)) TO(^) "</join>";
/* clang-format on */

typedef struct draft {
    osf_buffer text;
    unsigned *random;
    int length;
    const char *child;
} draft;

static void put(draft *self, const char *piece, int number)
{
    for (const char *at = piece; *at; at++) {
        if (*at == '@')
            osf_buffer_format(&self->text, "%d", number);
        else if (*at == '^')
            osf_buffer_format(&self->text, "%d", number + 1 + (number < self->length && rand_r(self->random) % 4 == 0));
        else if (*at == '~')
            osf_buffer_format(&self->text, "%d", 1 + rand_r(self->random) % (self->length + 1));
        else if (*at == '$' && at[1] == '$' && at++)
            osf_buffer_text(&self->text, self->child);
        else
            osf_buffer_append(&self->text, at, 1);
    }
}

/* OSWorkflow keeps its splits and joins apart from the steps. */
static void put_splits(draft *self, unsigned splitting)
{
    osf_buffer_text(&self->text, "<splits>");
    for (int number = 1; number <= self->length; number++)
        put(self, splitting >> number & 1 ? split_piece : "", number);
    osf_buffer_text(&self->text, "</splits><joins>");
    for (int number = 1; number <= self->length; number++)
        put(self, splitting >> number & 1 ? join_piece : "", number);
    osf_buffer_text(&self->text, "</joins>");
}

const char *random_definition(osf_arena *arena, unsigned *random, int language, const char *child)
{
    const grammar *rules = &grammars[language];
    draft self = {{.arena = arena}, random, 3 + rand_r(random) % 6, child};
    size_t choices = rules->count - (!child && strstr(rules->pieces[rules->count - 1], "$$"));
    unsigned splitting = 0;

    osf_buffer_text(&self.text, rules->head);
    for (int number = 1; number <= self.length; number++) {
        const char *piece = rules->pieces[(size_t)rand_r(random) % choices];
        splitting |= strstr(piece, "split=") ? 1U << number : 0;
        put(&self, piece, number);
    }
    put(&self, rules->last, self.length + 1);
    if (splitting)
        put_splits(&self, splitting);
    osf_buffer_text(&self.text, rules->tail);
    return osf_buffer_finish(&self.text);
}
