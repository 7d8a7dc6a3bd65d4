"""llama.cpp's server on a free loopback port, for the length of a `with` block."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

CONTEXT_TOKENS = 8192  # all that SmolLM2 was trained for
_START_SECONDS = 180


def find_program(folder: Path) -> Path:
    """The llama-server on the PATH; else conda-forge's, installed into the folder once."""
    prefix = folder / "llama.cpp"
    program = Path(shutil.which("llama-server") or prefix / "bin" / "llama-server")
    if not program.exists():
        installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if installer is None:
            sys.exit("Put llama.cpp's llama-server on the PATH, or micromamba to install it.")
        print(f"Installing llama.cpp into {prefix}", file=sys.stderr)
        # On Linux the default build brings gigabytes of CUDA.
        package = "llama.cpp=*=cpu*" if sys.platform == "linux" else "llama.cpp"
        command = [installer, "create", "-qy", "-p", str(prefix), "-c", "conda-forge", package]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return program


@contextmanager
def serving(program: Path, weights: Path, threads: int, log: Path) -> Iterator[str]:
    """Gives the base URL. The process that was started here is the only one that is stopped."""
    port = _free_port()
    command = [str(program), "--model", str(weights), "--host", "127.0.0.1", "--port", str(port)]
    command += ["--ctx-size", str(CONTEXT_TOKENS), "--parallel", "1", "--threads", str(threads)]
    command += ["--seed", "0"]
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        _wait_until_ready(process, f"http://127.0.0.1:{port}/health", log)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _wait_until_ready(process: "subprocess.Popen[bytes]", health: str, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            if httpx.get(health, trust_env=False).is_success:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.3)
    sys.exit(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")
