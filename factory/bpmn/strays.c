/* Whatever would change how a process runs, and is not read, is reported here. */
#include "factory/bpmn/reader.h"

/* Lists of words, each between spaces. */

/* Standard elements that only describe. */
static const char inert[] =
    " documentation incoming outgoing laneSet textAnnotation association group dataObjectReference dataStoreReference "
    "ioSpecification dataInput dataOutput inputSet outputSet property auditing monitoring categoryValueRef rendering "
    "performer supports ";

/* The children that are read, by their parent; the parent "*" is any flow element. */
static const struct {
    const char *parents;
    const char *children;
} known_children[] = {
    {" * ", " extensionElements executionListener "},
    {" task manualTask userTask serviceTask sendTask scriptTask businessRuleTask receiveTask callActivity subProcess ",
     " multiInstanceLoopCharacteristics inputOutput "},
    {" userTask ", " humanPerformer potentialOwner taskListener formProperty formData "},
    {" startEvent ", " formProperty formData "},
    {" serviceTask sendTask businessRuleTask messageEventDefinition executionListener taskListener ", " field "},
    {" scriptTask executionListener taskListener ", " script "},
    {" callActivity ", " in out "},
    {" intermediateThrowEvent endEvent ", " out "},
    {" sequenceFlow ", " conditionExpression "},
    {" multiInstanceLoopCharacteristics ", " loopCardinality loopDataInputRef inputDataItem completionCondition "},
    {" timerEventDefinition ", " timeDate timeDuration timeCycle "},
    {" linkEventDefinition ", " source target "},
    {" humanPerformer potentialOwner ", " resourceAssignmentExpression "},
    {" resourceAssignmentExpression ", " formalExpression "},
    {" field ", " string expression "},
    {" inputOutput ", " inputParameter outputParameter "},
};

/* Those of an engine's elements whose insides are read by other rules, or are the application's or a modeler's. */
static const char opaque[] = " formProperty formData properties localization task-candidates-type "
                             "work-form-field-validation static-process-key ";

/* Those without which a process still does what was meant. */
static const char harmless[] =
    " failedJobRetryTimeCycle historyLevel includeInHistory jobCategory dataInputAssociation "
    "dataOutputAssociation ";

/* An engine's attributes that are read, or that mean nothing here. */
static const char known_attributes[] =
    " assignee candidateUsers candidateGroups candidateStarterUsers candidateStarterGroups initiator formKey dueDate "
    "priority category async asyncBefore asyncAfter asyncLeave exclusive asyncLeaveExclusive class expression "
    "delegateExpression resultVariable resultVariableName type topic triggerable skipExpression collection "
    "elementVariable elementIndexVariable inheritVariables inheritBusinessKey businessKey calledElementType "
    "calledElementVersion calledElementBinding fallbackToDefaultTenant sameDeployment terminateAll "
    "terminateMultiInstance endDate errorCode errorVariableName errorCodeVariable escalationCodeVariable "
    "messageExpression signalExpression signalName formFieldValidation autoStoreVariables historyTimeToLive versionTag "
    "decisionRef mapDecisionResult noWaitStatesAsyncLeave useLocalScopeForResultVariable "
    "useLocalScopeForOutParameters idVariableName taskIdVariableName taskCompleterVariableName "
    "isEagerExecutionFetching ";

static bool lists(const char *words, const char *word)
{
    size_t size = strlen(word);

    for (const char *at = words; size > 0 && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[size] == ' ')
            return true;
    return false;
}

/* What is in another namespace is a modeler's; but Zeebe's elements are meant to run. */
bool bpmn_is_inert(const osf_xml *element)
{
    if (bpmn_is_standard(element->uri))
        return lists(inert, element->name);
    return !bpmn_is_engine(element->uri) && !strstr(element->uri, "zeebe");
}

static bool is_known(const osf_xml *owner, const osf_xml *child)
{
    if (!bpmn_is_standard(child->uri) && !bpmn_is_engine(child->uri))
        return false;
    if (strstr(owner->name, "Event") && strstr(child->name, "EventDefinition"))
        return true;
    for (size_t i = 0; i < OSF_COUNT(known_children); i++)
        if ((i == 0 || lists(known_children[i].parents, owner->name)) && lists(known_children[i].children, child->name))
            return true;
    return false;
}

static bool is_ignored(const osf_xml *element, const osf_xml_attribute *attribute)
{
    if (!attribute->uri)
        return lists(" transient local ", attribute->name);
    if (osf_text_equal(attribute->name, "async") && osf_text_equal(element->name, "signalEventDefinition"))
        return true;
    return bpmn_is_engine(attribute->uri) && !lists(known_attributes, attribute->name);
}

static osf_status check_attributes(bpmn_reader *reader, const osf_xml *element)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const osf_xml_attribute *attribute = &element->attributes[i];
        if (is_ignored(element, attribute) && *attribute->value && !osf_text_is_word(attribute->value, "false"))
            OSF_TRY(osf_report_warning(reader->report, element->line, "the attribute %s of <%s> has no effect",
                                       attribute->name, element->name));
    }
    return OSF_OK;
}

/* `holder` is `owner`, or its <extensionElements>. */
static osf_status check_children(bpmn_reader *reader, const osf_xml *owner, const osf_xml *holder)
{
    for (const osf_xml *child = holder ? holder->children : NULL; child; child = child->next) {
        bool is_read = is_known(owner, child);
        if (bpmn_is_inert(child) || osf_text_equal(child->name, "extensionElements") ||
            (lists(opaque, child->name) && (is_read || strncmp(child->name, "form", 4) != 0)))
            continue;
        if (is_read)
            OSF_TRY(bpmn_check_element(reader, child));
        else if (lists(harmless, child->name))
            OSF_TRY(osf_report_warning(reader->report, child->line, "<%s> has no effect", child->name));
        else
            OSF_TRY(bpmn_refuse(reader, child, ""));
    }
    return OSF_OK;
}

osf_status bpmn_check_element(bpmn_reader *reader, const osf_xml *element)
{
    OSF_TRY(check_attributes(reader, element));
    OSF_TRY(check_children(reader, element, bpmn_extensions(element)));
    return lists(" process subProcess ", element->name) ? OSF_OK : check_children(reader, element, element);
}
