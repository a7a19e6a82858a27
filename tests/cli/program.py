import json
import shutil
import subprocess
import sysconfig

PROGRAM = shutil.which("ledger-agents", path=sysconfig.get_path("scripts"))


def run(*arguments, cwd=None, text=""):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=text, capture_output=True, encoding="utf-8")


def document(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)
