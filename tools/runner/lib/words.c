#include "words.h"

#include <stdlib.h>

json_t *add_words(json_t *words, const char *const *more) {
    for (; *more; more++)
        json_array_append_new(words, json_string_nocheck(*more));
    return words;
}

const char *word_at(const json_t *words, size_t index) {
    return json_string_value(json_array_get(words, index));
}

bool has_word(const json_t *words, const char *word) {
    const char *candidate;
    FOR_EACH_WORD(candidate, words) {
        if (strcmp(candidate, word) == 0)
            return true;
    }
    return false;
}

void add_items(json_t *words, const char *items) {
    char *copy = strdup(items);
    for (char *rest = copy, *item; (item = strsep(&rest, ","));)
        if (!has_word(words, item))
            ADD_WORDS(words, item);
    free(copy);
}

void sort_words(json_t *words) {
    for (size_t next = 1; next < json_array_size(words); next++) {
        size_t place = next;
        while (place > 0 && strcmp(word_at(words, place - 1), word_at(words, next)) > 0)
            place--;
        json_array_insert(words, place, json_array_get(words, next));
        json_array_remove(words, next + 1);
    }
}

Phrase join_with(const json_t *words, const char *separator) {
    Phrase phrase = {""};
    const char *word;
    FOR_EACH_WORD(word, words) {
        pb_Append(phrase.text, "%s%s", word_index > 0 ? separator : "", word);
    }
    return phrase;
}

Phrase join_words(const json_t *words) {
    return word_at(words, 0) ? join_with(words, ", ") : (Phrase){"none"};
}

void set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new_nocheck(object, key, json_string_nocheck(text));
}

json_t *member(json_t *object, const char *key, json_t *(*make)(void)) {
    if (!json_object_get(object, key))
        json_object_set_new_nocheck(object, key, make());
    return json_object_get(object, key);
}
