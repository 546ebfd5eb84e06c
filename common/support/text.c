#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

bool pb_PrintAt(char *buffer, size_t size, size_t start, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(buffer + start, size - start, format, values);
    va_end(values);
    return length >= 0 && (size_t)length < size - start;
}

bool pb_ParseInteger(const char *text, long long low, long long high, long long *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && !errno && *value >= low && *value <= high;
}

bool pb_ParseReal(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

bool pb_ParseSize(const char *text, int most, int *width, int *height) {
    char *end;
    long long across = strtoll(text, &end, 10), down = across;
    if (*end && (tolower((unsigned char)*end) != 'x' || !pb_ParseInteger(end + 1, 1, most, &down)))
        return false;
    if (across < 1 || across > most)
        return false;
    *width = (int)across;
    *height = (int)down;
    return true;
}

pb_Word pb_WordAt(const char *list, int index) {
    pb_Word word;
    list += strspn(list, " ");
    for (int skipped = 0; skipped < index; skipped++) {
        list += strcspn(list, " ");
        list += strspn(list, " ");
    }
    pb_Print(word.text, "%.*s", (int)strcspn(list, " "), list);
    return word;
}

int pb_CountWords(const char *list) {
    int count = 0;
    while (pb_WordAt(list, count).text[0])
        count++;
    return count;
}

int pb_FindWord(const char *list, const char *word) {
    for (int index = 0, count = pb_CountWords(list); index < count; index++)
        if (strcasecmp(pb_WordAt(list, index).text, word) == 0)
            return index;
    return -1;
}

bool pb_NextPair(const char **list, pb_Pair *pair) {
    const char *item = *list ? *list + strspn(*list, ", ") : "";
    if (!*item)
        return false;
    int length = (int)strcspn(item, ", "), name_length = (int)strcspn(item, "=, ");
    *pair = (pb_Pair){.has_value = name_length < length};
    pb_Print(pair->name.text, "%.*s", name_length, item);
    if (pair->has_value)
        pb_Print(pair->value.text, "%.*s", length - name_length - 1, item + name_length + 1);
    *list = item + length;
    return true;
}

bool pb_SplitArguments(const char *text, json_t *words) {
    char *word = malloc(strlen(text) + 1);
    char quote = 0;
    while (word && *(text += strspn(text, " \t\r\n"))) {
        size_t length = 0;
        for (; *text && (quote || !strchr(" \t\r\n", *text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else if (*text == '\\' && quote != '\'' && text[1])
                word[length++] = *++text;
            else
                word[length++] = *text;
        }
        json_array_append_new(words, json_stringn_nocheck(word, length));
    }
    bool split = word && !quote;
    free(word);
    return split;
}

static void put_quoted(const char *word, FILE *line) {
    bool plain = *word;
    for (const char *letter = word; *letter; letter++)
        plain = plain && (isalnum((unsigned char)*letter) || strchr("+,-./:=@_", *letter));
    fputs(plain ? "" : "'", line);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", line);
        else
            fputc(*word, line);
    fputs(plain ? "" : "'", line);
}

char *pb_JoinArguments(const json_t *words) {
    char *text = nullptr;
    size_t size;
    FILE *line = open_memstream(&text, &size);
    if (!line)
        return nullptr;
    for (size_t index = 0; index < json_array_size(words); index++) {
        fputs(index ? " " : "", line);
        put_quoted(json_string_value(json_array_get(words, index)), line);
    }
    fclose(line);
    return text;
}

pb_Word pb_Figure(double value, const char *unit) {
    pb_Word figure = {""};
    int decimals = 0;
    double scaled = value;
    while (scaled > 0 && scaled < 100) {
        scaled *= 10;
        decimals++;
    }
    if (isfinite(value))
        pb_Print(figure.text, "%.*f%s", decimals, value, unit);
    return figure;
}

json_t *pb_JsonText(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string || !text ? nullptr : strdup(text);
    if (!ascii)
        return string;
    for (char *letter = ascii; *letter; letter++)
        if (!isascii(*letter))
            *letter = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void pb_PrintPlain(FILE *stream, const char *text) {
    for (; *text; text++)
        putc(iscntrl((unsigned char)*text) && !strchr("\n\t", *text) ? '?' : *text, stream);
}

uint64_t pb_Digest(uint64_t digest, const void *data, size_t size) {
    /* Four independent chains keep the multiplier busy: inputs can be gigabytes. */
    enum { CHAINS = 4 };
    uint64_t chains[CHAINS] = {}, words[CHAINS];
    for (size_t done = 0; done < size; done += sizeof words) {
        if (size - done >= sizeof words) {
            memcpy(words, (const char *)data + done, sizeof words);
        } else {
            memset(words, 0, sizeof words);
            memcpy(words, (const char *)data + done, size - done);
        }
        for (int chain = 0; chain < CHAINS; chain++)
            chains[chain] = pb_Random(chains[chain] ^ words[chain], 0);
    }
    for (int chain = 0; chain < CHAINS; chain++)
        digest = pb_Random(digest ^ chains[chain], size);
    return digest;
}
