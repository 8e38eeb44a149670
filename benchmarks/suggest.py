"""`suggest` beside `structure`, on a large site."""

from benchmarks.common import WORK, crawled, navlab, result
from benchmarks.generated import site_folder

if __name__ == "__main__":
    name = crawled("generated-130000", site_folder(130_000, 2_500_000))
    (WORK / "home/crawls" / name / "crawl.figures").unlink(missing_ok=True)
    ours, structure = navlab("suggest", name, "--json"), navlab("structure", name, "--json")
    assert len(ours.json["suggestions"]) == 10
    figure = f"{ours.cpu:.1f} s against {structure.cpu:.1f} s, {ours.cpu / structure.cpu:.2f} times"
    result("suggest against structure, on 130,000 pages", figure, "3", ours.cpu <= 3 * structure.cpu)
    result("Its memory", f"{ours.megabytes:.0f} MB", "2 GB", ours.megabytes < 2000)
