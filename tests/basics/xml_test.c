#include "lib/basics/xml.h"
#include "tests/support/test.h"

static osf_report report;

static const osf_xml *parse_bytes(const char *bytes, size_t size)
{
    osf_xml *root;

    report = (osf_report){.arena = test_arena(), .file = "f.xml"};
    assert_int_equal(osf_xml_parse(&report, (osf_span){bytes, size}, &root), OSF_OK);
    assert_int_equal(report.fault_count, root == NULL);
    return root;
}

static const osf_xml *parse(const char *text)
{
    const osf_xml *root = parse_bytes(text, strlen(text));

    assert_ok(osf_report_verdict(&report, OSF_EDEFINITION, &err));
    return root;
}

static void assert_refused(const char *text, const char *message)
{
    assert_null(parse_bytes(text, strlen(text)));
    assert_fails(osf_report_verdict(&report, OSF_EDEFINITION, &err), OSF_EDEFINITION, message);
}

static const char *finding(size_t index)
{
    const osf_finding *found = report.findings.items[index];

    return osf_arena_format(test_arena(), "%d: %s", found->line, found->message);
}

static void text_is_joined_across_cdata_comments_and_children(void **state)
{
    const osf_xml *root = parse("<a>x &lt;\r\n<![CDATA[<y>\r\n]]><!-- no --><b>in</b>&#x8bf7;<b/></a>");

    assert_string_equal(root->text, "x <\n<y>\n请");
    assert_string_equal(root->children->text, "in");
    assert_string_equal(osf_xml_next(root->children)->text, "");
    assert_ptr_equal(root->children->parent, root);
    assert_int_equal(root->children->line, 3);
}

static void an_attribute_is_unescaped_once(void **state)
{
    const osf_xml *root = parse("<a xmlns='urn:a' xmlns:n='n s' n:v='other' v='a &amp;&#38; &amp;#38; &lt;'/>");

    assert_string_equal(osf_xml_attribute_value(root, "v"), "a && &#38; <");
    assert_string_equal(root->uri, "urn:a");
    assert_string_equal(root->attributes[0].uri, "n s");
}

static void blank_lines_before_the_declaration_still_count(void **state)
{
    assert_int_equal(parse("\xEF\xBB\xBF\r\n \r\n<?xml version='1.0'?>\r\n<a/>")->line, 4);
    assert_refused("\n\n<?xml version='1.0'?>\n<a>\n</b>", "f.xml:5: bad XML");
}

static void gb2312_may_hold_gbk(void **state)
{
    assert_string_equal(parse("<?xml version='1.0' encoding='gb2312'?><a>\xE9\x46</a>")->text, "镕");
}

static void a_byte_order_mark_overrules_the_declaration(void **state)
{
    static const char ascii[] = "\r\n<?xml version='1.0' encoding='GBK'?>\n<a>#</a>";

    assert_string_equal(parse("\xEF\xBB\xBF<?xml version='1.0' encoding='GB2312'?><a>请假</a>")->text, "请假");
    for (size_t low = 0; low < 2; low++) {
        unsigned char wide[2 * sizeof ascii];
        for (size_t i = 0; i < sizeof ascii; i++) {
            unsigned unit = i == 0 ? 0xFEFF : ascii[i - 1] == '#' ? 0x8BF7 : (unsigned)ascii[i - 1];
            wide[2 * i + low] = unit & 0xFF;
            wide[2 * i + 1 - low] = (unsigned char)(unit >> 8);
        }
        const osf_xml *root = parse_bytes((const char *)wide, sizeof wide);
        assert_non_null(root);
        assert_string_equal(root->text, "请");
        assert_int_equal(root->line, 3);
    }
}

static void a_wrong_encoding_is_named_with_its_line(void **state)
{
    assert_refused("<a>\n\xC7\xEB\xBC\xD9</a>", "f.xml:2: bad XML: the text is not in the encoding");
    assert_refused("<?xml version='1.0' encoding='GBK'?>\n<a>\n\xFF\xFF</a>", ":3: bad XML: the text is not in the");
    assert_refused("<?xml version='1.0' encoding='klingon'?><a/>", "klingon");
}

static void a_doctype_is_never_read(void **state)
{
    const char *dtd = test_write("a.dtd", "<!ENTITY e 'text'><!ATTLIST a v CDATA 'default'>");
    const char *doctype = osf_arena_format(test_arena(), "<!DOCTYPE a PUBLIC '-//x//EN' '%s'>", dtd);

    assert_int_equal(parse(osf_arena_format(test_arena(), "%s<a/>", doctype))->attribute_count, 0);
    assert_refused(osf_arena_format(test_arena(), "%s<a>&e;</a>", doctype), "no known entity");
    assert_refused(osf_arena_format(test_arena(), "%s<a v='&e;'/>", doctype), "no known entity");
    assert_int_equal(parse("<!DOCTYPE a [<!ATTLIST a v CDATA 'default'>]><a/>")->attribute_count, 0);
}

static void entity_declarations_are_refused(void **state)
{
    assert_refused("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", "<!ENTITY>");
    assert_refused("<!DOCTYPE a [<!ENTITY e SYSTEM 'a.dtd'>]><a>&e;</a>", "<!ENTITY>");
    assert_refused("<!DOCTYPE a [<!ENTITY % e SYSTEM 'a.dtd'>%e;]><a/>", "<!ENTITY>");
}

static void every_part_of_a_file_is_refused(void **state)
{
    static const char whole[] = "<?xml version='1.0'?><!DOCTYPE a><a v='1'><!-- c --><b><![CDATA[x]]></b></a>";

    for (size_t size = 0; size < strlen(whole); size++)
        assert_null(parse_bytes(whole, size));
    assert_refused("", "empty");
    assert_refused("<a>this & that</a>", "&amp;");
}

static void lines_are_right_in_a_long_file_and_depth_is_bounded(void **state)
{
    osf_buffer text = {.arena = test_arena()};
    int line = 1;

    osf_buffer_text(&text, "<a>");
    for (int i = 0; i < 70000; i++)
        osf_buffer_text(&text, "\r\n<b v='请'>假\r\n</b>");
    osf_buffer_text(&text, "</a>");
    OSF_XML_EACH (child, parse(osf_buffer_finish(&text)), "b") {
        assert_int_equal(child->line, line + 1);
        assert_string_equal(child->text, "假\n");
        line += 2;
    }
    assert_int_equal(line, 140001);

    text.size = 0;
    for (int i = 0; i < 300; i++)
        osf_buffer_text(&text, "<a>");
    assert_refused(osf_buffer_finish(&text), "nested more than 256 deep");
}

static void a_check_finds_all_faults_at_once(void **state)
{
    static const osf_xml_rule rules[] = {{"a", "id! owner", "one! many* some+"}, {"one", "", ""}, {NULL, NULL, NULL}};
    const osf_xml *root = parse("<a onwer='x' xmlns:n='urn:n' n:extra='y'>\n<one/>\n<one/>\n<many/><many/><mnay/></a>");

    assert_int_equal(osf_xml_check(&report, root, rules), OSF_OK);
    assert_int_equal(report.fault_count, 5);
    assert_contains(finding(0), "1: <a> has an unknown attribute \"onwer\"; did you mean \"owner\"?");
    assert_contains(finding(1), "1: <a> needs the attribute \"id\"");
    assert_contains(finding(2), "4: <mnay> does not belong in <a>; did you mean \"many\"?");
    assert_contains(finding(3), "3: <a> may hold only one <one>");
    assert_contains(finding(4), "1: <a> needs the element <some>");
    assert_fails(osf_report_verdict(&report, OSF_ECONFIG, &err), OSF_ECONFIG, "(and 4 more faults)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_joined_across_cdata_comments_and_children),
        cmocka_unit_test(an_attribute_is_unescaped_once),
        cmocka_unit_test(blank_lines_before_the_declaration_still_count),
        cmocka_unit_test(gb2312_may_hold_gbk),
        cmocka_unit_test(a_byte_order_mark_overrules_the_declaration),
        cmocka_unit_test(a_wrong_encoding_is_named_with_its_line),
        cmocka_unit_test(a_doctype_is_never_read),
        cmocka_unit_test(entity_declarations_are_refused),
        cmocka_unit_test(every_part_of_a_file_is_refused),
        cmocka_unit_test(lines_are_right_in_a_long_file_and_depth_is_bounded),
        cmocka_unit_test(a_check_finds_all_faults_at_once),
    };

    return cmocka_run_group_tests_name("xml", tests, NULL, NULL);
}
