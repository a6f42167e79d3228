#ifndef ENGINE_H
#define ENGINE_H

#include <ibus.h>

GType compose_engine_get_type(void);

#endif
