// What a kernel author includes. None of these headers includes a standard or toolkit header, so one
// source compiles with g++, nvcc and bare NVRTC.
#pragma once

#include "ufkit/sdk/bits.hpp"
#include "ufkit/sdk/call.hpp"
#include "ufkit/sdk/complex.hpp"
#include "ufkit/sdk/config.hpp"
#include "ufkit/sdk/convert.hpp"
#include "ufkit/sdk/half.hpp"
#include "ufkit/sdk/math.hpp"
#include "ufkit/sdk/platform_math.hpp"
#include "ufkit/sdk/sum.hpp"
#include "ufkit/sdk/team.hpp"
#include "ufkit/sdk/tuple.hpp"
#include "ufkit/sdk/views.hpp"
