"""Other programs' files and objects."""

import base64
import gzip
import io
import pickle
import sys
import zipfile

import anndata
import biom
import h5py
import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist, squareform

from mdswidget import InputError
from mdswidget.io import files, read

COUNTS = np.array([[5.0, 0, 1, 2], [0, 4, 2, 0], [3, 1, 0, 7]])
SAMPLES, TAXA = ["s1", "s2", "s3"], ["t1", "t2", "t3", "t4"]
FRAME = pd.DataFrame(COUNTS, SAMPLES, TAXA)
SITES = ["gut", "gut", "skin"]
DISTANCES = "\tA\tB\tC\nA\t0\t3\t4\nB\t3\t0\t5\nC\t4\t5\t0\n"

# Written by R 4: a dist (gzip), its matrix (bzip2), and a data frame with an ordered factor (xz).
R_DIST, R_MATRIX, R_FRAME = map(
    base64.b64decode,
    [
        """
        H4sIAAAAAAAAA4vgYmBgYGZgYWVmYGYFMhlYQ0PcdC2AYnwgCQcOBjBwEIDSIgxQwMIEJBgZWBg4gTSbT2JSak4x
        kCUAMQ4syujIwNAAYjA7HV4JE3NG08oSnFmVCqR5wWIgzWjyyYk5OSArkMT4E4v1UjKLS/RSUtMSS3NK0LQw5gK9
        8R/I+IcmwZqck1gMcyXcApBJ6Ja6ZCamA2kuqKPQ/csaWlCQWoSqgOEfAJ/wMfRMAQAA
        """,
        """
        QlpoOTFBWSZTWRn/i5MAAGX/1P53TAAAAgBAeQAGQCYjCABAAAAgCAAAASAAioSiU/SeqPU9T9UGgGIbKCRSAARi
        YIYjJ1eJbpszjBWMAam0q6TFiRo/b6rAYqCUUQ9DSCDTPxeRRMMBNJMaDBoWLUccMhiaimapDEkU9+nmnValBTLO
        L2w08fi2q7LYly5LsXckU4UJAZ/4uTA=
        """,
        """
        /Td6WFoAAAFpIt42AgAhARYAAAB0L+Wj4AFzAJ1dACwCfBn5r/QdSaDkt5HeFBOjk6abhgJ+s2BYr9hx2KiVPR4o
        fw8MdjB3GeQJ7WIkBAH+VkDS0SPqlrvCgHC5ULaYlF6fhH0NaAY0wzA1mPD0wtH+CSe6b5/esWYWBMCU29NI+JuK
        SGYGvOTScNuECuGp2t8G6h2q4QQwsPagsT7xVdwlLb2LGGGWcJEparPlz15183T/gOejotbBoAAAAAAAdCz/DQAB
        tQH0AgAANSqyvj4wDYsCAAAAAAFZWg==
        """,
    ],
)


def read_bytes(contents, **options):
    return read(io.BytesIO(contents), **options)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, contents in members.items():
                archive.writestr(name, contents)

    return written(write)


def artifact(kind, name, contents):
    about = f"uuid: 1f\ntype: {kind}\n"
    parts = {"metadata.yaml": about, "provenance/metadata.yaml": about, f"data/{name}": contents}
    return zipped({f"1f/{part}": text for part, text in parts.items()})


def biom_table():
    about = [{"site": site, "pH": pH} for site, pH in zip(SITES, ["6.5", "7", "5.5"], strict=True)]
    return biom.Table(COUNTS.T, TAXA, SAMPLES, sample_metadata=about)


def biom_hdf5():
    def write(file):
        with h5py.File(file, "w") as opened:
            biom_table().to_hdf5(opened, "a test")

    return written(write)


def annotated(**obsm):
    obs = pd.DataFrame({"site": pd.Categorical(SITES), "pH": [6.5, 7, 5.5]}, SAMPLES)
    return anndata.AnnData(scipy.sparse.csr_array(COUNTS), obs, pd.DataFrame(index=TAXA), obsm=obsm)


def saved(write):
    def contents(folder):
        write(folder / "table")
        return (folder / "table").read_bytes()

    return contents


DESCRIBED = FRAME.assign(site=SITES, pH=[6.5, 7, 5.5])
TABLES = {
    "BIOM 1": lambda _: biom_table().to_json("a test").encode(),
    "BIOM 2": lambda _: biom_hdf5(),
    "QIIME 2": lambda _: artifact("FeatureTable[Frequency]", "feature-table.biom", biom_hdf5()),
    "AnnData": saved(lambda path: annotated().write_h5ad(path)),
    "Parquet": saved(DESCRIBED.to_parquet),
    "SPSS": saved(
        lambda path: pyreadstat.write_sav(
            DESCRIBED.assign(site=[1, 1, 2]).reset_index(),
            path,
            variable_value_labels={"site": {1: "gut", 2: "skin"}, "t3": {0: "no", 1: "a", 2: "b"}},
            variable_measure={"site": "nominal", "t3": "ordinal"},
        )
    ),
}


def check_samples(dataset):
    assert (list(dataset.labels), dataset.feature_names, dataset.notes) == (SAMPLES, TAXA, ())
    assert_array_equal(dataset.features, COUNTS)
    assert list(dataset.variables["site"].cells) == SITES
    assert list(dataset.variables["pH"].cells) == [6.5, 7, 5.5]


@pytest.mark.parametrize("name", TABLES)
def test_tables_of_samples(name, tmp_path):
    contents = TABLES[name](tmp_path)
    check_samples(read_bytes(contents, columns=TAXA if name in ("Parquet", "SPSS") else None))
    with pytest.raises(InputError):
        read_bytes(contents[: len(contents) // 2])


def test_biom_as_an_object_and_as_text():
    check_samples(read(biom_table()))
    assert list(read(biom_table(), transpose=False).labels) == TAXA
    assert_array_equal(read_bytes(biom_table().to_tsv().encode()).features, COUNTS)


def test_qiime_metadata_with_its_types(tmp_path):
    path = tmp_path / "metadata.tsv"
    path.write_text(
        "#SampleID\tsubject\tdays\tsite\n#q2:types\tcategorical\tnumeric\tcategorical\n"
        "C\t2\t\tgut\n# a remark\nA\t1\t7\tskin\nB\t1\t14\tgut\nD\t3\t0\tgut\n"
    )
    contents = artifact("DistanceMatrix", "distance-matrix.tsv", DISTANCES)
    dataset = read_bytes(contents, variables=path)
    assert (list(dataset.dissimilarities), dataset.notes) == ([3, 4, 5], ())
    assert list(dataset.variables["subject"].cells) == ["1", "1", "2"]
    assert_array_equal(dataset.variables["days"].cells, [7, 14, np.nan])


@pytest.mark.parametrize(
    "block",
    [
        "dimensions ntax=3; matrix\nA 0\n'B''s' 3 0\nC 4 5 0;",
        "Format Triangle = Upper; Matrix A 0 3 4 'B''s' 0 5 C 0;",
        "format nodiagonal nolabels; matrix 3 4 5;",
        "format triangle=both labels=left diagonal; matrix\n[1] A 0 3 4\n'B''s' 3 0 5\nC 4 5 0\n;",
        "format triangle=both nodiagonal labels=no; matrix 3 4 3 5 4 5;",
        "format triangle=upper interleave; matrix\nA 0 3\n'B''s' 0\n\nA 4\n'B''s' 5\nC 0\n;",
    ],
)
def test_nexus(block):
    taxa = "begin taxa; dimensions ntax=3; taxlabels A 'B''s' C; end;"
    text = f"#NEXUS\n[it's 3 [nested; 4] trees]\n{taxa}\nBEGIN DISTANCES;\n{block}\nEND;\n"
    dataset = read_bytes(text.encode())
    assert (dataset.labels, list(dataset.dissimilarities)) == (("A", "B's", "C"), [3, 4, 5])


def test_r():
    for contents in (R_DIST, R_MATRIX):
        dataset = read_bytes(contents)
        assert (dataset.labels, list(dataset.dissimilarities)) == (("A", "Bé", "C"), [3, 4, 5])
    dataset = read_bytes(R_FRAME)
    assert (dataset.labels, dataset.features.tolist()) == (tuple("xyz"), [[1, 2], [4, 0], [2, 7]])
    assert (dataset.variables["size"].levels, dataset.variables["size"].ordered) == (
        ("lo", "hi"),
        True,
    )


def test_npy_and_a_zipped_table():
    for values in (squareform([3, 4, 5]), np.array([3, 4, 5.0])):
        contents = written(lambda file, values=values: np.save(file, values))
        assert list(read_bytes(contents).dissimilarities) == [3, 4, 5]
    assert list(read_bytes(zipped({"d.tsv": DISTANCES})).dissimilarities) == [3, 4, 5]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (written(lambda file: np.save(file, np.array([Trap()] * 3))), "pickle"),
        (pickle.dumps(Trap()), "not text|binary"),
        (artifact("Phylogeny[Rooted]", "tree.nwk", "(a,b);"), r"Phylogeny\[Rooted\]"),
        (zipped({"mdswidget.json": "{}", "0.npy": ""}), r"saved map.*load"),
        (b"#NEXUS\nbegin data; matrix a ACGT b ACGA; end;", "no complete DISTANCES"),
        (b"#NEXUS\nbegin distances; dimensions ntax=3; matrix A 0 B 3 0; end;", "should have 9"),
    ],
    ids=range(6),
)
def test_files_that_hold_no_table(contents, message):
    with pytest.raises(InputError, match=message):
        read_bytes(contents)


def test_what_is_packed_is_measured_first(monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 50_000)
    huge = b"0\t" * 100_000
    for contents in (gzip.compress(huge), artifact("DistanceMatrix", "d.tsv", huge)):
        with pytest.raises(InputError, match="Files can have up to"):
            read_bytes(contents)


def test_an_hdf5_file_opens_no_other(tmp_path):
    with h5py.File(tmp_path / "linked.h5ad", "w") as file:
        file["obs"] = h5py.ExternalLink(tmp_path / "other.h5", "/")
    with pytest.raises(InputError, match="links to other data"):
        read(tmp_path / "linked.h5ad")


@pytest.mark.parametrize(
    ("name", "module", "package"),
    [("BIOM 2", "biom", "biom-format"), ("SPSS", "pyreadstat", "pyreadstat")],
)
def test_a_missing_library_gives_the_command(monkeypatch, tmp_path, name, module, package):
    contents = TABLES[name](tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"pip install {package}.*\[formats\]"):
        read_bytes(contents)


def test_anndata_has_a_representation_chosen_or_asks():
    pca, latent, umap = np.random.default_rng(0).normal(size=(3, 3, 2))
    check_samples(read(annotated(X_umap=umap)))
    sole = read(annotated(X_pca=pca, X_umap=umap))
    assert_array_equal(sole.features, pca)
    assert "columns='X'" in sole.notes[0]
    data = annotated(X_pca=pca, X_scVI=latent)
    with pytest.raises(InputError, match=r"X, X_pca and X_scVI.*columns='X_pca'"):
        read(data)
    check_samples(read(data, columns="X"))
    assert_array_equal(read(data, columns=["X_scVI"]).features, latent)
    assert_array_equal(read(data, columns=["t4", "t1"]).features, COUNTS[:, [3, 0]])
    assert list(read(data[1:], columns="X_pca", color="site").variables["site"].cells) == SITES[1:]


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pl.DataFrame,
        lambda columns: pl.DataFrame(columns).cast({"vector": pl.Array(pl.Float32, 4)}),
        lambda columns: pd.DataFrame(columns).assign(vector=list(COUNTS)),
        lambda columns: io.BytesIO(written(pl.DataFrame(columns).write_parquet)),
    ],
)
def test_a_column_of_vectors(make):
    columns = {"name": SAMPLES, "vector": COUNTS.tolist(), "site": SITES, "stars": [1, 5, 2]}
    dataset = read(make(columns))
    assert (list(dataset.labels), list(dataset.variables)) == (SAMPLES, ["site", "stars"])
    assert_array_equal(dataset.dissimilarities, pdist(COUNTS))
    assert dataset.notes == ()
    columns["other"] = COUNTS[::-1, :2].tolist()
    with pytest.raises(InputError, match=r"vector and other.*columns=\['vector'\]"):
        read(make(columns))
    assert_array_equal(read(make(columns), columns=["other"]).features, columns["other"])


@pytest.mark.parametrize("last", [[1.0], None])
def test_vectors_of_unequal_length(last):
    with pytest.raises(InputError, match="row 2 of column v"):
        read(pd.DataFrame({"v": [[1.0, 2], [3.0, 1], last]}))
