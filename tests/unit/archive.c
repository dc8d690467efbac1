/* Named entries: what a later or earlier version of a loader makes of them. */
#include "serialize/archive.h"
#include "support/check.h"

static mlb_archive out, in;

static void start_loading(int64_t size)
{
    void *copy = memcpy(SCRATCH(char, size), out.bytes.saved.bytes, (size_t)size);
    mlb_archive_begin_loading(&in, context, copy, size);
}

/* An algorithm at revision 2, with an entry before and after its group. */
static void save_example(void)
{
    free(out.bytes.saved.bytes);
    mlb_archive_begin_saving(&out, context);
    OK(mlb_archive_text(&out, "name", &(char *){"é"}));
    OK(mlb_archive_enter_nth(&out, "model", 7));
    OK(mlb_archive_algorithm(&out, "example", 2));
    OK(mlb_archive_reals(&out, "weights", &(double *){(double[]){0.5, -2}}, 2, MLB_FINITE));
    mlb_archive_leave(&out);
    OK(mlb_archive_integer(&out, "count", &(int32_t){258}, 1000));
    start_loading(out.bytes.saved.length);
}

TEST(an_entry_is_its_name_type_size_and_values)
{
    const char count[] = "\5count\2\4\0\0\0\0\0\0\0\2\1\0\0";
    save_example();
    assert_memory_equal(out.bytes.saved.bytes + out.bytes.saved.length - (sizeof count - 1), count,
                        sizeof count - 1);
}

TEST(entries_are_found_in_any_order_and_only_in_their_group)
{
    int32_t count = 0;
    double weights[2];
    char *name = NULL;
    save_example();
    OK(mlb_archive_integer(&in, "count", &count, 1000));
    assert_false(mlb_archive_has(&in, "weights", true) || mlb_archive_has(&in, "coun", true));
    OK(mlb_archive_enter(&in, "model.7"));
    assert_false(mlb_archive_has(&in, "count", true));
    OK(mlb_archive_reals(&in, "weights", &(double *){weights}, 2, MLB_FINITE));
    mlb_archive_leave(&in);
    OK(mlb_archive_text(&in, "name", &name));
    assert_true(count == 258 && weights[1] == -2 && strcmp(name, "é") == 0);
    free(name);
}

TEST(a_loader_learns_an_earlier_revision_and_refuses_a_later_one)
{
    save_example();
    OK(mlb_archive_enter(&in, "model.7"));
    OK(mlb_archive_algorithm(&in, "example", 3));
    assert_int_equal(mlb_archive_revision(&in), 2);
    FAILS(mlb_archive_algorithm(&in, "example", 1), MLB_ERROR_DATA,
          "revision 2 of example, which is newer");
}

TEST(a_wrong_entry_is_refused_by_name)
{
    int32_t count = 0, *counts = NULL;
    save_example();
    FAILS(mlb_archive_integer(&in, "rows", &count, 1000), MLB_ERROR_DATA, "'rows' is missing");
    FAILS(mlb_archive_integer(&in, "name", &count, 1000), MLB_ERROR_DATA,
          "'name' has the wrong type");
    FAILS(mlb_archive_integers(&in, "count", &counts, INT32_MAX, 1000), MLB_ERROR_DATA,
          "'count' has the wrong size");
    assert_null(counts);
    FAILS(mlb_archive_integer(&in, "count", &count, 258), MLB_ERROR_DATA, "out of range");
    for (int64_t size = 0; size < out.bytes.saved.length; size++) {
        start_loading(size);
        FAILS(mlb_archive_integer(&in, "count", &count, 1000), MLB_ERROR_DATA, "is missing");
    }
}

RUN_TESTS(CASE(an_entry_is_its_name_type_size_and_values),
          CASE(entries_are_found_in_any_order_and_only_in_their_group),
          CASE(a_loader_learns_an_earlier_revision_and_refuses_a_later_one),
          CASE(a_wrong_entry_is_refused_by_name))
