// The science examples that work on one point at a time.
#include <numbers>

#include "science/workloads.hpp"

namespace ufkit::test {
namespace {

UFKIT_SUITE_ON_TARGETS(GeoToXyz);
UFKIT_SUITE_ON_TARGETS(KeplerSolve);
UFKIT_SUITE_ON_TARGETS(QuatRotate);

constexpr double pi = std::numbers::pi;
constexpr double earth_radius = 6378137;
constexpr double earth_flattening = 1 / 298.257223563;

/// By way of the reduced latitude, so that it shares no formula with the example.
void judge_positions(const Arrays& inputs, const Results& results) {
  std::vector<Doubles> columns;
  for (const Array& input : inputs) columns.push_back(values(input.broadcast_to(results[0].shape())));
  Exact x, y, z;
  for (std::size_t i = 0; i < columns[0].size(); ++i) {
    const long double lon = columns[0][i], lat = columns[1][i], height = columns[2][i];
    const long double radius = columns[3][i], aspect = 1.0L - columns[4][i];
    const long double reduced = std::atan2(aspect * std::sin(lat), std::cos(lat));
    const long double from_axis = radius * std::cos(reduced) + height * std::cos(lat);
    x.push_back(from_axis * std::cos(lon));
    y.push_back(from_axis * std::sin(lon));
    z.push_back(radius * aspect * std::sin(reduced) + height * std::sin(lat));
  }
  for (const Array& result : results) EXPECT_EQ(result.dtype(), inputs[0].dtype());
  EXPECT_TRUE(is_close(results[0], x));
  EXPECT_TRUE(is_close(results[1], y));
  EXPECT_TRUE(is_close(results[2], z));
}

TEST_P(GeoToXyz, MatchesTheReferenceInEveryLayout) {
  for (const DType dtype : real_dtypes) {
    const auto field = [&](double low, double high, unsigned seed) {
      return uniform({9, 37}, dtype, queue(), {.low = low, .high = high, .seed = seed});
    };
    check_layouts(test_ufunc("geo_to_xyz"),
                  {field(-pi, pi, 1), field(-pi / 2, pi / 2, 2), field(-1e3, 1e5, 3), field(3e6, 7e6, 4),
                   field(0, 0.1, 5)},
                  {}, judge_positions);
  }
}

TEST_P(GeoToXyz, BroadcastsAGridAndKeepsItsPrecisionBesideNumbers) {
  for (const DType dtype : real_dtypes) {
    const Array lon = uniform({24}, dtype, queue(), {-pi, pi});
    const Array lat = uniform({13, 1}, dtype, queue(), {-pi / 2, pi / 2});
    const Array height = uniform({3, 1, 1}, dtype, queue(), {0, 5e4});
    const int64_t launches_before = emulated_launches();
    const Results xyz = test_ufunc("geo_to_xyz").call({lon, lat, height, earth_radius, earth_flattening});
    EXPECT_LE(emulated_launches() - launches_before, 1) << "an input was expanded";
    ASSERT_EQ(xyz[0].shape(), (Shape{3, 13, 24}));
    judge_positions({lon, lat, height, full({}, earth_radius), full({}, earth_flattening)}, xyz);
  }
}

TEST_P(GeoToXyz, LeavesMaskedOutputsAlone) {
  const Array zero = zeros({3}, DType::float64, queue());
  const Array x = full_like(zero, 7), y = full_like(zero, 8), z = full_like(zero, 9);
  test_ufunc("geo_to_xyz")
      .call({zero, zero, 10.0, earth_radius, earth_flattening},
            {.out = {x, y, z}, .where = array<bool>({true, false, true})});
  EXPECT_EQ(values(x), (Doubles{earth_radius + 10, 7, earth_radius + 10}));
  EXPECT_EQ(values(y), (Doubles{0, 8, 0}));
  EXPECT_EQ(values(z), (Doubles{0, 9, 0}));
}

long double bisect_anomaly(long double mean_anomaly, long double eccentricity) {
  long double low = mean_anomaly - 1, high = mean_anomaly + 1;
  while (high - low > 1e-14) {
    const long double middle = (low + high) / 2;
    (middle - eccentricity * std::sin(middle) < mean_anomaly ? low : high) = middle;
  }
  return low;
}

void judge_anomalies(const Arrays& inputs, const Results& results) {
  const Doubles mean = values(inputs[0].broadcast_to(results[0].shape()));
  const Doubles eccentricity = values(inputs[1].broadcast_to(results[0].shape()));
  const Doubles anomaly = values(results[0]);
  for (std::size_t i = 0; i < mean.size(); ++i) {
    const long double found = anomaly[i];
    ASSERT_LT(std::abs(found - bisect_anomaly(mean[i], eccentricity[i])), 1e-11) << i;
    ASSERT_LT(std::abs(found - eccentricity[i] * std::sin(found) - mean[i]), 1e-12) << i;
  }
  EXPECT_EQ(results[1].dtype(), DType::int32);
  EXPECT_THAT(values(results[1]), testing::Each(testing::AllOf(testing::Ge(1), testing::Le(14))));
  EXPECT_EQ(results[2].dtype(), DType::int8);
  EXPECT_EQ(values(results[2]), Doubles(mean.size(), 0));
}

TEST_P(KeplerSolve, MatchesBisectionInEveryLayout) {
  check_layouts(test_ufunc("kepler_solve"),
                {uniform({9, 37}, DType::float64, queue(), {0, 2 * pi}),
                 uniform({9, 37}, DType::float64, queue(), {.low = 0, .high = 0.999, .seed = 2})},
                {}, judge_anomalies);
}

TEST_P(KeplerSolve, ConvergesAtTheCornersAndInOtherTurns) {
  const Arrays inputs{array<double>({0, 1e-9, 1e-3, pi, 2 * pi - 1e-3, std::nextafter(2 * pi, 0), -0.5, 100})
                          .reshape({-1, 1}),
                      array<double>({0, 0.5, 0.999})};
  const Results results = call_with(test_ufunc("kepler_solve"), inputs);
  ASSERT_EQ(results[0].shape(), (Shape{8, 3}));
  judge_anomalies(inputs, results);
}

TEST_P(KeplerSolve, StopsAtTheTolerance) {
  const auto steps = [&](double tol) {
    return test_ufunc("kepler_solve").call({array<double>({1}), 0.5}, {.params = {{"tol", tol}}})[1];
  };
  EXPECT_EQ(values(steps(2)), Doubles{1});
  EXPECT_EQ(values(steps(0.01)), Doubles{4});
}

TEST_P(KeplerSolve, MarksFailuresWhenTheyAreIgnored) {
  const Results results = test_ufunc("kepler_solve")
                              .call({array<double>({1, 1, 1, 1, 0.1, NAN, INFINITY}),
                                     array<double>({0, 1, -0.1, NAN, 0.9, 0, 0})},
                                    {.params = {{"max_iter", 3}}, .errors = Errors::ignore});
  EXPECT_TRUE(is_close(results[0], {1, NAN, NAN, NAN, NAN, NAN, NAN}));
  EXPECT_EQ(values(results[1]), (Doubles{2, 0, 0, 0, 3, 3, 3}));
  EXPECT_EQ(values(results[2]), (Doubles{0, -1, -1, -1, 1, 1, 1}));
}

TEST_P(KeplerSolve, RaisesAtTheFirstFailureInCOrder) {
  const Ufunc solve = test_ufunc("kepler_solve");
  for (const Order order : {Order::C, Order::F}) {
    const Array eccentricity = zeros({40, 70}, DType::float64, queue(), {.order = order});
    eccentricity.slice({5, 60}).fill(0.9);
    eccentricity.slice({20, 50}).fill(1.5);
    eccentricity.slice({30, 2}).fill(-1);
    EXPECT_TRUE(signals([&] { solve.call({0.1, eccentricity}); }, "not_elliptic", {20, 50}));
    EXPECT_TRUE(signals([&] { solve.call({0.1, reversed(eccentricity)}); }, "not_elliptic", {9, 67}));
    EXPECT_TRUE(signals([&] { solve.call({0.1, eccentricity}, {.params = {{"max_iter", 3}}}); },
                        "out_of_steps", {5, 60}));
  }
}

/// By the rotation matrix.
Exact rotate(const Array& quaternions, const Array& vectors) {
  const std::vector<Doubles> all_q = rows(quaternions), all_v = rows(vectors);
  Exact rotated;
  for (std::size_t i = 0; i < all_q.size(); ++i) {
    const long double w = all_q[i][0], x = all_q[i][1], y = all_q[i][2], z = all_q[i][3];
    const long double matrix[3][3]{{w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)},
                                   {2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)},
                                   {2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z}};
    for (const auto& row : matrix)
      rotated.push_back(std::inner_product(row, row + 3, all_v[i].begin(), 0.0L) /
                        (w * w + x * x + y * y + z * z));
  }
  return rotated;
}

TEST_P(QuatRotate, MatchesTheMatrixInEveryLayout) {
  for (const DType dtype : real_dtypes) {
    check_layouts(test_ufunc("quat_rotate"),
                  {uniform({1031, 4}, dtype, queue()), uniform({1031, 3}, dtype, queue(), {.seed = 2})}, {},
                  [&](const Arrays& inputs, const Results& results) {
                    EXPECT_EQ(results[0].dtype(), dtype);
                    EXPECT_TRUE(is_close(results[0], rotate(inputs[0], inputs[1])));
                  });
  }
}

TEST_P(QuatRotate, BroadcastsQuaternionsAgainstVectors) {
  const Ufunc quat_rotate = test_ufunc("quat_rotate");
  const Array q = uniform({11, 1, 4}, DType::float32, queue());
  const Array v = uniform({35, 3}, DType::float32, queue(), {.seed = 2});
  EXPECT_TRUE(is_close(quat_rotate(q, v), rotate(q.broadcast_to({11, 35, 4}), v.broadcast_to({11, 35, 3}))));
  const Array one = q.slice({0, 0});
  EXPECT_TRUE(is_close(quat_rotate(one, v), rotate(one.broadcast_to({35, 4}), v)));
}

TEST_P(QuatRotate, TakesComponentsFirst) {
  const Array q = uniform({4, 300}, DType::float64, queue());
  const Array v = uniform({3, 300}, DType::float64, queue(), {.seed = 2});
  const Array rotated = test_ufunc("quat_rotate")(q, v, {.axes = {{0}, {0}, {0}}});
  ASSERT_EQ(rotated.shape(), v.shape());
  EXPECT_TRUE(is_close(rotated.transpose(), rotate(q.transpose(), v.transpose())));
}

TEST_P(QuatRotate, WorksInPlace) {
  const Array q = uniform({300, 4}, DType::float64, queue());
  const Array v = uniform({300, 3}, DType::float64, queue(), {.seed = 2});
  const Exact expected = rotate(q, v);
  test_ufunc("quat_rotate")(q, v, {.out = v});
  EXPECT_TRUE(is_close(v, expected));
}

TEST_P(QuatRotate, RefusesOtherCoreSizes) {
  const Ufunc quat_rotate = test_ufunc("quat_rotate");
  EXPECT_ERROR(quat_rotate(counting({2, 5}, queue()), counting({2, 3}, queue())), ShapeError, "input 0", "5");
  EXPECT_ERROR(quat_rotate(counting({2, 4}, queue()), counting({2, 5}, queue())), ShapeError, "input 1", "5");
}

}  // namespace
}  // namespace ufkit::test
