"""A program that installs a package from conda-forge: `download SPEC PREFIX`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def download(spec: str, prefix: Path) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
        records = await solve(
            ["conda-forge"],
            [spec],
            gateway=Gateway(cache_dir=Path(scratch, "index"), show_progress=True),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=Path(scratch, "packages"), show_progress=True)


if __name__ == "__main__":
    try:
        asyncio.run(download(sys.argv[1], Path(sys.argv[2])))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # rattler's errors share no narrower base
        print(str(error).strip().partition("\n")[0])
        sys.exit(1)
