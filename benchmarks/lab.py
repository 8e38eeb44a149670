"""The time to save an answer in a full room, beside that of one seat."""

from benchmarks.common import lab_server, navlab, result, study

if __name__ == "__main__":
    with lab_server(study("one", "http://a.invalid/", 60), study("room", "http://a.invalid/", 6)) as (url, beside):
        # People take a minute or two on a question, so 20 seconds is brisk.
        one, room = (
            navlab("rehearse", name, "--seats", seats, "--pace", pace, "--server", url, "--json", **beside).json
            for name, seats, pace in (("one", 1, 0.5), ("room", 150, 20))
        )
    alone, crowded = one["p95_save_seconds"], room["p95_save_seconds"]
    figure = (
        f"{1000 * crowded:.0f} ms with 150 seats against {1000 * alone:.0f} ms with one, {crowded / alone:.1f} times"
    )
    result("The 95th percentile of the time to save an answer", figure, "10", crowded <= 10 * alone)
