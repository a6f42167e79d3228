// The NEON kernels again, compiled for CPUs that have the dot-product instructions.
#define EC_NEON_DOT
#include "engine/kernels/neon.cpp"  // NOLINT(bugprone-suspicious-include)
