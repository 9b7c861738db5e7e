/* BPMN definitions as string literals. Their instances are driven and shown as those of jPDL 4 are. */
#ifndef OSF_TESTS_BPMN_FIXTURE_H
#define OSF_TESTS_BPMN_FIXTURE_H

#include "tests/jpdl4/fixture.h"

/* clang-format off */
#define DEFINITIONS(content) \
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:f='http://flowable.org/bpmn' " \
    "xmlns:c='http://camunda.org/schema/1.0/bpmn' xmlns:osflow='urn:osflow'>" content "</definitions>"

/* It starts at "a", and has a user task "rest" and an end "done". */
#define BPMN_WITH(attributes, content) \
    DEFINITIONS("<process id='w' " attributes "><startEvent id='start' f:initiator='applicant'/>" FLOW("start", "a") \
                content USER("rest") FLOW("rest", "done") "<endEvent id='done'/></process>")
#define BPMN(content) BPMN_WITH("", content)

#define ELEMENT(kind, id, attributes, content) "<" kind " id='" id "' " attributes ">" content "</" kind ">"
#define FLOW(from, to) WHEN(from, to, "")
#define WHEN(from, to, condition) \
    ELEMENT("sequenceFlow", from "-" to, "sourceRef='" from "' targetRef='" to "'", \
            "<conditionExpression>" condition "</conditionExpression>")
#define USER(id) ELEMENT("userTask", id, "", "")
#define GATEWAY(kind, id) ELEMENT(kind "Gateway", id, "", "")
#define EXTENSIONS(content) "<extensionElements>" content "</extensionElements>"
#define LOOP(attributes, content) \
    "<multiInstanceLoopCharacteristics " attributes ">" content "</multiInstanceLoopCharacteristics>"

/* Its inside begins at `first`. */
#define SUB(id, first, content) ELEMENT("subProcess", id, "", "<startEvent id='" id "0'/>" FLOW(id "0", first) content)
#define HANDLER(id, attributes, event, first, content) \
    ELEMENT("subProcess", id, "triggeredByEvent='true'", \
            ELEMENT("startEvent", id "0", attributes, event) FLOW(id "0", first) content)

#define CATCH(id, event) ELEMENT("intermediateCatchEvent", id, "", event)
#define THROW(id, event) ELEMENT("intermediateThrowEvent", id, "", event)
#define END(id, event) ELEMENT("endEvent", id, "", event)
#define BORDER(id, host, event) ELEMENT("boundaryEvent", id, "attachedToRef='" host "'", event)
#define BESIDE(id, host, event) ELEMENT("boundaryEvent", id, "attachedToRef='" host "' cancelActivity='false'", event)
#define EVENT(kind, name) "<" kind "EventDefinition " kind "Ref='" name "'/>"
#define CLOCK(kind, time) "<timerEventDefinition><time" kind ">" time "</time" kind "></timerEventDefinition>"

/* These add to the variable "trace". */
#define MARK(id) ELEMENT("serviceTask", id, "f:expression='${trace}" id ",' f:resultVariable='trace'", "")
#define HEAR(kind, event, word) \
    "<f:" kind "Listener event='" event "' expression=\"${execution.setVariable('trace', trace.concat('" word " '))}\"/>"
/* clang-format on */

#endif
