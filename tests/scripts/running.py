"""Runs the command on one model."""

import subprocess
from pathlib import Path

EXTENSIONS = {".obj", ".stl", ".ply", ".off", ".gltf", ".glb", ".fbx"}


def fracture(tool: Path, model: Path, folder: Path, cells: int = 20, *flags: str) -> str | None:
    """Leaves pieces.obj and report.json in the folder, or returns the error's message."""
    outputs = ["-o", str(folder / "pieces.obj"), "--report", str(folder / "report.json")]
    command = [str(tool), "fracture", str(model), "--cells", str(cells), *flags, *outputs]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{model}: exit {done.returncode}: {done.stderr}")
    return done.stderr.strip() if done.returncode else None
