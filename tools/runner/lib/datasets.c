#include "datasets.h"

#include "python.h"
#include "support/cache.h"
#include "support/dataset.h"
#include "support/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static Path home_datasets_folder() {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && data[0] == '/')
        return make_path("%s/parboil/datasets", data);
    return home && home[0] ? make_path("%s/.local/share/parboil/datasets", home) : (Path){""};
}

static const char *chosen_datasets_folder() {
    const char *chosen = getenv("PARBOIL_DATASETS");
    return chosen && chosen[0] ? chosen : nullptr;
}

Path writable_datasets_folder() {
    const char *chosen = chosen_datasets_folder();
    return chosen ? make_path("%s", chosen) : home_datasets_folder();
}

/* The folders that hold a benchmark's datasets, in the order that they are searched. */
static json_t *search_folders(const char *benchmark) {
    const Path home = home_datasets_folder(), shipped = in_root("datasets");
    const char *roots[] = {chosen_datasets_folder(), shipped.text, home.text};
    json_t *folders = json_array();
    for (size_t i = 0; i < PB_COUNT(roots); i++)
        if (roots[i] && roots[i][0])
            ADD_WORDS(folders, make_path("%s/%s", roots[i], benchmark).text);
    return folders;
}

json_t *list_datasets(const char *benchmark) {
    json_auto_t *folders = search_folders(benchmark);
    json_t *names = json_array();
    const char *folder;
    FOR_EACH_WORD(folder, folders) {
        add_names(names, folder, "/input");
    }
    return names;
}

static bool locate(const char *benchmark, const char *text, Dataset *dataset, pb_Error *error) {
    json_auto_t *folders = strchr(text, '/') ? nullptr : search_folders(benchmark);
    const char *folder;
    FOR_EACH_WORD(folder, folders) {
        dataset->folder = make_path("%s/%s", folder, text);
        if (path_exists(make_path("%s/input", dataset->folder.text).text))
            return true;
    }
    if (path_exists(make_path("%s/input", text).text) && realpath(text, dataset->folder.text)) {
        dataset->name = make_path("%s", strrchr(dataset->folder.text, '/') + 1);
        return true;
    }
    if (path_exists(text) && !path_exists(make_path("%s/", text).text))
        return pb_Fail(error, PB_UNKNOWN_DATASET,
                       "%s is a file; `parboil dataset add %s NAME FILE...` makes a dataset of it",
                       text, benchmark);
    json_auto_t *names = list_datasets(benchmark);
    return pb_Fail(
        error, PB_UNKNOWN_DATASET,
        "%s has no dataset \"%s\"; give random:WxH, a folder with input/DESCRIPTION, or one of: %s",
        benchmark, text, join_words(names).text);
}

static Path shipped_golden(const char *benchmark, const char *name) {
    static const char *const extensions[] = {"bin", "npy"};
    for (size_t i = 0; i < PB_COUNT(extensions); i++) {
        Path golden = in_root("benchmarks/%s/golden/%s.%s", benchmark, name, extensions[i]);
        if (path_exists(golden.text))
            return golden;
    }
    return (Path){""};
}

/* The folder's name holds a digest of the recipe, so that a changed dataset is made afresh. */
static bool generate(const char *benchmark, bool use_cache, Dataset *dataset, pb_Error *error) {
    uint64_t digest = 0;
    if (!digest_file(make_path("%s/SHA256SUMS", dataset->folder.text).text, &digest, error) ||
        !digest_file(make_path("%s/input/DESCRIPTION", dataset->folder.text).text, &digest, error))
        return false;
    Path name = make_path("%s-%s-%016" PRIx64, benchmark, dataset->name.text, digest), cache;
    use_cache = use_cache && pb_CacheFolder("datasets", cache.text);
    use_cache = use_cache && (path_exists(make_path("%s/%s", cache.text, name.text).text) ||
                              (pb_MakeFolders(cache.text) && access(cache.text, W_OK) == 0));
    const char *parent = use_cache ? cache.text : scratch_folder(error);
    if (!parent)
        return false;
    dataset->folder = make_path("%s/%s", parent, name.text);
    json_auto_t *words = NEW_WORDS("generate", benchmark, dataset->name.text, dataset->folder.text);
    return path_exists(dataset->folder.text) || call_python(words, error);
}

bool find_dataset(const char *benchmark, const char *text, bool use_cache, Dataset *dataset,
                  pb_Error *error) {
    *dataset = (Dataset){.name = make_path("%s", text)};
    if (pb_RandomSize(text))
        return true;
    if (!locate(benchmark, text, dataset, error))
        return false;
    if (!pb_IsSameFile(dataset->folder.text,
                       in_root("datasets/%s/%s", benchmark, dataset->name.text).text))
        return true;

    dataset->golden = shipped_golden(benchmark, dataset->name.text);
    pb_Dataset files;
    if (!pb_ReadDataset(dataset->folder.text, &files, error))
        return false;
    bool is_recipe = !path_exists(files.inputs[0]) &&
                     path_exists(make_path("%s/SHA256SUMS", dataset->folder.text).text);
    return !is_recipe || generate(benchmark, use_cache, dataset, error);
}

bool digest_file(const char *path, uint64_t *digest, pb_Error *error) {
    pb_File file;
    if (!pb_MapFile(path, &file, error))
        return false;
    *digest = pb_Digest(*digest, file.data, file.size);
    pb_UnmapFile(&file);
    return true;
}

bool digest_dataset(const char *folder, uint64_t *digest, pb_Error *error) {
    pb_Dataset files;
    bool ok = pb_ReadDataset(folder, &files, error) &&
              digest_file(make_path("%s/input/DESCRIPTION", folder).text, digest, error);
    for (int i = 0; ok && i < files.input_count; i++)
        ok = digest_file(files.inputs[i], digest, error);
    if (!ok || !files.golden[0])
        return ok;
    const char *name = basename(files.golden);
    *digest = pb_Digest(*digest, name, strlen(name));
    return digest_file(files.golden, digest, error);
}
