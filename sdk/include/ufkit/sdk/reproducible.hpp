// Elementary functions that give the same bits on every CPU path and GPU, and that vectorise. They are made
// of IEEE arithmetic, fma and integer operations, with selects in place of branches. The exception is
// a branch for huge angles, which angles.hpp shows how to avoid.
#pragma once

#include "ufkit/sdk/reproducible/cbrt.hpp"
#include "ufkit/sdk/reproducible/complex_arithmetic.hpp"
#include "ufkit/sdk/reproducible/complex_exp.hpp"
#include "ufkit/sdk/reproducible/complex_hyperbolic.hpp"
#include "ufkit/sdk/reproducible/complex_inverse.hpp"
#include "ufkit/sdk/reproducible/complex_log.hpp"
#include "ufkit/sdk/reproducible/complex_log1p.hpp"
#include "ufkit/sdk/reproducible/complex_pow.hpp"
#include "ufkit/sdk/reproducible/complex_sqrt.hpp"
#include "ufkit/sdk/reproducible/complex_square.hpp"
#include "ufkit/sdk/reproducible/exp.hpp"
#include "ufkit/sdk/reproducible/hyperbolic.hpp"
#include "ufkit/sdk/reproducible/hypot.hpp"
#include "ufkit/sdk/reproducible/inverse_hyperbolic.hpp"
#include "ufkit/sdk/reproducible/inverse_trigonometric.hpp"
#include "ufkit/sdk/reproducible/log.hpp"
#include "ufkit/sdk/reproducible/logaddexp.hpp"
#include "ufkit/sdk/reproducible/pow.hpp"
#include "ufkit/sdk/reproducible/sincos.hpp"
