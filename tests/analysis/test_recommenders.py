import numpy as np
import pytest
from scipy import sparse

from analysis.recommend import algorithms, evaluation
from analysis.recommend.evaluation import Split, evaluate
from analysis.recommend.favourites import read_favourites, read_pairs
from crawler.errors import UserError
from tests.support.needs import reference

LIKED = (np.random.default_rng(1).random((12, 9)) < 0.45).astype(np.float32)
USERS = np.arange(12)


def scores(build, liked=LIKED, **options):
    matrix = sparse.csr_array(liked)
    return build(matrix, **options)(matrix, np.arange(len(liked)))


def cosines(rows, counted, least):
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit @ unit.T * (counted @ counted.T >= least) * (1 - np.eye(len(rows)))


@pytest.mark.parametrize("least", [1, 2])
def test_neighbourhood_methods_follow_the_thesiss_equations(least):
    assert scores(algorithms.user_user, least_overlap=least) == pytest.approx(
        cosines(LIKED, LIKED, least) @ LIKED, abs=1e-5
    )
    similar = cosines((LIKED / LIKED.sum(1, keepdims=True)).T, LIKED.T, least)
    nearest = similar * (similar >= np.sort(similar)[:, [-3]])
    assert scores(algorithms.item_item, k=3, least_overlap=least) == pytest.approx(LIKED @ nearest, abs=1e-5)


@pytest.mark.parametrize("liked", [LIKED, LIKED.T], ids=["by items", "by users"])
def test_ease_is_the_same_from_either_side(liked):
    inverse = np.linalg.inv(liked.T @ liked + 3 * np.eye(liked.shape[1]))
    weights = np.eye(len(inverse)) - inverse / np.diag(inverse)
    assert scores(algorithms.ease, liked, penalty=3) == pytest.approx(liked @ weights, abs=1e-5)


def test_the_social_recommender_and_the_five_fusions():
    chain = sparse.csr_array(np.eye(4, k=1))
    assert scores(algorithms.social, np.eye(4), contacts=chain, k=2)[0].tolist() == [0, 1, 0.5, 0]
    assert scores(algorithms.social, np.eye(4), contacts=chain, weighting="const")[[1, 3]].tolist() == [
        [0, 0, 1, 1],
        [0] * 4,
    ]
    parts = [np.array([[1.0, 3]]), np.array([[5.0, 5]])]
    fusions = {rule: algorithms.fused(parts, rule, 0.2)[0, 0] for rule in algorithms.FUSIONS}
    assert fusions == pytest.approx({"prob": 0.625, "wsum": 0.45, "mean": 0.375, "max": 0.5, "min": 0.25})


def test_f1_leaves_out_what_is_known_and_shares_out_ties():
    known, withheld = sparse.csr_array([[1.0, 0, 0, 0, 0]]), sparse.csr_array([[0, 1.0, 1, 0, 0]])
    test = evaluation.Test(np.array([0]), known, withheld, top=2)
    assert test.f1(lambda *_: [("a", np.array([[9, 5, 1, 1, 0]]))])["a"].tolist() == [2 * 1.5 / 4]


def test_no_withheld_item_is_seen_in_training_or_tuning():
    liked = sparse.csr_array((np.random.default_rng(2).random((60, 50)) < 0.3).astype(np.float32))
    split = Split(liked, 2, 10, 0.5, 0)
    for test in split.tests.values():
        hidden = test.withheld[test.users]
        assert hidden.nnz == 2 * len(test.users) == hidden.multiply(liked[test.users]).nnz
        for seen in (split.train, split.tuning, split.validation.withheld, test.known):
            assert hidden.multiply(seen[test.users]).nnz == 0
    assert split.train[split.tests["strong"].users].nnz == split.tuning.multiply(split.validation.withheld).nnz == 0
    assert set(split.tests[3].known[split.tests[3].users].sum(1)) == {3}


def favourites(tmp_path, clubs):
    """Each of 400 users likes 12 of their club's items, and has 4 contacts in it. One club means no signal."""
    chance, members, items = np.random.default_rng(3), 400 // clubs, 200 // clubs
    rows = {"liked": [], "contacts": [], "tags": [(item, item // items + item % 7 / 10) for item in range(200)]}
    for user in range(400):
        rows["liked"] += [(user, user // members * items + item) for item in chance.permutation(items)[:12]]
        rows["contacts"] += [(user, user // members * members + other) for other in chance.integers(members, size=4)]
    for name, pairs in rows.items():
        (tmp_path / name).write_text("".join(f"{one},{other}\n" for one, other in pairs))
    return read_favourites(*(tmp_path / name for name in rows))


def test_with_no_signal_nothing_beats_chance(tmp_path):
    result = evaluate(favourites(tmp_path, 1), top=20)
    chance = 2 * 20 * 2 / (190 * 22)  # Ten of each user's items are known, and so never recommended.
    assert len(result["weak"]) == 18 and result["chance_f1"] == pytest.approx({"weak": chance, "strong": chance})
    for test in ("weak", "strong"):
        for name, (low, high) in result["intervals"][test].items():
            assert result[test][name] - chance < 0.85 * (high - low), name  # 3.3 standard errors, for 36 comparisons


def test_a_planted_signal_is_found_and_so_is_its_homophily(tmp_path, navlab):
    data = favourites(tmp_path, 10)
    result = navlab.json(
        "recommend", "evaluate", "--favorites", "liked", "--contacts", "contacts", "--content", "tags", "--top", 10
    )
    for name in ("UU", "II", "EASE", "SOC", "CB", "SCF(prob,UU)"):
        assert result["intervals"]["strong"][name][0] > 3 * result["strong"]["POP"], name
    assert list(result["new_user"]["SOC"]) == ["1", "2", "3", "5", "10"] and result["random_f1"] == 2 * 10 * 2 / (
        200 * 12
    )
    assert data.homophily()["homophily"].mean() == pytest.approx(10, rel=0.05)


def test_lastfm_gives_the_figures_that_were_measured_before():
    data = read_favourites(reference("lastfm/user_artists.dat"), reference("lastfm/user_friends.dat"))
    split = Split(data.matrix, 2, 100, 0, 0)
    builds = {"POP": algorithms.popular, "UU": algorithms.user_user, "EASE": algorithms.ease}
    scorers = {name: build(split.train) for name, build in builds.items()} | {
        "SOC": algorithms.social(split.train, data.contacts)
    }
    f1 = split.tests["weak"].f1(lambda known, users: ((name, score(known, users)) for name, score in scorers.items()))
    assert {name: own.mean() for name, own in f1.items()} == pytest.approx(
        {"POP": 0.010, "SOC": 0.013, "UU": 0.018, "EASE": 0.021}, abs=0.001
    )


@pytest.mark.parametrize(
    "text",
    [
        "1,7\n2,8\n",
        "id,follower_id,followed_id\n5,1,7\n6,2,8\n",
        "id,user1_id,user2_id\n5,1,7\n6,2,8\n",
        "book_id,reader_id\n7,1\n8,2\n",
        "userID\tartistID\tweight\r\n1\t7\t99\r\n2\t8\t5\r\n",
        "Likes;\n\nRating;Item;User\n5;7;1\n;;\n4;8;2\n",
        "who what\n1 7\n2 8\n",
        '"user"\t"item"\n"4"\t1\t7\n"9"\t2\t8\n',
        '"","V1","V2"\n"4",1,7\n"9",2,8\n',
    ],
)
def test_pairs_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert read_pairs(tmp_path / "a.csv") == [("1", "7"), ("2", "8")]


def test_unknown_columns_are_never_guessed(tmp_path):
    (tmp_path / "a.csv").write_text("n,who,what\n1,2,3\n")
    with pytest.raises(UserError, match="among: n, who, what"):
        read_pairs(tmp_path / "a.csv")
    (tmp_path / "a.csv").write_text("user,weight\nann,3\n")
    with pytest.raises(UserError, match="among: user, weight"):
        read_pairs(tmp_path / "a.csv")
    (tmp_path / "a.csv").write_text("user3,user4\nuser1,user2\n")
    assert len(read_pairs(tmp_path / "a.csv")) == 2


def test_a_missing_item_is_never_counted_as_one(tmp_path):
    (tmp_path / "a.csv").write_text("user,item\nann,jazz\nbob,NA\n")
    with pytest.raises(UserError, match="line 3: expected two values"):
        read_pairs(tmp_path / "a.csv")


def test_too_little_data_is_refused_with_the_reason(tmp_path):
    (tmp_path / "a.csv").write_text("user,item\na,b\n")
    with pytest.raises(UserError, match="There are 0 such users"):
        evaluate(read_favourites(tmp_path / "a.csv"))
