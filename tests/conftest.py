import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp(prefix="gdstudio-tests-")
os.environ["GDSTUDIO_SOFTWARE_OPENGL"] = "1"  # so that the painter that most users get is tested
if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Reference files that belong to other people, and so are kept beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data" / "manifest.json").exists():
        pytest.skip("the reference data is not here")
    return folder


@pytest.fixture(scope="session", autouse=True)
def application(qapp):
    from gdstudio.ui.app import prepare_application

    return prepare_application()


@pytest.fixture
def table_file(tmp_path):
    def write(content, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write
