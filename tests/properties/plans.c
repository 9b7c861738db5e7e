/*
 * In the text of a part, @ is its number, so that @0, @1 and @2 are its own activities. ^ is where it goes on to, [ and
 * ] are where its two parts begin, ` and ~ where they end, and ? is its rules. A | is where its parts are written,
 * if not after it.
 */
#include "tests/properties/plans.h"

#include "tests/support/descriptors.h"

#include <stdlib.h>

typedef struct dialect {
    const char *head, *tail;
    const char *parts[PART_KIND_COUNT];
    const char *timed;     /* an approval with the language's own timer, or NULL */
    const char *inclusive; /* another way to write parallel branches, or NULL */
    const char *reminders, *signers;
    bool joins_apart; /* as OSWorkflow has them */
} dialect;

/* clang-format off */
#define ALLOWED "return withdraw cancel transfer delegate add-signer remove-signer"
#define RULES " xmlns:osflow='urn:osflow' osflow:allow='" ALLOWED "'"
#define REMINDERS " osflow:remind-every='1 hour' osflow:remind-times='100'"
#define SIGNERS " osflow:signers='u@,v@'"

#define KEEP(name) SCRIPT(function, "propertySet.setAsActualType(\"" name "\", transientVars.get(\"" name "\"))")
#define IS_DONE(step) SCRIPT(condition, "\"Done\".equals(jn.getStep(" step ").getStatus())")
#define GLUE(id, results) "<step id='" id "' name='glue'><actions><action id='" id "' name='on' auto='true'><results>" \
    results "</results></action></actions></step>"
#define FLOW(from, to) "<sequenceFlow id='" from "-" to "' sourceRef='" from "' targetRef='" to "'/>"
#define ON(target) GO(target, "")

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const dialect dialects[PLAN_LANGUAGE_COUNT] = {
    {.head = "<workflow><meta name='osflow.allow'>" ALLOWED "</meta>"
             INITIAL(ACTION(1, PRE(KEEP("n") KEEP("note")), ON("["))) "<steps>",
     .tail = "<step id='2' name='end'/></steps>",
     .parts = {
        [APPROVAL] = "<step id='@0' name='s@0'>?<actions><action id='@0' name='approve'>"
                     ONLY(SCRIPT(condition, "context.getCaller().substring(1).equals(\"@\")"))
                     "<results>" ON("^") "</results>" POST(KEEP("x@")) "</action></actions></step>",
        [PARALLEL] = GLUE("@0", ON("split='@0'")) GLUE("@2", ON("^")),
        [CHOICE] = GLUE("@0", "<result old-status='Done' status='Open' [>" ALL(SCRIPT(condition, "propertySet.getLong(\"n\") > 3"))
                   "</result>" ON("]")) GLUE("@1", ON("^")),
        [SCOPE] = GLUE("@0", ON("[")) GLUE("@1", ON("^")),
        [PAUSE] = GLUE("@0", ON("[")) GLUE("@1", ON("^"))},
     .reminders = "<meta name='osflow.remind-every'>1 hour</meta><meta name='osflow.remind-times'>100</meta>",
     .signers = "<meta name='osflow.signers'>u@,v@</meta>",
     .joins_apart = true},
    {.head = "<process-definition" RULES "><start-state name='start'><transition to='['/></start-state>",
     .tail = "<end-state name='s2'/></process-definition>",
     .parts = {
        [APPROVAL] = "<task-node name='s@0'?><task name='s@0'><assignment actor-id='u@'/></task><transition name='approve' to='^'/></task-node>",
        [PARALLEL] = "<fork name='s@0'><transition name='a' to='['/><transition name='b' to=']'/></fork><join name='s@1'><transition to='^'/></join>",
        [CHOICE] = "<decision name='s@0'><transition name='b' to=']'/><transition name='a' to='['><condition expression='#{n > 3}'/></transition>"
                   "</decision><node name='s@1'><transition to='^'/></node>",
        [SCOPE] = "<node name='s@0'><transition to='['/></node><node name='s@1'><transition to='^'/></node>",
        [PAUSE] = "<node name='s@0' async='true'><transition to='['/></node><node name='s@1' async='true'><transition to='^'/></node>"},
     .timed = "<task-node name='s@0'><task name='s@0'><assignment actor-id='u@'/></task><timer duedate='1 hour' repeat='yes'/>"
              "<transition name='approve' to='^'/></task-node>",
     .reminders = REMINDERS, .signers = SIGNERS},
    {.head = "<process" RULES "><start name='start'><transition to='['/></start>",
     .tail = "<end name='s2'/></process>",
     .parts = {
        [APPROVAL] = "<task name='s@0' assignee='u@'?><transition name='approve' to='^'/></task>",
        [PARALLEL] = "<fork name='s@0'><transition to='['/><transition to=']'/></fork><join name='s@1'><transition to='^'/></join>",
        [CHOICE] = "<decision name='s@0'><transition to='['><condition expr='#{n > 3}'/></transition><transition to=']'/></decision>"
                   "<decision name='s@1' expr='on'><transition name='on' to='^'/></decision>",
        [SCOPE] = "<group name='s@0'><variable name='own' init-expr='#{1}'/><start name='s@2'><transition to='['/></start>|"
                  "<end name='s@1'/><transition to='^'/></group>",
        [PAUSE] = "<decision name='s@0' continue='async' expr='on'><transition name='on' to='['/></decision>"
                  "<decision name='s@1' continue='async' expr='on'><transition name='on' to='^'/></decision>"},
     .timed = "<task name='s@0' assignee='u@'><on event='timeout'><timer duedate='1 hour' repeat='1 hour'/></on>"
              "<transition name='approve' to='^'/></task>",
     .reminders = REMINDERS, .signers = SIGNERS},
    {.head = "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:flowable='http://flowable.org/bpmn'"
             " targetNamespace='t'><process id='p'" RULES "><startEvent id='start'/>" FLOW("start", "["),
     .tail = "<endEvent id='s2'/></process></definitions>",
     .parts = {
        [APPROVAL] = "<userTask id='s@0' name='s@0' flowable:assignee='u@'?/>" FLOW("s@0", "^"),
        [PARALLEL] = "<parallelGateway id='s@0'/>" FLOW("s@0", "[") FLOW("s@0", "]") "<parallelGateway id='s@1'/>" FLOW("s@1", "^"),
        [CHOICE] = "<exclusiveGateway id='s@0'/><sequenceFlow id='s@0-[' sourceRef='s@0' targetRef='['>"
                   "<conditionExpression>${n > 3}</conditionExpression></sequenceFlow>" FLOW("s@0", "]")
                   "<exclusiveGateway id='s@1'/>" FLOW("s@1", "^"),
        [SCOPE] = "<subProcess id='s@0'><startEvent id='s@2'/>" FLOW("s@2", "[") "|<endEvent id='s@1'/></subProcess>" FLOW("s@0", "^"),
        [PAUSE] = "<task id='s@0' flowable:async='true'/>" FLOW("s@0", "[") "<task id='s@1' flowable:async='true'/>" FLOW("s@1", "^")},
     .timed = "<userTask id='s@0' name='s@0' flowable:assignee='u@'/>" FLOW("s@0", "^")
              "<boundaryEvent id='s@1' attachedToRef='s@0' cancelActivity='false'><timerEventDefinition><timeCycle>R/PT1H</timeCycle>"
              "</timerEventDefinition></boundaryEvent>" FLOW("s@1", "s@2") "<endEvent id='s@2'/>",
     .inclusive = "<inclusiveGateway id='s@0'/>" FLOW("s@0", "[") FLOW("s@0", "]") "<inclusiveGateway id='s@1'/>" FLOW("s@1", "^"),
     .reminders = REMINDERS, .signers = SIGNERS},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const char split_text[] = "<split id='@0'>" ON("[") ON("]") "</split>";
static const char join_text[] = "<join id='@1'>" ALL(IS_DONE("`") IS_DONE("~")) ON("step='@2'") "</join>";
/* clang-format on */

static int add_part(plan *route, unsigned *random, int parent, int depth)
{
    static const part_kind kinds[] = {SEQUENCE, SEQUENCE, SEQUENCE, PARALLEL, PARALLEL, CHOICE, SCOPE, PAUSE, APPROVAL};
    int number = ++route->count;
    part *made = &route->parts[number];

    made->parent = parent;
    made->kind = depth == 0 ? SEQUENCE : depth == 4 ? APPROVAL : kinds[(size_t)rand_r(random) % OSF_COUNT(kinds)];
    if (made->kind == APPROVAL) {
        made->signers = rand_r(random) % 5 == 0 ? 2 : 1;
        made->has_timer = made->signers == 1 && rand_r(random) % 3 == 0;
        return number;
    }
    made->first = add_part(route, random, number, depth + 1);
    if (made->kind != SCOPE && made->kind != PAUSE)
        made->second = add_part(route, random, number, depth + 1);
    return number;
}

plan random_plan(unsigned *random)
{
    plan route = {0};

    add_part(&route, random, 0, 0);
    return route;
}

typedef struct writer {
    osf_buffer text;
    const plan *route;
    const dialect *words;
} writer;

static int beginning_of(const plan *route, int number)
{
    return route->parts[number].kind == SEQUENCE ? beginning_of(route, route->parts[number].first) : number * 10;
}

/* The last OSWorkflow step of a part. */
static int end_of(const plan *route, int number)
{
    const part *piece = &route->parts[number];

    if (piece->kind == SEQUENCE)
        return end_of(route, piece->second);
    return (number * 10) + (piece->kind == PARALLEL ? 2 : piece->kind != APPROVAL);
}

static void put_link(writer *self, int activity, bool is_join)
{
    if (!self->words->joins_apart)
        osf_buffer_format(&self->text, "s%d", activity);
    else if (is_join)
        osf_buffer_format(&self->text, "join='%d'", activity);
    else
        osf_buffer_format(&self->text, "step='%d' owner='u%d'", activity, activity / 10);
}

static void put_onward(writer *self, int number)
{
    int above = self->route->parts[number].parent;
    const part *parent = &self->route->parts[above];

    if (!above)
        put_link(self, 2, false);
    else if (parent->kind != SEQUENCE)
        put_link(self, (above * 10) + 1, parent->kind == PARALLEL);
    else if (parent->first == number)
        put_link(self, beginning_of(self->route, parent->second), false);
    else
        put_onward(self, above);
}

static void put_part(writer *self, int number);

static void put(writer *self, const char *text, int number)
{
    const part *piece = &self->route->parts[number];

    for (const char *at = text; *at; at++) {
        size_t verbatim = strncmp(at, "<![CDATA[", 9) == 0 ? 9 : strncmp(at, "]]>", 3) == 0 ? 3 : 0;
        if (verbatim) {
            osf_buffer_append(&self->text, at, verbatim);
            at += verbatim - 1;
        } else if (*at == '@') {
            osf_buffer_format(&self->text, "%d", number);
        } else if (*at == '^') {
            put_onward(self, number);
        } else if (*at == '[' || *at == ']') {
            put_link(self, beginning_of(self->route, !number ? 1 : *at == '[' ? piece->first : piece->second), false);
        } else if (*at == '`' || *at == '~') {
            osf_buffer_format(&self->text, "%d", end_of(self->route, *at == '`' ? piece->first : piece->second));
        } else if (*at == '?') {
            put(self,
                piece->signers > 1 ? self->words->signers
                : piece->has_timer ? self->words->reminders
                                   : "",
                number);
        } else if (*at == '|') {
            put_part(self, piece->first);
        } else {
            osf_buffer_append(&self->text, at, 1);
        }
    }
}

static void put_part(writer *self, int number)
{
    const part *piece = &self->route->parts[number];
    const char *text = piece->has_timer ? self->words->timed : piece->kind == PARALLEL ? self->words->inclusive : NULL;

    text = text && number % 2 ? text : piece->kind == SEQUENCE ? "" : self->words->parts[piece->kind];
    put(self, text, number);
    if (piece->first && !strchr(text, '|'))
        put_part(self, piece->first);
    if (piece->second)
        put_part(self, piece->second);
}

static void put_for_each_parallel(writer *self, const char *element, const char *text)
{
    bool is_open = false;

    for (int number = 1; number <= self->route->count; number++) {
        if (self->route->parts[number].kind != PARALLEL)
            continue;
        if (!is_open)
            osf_buffer_format(&self->text, "<%s>", element);
        is_open = true;
        put(self, text, number);
    }
    if (is_open)
        osf_buffer_format(&self->text, "</%s>", element);
}

const char *plan_definition(osf_arena *arena, const plan *route, int language)
{
    writer self = {{.arena = arena}, route, &dialects[language]};

    put(&self, self.words->head, 0);
    put_part(&self, 1);
    put(&self, self.words->tail, 0);
    if (self.words->joins_apart) {
        put_for_each_parallel(&self, "splits", split_text);
        put_for_each_parallel(&self, "joins", join_text);
        osf_buffer_text(&self.text, "</workflow>");
    }
    return osf_buffer_finish(&self.text);
}
