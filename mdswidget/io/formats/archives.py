"""The table in a ZIP archive: a QIIME 2 artifact's, or its only file."""

import re
from zipfile import ZipFile, ZipInfo

from mdswidget.errors import InputError


def table_file(archive: ZipFile) -> ZipInfo | None:
    """None for any other archive, such as a workbook."""
    files = [m for m in archive.infolist() if not m.is_dir() and "__MACOSX" not in m.filename]
    about = [m for m in files if m.filename.partition("/")[2] == "metadata.yaml"]
    if not about:
        return files[0] if len(files) == 1 else None
    data = [m for m in files if m.filename.partition("/")[2].startswith("data/")]
    if len(data) == 1 and data[0].filename.endswith((".tsv", ".csv", ".biom")):
        return data[0]
    with archive.open(about[0]) as file:
        kind = re.search(r"^type: *(.*)", file.read(10_000).decode(), re.MULTILINE)
    raise InputError(
        f"The QIIME 2 artifact is of type {kind[1] if kind else 'unknown'}, which is no table. "
        "Pass a DistanceMatrix or a FeatureTable."
    )
