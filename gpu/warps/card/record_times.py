"""Times each starter and each kernel of the lessons on a card, and prints the table.

python3 gpu/warps/card/record_times.py kernelscope > gpu/warps/card/starter_times.tsv

The command may have options, such as `kernelscope --host HOST`.
"""

import hashlib
import json
import subprocess
import sys
from pathlib import Path


def main(program: str, *options: str) -> None:
    print("starter", "source", "card", "ms", "sizes, or the failure", sep="\t")
    for source in sorted(Path(__file__).parent.parent.glob("starters/**/*.cu")):
        if source.stem.startswith("free-"):  # their grids are fixed and tiny
            continue
        command = [program, "kernel", "--sample", source.stem, "--device", "cuda"]
        run = subprocess.run([*command, "--json", *options], stdout=subprocess.PIPE)
        card = json.loads(run.stdout)["card"]
        if card["ms"]:
            sizes = " ".join(f"{name} {value}" for name, value in card["sizes"].items())
            outcome = [f"{card['ms']['median']:.4g}", sizes]
        else:
            outcome = ["0", card["failure"].partition("; the model")[0]]
        digest = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
        print(source.stem, digest, card["name"], *outcome, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
