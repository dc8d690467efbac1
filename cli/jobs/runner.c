#include "jobs/runner.h"

#include <stdlib.h>
#include <string.h>

#include "flags.h"
#include "jobs/leftovers.h"
#include "mpi/cluster.h"
#include "output/files.h"
#include "output/table.h"
#include "output/terminal.h"

enum { MOST_FAILURES_TOLD = 10 };

static json_t *json_task_count(const mlb_report *plan)
{
    return json_integer(mlb_table_rows(mlb_report_table(plan, "tasks")));
}

static mlb_status print_plan(invocation *call, const mlb_report *plan)
{
    const mlb_table *run = mlb_report_table(plan, "run"),
                    *inputs = mlb_report_table(plan, "inputs"),
                    *pipelines = mlb_report_table(plan, "pipelines");
    if (flag_value(call, "json")) {
        json_t *object =
            json_with(json_record(plan, "run"), "pipelines", json_rows(plan, "pipelines"));
        return print_json(call, json_with(object, "tasks", json_task_count(plan)));
    }
    print_records(&run, NULL, 1);
    putchar('\n');
    int64_t cases = 0;
    while (strcmp(text_at(inputs, cases, "kind"), "data") == 0)
        cases++;
    print_columns(&(printed_column){inputs, "name", "data"}, 1, 0, cases);
    putchar('\n');
    print_columns(&(printed_column){pipelines, "pipeline", NULL}, 1, 0, mlb_table_rows(pipelines));
    printf("\n%lld pipelines in %lld tasks. Nothing was run.\n",
           (long long)mlb_table_rows(pipelines),
           (long long)mlb_table_rows(mlb_report_table(plan, "tasks")));
    return MLB_OK;
}

static void tell_failures(invocation *call, const mlb_table *failures)
{
    int64_t count = mlb_table_rows(failures);
    for (int64_t row = 0; row < count && row < MOST_FAILURES_TOLD; row++)
        tell(call, "warning: %s: %s failed: %s", text_at(failures, row, "dataset"),
             text_at(failures, row, "pipeline"), text_at(failures, row, "cause"));
    if (count > MOST_FAILURES_TOLD)
        tell(call, "warning: failures.csv has %lld more", (long long)count - MOST_FAILURES_TOLD);
}

static mlb_status add_report(invocation *call, const job_command *self, const finished_job *done)
{
    mlb_status status = MLB_OK;
    char *path = NULL;
    page report = {0};
    const mlb_table *failures = mlb_report_table(done->report, "failures");
    mlb_context_on_warning(call->context, NULL, NULL); /* it describes and resamples only to draw */
    TRY(format_path(call, &path, "%s/" PLOT_FOLDER, done->folder));
    open_page(&report, call, path);
    self->fill_page(&report, done);
    if (mlb_table_rows(failures) > 0) {
        add_heading(&report, 2, "Failures");
        add_rows(&report, "Pipelines that failed, each with its first cause",
                 (query){.table = failures}, LIST("dataset", "pipeline", "failed_folds", "cause"),
                 PAGE_ONLY);
    }
    TRY(format_path(call, &path, "%s/report.html", done->folder));
    TRY(write_page(&report, path));
    TRY(write_paper_tables(&report, done->folder));
    TRY(mlb_writer_commit(call->writer, call->context));
    warn_of_old_plots(&report);
cleanup:
    close_page(&report, status == MLB_OK);
    free(path);
    return status;
}

static mlb_status publish(invocation *call, const job_command *self, const finished_job *done)
{
    mlb_status status = MLB_OK;
    const mlb_table *failures = mlb_report_table(done->report, "failures");
    tell_failures(call, failures);
    TRY(add_tables(call, done->report, self->tables, done->folder));
    TRY(add_tables(call, done->report, LIST("failures"), done->folder));
    TRY(self->add_files ? self->add_files(call, done) : MLB_OK);
    TRY(add_report(call, self, done));
    if (flag_value(call, "json")) {
        json_t *object =
            json_with(self->json(done), "failures", json_rows(done->report, "failures"));
        object = json_with(object, "tasks", json_task_count(done->plan));
        object = json_with(object, "reused_tasks", json_integer(done->store->reused.tasks));
        return print_json(
            call, json_with(object, "reused_results", json_integer(done->store->reused.results)));
    }
    self->print(done);
    if (mlb_table_rows(failures) > 0)
        printf("Pipelines that failed: %lld. failures.csv says why.\n",
               (long long)mlb_table_rows(failures));
    print_safely(done->folder, stdout);
    printf("/report.html has the tables and plots.\n");
cleanup:
    return status;
}

typedef struct {
    output_folder folder;
    named_datasets data;
    mlb_job *job;
    store store;
} run_state;

static mlb_status prepare(invocation *call, const job_command *self, int first, bool writes,
                          run_state *out)
{
    mlb_status status = MLB_OK;
    TRY(check_plot_format(call));
    TRY(writes ? open_output_folder(call, flag_value(call, "output"), &out->folder) : MLB_OK);
    TRY(read_datasets(call, first, &out->data));
    TRY(mlb_job_create(call->context, self->kind, out->data.count,
                       (const mlb_dataset *const *)out->data.items, out->data.names,
                       options_for(call, self->groups), &out->job));
    TRY(writes ? open_store(&out->store, call, out->folder.path, out->job) : MLB_OK);
    if (writes)
        remove_abandoned_files(out->folder.path);
cleanup:
    return status;
}

mlb_status run_job(invocation *call, const job_command *self, int first)
{
    mlb_status status = MLB_OK;
    bool dry = flag_value(call, "dry-run");
    cluster peers = {0};
    run_state here = {0};
    mlb_report *report = NULL;
    TRY(join_cluster(call, &peers));
    status = prepare(call, self, first, peers.rank == 0 && !dry, &here);
    TRY(share_job(call, peers, dry ? NULL : here.job, &here.store, status));
    if (peers.rank == 0 && dry) {
        TRY(print_plan(call, mlb_job_plan(here.job)));
    } else if (peers.rank == 0) {
        TRY(mlb_job_finish(here.job, call->context, &report));
        TRY(publish(call, self,
                    &(finished_job){mlb_job_plan(here.job), report, &here.data, here.folder.path,
                                    here.job, &here.store}));
    }
cleanup:
    close_store(&here.store);
    close_output_folder(call, &here.folder, status == MLB_OK);
    mlb_job_free(here.job);
    clear_datasets(&here.data);
    mlb_report_free(report);
    return status;
}
