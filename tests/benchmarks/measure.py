import statistics
import time


def seconds(job, repeats=5):
    """The median time of `job(turn)`."""
    times = []
    for turn in range(repeats):
        begun = time.perf_counter()
        job(turn)
        times.append(time.perf_counter() - begun)
    return statistics.median(times)


def by_turns(jobs, rounds):
    """The median of what each of `jobs` returns. Taking turns, all meet the same moods of the machine."""
    return [
        statistics.median(each)
        for each in zip(*([job() for job in jobs] for _round in range(rounds)), strict=True)
    ]


def shown(time):
    return f"{time:.2f} s" if time >= 1 else f"{time * 1000:.3g} ms"


def row(job, ours, peer="", ratio="", target="", met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    return f"| {job} | {ours} | {peer} | {ratio} | {target} | {verdict} |"


def faster(job, ours, peer, theirs, target):
    ratio = theirs / ours
    goal, met = (f"{target}x", ratio >= target) if target else ("", None)
    speed = f"{ratio:.{0 if ratio >= 20 else 1}f}x as fast"
    return row(job, shown(ours), f"{peer} {shown(theirs)}", speed, goal, met)


def within(job, ours, peer, theirs, target=None):
    ratio = ours / theirs
    goal, met = (f"within {target}x", ratio <= target) if target else ("", None)
    return row(job, shown(ours), f"{peer} {shown(theirs)}", f"{ratio:.2f}x the time", goal, met)
