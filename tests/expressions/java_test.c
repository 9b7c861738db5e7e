#include "tests/expressions/host.h"

static void the_last_expression_is_the_value(void **state)
{
    assert_java("", "null");
    assert_java("// nothing\n/* at all */", "null");
    assert_java("import java.util.*; import a.b.C; 1 + 1", "2");
    assert_java("a = 4; a * 2;;", "8");
    assert_java("return 3", "3");
    assert_java("if (true) { return \"early\"; } \"late\"", "early");
    assert_java("if (true) 5;", "null");
    assert_java("int n = 5;", "null");
}

static void arithmetic_follows_java(void **state)
{
    assert_java("7 / 2 + \" \" + -7 % 3 + \" \" + 7 / 2.0 + \" \" + (1 + 2 * 3)", "3 -1 3.5 7");
    assert_java("0x1F + 010 + 5L + 1.5f", "45.5");
    assert_java("(6 & 3 | 8) + \" \" + (1 << 4 >> 1) + \" \" + ~5 + \" \" + (true ^ true)", "10 8 -6 false");
    assert_java("Long.MAX_VALUE + 1 == Long.MIN_VALUE && Long.MIN_VALUE / -1 < 0", "true");
    assert_java("3 @gt 2 @and 2 @lteq 2", "true");
    assert_java("int i = 5; i += 2; i *= 3; i-- + \" \" + --i + \" \" + i++ + \" \" + i", "21 19 19 20");
    assert_java_fails("1 / 0", "ArithmeticException: / by zero");
    assert_java_fails("null + 1", "cannot compute null + Integer");
    assert_java_fails("1 && true", "a condition must be true or false, not Integer");
}

static void doubles_are_shown_as_java_does(void **state)
{
    assert_java("\"\" + 100.0 + \" \" + 1e7 + \" \" + 0.00123 + \" \" + 1e-4 + \" \" + -0.0",
                "100.0 1.0E7 0.00123 1.0E-4 -0.0");
    assert_java("\"\" + (0.1 + 0.2) + \" \" + 1.0 / 0 + \" \" + 0.0 / 0 + \" \" + 1234.5",
                "0.30000000000000004 Infinity NaN 1234.5");
}

static void equality_compares_values_of_any_type(void **state)
{
    assert_java("Object o = new Integer(2); (o == 2) + \" \" + (o == 2.0) + \" \" + (o == \"2\")", "true true false");
    assert_java("Object b = null; ((Boolean) b == true) + \" \" + (b == null) + \" \" + (b != 1)", "false true true");
    assert_java("\"a\" + \"b\" == \"ab\"", "true");
    assert_java("0.0 / 0 == 0.0 / 0", "false");
}

static void types_are_checked(void **state)
{
    assert_java("double d = 1; int zero; String none; d + \" \" + zero + \" \" + none", "1.0 0 null");
    assert_java("(int) 2.9 + \" \" + (int) -2.9 + \" \" + (byte) 200 + \" \" + (double) 1 / 2", "2 -2 -56 0.5");
    assert_java("Map<String, List<String>> m = new HashMap<String, List<String>>(); (Map) m", "{}");
    assert_java("a = 5; b = 2; (a) - b + (a < b ? 1 : 0)", "3");
    assert_java("(\"\" instanceof String) + \" \" + (1 instanceof Number) + \" \" + (null instanceof Object)",
                "true true false");
    assert_java_fails("int i = 1.5;", "cannot use Double as int");
    assert_java_fails("(Integer) \"5\"", "ClassCastException: cannot use String as Integer");
    assert_java_fails("int i = null;", "NullPointerException");
}

static void loops_and_branches_run(void **state)
{
    assert_java("s = \"\"; for (int i = 0, j = 9; i < j; i++, j--) { if (i == 1) continue; s += i; } s", "0234");
    assert_java("n = 0; while (true) { if (++n == 3) break; } do n *= 2; while (n < 20); n", "24");
    assert_java("t = 0; for (int x : new int[] {1, 2, 3}) t += x; for (y : Arrays.asList(4)) t += y; t", "10");
    assert_java("for (;;) { for (;;) return \"out\"; }", "out");
    assert_java("r = \"\"; switch (\"b\") { case \"a\": r += 1; case \"b\": r += 2; case \"c\": r += 3; break; "
                "default: r += 4; } r",
                "23");
    assert_java("switch (9) { default: return \"other\"; case 1: return \"one\"; }", "other");
    assert_java("if (false) return 1; else if (false) return 2; else return 3;", "3");
    assert_java("String[] names = {\"x\", \"y\"}; int[] sums = new int[2]; sums[1] += names.length; sums", "[0, 2]");
}

static void declared_variables_end_with_their_block(void **state)
{
    assert_java("int v = 1; { int v = 2; v++; } v", "1");
    assert_java_fails("{ int inner = 1; } inner", "\"inner\" is neither a variable nor a class");
    assert_java("if (true) { loose = 3; } loose", "3");
}

static void the_host_gives_and_takes_top_level_variables(void **state)
{
    osf_map_set(host_variables(), "n", osf_int(4));
    assert_java("n = n * 2; chosen = new ArrayList(); int top = 1; { int inner = 2; }", "null");
    assert_java("chosen.add(n + top);", "true");
    assert_java("chosen + \" \" + inner", "[9] void");
    assert_java_fails("n = 0; 1 / n", "by zero");
    assert_java("n", "8");
}

static void an_undefined_name_is_void_only_where_it_is_shown_or_compared(void **state)
{
    assert_java("\"Caller:\" + caller + null", "Caller:voidnull");
    assert_java("(nobody == void) + \" \" + (nobody == null)", "true false");
    assert_java_fails("\"x\".equals(nobody)", "\"nobody\" is neither");
}

static void exceptions_are_thrown_and_caught(void **state)
{
    assert_java("try { Integer.parseInt(\"x\"); } catch (NumberFormatException e) { return e.getMessage(); }",
                "For input string: \"x\"");
    assert_java(
        "s = \"\"; try { null.size(); } catch (ParseException | Exception e) { s += \"c\"; } finally { s += \"f\"; } s",
        "cf");
    assert_java("try { return 1; } finally { ran = true; }", "1");
    assert_java_fails("try {\nthrow new IllegalStateException(\"boom\"); } finally { x = 1; }",
                      "at 2: IllegalStateException: boom");
    assert_java_fails("try { throw new WorkflowException(\"w\"); } catch (RuntimeException e) { }",
                      "WorkflowException: w");
    assert_java_fails("try { new Socket(); } catch (Exception e) { }", "cannot make an object of the class Socket");
}

static void placeholders_are_data(void **state)
{
    osf_map_set(host_variables(), "who", osf_text("\"; ${who} \\"));
    osf_map_set(host_variables(), "4", osf_int(7));
    assert_java("\"<${who}|${absent}>\"", "<\"; ${who} \\|>");
    assert_java("${4} + 1 + \" ${4\"", "8 ${4");
    assert_java("${who}.length()", "11");
}

static void java_beyond_the_subset_fails_only_when_reached(void **state)
{
    assert_java("if (false) org.example.User.find(\"a\"); \"fine\"", "fine");
    assert_java_fails("1;\norg.example.User.find(\"a\")", "handler-failed at 2: \"org.example.User\" is neither");
    assert_java_fails("System.exit(0)", "scripts cannot use System.exit");
    assert_java_fails("new com.example.Date()", "cannot make an object of the class Date");
    assert_java_fails("\"a\".explode()", "String has no method explode()");
    assert_java_fails("\"a\".substring()", "no method substring() that takes 0 arguments");
    assert_java_fails("\"a\".substring(\"b\")", "substring() wants integer, but was given String");
}

static void faults_name_the_line(void **state)
{
    assert_java_fails("a = 1;\n/* two\nthree */ b = ;", "at 3: expected a value, but found \";\"");
    assert_java_fails("a = 1\nb = 2", "at 2: expected \";\"");
    assert_java_fails("\"open", "a string is not closed");
    assert_java_fails("int twice(int n) { return 2 * n; }", "scripts cannot define methods");
    assert_java_fails("break;", "outside any loop");
    assert_java_fails("99999999999999999999", "too large");
    assert_java_fails("1 = 2", "needs a variable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(the_last_expression_is_the_value),
        HOST_TEST(arithmetic_follows_java),
        HOST_TEST(doubles_are_shown_as_java_does),
        HOST_TEST(equality_compares_values_of_any_type),
        HOST_TEST(types_are_checked),
        HOST_TEST(loops_and_branches_run),
        HOST_TEST(declared_variables_end_with_their_block),
        HOST_TEST(the_host_gives_and_takes_top_level_variables),
        HOST_TEST(an_undefined_name_is_void_only_where_it_is_shown_or_compared),
        HOST_TEST(exceptions_are_thrown_and_caught),
        HOST_TEST(placeholders_are_data),
        HOST_TEST(java_beyond_the_subset_fails_only_when_reached),
        HOST_TEST(faults_name_the_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
