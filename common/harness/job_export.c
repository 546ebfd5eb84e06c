/* The `export` job: a run like any other, and then one more pass of each band, which is saved. */
#include "harness/export/export.h"

#include "harness/jobs.h"
#include "support/record.h"
#include "support/text.h"

#include <stdlib.h>

typedef struct {
    pb_Run run;
    pb_Folder folder;
    FILE *header;
    pb_Plan first;                        /* The first band's, which kernel.cl is for. */
    char rest[sizeof(pb_Plan){}.options]; /* Its options that kernel.cl does not define. */
} Export;

static bool check_request(const pb_Request *request, pb_Error *error) {
    const char *folder = request->parameters->outFile;
    const pb_Version *version =
        request->version ? pb_FindVersion(request->version, error) : nullptr;
    if (request->version && !version)
        return false;
    if (version && !version->plan)
        return pb_Fail(error, PB_BAD_USAGE,
                       "%s runs on the host and has no kernel; export an OpenCL version",
                       version->name);
    if (!folder || !*folder)
        return pb_Fail(error, PB_BAD_USAGE, "export needs -o FOLDER, a new or empty one");
    if (request->binary || request->builtin)
        return pb_Fail(error, PB_BAD_USAGE,
                       "export needs the kernels' source; leave out --binary and --builtin");
    if (request->no_check || request->cold || request->burst > 1)
        return pb_Fail(error, PB_BAD_USAGE,
                       "an export is verified and times single warm passes; leave out -C, --cold "
                       "and --burst");
    return pb_CheckFolderFree(folder, error);
}

static bool save_program(Export *export, pb_Error *error) {
    FILE *source = pb_FolderFile(&export->folder, "kernel.cl", error);
    if (!source || !pb_WriteKernels(source, &export->run, export->rest, error))
        return false;
    export->first = export->run.plan;

    size_t size;
    unsigned char *binary = pb_ProgramBinary(export->run.program.handle, &size, error);
    FILE *file = binary && size ? pb_FolderFile(&export->folder, "kernel.bin", error) : nullptr;
    if (file)
        fwrite(binary, 1, size, file);
    bool saved = binary && (file || !size);
    free(binary);
    return saved;
}

/* A buffer's bands follow one another in one file. */
static bool save_buffer(Export *export, const pb_Memory *memory, pb_Saved *saved, pb_Error *error) {
    pb_Print(saved->file, "%s.raw", memory->buffer->name);
    FILE *file = pb_FolderFile(&export->folder, saved->file, error);
    if (!file)
        return false;
    saved->offset = (uint64_t)ftello(file);
    fwrite(memory->host + memory->guard, 1, memory->buffer->size, file);
    return true;
}

/* Runs the open band from the same bytes as the exported program will, so that the two agree even
 * on padding. The inputs are saved first, as a wrong kernel may write over them. */
static bool save_pass(Export *export, pb_Saved *saved, pb_Result *result, pb_Error *error) {
    pb_Execution *execution = &export->run.execution;
    int output = 0;
    for (int index = 0; index < execution->plan->buffer_count; index++) {
        const pb_Memory *memory = &execution->memories[index];
        if (memory->buffer->role == PB_INPUT) {
            if (!save_buffer(export, memory, &saved[index], error))
                return false;
            continue;
        }
        if (memory->buffer->role == PB_COUNTER)
            continue;
        output = memory->buffer->role == PB_OUTPUT ? index : output;
        memset(memory->host, PB_EXPORT_POISON, memory->whole_size);
        if (!pb_Upload(execution->queue, memory, error))
            return false;
    }
    const pb_Memory *memory = &execution->memories[output];
    *result =
        (pb_Result){memory->host + memory->guard, execution->plan->band, execution->plan->layout};
    return pb_RunPass(execution, 1, &(pb_Pass){}, error) &&
           pb_Download(execution->queue, memory, error) &&
           save_buffer(export, memory, &saved[output], error);
}

static bool save_band(Export *export, pb_Band band, pb_Error *error) {
    pb_Run *run = &export->run;
    pb_Saved saved[PB_MAX_BUFFERS] = {};
    pb_Result result;
    if (!run->engine->open_band(run, band, error) || !save_pass(export, saved, &result, error) ||
        (band.first == 0 && !save_program(export, error)))
        return false;
    if (strcmp(run->plan.source, export->first.source) != 0)
        return pb_Fail(error, PB_SKIPPED,
                       "this problem's bands use different kernel sources; export a smaller one");

    bool right = pb_benchmark.verify(&run->problem, &result, error);
    if (!right && error->status != PB_MISMATCH)
        return false;
    if (!right && !pb_Field(run->record, "reason")) /* A fault that comes and goes. */
        pb_FailRecord(run->record, error);
    bool as_first = strcmp(run->plan.options, export->first.options) == 0;
    pb_WriteBand(export->header, run, as_first ? export->rest : run->plan.options, saved,
                 right ? nullptr : error->message);
    return true;
}

static bool save_bands(Export *export, pb_Error *error) {
    pb_Run *run = &export->run;
    export->header = pb_FolderFile(&export->folder, "case.h", error);
    if (!export->header || !pb_OpenCaseHeader(export->header, run, error))
        return false;
    bool saved = true;
    for (int first = 0; saved && first < run->problem.rows; first += run->band_rows) {
        pb_Band band = {first, PB_MIN(run->band_rows, run->problem.rows - first)};
        saved = save_band(export, band, error);
        run->engine->close_band(run);
    }
    pb_CloseCaseHeader(export->header);
    return saved;
}

/* main.c comes last, so a folder that has it is whole. */
static bool save_texts(pb_Folder *folder, const json_t *record, pb_Error *error) {
    FILE *json = pb_FolderFile(folder, "record.json", error);
    FILE *readme = json ? pb_FolderFile(folder, "README.txt", error) : nullptr;
    FILE *program = readme ? pb_FolderFile(folder, "main.c", error) : nullptr;
    if (!program)
        return false;
    char *line = pb_RecordLine(record);
    fputs(line ? line : "", json);
    free(line);
    return pb_WriteReadme(readme, record, error) &&
           pb_WriteSource(program, "export_main.c", nullptr, error);
}

/* A mismatch is no failure here: it goes into the record, and the case is saved as a bug report. */
static bool measure_and_save(Export *export, const char *path, pb_Error *error) {
    if (!pb_MeasureRun(&export->run, error)) {
        if (error->status != PB_MISMATCH)
            return false;
        pb_FailRecord(export->run.record, error);
    }
    bool saved = pb_OpenFolder(path, &export->folder, error) && save_bands(export, error) &&
                 save_texts(&export->folder, export->run.record, error) &&
                 pb_CommitFolder(&export->folder, error);
    pb_CloseFolder(&export->folder);
    return saved;
}

pb_Status pb_ExportJob(const pb_Request *request, json_t *) {
    static Export export; /* Too large for a small stack. */
    pb_Error error;
    if (!check_request(request, &error))
        return pb_Complain(&error);

    /* The run must not take -o for its output file. */
    struct pb_Parameters parameters = *request->parameters;
    pb_Request run_request = *request;
    parameters.outFile = nullptr;
    run_request.parameters = &parameters;

    const char *path = request->parameters->outFile;
    pb_Queue queue = {};
    bool saved = pb_OpenRun(&export.run, &run_request, &queue, (pb_Listener){}, &error) &&
                 measure_and_save(&export, path, &error);
    json_t *record = pb_CloseRun(&export.run, saved ? nullptr : &error);
    pb_CloseQueue(&queue);
    pb_Status status = pb_ShowOutcome(request, record);
    json_decref(record);
    if (saved && !request->json && !request->announce) {
        printf("\nExported%s to ", status == PB_DONE ? "" : ", as a bug report,");
        pb_PrintPlain(stdout, path);
        puts(". To run it there: cc main.c -lOpenCL && ./a.out");
    }
    return status;
}
