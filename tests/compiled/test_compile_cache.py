import os
import py_compile
import shutil
import stat
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import platformdirs
import pytest
from markupsafe import _speedups  # a small extension module, installed with Jinja

from hatsim.compiled.cache import cache_folder

DAY = 24 * 60 * 60
HELPER = """
from hatsim.compiled.jit import kernel

@kernel
def answer() -> int:
    return {}
"""
MAIN = """
from hatsim.compiled.jit import entry_point
from helper import answer

def ask():
    return answer()

print(entry_point(ask)())
"""


class Project:
    """A user's folder with a script, and a compile cache of its own."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.write("main.py", MAIN)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def output(self, *arguments):
        env = os.environ | {"HATSIM_CACHE": str(self.cache)}
        command = [sys.executable, "-B", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, umask=0o022)
        assert done.returncode == 0, done.stderr
        return done

    def run(self):
        """The answer, and how often compiling was announced."""
        done = self.output("main.py")
        return int(done.stdout), done.stderr.count("compiling")

    def hash(self, module, path=".", before=""):
        """The hash that a module's kernels are cached under; "None" if they are not cached."""
        return self.output(
            "-c",
            f"import sys; sys.path.append({path!r})\n{before}\nimport {module}\n"
            f"from hatsim.compiled.cache import source_hash; print(source_hash(({module!r},)))",
        ).stdout.strip()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


def test_the_cache_is_used_notices_an_edit_in_an_imported_file_and_survives_damage(project):
    project.write("helper.py", HELPER.format(1))
    assert project.run() == (1, 1)
    assert project.run() == (1, 0)
    for file in project.cache.iterdir():
        data = file.read_bytes()
        file.write_bytes(data[:-500] + bytes(100) + data[-400:])
    assert project.run() == (1, 1)
    project.write("helper.py", HELPER.format(2))
    assert project.run() == (2, 1)


@pytest.mark.slow
def test_entries_are_readable_by_others_and_load_without_numbas_compiler(project):
    project.write("helper.py", HELPER.format(1))
    project.write("main.py", MAIN + "import sys; print('numba.np.linalg' in sys.modules)")
    assert project.output("main.py").stdout.split() == ["1", "True"]
    assert project.output("main.py").stdout.split() == ["1", "False"]
    assert {stat.S_IMODE(file.stat().st_mode) for file in project.cache.iterdir()} == {0o644}


@pytest.mark.slow
def test_a_function_compiled_with_other_options_has_its_own_entry(project):
    project.write("helper.py", "def answer(): return 1")
    as_kernel = "from hatsim.compiled.jit import kernel; kernel(answer).compile(())\n"
    project.write("main.py", MAIN.replace("print(entry_point(ask)", as_kernel + "print(entry_point(answer)"))
    assert project.run() == (1, 1)


@pytest.mark.slow
def test_relative_imports_are_followed(project):
    project.write("helper/__init__.py", "from .inner.code import answer")
    project.write("helper/inner/__init__.py", "")
    project.write("helper/inner/code.py", "from .. import numbers" + HELPER.format("numbers.VALUE"))
    project.write("helper/numbers.py", "try:\n    from .value import *\nexcept ImportError:\n    VALUE = 0")
    project.write("helper/value.py", "VALUE = 1")
    assert project.run() == (1, 1)
    assert project.run() == (1, 0)
    project.write("helper/value.py", "VALUE = 2")
    assert project.run() == (2, 1)


@pytest.mark.slow
def test_an_import_for_type_checkers_is_not_followed(project):
    project.write("user.py", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import hints")
    project.write("hints.py", "")
    assert project.hash("user") == project.hash("user", before="import hints") != "None"


@pytest.mark.slow
def test_a_library_installed_in_any_folder_is_left_out_of_the_hash(project):
    project.write("user.py", "import library.generated, beside")
    project.write("target/library-1.0.dist-info/METADATA", "")
    project.write("target/library/__init__.py", "")
    project.write("target/library/generated.py", "__file__ = 'no such file'")
    project.write("target/beside.py", "")
    first = project.hash("user", "target")
    project.write("target/library/__init__.py", "VALUE = 1")
    assert project.hash("user", "target") == first != "None"
    project.write("target/beside.py", "VALUE = 1")
    assert project.hash("user", "target") != first


@pytest.mark.slow
def test_an_installed_package_with_kernels_is_in_the_hash(project):
    project.write("user.py", "import helper")
    hashes = set()
    for value in (1, 2):
        project.write("site-packages/helper.py", HELPER.format(value))
        hashes.add(project.hash("user", "site-packages"))
    assert len(hashes) == 2


@pytest.mark.slow
def test_dependencies_without_a_source_file_are_hashed(project):
    project.write("user.py", "import bytecode, zipped, extensions._speedups")
    shutil.copy(_speedups.__file__, project.write("extensions/__init__.py", "").parent)
    hashes = set()
    for in_bytecode, in_zip in ((1, 1), (2, 1), (2, 2)):
        source = project.write("source.py", f"VALUE = {in_bytecode}")
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(source, project.folder / "bytecode.pyc", invalidation_mode=mode)
        with zipfile.ZipFile(project.folder / "modules.zip", "w") as archive:
            archive.writestr("zipped.py", f"VALUE = {in_zip}")
        hashes.add(project.hash("user", "modules.zip"))
    assert len(hashes - {"None"}) == 3


@pytest.mark.slow
def test_hashing_survives_another_parse_that_interrupts_it(project):
    """In Python 3.11.7 a garbage collection inside `ast.parse` can switch to a thread that parses too.

    The first parse then raises SystemError. A collector callback makes that interruption certain.
    """
    project.write("user.py", "import os\n" + "value = [1, (2, 3)]\n" * 500)
    interrupt = (
        "import ast, gc, user, hatsim.compiled.cache\n"
        "gc.callbacks.append(lambda *_: ast.parse('1')); gc.set_threshold(50)"
    )
    assert project.hash("user", before=interrupt) == project.hash("user") != "None"


@pytest.mark.slow
def test_compiling_drops_only_hatsims_own_old_files(project):
    project.write("helper.py", HELPER.format(1))
    project.run()
    used = set(project.cache.iterdir())
    key = "0" * 32
    dropped = {f"old-{key}.hatsim": 31, f"killed-{key}.hatsim.{key}.tmp": 2}
    kept = {f"recent-{key}.hatsim": 29, f"writing-{key}.hatsim.{key}.tmp": 0}
    kept |= dict.fromkeys([f"model-{key}.bin", "notes.hatsim", "draft.tmp", f"sub/old-{key}.hatsim"], 400)
    for name, days in (dropped | kept).items():
        age(project.write(f"cache/{name}", ""), days)
    for path in used:
        age(path, 31)

    def present():
        return {name for name in dropped | kept if (project.cache / name).exists()}

    assert project.run() == (1, 0)
    assert present() == {*dropped, *kept}  # a warm start does not scan the folder
    project.write("helper.py", HELPER.format(2))
    assert project.run() == (2, 1)
    assert present() == set(kept)
    assert {path.name for path in used if path.exists()} == {p.name for p in used if p.name.startswith("ask")}


def test_the_tests_have_a_cache_of_their_own():
    own = os.environ.get("HATSIM_TEST_CACHE") or Path(__file__).parents[2] / ".test-cache"
    assert cache_folder() == Path(own).resolve() != Path(platformdirs.user_cache_dir("hatsim"))
