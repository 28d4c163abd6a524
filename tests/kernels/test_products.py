"""The compiled product of matrices, against NumPy's in double precision."""

import numpy as np
import pytest

from tsc.kernels.products import add_product


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    ("rows", "depth", "columns"),
    [(8, 52, 64), (7, 200, 128), (1, 1, 64), (5, 97, 83), (3, 4, 5), (0, 3, 64), (2, 0, 64)],
)
def test_a_product_is_added_to_the_sums_and_to_nothing_around_them(rows, depth, columns, transposed):
    rng = np.random.default_rng(0)
    left, right, around = (
        rng.standard_normal(shape, np.float32) for shape in ((rows, depth), (depth, columns), (rows + 8, columns))
    )
    expected = around.astype(float)
    expected[4 : 4 + rows] += left.astype(float) @ right
    add_product(np.asfortranarray(left) if transposed else left, right, around[4 : 4 + rows])
    assert around == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("shapes", [((2, 3), (4, 64), (2, 64)), ((2, 3), (3, 64), (1, 64))])
def test_matrices_that_do_not_fit_are_refused(shapes):
    with pytest.raises(ValueError, match="do not fit"):
        add_product(*(np.zeros(shape, np.float32) for shape in shapes))
