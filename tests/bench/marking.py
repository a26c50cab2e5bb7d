"""Times `kernelscope mark` on a class of 120, with a page of feedback for each.

    taskset -c 0,1 python3 tests/bench/marking.py build/kernelscope

The class is made of the tests' submissions for `fir`, right and wrong, taken in turn.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SUBMISSIONS = Path(__file__).resolve().parents[1] / "data/submissions.txt"
STUDENTS = 120
REPEATS = 3


def write_class(folder: Path) -> dict[str, str]:
    """Gives what each file should get: the kind of its failure, or "passes"."""
    parts = SUBMISSIONS.read_text(encoding="utf-8").split("\n=== ")
    entries = [part.split("\n", 1) for part in parts if part.startswith("fir |")]
    expected = {}
    for student in range(STUDENTS):
        head, source = entries[student % len(entries)]
        name = f"student-{student}.cu"
        (folder / name).write_text(f"{source}// {name}\n", encoding="utf-8")
        expected[name] = head.split(" | ")[2]
    return expected


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        expected = write_class(Path(folder))
        command = [str(program), "mark", "fir", "--out", "marks.csv", "--json"]
        times = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            run = subprocess.run([*command, *expected], cwd=folder, capture_output=True)
            times.append(time.perf_counter() - start)
            files = json.loads(run.stdout)["files"]
            got = {each["file"]: each["kind"] or "passes" for each in files}
            changed = [name for name in expected if got[name] != expected[name]]
            if changed or not all(each["feedback"] for each in files):
                sys.exit(f"wrong marks or missing pages: {changed}")
    passed = list(expected.values()).count("passes")
    print(
        f"{STUDENTS} submissions, of which {passed} pass,"
        f" on {len(os.sched_getaffinity(0))} cores: {statistics.median(times):.1f} s"
        f" ({min(times):.1f} to {max(times):.1f} in {REPEATS} runs)"
    )


if __name__ == "__main__":
    main()
