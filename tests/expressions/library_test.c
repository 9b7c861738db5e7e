#include "lib/expressions/logger.h"
#include "tests/expressions/host.h"

static void strings_count_as_java_does(void **state)
{
    assert_java("s = \"a天😀b\"; s.length() + \" \" + s.indexOf(\"b\") + \" \" + s.substring(1, 4) + s.charAt(0)",
                "5 4 天😀a");
    assert_java("\"\\u5929\\ud83d\\ude00\\t\".trim()", "天😀");
    assert_java("\"a.b.c\".lastIndexOf('.') + \" \" + \"a.b.c\".indexOf(\".\", 2) + \" \" + \"abc\".indexOf(\"x\")",
                "3 3 -1");
    assert_java("\"abc\".startsWith(\"ab\") + \" \" + \"abc\".endsWith(\"xabc\") + \" \" + \"abc\".contains(\"bc\")",
                "true false true");
    assert_java("\"Éa\".toUpperCase() + \"ДA\".toLowerCase() + \"Bo\".equalsIgnoreCase(\"bO\")", "ÉAдatrue");
    assert_java("\"aXbX\".replace(\"X\", \"--\") + \"天b\".replace(\"\", \".\") + \"a\".concat(\"b\")",
                "a--b--.天.b.ab");
    assert_java("String.join(\"+\", \"a\", \"b\") + String.join(\",\", Arrays.asList(1, 2)) + String.valueOf(1.0)",
                "a+b1,21.0");
    assert_java("n = 0; for (char c : \"a1b22\".toCharArray()) if (Character.isDigit(c)) n++; n", "3");
    assert_java_fails("\"abc\".substring(2, 9)", "begin 2, end 9, length 3");
}

static void builders_change_in_place(void **state)
{
    assert_java("b = new StringBuffer(\"a\"); b.append(1).append(2.5).insert(0, \"<\"); b + \":\" + b.length()",
                "<a12.5:6");
    assert_java("b = new StringBuilder(); b.append(\"x,y,\"); b.deleteCharAt(b.length() - 1); b.substring(1)", ",y");
    assert_java("b = new StringBuilder(\"hello\"); s = b.toString(); b.delete(1, 2).setLength(3); s + b", "hellohll");
}

static void patterns_match_split_and_replace(void **state)
{
    assert_java("\"2024-01-31\".matches(\"\\\\d{4}-\\\\d\\\\d?-[0-3]\\\\d\") + \" \" + \"ab\".matches(\"a\")",
                "true false");
    assert_java("\"Yes\".matches(\"(?i)no|yes|maybe\") + \" \" + \"天a\".matches(\"[\\\\u4e00-\\\\u9fa5]+\\\\w\")",
                "true true");
    assert_java("\"aab\".matches(\"(a*)*b\") + \" \" + \"ab\".matches(\"a|ab\") + \" \" + "
                "\"a-\".matches(\"[^\\\\s\\\\d]{2,3}\")",
                "true true true");
    assert_java("Arrays.toString(\"a, b,,c,,\".split(\",\\\\s*\")) + \"a,b,\".split(\",\", -1).length", "[a, b, , c]3");
    assert_java("Arrays.toString(\"a天c\".split(\"\")) + Arrays.toString(\"a=b=c\".split(\"=\", 2))",
                "[a, 天, c][a, b=c]");
    assert_java(
        "\"ann bo\".replaceAll(\"(\\\\w+) (\\\\w+)\", \"$2 \\\\$$1\") + \"<a><b>\".replaceFirst(\"<.*?>\", \"\")",
        "bo $ann<b>");
    assert_java("\"an ant\".replaceAll(\"\\\\ban\\\\b\", \"1\") + \"abc\".replaceAll(\"^|$\", \"|\")", "1 ant|abc|");
    assert_java_fails("\"a\".matches(\"(a\")", "lacks a )");
    assert_java_fails("\"a\".matches(\"(?=a)a\")", "a kind of group that scripts cannot use");
    assert_java_fails("\"a\".replaceAll(\"a\", \"$1\")", "names no group");
}

static void formats_round_half_up(void **state)
{
    assert_java("String.format(\"%s|%5d|%-4s|%05d|%,d|%%\", \"a\", 42, \"b\", -7, 1234567)",
                "a|   42|b   |-0007|1,234,567|%");
    assert_java("String.format(\"%.2f %.0f %.1f %f %,.2f\", 0.125, 2.5, 9.99, 1e-7, -1234.5)",
                "0.13 3 10.0 0.000000 -1,234.50");
    assert_java_fails("String.format(\"%d\", \"a\")", "%d cannot format String");
    assert_java_fails("String.format(\"%s\")", "wants more arguments");
}

static void numbers_are_read_and_converted(void **state)
{
    assert_java("Integer.parseInt(\"-12\") + Long.valueOf(\"3\").intValue() + new Double(\"1.5\").doubleValue()",
                "-7.5");
    assert_java("Boolean.valueOf(\"TRUE\").booleanValue() + \" \" + Boolean.FALSE + \" \" + Integer.toString(3)",
                "true false 3");
    assert_java("Math.max(1, 2) + \" \" + Math.min(1, 2.0) + \" \" + Math.abs(-3) + \" \" + Math.round(-2.5)",
                "2 1.0 3 -2");
    assert_java("Math.pow(2, 10) + Math.ceil(0.2) + java.lang.Math.sqrt(9)", "1028.0");
    assert_java("new Integer(2).equals(2.0) + \" \" + new Integer(2).compareTo(3)", "false -1");
    assert_java_fails("Integer.parseInt(\"3000000000\")", "NumberFormatException");
    assert_java_fails("Integer.parseInt(\" 1\")", "NumberFormatException");
    assert_java_fails("Double.parseDouble(\"1,5\")", "NumberFormatException");
}

static void dates_use_the_clock_of_the_run(void **state)
{
    assert_java("new Date()", "Thu Feb 29 13:05:09 UTC 2024");
    assert_java("new java.util.Date(System.currentTimeMillis() + 1).after(new Date())", "true");
    assert_java("new SimpleDateFormat(\"yy/M/dd'T'hh:mm:ss.SSS a, EEEE\").format(new Date())",
                "24/2/29T01:05:09.007 PM, Thursday");
    assert_java("new SimpleDateFormat(\"yyyyMMdd HH\").parse(\"19700102 01\").getTime()", "90000000");
    assert_java("new Date(-1).year + \" \" + new Date().getMonth() + \" \" + new Date().getDay()", "69 1 4");
    assert_java_fails("new SimpleDateFormat(\"yyyy-MM-dd\").parse(\"2024\")", "ParseException");
}

static void lists_and_iterators_work(void **state)
{
    assert_java("l = new ArrayList(); l.add(\"b\"); l.add(0, \"a\"); l.addAll(l); l.remove(\"a\"); l.set(0, 1); l",
                "[1, a, b]");
    assert_java("l.remove(0) + \" \" + l.size() + l.contains(\"b\") + l.indexOf(\"z\") + l.subList(1, 2)",
                "1 2true-1[b]");
    assert_java("for (Iterator i = l.iterator(); i.hasNext();) if (i.next().equals(\"a\")) i.remove(); l", "[b]");
    assert_java("s = new ArrayList(Arrays.asList(3, 1, 2)); Collections.sort(s); s.equals(Arrays.asList(1, 2, 3))",
                "true");
    assert_java_fails("l.get(1)", "index 1 is out of range");
}

static void maps_and_sets_keep_their_order(void **state)
{
    assert_java("m = new HashMap(); m.put(\"z\", 1); m.put(2, null); m.put(\"z\", 3) + \" \" + m", "1 {z=3, 2=null}");
    assert_java("m.containsKey(2) + \" \" + m.getOrDefault(\"q\", 0) + \" \" + m.keySet() + m.getZ() + m.z",
                "true 0 [z, 2]33");
    assert_java("t = \"\"; for (Map.Entry e : m.entrySet()) t += e.getKey() + e.value; t", "z32null");
    assert_java("m.remove(\"z\") + \" \" + m.size()", "3 1");
    assert_java("u = new HashSet(Arrays.asList(\"a\", \"b\", \"a\")); u.add(\"b\") + \" \" + u.iterator().next() + u",
                "false a[a, b]");
    assert_java_fails("m.keySet().clear()", "cannot be changed");
}

static void classes_have_their_java_names(void **state)
{
    assert_java("\"\".getClass().getName() + \" \" + new Long(5000000000L).getClass().getSimpleName()",
                "java.lang.String Long");
}

static void record(const char *category, osf_log_level level, const char *message, void *data)
{
    osf_buffer_format(data, "%s %d %s;", category, (int)level, message);
}

static void printing_goes_to_the_log(void **state)
{
    osf_buffer lines = {.arena = test_arena()};

    osf_map_set(host_variables(), "log", osf_logger_value(test_arena(), "leave"));
    osf_set_log(record, OSF_LOG_INFO, &lines);
    assert_java("System.out.println(nobody); log.warn(\"100%s\"); log.debug(1); print(2)", "null");
    osf_set_log(NULL, OSF_LOG_INFO, NULL);
    assert_string_equal(osf_buffer_finish(&lines), "osflow.script 2 void;leave 1 100%s;osflow.script 2 2;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(strings_count_as_java_does),       HOST_TEST(builders_change_in_place),
        HOST_TEST(patterns_match_split_and_replace), HOST_TEST(formats_round_half_up),
        HOST_TEST(numbers_are_read_and_converted),   HOST_TEST(dates_use_the_clock_of_the_run),
        HOST_TEST(lists_and_iterators_work),         HOST_TEST(maps_and_sets_keep_their_order),
        HOST_TEST(classes_have_their_java_names),    HOST_TEST(printing_goes_to_the_log),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
