/* Strings, numbers and lists of words. */
#ifndef PB_TEXT_H
#define PB_TEXT_H

#include <jansson.h>
#include <parboil/common.h>
#include <parboil/error.h>
#include <string.h>

/* snprintf into, or onto the end of, a char array. Both give false if the text was cut short. */
#define pb_Print(array, ...) pb_PrintAt(array, sizeof(array), 0, __VA_ARGS__)
#define pb_Append(array, ...) pb_PrintAt(array, sizeof(array), strlen(array), __VA_ARGS__)
bool pb_PrintAt(char *buffer, size_t size, size_t start, const char *format, ...) PB_PRINTF(4, 5);

/* Each accepts only a text that is one number and nothing else. */
bool pb_ParseInteger(const char *text, long long low, long long high, long long *value);
bool pb_ParseReal(const char *text, double *value);

/* Takes "9x5", or "9" for both; each side from 1 to `most`. */
bool pb_ParseSize(const char *text, int most, int *width, int *height);

/* Lists of words separated by spaces. Finding ignores letter case and gives -1 for none. */
typedef struct {
    char text[64];
} pb_Word;
int pb_CountWords(const char *list);
int pb_FindWord(const char *list, const char *word);
pb_Word pb_WordAt(const char *list, int index);

/* A rate or a share with three significant digits or more, no exponent, and then `unit`. Empty if
 * the value is not finite. */
pb_Word pb_Figure(double value, const char *unit);

/* Takes the next item off a list NAME=VALUE,... whose items may also be parted by spaces. False at
 * its end, or if the list is null. */
typedef struct {
    pb_Word name, value;
    bool has_value;
} pb_Pair;
bool pb_NextPair(const char **list, pb_Pair *pair);

/* Splits at white space, as a shell does, with quotes but no expansion, onto a JSON array of
 * strings. Gives false where a quote is left open. */
bool pb_SplitArguments(const char *text, json_t *words);

/* The reverse: a line that a shell reads as these words, for the caller to free. */
char *pb_JoinArguments(const json_t *words);

/* A JSON string of any bytes: if they are not UTF-8, those outside ASCII become '?'. */
json_t *pb_JsonText(const char *text);

/* Prints text from outside, such as a device's name, with control characters other than newlines
 * and tabs as '?', so that it cannot drive a terminal. */
void pb_PrintPlain(FILE *stream, const char *text);

/* Folds bytes into a 64-bit digest that tells inputs apart. It is no defence against forgery. */
uint64_t pb_Digest(uint64_t digest, const void *data, size_t size);

#endif
