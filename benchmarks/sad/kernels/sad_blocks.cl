/* The 41 blocks of a macroblock: the first of each shape, named height by width. */
#define FIRST_16X16 0
#define FIRST_8X16 1
#define FIRST_16X8 3
#define FIRST_8X8 5
#define FIRST_4X8 9
#define FIRST_8X4 17
#define FIRST_4X4 25
#define BLOCKS 41
