/* A CPU on which a kernel that reads outside its input crashes.
 *
 *   FENCE=before|after   that side of each input touches a page that cannot be read */
#include "interposer.h"

#include <sys/mman.h>
#include <unistd.h>

/* The pages last as long as the process. */
void *fenced(void *data, size_t size) {
    const char *side = SETTING(FENCE);
    if (!side)
        return data;
    size_t page = getpagesize(), room = (size + page - 1) / page * page;
    char *pages = mmap(nullptr, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, room, PROT_READ | PROT_WRITE) != 0)
        abort();
    return memcpy(pages + page + (strcmp(side, "after") == 0 ? room - size : 0), data, size);
}
