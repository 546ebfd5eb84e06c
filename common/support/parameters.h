#ifndef PB_PARAMETERS_H
#define PB_PARAMETERS_H

#include <parboil.h>
#include <parboil/error.h>

/* pb_ReadParameters, with the error returned and not printed. */
struct pb_Parameters *pb_TakeParameters(int *argc, char **argv, pb_Error *error);

#endif
