import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdstudio
from gdstudio.study.report import shortfall


def test_every_reference_file_gives_its_manifest(shared):
    for entry in json.loads((shared / "data/manifest.json").read_text(encoding="utf-8")):
        for normalize in (True, False):
            options = {"features": entry["features"], "target": entry["target"], "normalize": normalize}
            result = gdstudio.run(shared / "data" / entry["file"], **options)
            assert (result.rows, result.problem.sample.model) == (entry["rows"], entry["model"]), entry[
                "file"
            ]
            assert result.optimum.theta == pytest.approx(entry["theta"], rel=1e-8), entry["file"]
            assert result.optimum.loss == pytest.approx(entry["loss"], rel=1e-8)
            run = result.runs[0]
            assert run.status != "diverged"
            if run.status == "converged":
                assert run.theta == pytest.approx(entry["theta"], rel=1e-4), entry["file"]
            if normalize and entry["file"] != "Longley.dat":
                assert run.status == "converged", entry["file"]


@settings(max_examples=30)
@given(st.integers(1, 50), st.sampled_from([1e-8, 1, 1e8]), st.integers(0, 99))
def test_a_default_fit_is_good_at_any_scale(features, scale, seed):
    random = np.random.default_rng(seed)
    plain = random.standard_normal((300, features))
    units = 10.0 ** random.integers(-6, 7, features)
    y = (plain @ random.standard_normal(features) + random.standard_normal(300) + 5) * scale
    design = np.column_stack([np.ones(300), plain + 3])
    run = gdstudio.run(data=((plain + 3) * units, y)).runs[0]
    assert run.status == "converged"
    assert run.theta * [1, *units] == pytest.approx(np.linalg.lstsq(design, y)[0], abs=1e-6 * scale)


@pytest.mark.parametrize(
    "method", ["momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamax", "sgd", "minibatch"]
)
@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_every_default_step_size_fits_at_any_scale(method, scale):
    x = np.linspace(0, 50, 100)
    result = gdstudio.run(data=(x, scale * (2 * x + 9 * np.sin(x))), methods=[method])
    assert result.runs[0].loss < 1.1 * result.optimum.loss


def test_a_fit_that_has_not_got_there_says_so():
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, (50, 2)) * [1e5, 1]
    result = gdstudio.run(data=(x, x @ [1, 5e4] + 1e5), normalize=False)
    assert result.runs[0].status == "step-limit"
    assert "Not at the optimum" in shortfall(result, result.runs[0])


def test_cross_entropy_does_not_overflow():
    result = gdstudio.run(data=([20, 40, 60, 80], [0, 0, 1, 1]), normalize=False, start=(0, 1), steps=0)
    assert result.runs[0].loss == pytest.approx(15.0)


@pytest.mark.parametrize("method", ["gd", "adam", "newton", "bfgs"])
@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 5, 6]], ids=["wholly", "but for a tie"])
def test_separable_classes_have_no_optimum_and_never_converge(method, x):
    result = gdstudio.run(data=(x, [0, 0, 0, 1, 1, 1]), methods=[method], steps=3000)
    assert result.optimum is None
    assert result.runs[0].status == "step-limit"
    assert any("separable" in note for note in result.notes)


@pytest.mark.parametrize(
    ("x", "words"),
    [
        ([[1, 2], [2, 4], [3, 6], [5, 10]], "collinear"),
        ([[1, 7], [2, 7], [3, 7], [5, 7]], "Constant"),
        ([[1, 0, 2, 4, 1], [2, 1, 0, 3, 3], [3, 5, 1, 1, 0], [5, 2, 2, 0, 9]], "cannot fix"),
    ],
)
@pytest.mark.parametrize("normalize", [True, False])
def test_a_fit_that_is_not_unique_is_explained(x, words, normalize):
    y, design = np.array([1.0, 3, 2, 7]), np.column_stack([np.ones(4), x])
    result = gdstudio.run(data=(x, y), features=range(1, len(x[0]) + 1), normalize=normalize, steps=100_000)
    assert design @ result.optimum.theta == pytest.approx(design @ np.linalg.pinv(design) @ y)
    assert result.runs[0].status == "converged"
    assert result.runs[0].theta == pytest.approx(result.optimum.theta, abs=1e-5)
    assert any(words in note for note in result.notes)


def test_normalising_rounds_the_bowl():
    x = np.array([10.0, 20, 40, 70])
    raw, scaled = (gdstudio.run(data=(x, x**2), normalize=on).problem for on in (False, True))
    design = np.column_stack([np.ones(4), x])
    assert raw.condition_number == pytest.approx(np.linalg.cond(design.T @ design))
    assert scaled.condition_number == pytest.approx(1)
    assert scaled.rows[:, 1] == pytest.approx((x - 35) / np.sqrt(525))


@pytest.mark.parametrize(
    ("labels", "model", "one"),
    [
        (["no", "yes"], "logistic", "yes"),
        ([-1, 1], "logistic", "1"),
        ([False, True], "logistic", None),
        ([1, 2], "linear", None),
    ],
)
def test_the_model_follows_the_target(labels, model, one):
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [labels[k] for k in (1, 0, 0, 1, 1, 1)]})
    result = gdstudio.run(data=frame)
    assert result.problem.sample.model == model
    assert result.optimum.theta[1] > 0
    assert not one or f"{one} counts as 1" in " ".join(result.notes)


def test_default_columns_leave_out_an_index_constants_and_text():
    columns = {
        "id": [1, 2, 3, 4],
        "year": [1, 2, 3, 4],
        "one": [1] * 4,
        "town": list("abcd"),
        "y": [2, 1, 5, 3],
        "note": list("wxyz"),
    }
    assert gdstudio.run(data=columns).parameters == ["intercept", "year"]
    assert gdstudio.run(data={"id": [1, 2, 3], "y": [2, 1, 5]}).parameters == ["intercept", "id"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"target": "prise"}, "price"),
        ({"features": [9]}, "from 1 to 3"),
        ({"features": ["town"]}, "neither numbers"),
        ({"features": ["price"], "target": 3}, "both a feature"),
        ({"model": "logistic"}, "two classes"),
        ({"start": (1, 2, 3)}, "one number for each"),
    ],
)
def test_a_bad_choice_of_columns_names_the_cure(options, words):
    with pytest.raises(gdstudio.InputError, match=words):
        gdstudio.run(data={"town": list("abc"), "area": [1, 2, 4], "price": [3, 5, 6]}, **options)


def test_too_many_features_are_refused():
    with pytest.raises(gdstudio.InputError, match="limit is 50"):
        gdstudio.run(data=np.random.default_rng(0).random((5, 52)))


def test_generated_points_have_their_stated_line_and_noise():
    result = gdstudio.run(generate={"rows": 20_000, "noise": 2, "seed": 3})
    assert result.optimum.theta == pytest.approx([3, 0.8], abs=0.08)
    assert result.optimum.loss == pytest.approx(2**2 / 2, rel=0.05)


def test_frames_and_arrays_mean_what_they_say():
    x = np.array([[1.0, 5], [2, 3], [4, 4], [7, 1], [8, 8]])
    y = 1 + x @ [2, 3]
    masked = np.ma.masked_equal(np.where(y == y[0], -999, y), -999)
    frame = pd.DataFrame(np.column_stack([y**2, x, y]))
    for result in (gdstudio.run(data=[x, masked]), gdstudio.run(frame, features=[1, 2], target=3)):
        assert result.optimum.theta == pytest.approx([1, 2, 3])
    assert gdstudio.run(pd.DataFrame({"x": x[:, 0], "big": x[:, 1] > 3, "y": y})).parameters[-1] == "big"
    with pytest.raises(gdstudio.InputError, match="a, b, c"):
        gdstudio.run(data=(x, list("abcab")))
