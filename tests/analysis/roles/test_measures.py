import math
from collections import Counter
from datetime import timedelta

import pytest

from analysis.progress import no_progress
from analysis.roles import windows
from analysis.roles.measures import MEASURES
from analysis.roles.posts import read_posts
from crawler.errors import UserError
from tests.support.forums import SMALL, as_csv, random_posts, written

ONE_IN_THREE = math.log(3) - 2 / 3 * math.log(2)


def by_member_and_day(posts, days):
    table = windows.observations(posts, days, no_progress)
    keys = [(posts.members[row.member], row.day.date()) for row in table.itertuples()]
    assert len(set(keys)) == len(keys)
    return dict(zip(keys, table[MEASURES].to_numpy().tolist(), strict=True))


def test_the_whole_period_equals_a_case_worked_by_hand(tmp_path):
    posts = read_posts(written(tmp_path, SMALL))
    found = dict(zip(posts.members, windows.whole_period(posts).to_numpy().tolist(), strict=True))
    # Ann's neighbours have degrees 3, 3 and 1: 6 reaches 2², and 7 is short of 3². Her posts drew 3 and 2 replies.
    assert found["ann"] == pytest.approx([5, 2, 5, ONE_IN_THREE])
    assert found["bob"] == [3, 2, 1, 0]
    assert found["cat"] == pytest.approx([3, 2, 0, ONE_IN_THREE])
    # Dan's neighbour has a degree of 5, which is more than 2², but he has only one.
    assert found["dan"] == [1, 1, 0, 0]
    assert found["eve"] == [0, 0, 0, 0]


def test_a_window_holds_seven_days_of_replies_however_old_their_parents(tmp_path):
    found = by_member_and_day(read_posts(written(tmp_path, SMALL)), 7)
    ann = {day.day: measures for (member, day), measures in found.items() if member == "ann"}
    assert ann[1] == [2, 1, 2, 0]
    # Her posts have 3 replies and 1, so only the first is in the h-core.
    assert ann[3] == ann[7] == pytest.approx([4, 2, 3, ONE_IN_THREE])
    assert ann[8] == [2, 1, 1, 0]
    assert ann[13] == [1, 1, 1, 0]
    assert sorted(ann) == [1, 2, 3, 4, 5, 6, 7, 8, 9, 13]


def test_a_window_too_long_for_the_posts_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(windows, "_MAX_POST_DAYS", 70)
    with pytest.raises(UserError, match="at most 7 days"):
        by_member_and_day(read_posts(written(tmp_path, SMALL)), 8)


def by_definition(member, rows, author_of):
    replies = [(author, author_of[parent], parent) for _, parent, author, _, _ in rows if parent]
    replies = [reply for reply in replies if reply[0] != reply[1]]
    degrees = Counter(end for reply in replies for end in reply[:2])
    neighbours = {end for reply in replies if member in reply[:2] for end in reply[:2]} - {member}
    theirs = sorted((degrees[other] for other in neighbours), reverse=True)
    g = max(g for g in range(len(theirs) + 1) if sum(theirs[:g]) >= g * g)
    drawn = sorted(Counter(parent for _, answered, parent in replies if answered == member).values(), reverse=True)
    h = max(h for h in range(len(drawn) + 1) if all(count >= h for count in drawn[:h]))
    topics = Counter(topic for _, _, author, _, topic in rows if author == member)
    entropy = -sum(count / topics.total() * math.log(count / topics.total()) for count in topics.values())
    return [degrees[member], g, sum(drawn[:h]), entropy]


@pytest.mark.parametrize(("seed", "days", "batch"), [(0, 7, 200_000), (1, 7, 140), (2, 1, 30), (3, 30, 900)])
def test_every_window_equals_the_definitions(tmp_path, monkeypatch, seed, days, batch):
    monkeypatch.setattr(windows, "_BATCH", batch)
    rows = random_posts(seed)
    author_of = {row[0]: row[2] for row in rows}
    expected = {}
    for offset in range((rows[-1][3] - rows[0][3]).days + 1):
        day = rows[0][3] + timedelta(offset)
        inside = [row for row in rows if 0 <= (day - row[3]).days < days]
        for member in set(author_of.values()):
            if any(measures := by_definition(member, inside, author_of)):
                expected[member, day] = pytest.approx(measures)
    assert by_member_and_day(read_posts(written(tmp_path, as_csv(rows))), days) == expected
