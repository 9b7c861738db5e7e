/* BPMN 2.0, as Flowable, Activiti and Camunda 7 run it. */
#ifndef OSF_BPMN_BPMN_H
#define OSF_BPMN_BPMN_H

#include "lib/kernel/language.h"

extern const osf_language osf_bpmn_language;

#endif
