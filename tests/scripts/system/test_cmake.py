"""What a user is shown of a build that failed."""

import pytest

from graybench.errors import UserError
from graybench.system import cmake, process


@pytest.mark.parametrize("stream", [1, 2], ids=["from Ninja", "from Make"])
@pytest.mark.parametrize("kind", ["error", "fatal error"])
def test_the_first_error_is_shown_however_much_follows_it(stream, kind):
    script = f'{{ echo "mine.cpp:7:5: {kind}: wlak"; seq 100; echo "a.hpp:1:1: error: later"; }}'
    finished = process.run(["sh", "-c", f"{script} >&{stream}; exit 1"])
    with pytest.raises(UserError, match=f"^it failed:\nmine.cpp:7:5: {kind}: wlak\n"):
        cmake.require_success(finished, "it failed")
