/* The application's classes and named objects, from each language. */
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

typedef struct reminder {
    const char *text;
    int64_t days;
    double rate;
    bool urgent;
    osf_time when;
    const osf_list *numbers;
    const osf_map *owners;
    const char *via; /* how `text` was set, unless directly */
} reminder;

static int released;

/* Puts what is set into the variables. */
static osf_status remind(osf_context *context, void *self)
{
    const reminder *r = self;
    const osf_value values[] = {osf_text(r->text),
                                r->days ? osf_int(r->days) : osf_null(),
                                r->rate > 0 ? osf_double(r->rate) : osf_null(),
                                r->urgent ? osf_bool(true) : osf_null(),
                                r->when ? osf_int(r->when) : osf_null(),
                                r->numbers ? osf_list_value((osf_list *)r->numbers) : osf_null(),
                                r->owners ? osf_map_value((osf_map *)r->owners) : osf_null(),
                                osf_text(r->via)};
    static const char *const names[] = {"text", "days", "rate", "urgent", "when", "numbers", "owners", "via"};

    for (size_t i = 0; i < OSF_COUNT(names); i++)
        if (values[i].type != OSF_NULL)
            OSF_TRY(osf_context_set_variable(context, names[i], values[i]));
    return OSF_OK;
}

static osf_status set_via(void *self, const char *text, const char *via)
{
    ((reminder *)self)->text = text;
    ((reminder *)self)->via = via;
    return OSF_OK;
}

static osf_status set_text(osf_context *context, void *self, osf_value value)
{
    return set_via(self, osf_value_text(value), "setter");
}

static osf_status construct(osf_context *context, void *self, const char *content)
{
    return set_via(self, content, "constructor");
}

static osf_status configure(osf_context *context, void *self, const char *content)
{
    return set_via(self, content, "property");
}

static osf_status instantiate(osf_context *context, const osf_class *type, void *self, const char *content, void *data)
{
    return set_via(self, content, "instantiator");
}

static osf_status is_urgent(osf_context *context, void *self, bool *passed)
{
    *passed = ((reminder *)self)->urgent;
    return OSF_OK;
}

static osf_status decide(osf_context *context, void *self, const char **transition)
{
    *transition = ((reminder *)self)->text;
    return OSF_OK;
}

static osf_status assign(osf_context *context, void *self)
{
    OSF_TRY(osf_context_offer_to_user(context, "cy"));
    OSF_TRY(osf_context_offer_to_group(context, "hr"));
    OSF_TRY(osf_context_set_task_variable(context, "title", osf_text(osf_context_task(context)->name)));
    return osf_context_assign(context, ((reminder *)self)->text);
}

static osf_status plus(osf_context *context, void *self, const osf_list *args, osf_value *result)
{
    *result = osf_int(((reminder *)self)->days + osf_value_int(osf_list_get(args, 0), 0));
    return OSF_OK;
}

/* Named like a method of lists that only reads. */
static osf_status get(osf_context *context, void *self, const osf_list *args, osf_value *result)
{
    return osf_list_add(osf_list_get(args, 0).as.list, osf_int(0));
}

static void release(void *self)
{
    released++;
}

static const osf_class reminder_class = {
    .size = sizeof(reminder),
    .members = OSF_MEMBERS(OSF_MEMBER(reminder, text, OSF_TEXT), OSF_MEMBER(reminder, days, OSF_INT),
                           OSF_MEMBER(reminder, rate, OSF_DOUBLE), OSF_MEMBER(reminder, urgent, OSF_BOOL),
                           OSF_MEMBER(reminder, when, OSF_TIME), OSF_MEMBER_OF(reminder, numbers, OSF_LIST, OSF_INT),
                           OSF_MEMBER_OF(reminder, owners, OSF_MAP, OSF_TEXT)),
    .setters = OSF_MEMBERS(OSF_SETTER("text", OSF_TEXT, set_text)),
    .construct = construct,
    .configure = configure,
    .release = release,
    .execute = remind,
    .test = is_urgent,
    .decide = decide,
    .assign = assign,
    .methods = (const osf_class_method[]){{"plus", plus}, {"get", get}, {NULL, NULL}},
};

static void add_class(void)
{
    released = 0;
    assert_ok(osf_configuration_add_class(engine.configuration, "Reminder", &reminder_class, &err));
}

#define try_start() osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, NULL, NULL, &err)

/* The action is at line 2. */
#define JPDL3(attributes, content) \
    "<process-definition name='w'><start-state name='s'><transition to='a'>\n<action class='Reminder' " attributes \
    ">" content "</action></transition></start-state><state name='a'/></process-definition>"

static const char *variables_after(const char *source)
{
    osf_id id = start(source);

    assert_ok(osf_workflow_signal(as(NULL), id, NULL, NULL, NULL, NULL, &err));
    return variables_of(id);
}

static void fields_are_converted_to_their_types(void **state)
{
    add_class();
    assert_string_equal(
        variables_after(JPDL3("", "<text> a &amp; b </text><days>\n 3 </days><rate>1.5</rate><urgent>TRUE</urgent>"
                                  "<when>1970-01-01T00:00:01Z</when>"
                                  "<numbers><element>1</element><element>2</element></numbers>"
                                  "<owners><entry><key>hr</key><value>cy</value></entry></owners>")),
        "{'days':3,'numbers':[1,2],'owners':{'hr':'cy'},'rate':1.5,'text':'a & b','urgent':true,'when':1000}");
    assert_string_equal(variables_after(JPDL3("config-type='field'", "<numbers/><owners/>")),
                        "{'numbers':[],'owners':{}}");
    assert_int_equal(released, 2);
}

static void each_config_type_has_its_way(void **state)
{
    add_class();
    assert_ok(osf_configuration_add_instantiator(engine.configuration, "own", instantiate, NULL, &err));
    assert_string_equal(variables_after(JPDL3("config-type='bean'", "<text>x</text><days>1</days>")),
                        "{'days':1,'text':'x','via':'setter'}");
    assert_string_equal(variables_after(JPDL3("config-type='constructor'", " a &lt; b ")),
                        "{'text':'a < b','via':'constructor'}");
    assert_string_equal(variables_after(JPDL3("config-type='configuration-property'", "1<a>&lt;</a>2")),
                        "{'text':'1<a>&lt;</a>2','via':'property'}");
    assert_string_equal(variables_after(JPDL3("config-type='own'", "x")), "{'text':'x','via':'instantiator'}");
    assert_fails(osf_workflow_signal(as(NULL), start(JPDL3("config-type='other'", "")), NULL, NULL, NULL, NULL, &err),
                 OSF_EHANDLER, "w:2: the application has registered no config-type \"other\"");
}

static void a_wrong_field_is_an_error_with_its_line(void **state)
{
    osf_id early = start(JPDL3("", "\n\n<rate>fast</rate>"));

    add_class();
    assert_fails(osf_workflow_signal(as(NULL), early, NULL, NULL, NULL, NULL, &err), OSF_EHANDLER,
                 "w:4: Reminder needs a value of type double");
    assert_int_equal(released, 1);
    assert_fails(try_define(JPDL3("", "\n<dayz>3</dayz>"), &err), OSF_EDEFINITION,
                 "w:3: Reminder has no field \"dayz\"");
    assert_fails(try_define(JPDL3("", "\n<days>3.5</days>"), &err), OSF_EDEFINITION,
                 "w:3: Reminder needs a value of type integer");
    assert_fails(try_define(JPDL3("", "<numbers><element>x</element></numbers>"), &err), OSF_EDEFINITION,
                 "list of integer");
    assert_fails(try_define(JPDL3("", "<owners><entry><key>a</key></entry>\n<entry/></owners>"), &err), OSF_EDEFINITION,
                 "w:3: this entry of a map has no <key>");
}

#define JPDL4(activities) "<process name='w'><start><transition to='a'/></start>\n" activities "</process>"

static void jpdl4_sets_typed_fields_and_gives_each_role_its_call(void **state)
{
    add_class();

    osf_id id = start(JPDL4("<custom name='a' class='Reminder'><field name='days'><object expr='#{1 + 2}'/></field>"
                            "<field name='numbers'><list><int value='1'/><string value='2'/></list></field>"
                            "<property name='text'><string value='x'/></property><transition to='b'/></custom>"
                            "<decision name='b'><handler class='Reminder'><field name='text'><string value='on'/>"
                            "</field></handler><transition name='off' to='z'/><transition name='on' to='c'/></decision>"
                            "<task name='c'><assignment-handler class='Reminder'><field name='text'>"
                            "<string value='bo'/></field></assignment-handler><transition to='z'/></task>"
                            "<state name='z'/>"));
    assert_string_equal(variables_of(id), "{'days':3,'numbers':[1,2],'text':'x','via':'setter'}");

    osf_task_details *details;
    assert_ok(osf_workflow_task(as(NULL), (osf_task_ref){.instance = id}, &details, &err));
    assert_string_equal(details->task->assignee, "bo");
    assert_string_equal(osf_value_text(osf_list_get(details->task->candidate_users, 0)), "cy");
    assert_string_equal(osf_value_text(osf_list_get(details->task->candidate_groups, 0)), "hr");
    assert_string_equal(osf_value_text(osf_map_get(details->variables, "title")), "c");
    osf_free(details);
    assert_fails(
        try_define(JPDL4("<custom name='a' class='Reminder'><field name='days'><true/></field></custom>"), &err),
        OSF_EDEFINITION, "w:2: Reminder needs a value of type integer");
}

static osf_status read_settings(const char *objects, osf_error **err)
{
    const char *xml =
        osf_arena_format(test_arena(), "<osworkflow><persistence class='memory'/>\n%s</osworkflow>", objects);

    return osf_configuration_read(engine.configuration, test_write("osworkflow.xml", xml), err);
}

#define WEEKLY "<object name='weekly' class='Reminder'><property key='days' value='7'/></object>"
#define BEAN(kind, name, args) "<" #kind " type='spring'>" ARG("bean.name", name) args "</" #kind ">"

static void a_declared_object_is_a_handler_and_a_name_in_expressions(void **state)
{
    assert_ok(read_settings(WEEKLY, &err));
    define(JPDL4("<script name='a' expr='#{weekly.plus(1)}' var='n'><transition to='b'/></script>"
                 "<custom name='b' expr='#{weekly}'><transition to='z'/></custom><state name='z'/>"));
    assert_fails(try_start(), OSF_EHANDLER, "w:2: the application has registered no class \"Reminder\"");
    add_class();
    assert_string_equal(variables_of(start(NULL)), "{'days':7,'n':8}");
    define(JPDL4("<script name='a' expr='#{weekly.minus(1)}'/>"));
    assert_fails(try_start(), OSF_EHANDLER, "w:2: weekly has no method \"minus\"");

    osf_id id = start(LOOP(ONLY(BEAN(condition, "weekly", ARG("urgent", "${go}")))
                               PRE(BEAN(function, "weekly", ARG("text", "\n hello \n"))
                                       SCRIPT(function, "propertySet.setInt(\"n\", weekly.plus(2))"))));
    assert_refuses("bo", id, 2, OSF_EACTION, "weekly");
    assert_fails(osf_workflow_do_action(as("bo"), id, 2, with("{'go':3}"), &err), OSF_EHANDLER, "type boolean");
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, with("{'go':true}"), &err));
    assert_string_equal(variables_of(id), "{'days':7,'n':9,'text':'hello','via':'setter'}");
}

static void a_method_that_changes_its_argument_changes_no_variable(void **state)
{
    reminder shared = {0};
    osf_id id;

    assert_ok(osf_configuration_add_object(engine.configuration, "shared", &reminder_class, &shared, &err));
    define(JPDL4("<script name='a' expr='#{shared.get(list)}'><transition to='z'/></script><state name='z'/>"));
    assert_ok(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, with("{'list':[1]}"), &id, &err));
    assert_string_equal(variables_of(id), "{'list':[1]}");
}

static void a_wrong_declaration_is_an_error_with_its_line(void **state)
{
    add_class();
    assert_fails(read_settings("<object name='o' class='Reminder'>\n<property key='days' value='x'/></object>", &err),
                 OSF_ECONFIG, "osworkflow.xml:3: Reminder needs a value of type integer");
    assert_fails(read_settings(WEEKLY "\n" WEEKLY, &err), OSF_ECONFIG, "osworkflow.xml:3: an <object> needs a name");
}

static void a_shared_object_is_used_as_it_is(void **state)
{
    reminder shared = {.days = 2};

    released = 0;
    assert_ok(osf_configuration_add_object(engine.configuration, "shared", &reminder_class, &shared, &err));

    osf_id id = start(LOOP(PRE(BEAN(function, "shared", ""))));
    assert_does("bo", id, 2);
    assert_string_equal(variables_of(id), "{'days':2}");
    assert_int_equal(released, 0);
    assert_refuses("bo", start(LOOP(PRE(BEAN(function, "shared", ARG("days", "3"))))), 2, OSF_EHANDLER,
                   "cannot configure it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(fields_are_converted_to_their_types),
        ENGINE_TEST(each_config_type_has_its_way),
        ENGINE_TEST(a_wrong_field_is_an_error_with_its_line),
        ENGINE_TEST(jpdl4_sets_typed_fields_and_gives_each_role_its_call),
        ENGINE_TEST(a_declared_object_is_a_handler_and_a_name_in_expressions),
        ENGINE_TEST(a_method_that_changes_its_argument_changes_no_variable),
        ENGINE_TEST(a_wrong_declaration_is_an_error_with_its_line),
        ENGINE_TEST(a_shared_object_is_used_as_it_is),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
