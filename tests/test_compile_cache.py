import os
import subprocess
import sys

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


def test_the_cache_is_used_notices_an_edit_in_an_imported_file_and_survives_damage(tmp_path):
    def run():
        """The answer, and how often compiling was announced."""
        env = os.environ | {"HATSIM_CACHE": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return int(done.stdout), done.stderr.count("compiling")

    (tmp_path / "main.py").write_text(MAIN)
    (tmp_path / "helper.py").write_text(HELPER.format(1))
    assert run() == (1, 1)
    assert run() == (1, 0)
    for file in (tmp_path / "cache").iterdir():
        data = file.read_bytes()
        file.write_bytes(data[:-500] + bytes(100) + data[-400:])
    assert run() == (1, 1)
    (tmp_path / "helper.py").write_text(HELPER.format(2))
    assert run() == (2, 1)
