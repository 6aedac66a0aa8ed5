"""Set up everything that gdstudio needs in a checkout, then run it.

python3 packaging/bootstrap.py [ARGUMENTS]        gdstudio itself: with no arguments, the window
python3 packaging/bootstrap.py test [ARGUMENTS]   pytest, on a virtual display where there is Xvfb
python3 packaging/bootstrap.py setup              only the set-up, test tools included
python3 packaging/bootstrap.py bundle             a self-contained app and its archive, in dist/
python3 packaging/bootstrap.py smoke [ARGUMENTS]  try that app as a user without Python would
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Apart from .venv, since PyInstaller would gather whatever optional packages it found there.
BUNDLE_ENVIRONMENT = ROOT / "build" / "environment"
BUNDLE_PYTHON = BUNDLE_ENVIRONMENT / PYTHON.relative_to(ENVIRONMENT)
BUNDLE_SCRIPTS = ROOT / "packaging" / "bundle"

_XCB = ("cursor0", "icccm4", "keysyms1", "shape0", "xinerama0", "image0", "render-util0", "randr0")
INSTALL = ("-m", "pip", "install", "--quiet", "--prefer-binary")  # older Macs have only older wheels
QT_LIBRARIES = [
    *("libgl1", "libegl1", "libgl1-mesa-dri", "libxkbcommon-x11-0", "libdbus-1-3", "libfontconfig1"),
    *("libglib2.0-0", "fonts-wqy-microhei"),  # the font is for Chinese column names and labels
    *(f"libxcb-{name}" for name in _XCB),
]
TEST_PROGRAMS = ["xvfb", "xauth"]


def say(message: str) -> None:
    print(f"gdstudio: {message}", file=sys.stderr, flush=True)


def call(*command: "str | Path") -> None:
    """Its output goes to standard error, which leaves standard output to `run --json`."""
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"gdstudio: set-up stopped, because this failed: {' '.join(map(str, command))}")


def install_system_packages(wanted: "list[str]") -> None:
    """On Debian, Ubuntu and their kin."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.replace(",", " ").splitlines()
    present = {word for line in lines if line.startswith("installed ") for word in line.split()}
    missing = [name for name in wanted if name not in present]
    if not missing:
        return
    if os.geteuid() and not shutil.which("sudo"):
        say("if the window does not open, ask an administrator to run: apt-get install " + " ".join(missing))
        return
    say("installing system libraries: " + " ".join(missing))
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"], stdout=sys.stderr)  # one stale source need not stop the install
    call(*apt, "install", "--yes", "--no-install-recommends", *missing)


def prepare_system(programs: "list[str]") -> None:
    has_pip = not subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL)
    venv = [] if has_pip else [f"python3.{sys.version_info.minor}-venv"]
    install_system_packages([*venv, *QT_LIBRARIES, *programs])


def set_up(testing: bool) -> None:
    prepare_system(TEST_PROGRAMS if testing else [])
    stamp = ENVIRONMENT / ("gdstudio-test.stamp" if testing else "gdstudio.stamp")
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == version:
        return
    say(f"setting up {ENVIRONMENT}. This takes a minute or two, once.")
    call(sys.executable, "-m", "venv", ENVIRONMENT)
    call(PYTHON, *INSTALL, "--editable", f"{ROOT}[test]" if testing else ROOT)
    for link in ENVIRONMENT.glob("Lib/site-packages/*gdstudio*.pth"):  # Windows may misread a path like 张三
        link.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n")
    call(PYTHON, "-c", "import gdstudio; gdstudio.run('line-points')._repr_png_()")  # compiles the kernels
    for done in {stamp, ENVIRONMENT / "gdstudio.stamp"}:
        done.write_text(version)


def on_virtual_display(command: "list[str]") -> "list[str]":
    if not shutil.which("xvfb-run"):
        return command
    os.environ["QT_QPA_PLATFORM"] = "xcb"
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24", *command]


def bundle() -> int:
    prepare_system(["binutils"])
    say(f"installing gdstudio and PyInstaller in {BUNDLE_ENVIRONMENT}")
    call(sys.executable, "-m", "venv", BUNDLE_ENVIRONMENT)
    call(BUNDLE_PYTHON, *INSTALL, f"{ROOT}[bundle]")
    return subprocess.call([BUNDLE_PYTHON, BUNDLE_SCRIPTS / "make.py"])


def smoke(arguments: "list[str]") -> int:
    if not BUNDLE_PYTHON.exists():
        sys.exit(f"gdstudio: there is no bundle yet. Build it with: {sys.argv[0]} bundle")
    prepare_system(TEST_PROGRAMS)
    command = [str(BUNDLE_PYTHON), str(BUNDLE_SCRIPTS / "smoke.py"), *arguments]
    return subprocess.call(on_virtual_display(command))


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything has checked)
        sys.exit("gdstudio needs Python 3.11 or newer.")
    if arguments[:1] == ["bundle"]:
        return bundle()
    if arguments[:1] == ["smoke"]:
        return smoke(arguments[1:])
    task = arguments.pop(0) if arguments[:1] in (["test"], ["setup"]) else "app"
    set_up(testing=task != "app")
    if task == "setup":
        return 0
    command = [str(PYTHON), "-m", "pytest" if task == "test" else "gdstudio", *arguments]
    if task == "test":
        os.chdir(ROOT)
        command = on_virtual_display(command)
    os.environ["GDSTUDIO_COMMAND"] = f"{'py' if os.name == 'nt' else 'python3'} {sys.argv[0]}"
    if os.name != "nt":
        os.execvp(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the child gets Ctrl+C too, and clears up
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
