import pytest

from analysis.recommend.pairs import read_pairs
from crawler.errors import UserError


@pytest.mark.parametrize(
    "text",
    [
        "1,7\n2,8\n",
        "id,follower_id,followed_id\n5,1,7\n6,2,8\n",
        "id,user1_id,user2_id\n5,1,7\n6,2,8\n",
        "book_id,reader_id\n7,1\n8,2\n",
        "userID\tartistID\tweight\r\n1\t7\t99\r\n2\t8\t5\r\n",
        "Likes;\n\nRating;Item;User\n5;7;1\n;;\n4;8;2\n",
        "user,item\n1.0,7.0\n２,8\n",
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
