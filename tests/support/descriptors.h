/* Shorthand for OSWorkflow descriptors as string literals. The actions are named "a1", "a2"..., the steps "s1"... */
#ifndef OSF_TESTS_DESCRIPTORS_H
#define OSF_TESTS_DESCRIPTORS_H

/* clang-format off */
#define WORKFLOW(content) "<workflow>" content "</workflow>"
#define INITIAL(actions) "<initial-actions>" actions "</initial-actions>"
#define GLOBAL(actions) "<global-actions>" actions "</global-actions>"
#define STEPS(steps) "<steps>" steps "</steps>"
#define TRIGGER(id, function) \
    "<trigger-functions><trigger-function id='" #id "'>" function "</trigger-function></trigger-functions>"

#define STEP_WITH(id, content, actions) "<step id='" #id "' name='s" #id "'>" content "<actions>" actions "</actions></step>"
#define STEP(id, actions) STEP_WITH(id, "", actions)
#define SPLIT(id, results) "<splits><split id='" #id "'>" results "</split></splits>"
#define JOIN(id, condition, result) "<joins><join id='" #id "'>" ALL(condition) result "</join></joins>"

#define ACTION_WITH(id, attributes, content, results) \
    "<action id='" #id "' name='a" #id "' " attributes ">" content "<results>" results "</results></action>"
#define ACTION(id, content, results) ACTION_WITH(id, "", content, results)
#define AUTO(id, content, results) ACTION_WITH(id, "auto='true'", content, results)
#define FINISH(id, content, results) ACTION_WITH(id, "finish='true'", content, results)

/* Results leave a step "Done" and make the next one "Open", unless written with RESULT(). */
#define RESULT(attributes, content) "<unconditional-result " attributes ">" content "</unconditional-result>"
#define GO(attributes, content) RESULT("old-status='Done' status='Open' " attributes, content)
#define TO(step) GO("step='" #step "'", "")
#define TO_OWNER(step, owner) GO("step='" #step "' owner='" owner "'", "")
#define TO_SPLIT(split) GO("split='" #split "'", "")
#define TO_JOIN(join) GO("join='" #join "'", "")
#define WHEN(condition, step, content) \
    "<result old-status='Done' status='Open' step='" #step "'>" ALL(condition) content "</result>"

/* The initial action 1, which leads to step 1 and makes the caller its owner. */
#define BEGIN INITIAL(ACTION(1, "", TO_OWNER(1, "${context.caller}")))

/* A workflow whose one step has the action 2, with this content, which leads back to it. */
#define LOOP(content) WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, content, TO(1)))))

#define ALL(conditions) "<conditions type='AND'>" conditions "</conditions>"
#define ANY(conditions) "<conditions type='OR'>" conditions "</conditions>"
#define ONLY(conditions) "<restrict-to>" ALL(conditions) "</restrict-to>"
#define PRE(functions) "<pre-functions>" functions "</pre-functions>"
#define POST(functions) "<post-functions>" functions "</post-functions>"
#define VALIDATORS(validators) "<validators>" validators "</validators>"

/* `kind` is condition, function or validator. */
#define ARG(name, value) "<arg name='" name "'>" value "</arg>"
#define CLASS(kind, name, args) "<" #kind " type='class'>" ARG("class.name", name) args "</" #kind ">"
#define SCRIPT(kind, source) "<" #kind " type='beanshell'>" ARG("script", "<![CDATA[" source "]]>") "</" #kind ">"
#define NOT(name, args) "<condition type='class' negate='true'>" ARG("class.name", name) args "</condition>"

/* A function that adds one to the variable "n". */
#define COUNT SCRIPT(function, "propertySet.setInt(\"n\", propertySet.getInt(\"n\") + 1)")
/* clang-format on */

#endif
