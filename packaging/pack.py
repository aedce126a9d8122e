#!/usr/bin/env python3
"""Packs a built `skew` as a wheel and as npm packages, so that it installs without Rust.

The wheel holds the command as a script, as ruff's does. npm gets one package for each platform, and one that picks
among them, as esbuild does.
"""

import argparse
import base64
import hashlib
import io
import json
import platform
import re
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NAME = "skew-cli"
SUMMARY = "Checks schema evolution: what the registry accepts, who breaks, and the deploy order"
LICENSES = ["LICENSE-APACHE", "LICENSE-MIT"]


class Platform(NamedTuple):
    # As Node's `process.platform` and `process.arch` have them.
    system: str
    processor: str
    wheel_tag: str


# The Linux builds are static, so they run with any C library.
RELEASED = {
    "x86_64-unknown-linux-musl": Platform("linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64"),
    "aarch64-unknown-linux-musl": Platform("linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64"),
    "x86_64-apple-darwin": Platform("darwin", "x64", "macosx_10_12_x86_64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64", "macosx_11_0_arm64"),
    "x86_64-pc-windows-msvc": Platform("win32", "x64", "win_amd64"),
}


def released_platform() -> Platform:
    """The release that runs on this machine."""
    machine = platform.machine().lower()
    processor = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(machine, machine)
    for known in RELEASED.values():
        if (known.system, known.processor) == (sys.platform, processor):
            return known
    sys.exit(f"Skew has no package for {sys.platform} on {machine}.")


def local_platform() -> Platform:
    """A local Linux build needs this machine's C library, so it makes no promise about other distributions."""
    target = released_platform()
    return target._replace(wheel_tag=f"linux_{platform.machine()}") if target.system == "linux" else target


def workspace_value(key: str) -> str:
    found = re.search(rf'^{key} = "(.+)"$', (ROOT / "Cargo.toml").read_text("utf-8"), re.MULTILINE)
    return found[1] if found else sys.exit(f"Cargo.toml has no {key}.")


def command_name(target: Platform) -> str:
    return "skew.exe" if target.system == "win32" else "skew"


def licenses(folder: str) -> dict[str, bytes]:
    return {f"{folder}{name}": (ROOT / name).read_bytes() for name in LICENSES}


def wheel_stem() -> str:
    return f"{NAME.replace('-', '_')}-{workspace_value('version')}"


def wheel_name(target: Platform) -> str:
    return f"{wheel_stem()}-py3-none-{target.wheel_tag}.whl"


def write_wheel(command: bytes, target: Platform, out: Path) -> Path:
    version, stem = workspace_value("version"), wheel_stem()
    script, info = f"{stem}.data/scripts/{command_name(target)}", f"{stem}.dist-info"
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {version}",
        f"Summary: {SUMMARY}",
        f"License-Expression: {workspace_value('license')}",
        *(f"License-File: {name}" for name in LICENSES),
    ]
    tags = [f"Tag: py3-none-{tag}" for tag in target.wheel_tag.split(".")]
    wheel = ["Wheel-Version: 1.0", "Generator: skew", "Root-Is-Purelib: false", *tags]
    files = {
        script: command,
        **licenses(f"{info}/licenses/"),
        f"{info}/METADATA": "\n".join([*metadata, ""]).encode(),
        f"{info}/WHEEL": "\n".join([*wheel, ""]).encode(),
    }
    record = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    path = out / wheel_name(target)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            # Installers take a script's permissions from here, also for a wheel that was packed on Windows.
            entry.create_system, entry.external_attr = 3, (0o100755 if name == script else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def write_npm(name: str, manifest: dict[str, object], programs: dict[str, bytes], out: Path) -> Path:
    version = workspace_value("version")
    about = {"name": name, "version": version, "description": SUMMARY, "license": workspace_value("license")}
    files = {"package.json": json.dumps(about | manifest, indent=2).encode(), **licenses(""), **programs}
    path = out / f"{name}-{version}.tgz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for file, data in files.items():
            entry = tarfile.TarInfo(f"package/{file}")
            entry.size, entry.mode = len(data), 0o755 if file in programs else 0o644
            archive.addfile(entry, io.BytesIO(data))
    return path


def npm_name(target: Platform) -> str:
    return f"{NAME}-{target.system}-{target.processor}"


def write_npm_command(command: bytes, target: Platform, out: Path) -> Path:
    manifest: dict[str, object] = {"os": [target.system], "cpu": [target.processor], "preferUnplugged": True}
    return write_npm(npm_name(target), manifest, {command_name(target): command}, out)


def write_npm_launcher(out: Path) -> Path:
    platforms = {npm_name(target): workspace_value("version") for target in RELEASED.values()}
    manifest: dict[str, object] = {"bin": {"skew": "skew.mjs"}, "optionalDependencies": platforms}
    return write_npm(NAME, manifest, {"skew.mjs": (HERE / "npm/skew.mjs").read_bytes()}, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the built command, such as target/release/skew")
    parser.add_argument("out", type=Path, help="the folder for the packages")
    parser.add_argument("--target", choices=RELEASED, help="what it was built for (default: this machine)")
    args = parser.parse_args()
    if not args.command.is_file():
        parser.error(f"{args.command} is not built")
    command, target = args.command.read_bytes(), RELEASED[args.target] if args.target else local_platform()
    args.out.mkdir(parents=True, exist_ok=True)
    print(write_wheel(command, target, args.out))
    print(write_npm_command(command, target, args.out))
    print(write_npm_launcher(args.out))


if __name__ == "__main__":
    main()
