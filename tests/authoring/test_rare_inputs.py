"""A functor with `is_rare` and `usual`: the CPU loop takes each element from the right one."""

import numpy as np

# The second result says who computed it, which a real functor's would not.
BODY = """struct K {
  UFKIT_FN auto operator()(float x, float y) const { return ufkit::tuple{x - y, 1}; }
  UFKIT_FN bool is_rare(float x, float y) const { return x > y; }
  UFKIT_FN auto usual(float x, float y) const { return ufkit::tuple{x > y ? 0 : x - y, 2}; }
};"""


def test_each_output_of_a_rare_element_comes_from_the_functor_itself(ufkit, write_plugin):
    write_plugin(BODY, loops=["ee->ei", "ff->fl"])
    ufkit("build", "p", "--cpu-only")
    ufkit.search("p/build")
    for dtype in "ef":
        x = np.random.default_rng(0).integers(0, 101, 3000).astype(dtype)
        x[1000:1600] = 100
        x[2000:2600] = 0
        np.save("x.npy", x)
        ufkit("run", "u", "x.npy", "99", "-o", "difference.npy", "-o", "source.npy", "--device", "cpu")
        np.testing.assert_array_equal(np.load("difference.npy"), x - 99)
        np.testing.assert_array_equal(np.load("source.npy"), np.where(x > 99, 1, 2))
