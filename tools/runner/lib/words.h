/* Lists of words, such as command lines: JSON arrays of strings that may hold any bytes. */
#ifndef RUNNER_WORDS_H
#define RUNNER_WORDS_H

#include "support/text.h"

/* NEW_WORDS("make", "-s") makes a list, and ADD_WORDS(list, "a", "b") extends one and gives it
 * back. Both stop at a null. */
#define NEW_WORDS(...) ADD_WORDS(json_array(), __VA_ARGS__)
#define ADD_WORDS(words, ...) add_words(words, (const char *const[]){__VA_ARGS__, nullptr})
json_t *add_words(json_t *words, const char *const *more);

/* Runs the statement that follows with `word` as each word in turn. The list may be null. */
#define FOR_EACH_WORD(word, words)                                                                 \
    for (size_t word##_index = 0; ((word) = word_at(words, word##_index)); word##_index++)

/* Null past the end. */
const char *word_at(const json_t *words, size_t index);
bool has_word(const json_t *words, const char *word);

/* Adds the items of "a,b,c" that the list lacks. */
void add_items(json_t *words, const char *items);
void sort_words(json_t *words);

typedef struct {
    char text[2048];
} Phrase;
Phrase join_with(const json_t *words, const char *separator);

/* "a, b, c" for a message, or "none". */
Phrase join_words(const json_t *words);

/* Sets a member of an object to a string of any bytes. */
void set_text(json_t *object, const char *key, const char *text);

/* The member of an object, which is first added by `make` if it is missing. */
json_t *member(json_t *object, const char *key, json_t *(*make)(void));

#endif
