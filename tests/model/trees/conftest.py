import pytest

from model.trees.compiled import warm_up


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """Test the machine code, whichever test runs first. `test_compiled` covers plain Python."""
    warm_up()
