"""Set Workbench up in .venv beside this file, with nothing but Python, then open the window or run the tests.

python bootstrap.py run [FILE]
python bootstrap.py test [PYTEST OPTION]...
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What Qt and LightGBM need on Linux: each library with its Debian and its Fedora package.
LIBRARIES = {
    "EGL": ("libegl1", "mesa-libEGL"),
    "GL": ("libgl1", "mesa-libGL"),
    "dbus-1": ("libdbus-1-3", "dbus-libs"),
    "fontconfig": ("libfontconfig1", "fontconfig"),
    "glib-2.0": ("libglib2.0-0", "glib2"),
    "gomp": ("libgomp1", "libgomp"),
    "xcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "xcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "xcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "xcb-shape": ("libxcb-shape0", "libxcb"),
    "xkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def install_libraries() -> None:
    missing = {name: packages for name, packages in LIBRARIES.items() if not ctypes.util.find_library(name)}
    if not missing:
        return
    print(f"Installing the system libraries that the window needs: {', '.join(missing)}")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if shutil.which("apt-get"):
        subprocess.run([*as_root, "apt-get", "update"], check=True)
        subprocess.run([*as_root, "apt-get", "install", "-y", *(debian for debian, _ in missing.values())], check=True)
    elif shutil.which("dnf"):
        subprocess.run([*as_root, "dnf", "install", "-y", *(fedora for _, fedora in missing.values())], check=True)
    else:
        print("Neither apt-get nor dnf was found. If the window does not open, install those libraries by hand.")


def install_packages(extra: str) -> None:
    """Skipped while what was asked for, and the pins, are as they were at the last install."""
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    stamp = HOME / f"installed{extra}-{wanted.hexdigest()[:16]}"
    if stamp.exists():
        return
    if not PYTHON.exists():
        venv.create(HOME, with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-c", "constraints.txt", "-e", f".{extra}"], cwd=ROOT, check=True)
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Workbench needs Python 3.11 or later.")
    if arguments[:1] not in (["run"], ["test"]):
        sys.exit(__doc__)
    if sys.platform == "linux":
        install_libraries()
    if arguments[0] == "run":
        install_packages("")
        return subprocess.run([PYTHON, ROOT / "main.py", *arguments[1:]]).returncode
    install_packages("[test]")
    return subprocess.run([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
